"""Rewrites the lines of one rule, and keeps what a person typed in them: comments, quotes and the order of keys."""

import io
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from clausewise.errors import ClausewiseError
from labeling.rulebook.facts.fact import TRUTHS
from labeling.rulebook.file.reading import Rulebook
from labeling.rulebook.file.writing import indented
from labeling.rulebook.file.yaml_nodes import comments_in, line_of, usual_key

_ITEM = re.compile(r" *- +")
_PLAIN_WORD = re.compile(r"[a-z][a-z_0-9]+")
IN_THE_FILE = "Change it in the file."


def rule_lines(book: Rulebook) -> list[range]:
    """Return the indices, from 0, of the lines of each rule of a sound rulebook, without the comments around it."""
    lines, comments = book.text.split("\n"), dict(comments_in(book.text))
    starts = [entry.line - 1 for entry in book.entries]
    is_json_lines = book.text.lstrip().startswith("{") and not book.root
    if len(set(starts)) < len(starts) or not (is_json_lines or all(_ITEM.match(lines[start]) for start in starts)):
        raise ClausewiseError("Only JSON Lines, or YAML in which each rule begins a line with '- ', can be edited.")
    later = [line_of(key) - 1 for key, _ in book.root.value if line_of(key) > starts[-1]] if book.root else []
    ranges = []
    for start, end in zip(starts, [*starts[1:], min(later, default=len(lines))], strict=True):
        while lines[end - 1].strip() in ("", "...", comments.get(end)):
            end -= 1
        ranges.append(range(start, end))
    return ranges


def rewritten(typed: str, changes: Mapping[str, Any]) -> str:
    """Return one rule's lines with new values for some keys, of which None removes one.

    `conditions` gives each condition's keys that are to change, and its id. `examples` are added to the rule's own.
    """
    if not (item := _ITEM.match(typed)):
        return json.dumps(_changed(json.loads(typed), changes, lambda value, flow: value), ensure_ascii=False)
    body = re.sub(rf"(?m)^ {{0,{item.end()}}}", "", " " * item.end() + typed[item.end() :])
    loader = YAML()
    loader.preserve_quotes, loader.width = True, 1_000_000
    offset = len(listed[1]) if (listed := re.search(r"(?mi)^conditions:.*\n(?:\s*#.*\n)*( *)- ", body)) else 2
    loader.indent(mapping=2, sequence=offset + 2, offset=offset)
    loader.brace_single_entry_mapping_in_flow_sequence = True
    try:
        loader.dump(_changed(loader.load(f"{body}\n"), changes, _styled), written := io.StringIO())
        # The library has its own way to lay out a value, so the keys that do not change keep their lines.
        old, new = _by_key(loader, body), _by_key(loader, written.getvalue().rstrip("\n"))
    except YAMLError:
        raise ClausewiseError(f"This rule shares its lines with another, or has unusual YAML. {IN_THE_FILE}") from None
    kept = {key: typed_lines for key, typed_lines in old.items() if key in new and usual_key(key) not in changes}
    merged = written.getvalue() if body.startswith("{") else "\n".join((new | kept).values())
    lines = item[0] + indented(merged.rstrip("\n"), item.end())[item.end() :]
    # A comment that stood at a removed condition may say why it was there.
    before, after = (Counter(comment for _, comment in comments_in(f"{text}\n")) for text in (typed, lines))
    return "".join(f"{item[0].partition('-')[0]}{comment}\n" for comment in (before - after).elements()) + lines


def _by_key(loader: YAML, body: str) -> dict[Any, str]:
    """The lines of each key of a mapping, with the comments below it."""
    rule, lines = loader.load(f"{body}\n"), body.split("\n")
    starts = [0, *(rule.lc.key(key)[0] for key in list(rule)[1:]), len(lines)]
    return {key: "\n".join(lines[start:end]) for key, (start, end) in zip(rule, pairwise(starts), strict=True)}


def _changed(rule: Any, changes: Mapping[str, Any], styled: Any) -> Any:
    for name, value in changes.items():
        key = _own_key(rule, name)
        if name == "conditions" and rule[key] and value:
            _change_conditions(rule[key], value, styled)
        elif name == "examples" and isinstance(rule.get(key), list):
            rule[key].extend(styled(example, True) for example in value)
        elif name in ("conditions", "examples"):
            rule[key] = [styled(_without_none(item), True) for item in value]
        else:
            _set(rule, key, styled(value, name == "logic"))
    return rule


def _change_conditions(listed: Any, wanted: Sequence[Mapping[str, Any]], styled: Any) -> None:
    is_flow = isinstance(listed[0], CommentedMap) and bool(listed[0].fa.flow_style())
    new = {fields["id"]: fields for fields in wanted}
    for index, own in reversed(list(enumerate(listed))):
        if (fields := new.pop(str(own[_own_key(own, "id")]).strip(), None)) is None:
            del listed[index]
        for name, value in (fields or {}).items():
            if name != "id":
                _set(own, _own_key(own, name), styled(value, False))
    listed.extend(styled(_without_none(fields), is_flow) for fields in new.values())


def _own_key(mapping: Any, name: str) -> Any:
    """A key may be typed in any case."""
    return next((key for key in mapping if usual_key(key) == name), name)


def _set(mapping: Any, key: Any, value: Any) -> None:
    if value is None:
        mapping.pop(key, None)
    else:
        mapping[key] = value


def _without_none(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _styled(value: Any, is_flow: bool) -> Any:
    """Text is put in quotes, so that it stays text for any YAML reader."""
    if isinstance(value, str):
        is_plain = _PLAIN_WORD.fullmatch(value) and value not in {*TRUTHS, "null", "on", "off"}
        return value if is_plain else DoubleQuotedScalarString(value)
    if not isinstance(value, dict | list):
        return value
    styled = (
        CommentedMap({key: _styled(part, is_flow) for key, part in value.items()})
        if isinstance(value, dict)
        else CommentedSeq(_styled(part, is_flow) for part in value)
    )
    if is_flow:
        styled.fa.set_flow_style()
    return styled
