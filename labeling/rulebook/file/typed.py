"""A rulebook as a person typed it, with its comments."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import yaml

from labeling.rulebook.file.reading import Entry, Rulebook
from labeling.rulebook.file.writing import dumped, indented
from labeling.rulebook.file.yaml_nodes import comments_in, key_name, line_of, plain_data

Comments = dict[str | None, list[str]]
"""By the id of the condition that they stand at. None is for the rule itself."""


class TypedBook(NamedTuple):
    """A file in parts, to be put together again with other rules."""

    before: str
    """The first comments, and in a mapping, all up to `rules:`."""
    rules: Sequence[tuple[str | None, Comments]] = ()
    """Each as it was typed, but not indented, if it can be copied so; and its comments."""
    after: str = ""
    indent: int = 0

    def with_rules(self, rules: Iterable[str]) -> str:
        """Return the file's text with these rules, each an item of a YAML list."""
        return self.before + indented("".join(f"\n{rule}" for rule in rules), self.indent) + self.after


def typed_book(book: Rulebook) -> TypedBook:
    """Return the parts of a sound rulebook."""
    lines, comments = book.text.split("\n"), dict(comments_in(book.text))
    starts = [_first_line(lines, comments, entry.line) for entry in book.entries]
    dashes = {dash.end(1) if (dash := re.match("( *)- ", lines[e.line - 1])) else None for e in book.entries}
    indent = dashes.pop() if len(dashes) == 1 else None
    if indent is not None and any(
        isinstance(t, yaml.AnchorToken | yaml.DocumentEndToken) for t in yaml.scan(book.text)
    ):
        indent = None
    sections = {key_name(key): line_of(key) for key, _ in book.root.value} if book.root else {}
    later = [_first_line(lines, comments, line) for line in sections.values() if line > sections["rules"]]
    last = min(later, default=len(lines) + 1)
    rules: list[tuple[str | None, Comments]] = []
    for entry, start, end in zip(book.entries, starts, [*starts[1:], last], strict=False):
        typed = re.sub(rf"(?m)^ {{0,{indent or 0}}}", "", "\n".join(lines[start - 1 : end - 1])).rstrip("\n") + "\n"
        can_be_copied = indent is not None and "|+" not in typed
        rules.append((typed if can_be_copied else None, _comments_of(entry, range(start, end), lines, comments)))
    first = starts[0] if starts else len(lines) + 1
    if book.root and indent is not None:
        after = "\n".join(lines[last - 1 :])
        return TypedBook("\n".join(lines[: first - 1]).rstrip("\n") + "\n", rules, after and f"\n{after}", indent)
    before = "".join(f"{text}\n" for line, text in comments.items() if not first <= line < last)
    if book.root:
        others = {key: value for key, value in plain_data(book.root).items() if key.lower() != "rules"}
        before += f"{dumped(others) if others else ''}rules:\n"
    return TypedBook(before, rules)


def _comments_of(entry: Entry, own_lines: range, lines: Sequence[str], comments: dict[int, str]) -> Comments:
    owned: Comments = defaultdict(list)
    for line in (line for line in own_lines if line in comments):
        following = next((n for n in range(line, own_lines.stop) if not lines[n - 1].lstrip().startswith("#")), line)
        owner = next((name for name, held in entry.condition_lines.items() if following in held), None)
        owned[owner].append(comments[line])
    return owned


def _first_line(lines: Sequence[str], comments: dict[int, str], line: int) -> int:
    """The comments on a rule or a section stand right above it."""
    while line - 1 in comments and lines[line - 2].lstrip().startswith("#"):
        line -= 1
    return line
