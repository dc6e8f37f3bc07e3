"""Reads YAML as people type it: every value keeps its line, and a word such as `no` stays a word."""

import itertools
import json
import re
from collections.abc import Iterator
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from clausewise.errors import ClausewiseError, shorten

_MOST_DEPTH = 60
_MOST_VALUES = 2_000_000
"""With aliases written out, since they can make a small file stand for far more."""
_JSON_VALUE = re.compile(r"true|false|null|-?(?:0|[1-9]\d{0,14})(?:\.0|\.\d*[1-9])?")
_PLAIN_TAGS = {
    f"tag:yaml.org,2002:{kind}" for kind in "str bool int float null timestamp binary map seq set omap pairs".split()
}


class _Loader(yaml.BaseLoader):
    """It refuses the tags that would be passed over, and follows merge keys."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.peek_event()
        if (tag := getattr(event, "tag", None)) and tag not in _PLAIN_TAGS:
            raise ClausewiseError(
                f"line {event.start_mark.line + 1}: {shorten(tag)} is a YAML tag, which a rulebook does not read. "
                "For a condition's opposite write {not: ID}, and put a text that begins with ! in quotes."
            )
        return super().compose_node(parent, index)

    def compose_mapping_node(self, anchor: Any) -> MappingNode:
        node = super().compose_mapping_node(anchor)
        own = [(key, value) for key, value in node.value if key.value != "<<"]
        for merged in (value for key, value in node.value if key.value == "<<"):
            for source in merged.value if isinstance(merged, SequenceNode) else [merged]:
                if not isinstance(source, MappingNode) or source is node:
                    raise ClausewiseError(
                        f"line {line_of(node)}: << should name other keys and values, as in <<: *base."
                    )
                taken = {key_name(key) for key, _ in own}
                own += [(key, value) for key, value in source.value if key_name(key) not in taken]
        node.value = own
        return node


def top_nodes(text: str) -> list[Node]:
    """Return the items of a YAML list, its one mapping, or the lines of JSON Lines. Raise with a broken line."""
    first = text.lstrip().partition("\n")[0].strip()
    if first.startswith("{") and first.endswith("}"):
        return [_json_node(line, number) for number, line in enumerate(text.split("\n")) if line.strip()]
    try:
        # JSON may indent with tabs, and spell an emoji as two escapes, neither of which YAML reads.
        root = yaml.compose(_readable_json(text) if first.startswith(("[", "{")) else text, _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        hint = ' Put a text that holds ": " or " #" in quotes.' if "mapping values" in str(error.problem) else ""
        hint += " Within { }, put a text that holds ? or [ in quotes." * ("expected ',' or '}'" in str(error.problem))
        raise ClausewiseError(
            f"line {mark.line + 1 if mark else 1}: the YAML is broken ({error.problem}).{hint}"
        ) from None
    except (yaml.YAMLError, RecursionError) as error:
        raise ClausewiseError(f"line 1: the YAML cannot be read ({str(error).splitlines()[0]}).") from None
    if isinstance(root, ScalarNode) or (
        isinstance(root, MappingNode) and {"rule_text", "rules"}.isdisjoint(_keys(root))
    ):
        raise ClausewiseError(
            f"line {line_of(root)}: a rulebook is a list, alone or under 'rules:'. Begin each rule with '- rule_text:'."
        )
    return [] if root is None else list(root.value) if isinstance(root, SequenceNode) else [root]


def root_of(nodes: list[Node]) -> Node | None:
    """Return the mapping that holds the `rules`, unless the `top_nodes` are rules themselves."""
    keys = _keys(nodes[0]) if len(nodes) == 1 and isinstance(nodes[0], MappingNode) else set()
    return nodes[0] if "rules" in keys and "rule_text" not in keys else None


def _keys(node: MappingNode) -> set[str]:
    return {key_name(key) for key, _ in node.value}


def line_of(node: Node) -> int:
    """Return the line on which a value begins, counted from 1."""
    return int(node.start_mark.line) + 1


def key_name(key: Node) -> str:
    """Return a key as it is compared: "Rule text" is `rule_text`."""
    return usual_key(key.value) if isinstance(key, ScalarNode) else "?"


def usual_key(typed: object) -> str:
    """As `key_name`, for a key's value."""
    return str(typed).lower().replace(" ", "_")


def text_after(node: Node) -> str:
    """Return what follows an unquoted value on its last line, such as a comment."""
    mark = node.end_mark
    if not isinstance(node, ScalarNode) or node.style or not mark.buffer:
        return ""
    return mark.buffer[mark.pointer : mark.buffer.find("\n", mark.pointer)]  # The buffer ends in a NUL.


def check_size(nodes: list[Node]) -> None:
    """Raise `ClausewiseError` if the values are too many or too deep to walk. It is quick, whatever the aliases."""
    sizes: dict[tuple[int, int], int] = {}

    def size(part: Node, depth: int) -> int:
        if isinstance(part, ScalarNode):
            return 1
        if depth > _MOST_DEPTH:
            raise ClausewiseError(f"line {line_of(part)}: this is nested over {_MOST_DEPTH} deep, or contains itself.")
        if (id(part), depth) not in sizes:
            inner = part.value if isinstance(part, SequenceNode) else [node for pair in part.value for node in pair]
            sizes[id(part), depth] = 1 + sum(size(node, depth + 1) for node in inner)
        return sizes[id(part), depth]

    for node, total in zip(nodes, itertools.accumulate(size(node, 0) for node in nodes), strict=True):
        if total > _MOST_VALUES:
            raise ClausewiseError(f"line {line_of(node)}: the rulebook has over {_MOST_VALUES:,} values. Split it.")


def entries(node: MappingNode) -> dict[str, Node]:
    """Return a mapping's values by key. Of a repeated key, the last counts."""
    return {str(key.value): value for key, value in node.value}


def texts_under(node: Node, key: str) -> Iterator[str]:
    """Yield every text that a `key` has, however deep within the node."""
    for inner in node.value if not isinstance(node, ScalarNode) else ():
        name, value = (key_name(inner[0]), inner[1]) if isinstance(node, MappingNode) else ("", inner)
        yield from [value.value] if name == key and isinstance(value, ScalarNode) else texts_under(value, key)


def plain_data(node: Node) -> Any:
    """Return a value as lists, dicts, text, and the numbers, truths and nulls that JSON would see."""
    if isinstance(node, MappingNode):
        return {key: plain_data(value) for key, value in entries(node).items()}
    if isinstance(node, SequenceNode):
        return [plain_data(item) for item in node.value]
    # Only what is written back the same: 1.0 is a number, and the version 1.10 is not.
    is_json = not getattr(node, "style", None) and _JSON_VALUE.fullmatch(node.value)
    return json.loads(node.value) if is_json else node.value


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


def has_anchor(text: str) -> bool:
    """Return whether some YAML names a value for use elsewhere, or uses one so named."""
    is_json = text.lstrip().startswith("{")
    return not is_json and any(
        isinstance(t, yaml.AnchorToken | yaml.AliasToken) for t in yaml.scan(text, yaml.BaseLoader)
    )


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
