"""The keys and texts of a rulebook's mappings, and the slips of typing that would change their meaning."""

import re
from typing import NamedTuple

from rapidfuzz.distance import OSA
from yaml import MappingNode, Node, ScalarNode

from clausewise.errors import shorten
from labeling.rulebook.facts.fact import TRUTHS
from labeling.rulebook.file.yaml_nodes import key_name, line_of, text_after
from segmenter.english.lexicon import DETERMINERS

FLAGS = {**TRUTHS, "null": False, "": False}
CUT_SHORT = 'the {} is cut short, since " #" begins a comment. Put it in quotes.'
_MEANS_NEGATED = re.compile(r"(?:is.?)?(?:n[ea]g(?:[aetd]\w{0,4})?|not|inver(?:t|ted|se)|reversed?|opposite|flip)")
OPERATORS = ("all", "any", "not", "at_least")


class Fault(NamedTuple):
    """Something wrong in a rulebook. A reader can still answer from one whose faults are all `is_harmless`."""

    line: int
    message: str
    is_harmless: bool = False


class Unreadable(Exception):
    """This part of the file cannot be read any further. Its arguments are a `Fault`'s."""


def fields_of(
    node: Node, known: tuple[str, ...], needed: tuple[str, ...], what: str, faults: list[Fault]
) -> dict[str, Node]:
    """Return a mapping's values by key. A `known` key may be in any case. `what` names the mapping in messages."""
    if not isinstance(node, MappingNode):
        raise Unreadable(line_of(node), f"{what} should have the keys {', '.join(needed)}.")
    fields: dict[str, Node] = {}
    for key, value in node.value:
        usual = key_name(key)
        name = usual if usual in known or not isinstance(key, ScalarNode) else str(key.value)
        if name in fields:
            raise Unreadable(line_of(key), f"{what} has {shorten(name)} twice. Is a '-' missing before this line?")
        if usual in OPERATORS and what == "a rule":
            faults.append(Fault(line_of(key), f"{shorten(name)} would be ignored here. Put it inside the logic."))
        elif usual not in known and _means_negated(usual, value):
            advice = "Write 'negated: true'" + ("" if "negated" in known else ", in line with its condition's question")
            faults.append(Fault(line_of(key), f"{shorten(name)} would be ignored here. {advice}."))
        if usual in ("rule_text", "question") and _is_cut_short(value):
            faults.append(Fault(line_of(value), CUT_SHORT.format(usual)))
        fields[name] = value
    if missing := [key for key in needed if key not in fields]:
        raise Unreadable(line_of(node), f"{what} has no {missing[0]!r}.")
    return fields


def only_fields_of(node: Node, known: tuple[str, ...], needed: tuple[str, ...], what: str) -> dict[str, Node]:
    """As `fields_of`, for a mapping in which any other key must be a slip."""
    faults: list[Fault] = []
    fields = fields_of(node, known, needed, what, faults)
    if stray := next((key for key in fields if key not in known), None):
        is_cut_short = getattr(node, "flow_style", False) and fields[stray].value == ""
        advice = "Put a text that has a comma in quotes." if is_cut_short else f"It may have {', '.join(known)}."
        raise Unreadable(line_of(fields[stray]), f"{what} has the key {shorten(stray)}. {advice}")
    if faults:
        raise Unreadable(*faults[0])
    return fields


def _means_negated(key: str, value: Node) -> bool:
    """A key that says nothing, or holds a remark, as in `negative: Sorry`, would not change an answer."""
    truth = FLAGS.get(str(value.value).lower())
    if key == "negated":
        return truth is not False
    if key.startswith("negated:"):  # With no space after the colon, the value is part of the key.
        return True
    return bool(truth) and (bool(_MEANS_NEGATED.fullmatch(key)) or OSA.distance(key, "negated") == 1)


def _is_cut_short(text: Node) -> bool:
    """Whether what YAML takes for a comment reads as the rest of the text, as in "Do you have form #12?"."""
    rest = text_after(text).rstrip()
    if not rest.lstrip().startswith("#") or text.value.endswith("?"):
        return False
    is_number, ends_sentence = re.match(r"\s+#\w*\d", rest), rest.endswith((".", "?", "!"))
    if text.value.endswith((".", "!")) or not rest.startswith(" #"):  # A full stop or a wide gap sets a comment off.
        return bool(is_number) and ends_sentence
    return ends_sentence or bool(re.match(r" #(?:\S| \d)", rest)) or text.value.rpartition(" ")[2] in DETERMINERS


def text_of(node: Node, key: str, limit: int) -> str:
    """Return the value of `key`, which must be text of at most `limit` characters."""
    if (
        not isinstance(node, ScalarNode)
        or not node.value.strip()
        or (node.value == "null" and not node.style and key != "id")
    ):
        raise Unreadable(line_of(node), f"{key} should be text. If it begins with [ or {{, put it in quotes.")
    if len(node.value) > limit:
        raise Unreadable(line_of(node), f"{key} is over the limit of {limit:,} characters.")
    return str(node.value).encode(errors="replace").decode()
