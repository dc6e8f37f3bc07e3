"""Reads YAML as people type it: every value keeps its line, and a word such as `no` stays a word."""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from clausewise.errors import ClausewiseError

_MOST_DEPTH = 60
_MOST_VALUES = 100_000
"""In one rule. Aliases can make a small file stand for far more."""


def top_nodes(text: str) -> list[Node]:
    """Return the items of a YAML list, or the lines of JSON Lines. Raise `ClausewiseError` with the broken line."""
    first = text.lstrip().partition("\n")[0].strip()
    if first.startswith("{") and first.endswith("}"):
        return [_json_node(line, number) for number, line in enumerate(text.split("\n")) if line.strip()]
    try:
        # JSON may indent with tabs, and spell an emoji as two escapes, neither of which YAML reads.
        root = yaml.compose(_readable_json(text) if first.startswith("[") else text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        hint = ' Put a text that holds ": " or " #" in quotes.' if "mapping values" in str(error.problem) else ""
        raise ClausewiseError(
            f"line {mark.line + 1 if mark else 1}: the YAML is broken ({error.problem}).{hint}"
        ) from None
    except (yaml.YAMLError, RecursionError) as error:
        raise ClausewiseError(f"line 1: the YAML cannot be read ({str(error).splitlines()[0]}).") from None
    if isinstance(root, ScalarNode) or (isinstance(root, MappingNode) and "rule_text" not in entries(root)):
        raise ClausewiseError(f"line {line_of(root)}: a rulebook is a list. Begin each rule with '- rule_text:'.")
    return [] if root is None else list(root.value) if isinstance(root, SequenceNode) else [root]


def line_of(node: Node) -> int:
    """Return the line on which a value begins, counted from 1."""
    return int(node.start_mark.line) + 1


def entries(node: MappingNode) -> dict[str, Node]:
    """Return a mapping's values by key. Of a repeated key, the last counts."""
    return {str(key.value): value for key, value in node.value}


def plain_data(node: Node) -> Any:
    """Return a value as lists, dicts, text, and the numbers, truths and nulls that JSON would see."""
    count = 0

    def convert(part: Node, depth: int) -> Any:
        nonlocal count
        count += 1
        if depth > _MOST_DEPTH or count > _MOST_VALUES:
            raise ClausewiseError(f"line {line_of(node)}: this is nested too deeply, or contains itself.")
        if isinstance(part, MappingNode):
            return {key: convert(value, depth + 1) for key, value in entries(part).items()}
        if isinstance(part, SequenceNode):
            return [convert(item, depth + 1) for item in part.value]
        is_json = not part.style and re.fullmatch(r"true|false|null|-?(?:0|[1-9]\d{0,14})(?:\.\d*[1-9])?", part.value)  # type: ignore[attr-defined]
        return json.loads(part.value) if is_json else part.value

    return convert(node, 0)


def comments_in(text: str) -> Iterator[tuple[int, str]]:
    """Yield the line and the text, with its `#`, of each comment of a sound YAML text."""
    if text.lstrip().startswith(("{", "[")):
        return
    done = 0
    for token in yaml.scan(text, yaml.BaseLoader):
        start = token.start_mark.index
        if getattr(token, "style", None) in ("|", ">"):
            start = text.index("\n", start) if "\n" in text[start:] else start  # Its first line may end in a comment.
        for match in re.compile(r"#.*").finditer(text, done, max(done, start)):
            yield text.count("\n", 0, match.start()) + 1, match[0].rstrip()
        done = max(done, token.end_mark.index)


def _readable_json(text: str) -> str:
    def one_character(pair: re.Match[str]) -> str:
        return str(json.loads(f'"{pair[0]}"'))

    text = re.sub(r"(?i)\\ud[89ab]\w\w\\ud[c-f]\w\w", one_character, text)
    return re.sub(r"(?m)^\t+", lambda tabs: " " * len(tabs[0]), text)


def _json_node(line: str, index: int) -> Node:
    mark = yaml.Mark("", 0, index, 0, None, 0)

    def node(value: Any) -> Node:
        if isinstance(value, dict):
            return MappingNode("", [(node(key), node(item)) for key, item in value.items()], mark, mark)
        if isinstance(value, list):
            return SequenceNode("", [node(item) for item in value], mark, mark)
        is_text = isinstance(value, str)
        return ScalarNode("", value if is_text else json.dumps(value), mark, mark, '"' if is_text else None)

    try:
        return node(json.loads(line))
    except (ValueError, RecursionError) as error:
        raise ClausewiseError(f"line {index + 1}: the JSON is broken ({getattr(error, 'msg', 'too deep')}).") from None
