"""Reads a rulebook's file, and names the line of each fault."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from clausewise.errors import ClausewiseError, shorten
from clausewise.limits import QUESTION_CHARACTERS, RULE_TEXT_CHARACTERS, TURNS, check_limit
from labeling.quotes import loosely
from labeling.rulebook.file.yaml_nodes import check_size, entries, key_name, line_of, plain_data, text_after, top_nodes
from labeling.rulebook.formulas import Formula, Gate, ids_in
from labeling.rulebook.logic import still_open, verdict
from labeling.rulebook.rules import BookRule, Condition
from segmenter.english.lexicon import DETERMINERS

_RULE_KEYS = ("rule_text", "question", "conditions", "logic")
_CONDITION_KEYS = ("id", "quote", "question", "negated")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False, "null": False, "": False}
_CUT_SHORT = 'the {} is cut short, since " #" begins a comment. Put it in quotes.'
_MOST_SHOWN = 20
_MOST_CHARACTERS, _MOST_RULES, _MOST_IDS = 20_000_000, 20_000, 2_000
"""In a file, and for the last, in one rule's logic."""
_MEANS_NEGATED = re.compile(r"(?:is.?)?(?:n[ea]g(?:[aetd]\w{0,4})?|not|inver(?:t|ted|se)|reversed?|opposite|flip)")
_OPERATORS = ("all", "any", "not")


class Fault(NamedTuple):
    """Something wrong in a rulebook. A reader can still answer from one whose faults are all `is_harmless`."""

    line: int
    message: str
    is_harmless: bool = False


class Entry(NamedTuple):
    """A rule with its place in the file."""

    rule: BookRule
    line: int
    condition_lines: dict[str, range]
    """By id, the lines that each condition takes."""


class Rulebook(NamedTuple):
    """A file's text, the rules that could be read from it, and its faults."""

    text: str
    entries: list[Entry]
    faults: list[Fault]


class _Unreadable(Exception):
    """The rule cannot be read any further."""


def read_rulebook(path: Path) -> Rulebook:
    """Return the rulebook at `path`, whatever its faults. Raise `ClausewiseError` if it is not YAML or JSON Lines."""
    if not path.is_file():
        raise ClausewiseError(f"The rulebook {path} is not a file.")
    check_limit(path.stat().st_size, 4 * _MOST_CHARACTERS, f"The rulebook {path}", "bytes")
    content = path.read_bytes()
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ClausewiseError(f"{path}, line {line}: this is not UTF-8. Save the file with that encoding.") from None
    return parse_rulebook(text, str(path))


def parse_rulebook(text: str, name: str) -> Rulebook:
    """As `read_rulebook`, for a file's text. `name` is for messages."""
    check_limit(len(text), _MOST_CHARACTERS, f"The rulebook {name}", "characters")
    text = text.replace("\r\n", "\n")
    faults: list[Fault] = []
    read: dict[tuple[str, str], Entry] = {}
    try:
        nodes = top_nodes(text)
        check_size(nodes)
    except ClausewiseError as error:
        raise ClausewiseError(f"{name}, {error}") from None
    check_limit(len(nodes), _MOST_RULES, f"The rulebook {name}", "rules")
    for node in nodes:
        try:
            entry = _entry(node, faults)
        except _Unreadable as fault:
            faults.append(Fault(*fault.args))
            continue
        if (first := read.setdefault((entry.rule.rule_text, entry.rule.question), entry)) is not entry:
            faults.append(Fault(entry.line, f"the rule at line {first.line} has the same text and question. Keep one."))
    if not nodes:
        faults.append(Fault(1, "the rulebook has no rules."))
    return Rulebook(text, list(read.values()), sorted(faults))


def sound_rules(book: Rulebook, name: object) -> list[BookRule]:
    """Return the rules, or raise `ClausewiseError` with each fault that would change an answer."""
    if faults := [fault for fault in book.faults if not fault.is_harmless]:
        lines = [f"{name}, line {fault.line}: {fault.message}" for fault in faults[:_MOST_SHOWN]]
        more = [f"`clausewise rules check` lists all {len(faults):,}."] * (len(faults) > _MOST_SHOWN)
        raise ClausewiseError("\n".join([*lines, *more]))
    return [entry.rule for entry in book.entries]


def _entry(node: Node, faults: list[Fault]) -> Entry:
    fields = _fields(node, (*_RULE_KEYS, "review"), _RULE_KEYS, "a rule", faults)
    rule_text = _text(fields["rule_text"], "rule_text", RULE_TEXT_CHARACTERS).replace("\r\n", "\n").replace("\r", "\n")
    question, listed = _text(fields["question"], "question", QUESTION_CHARACTERS), fields["conditions"]
    if not isinstance(listed, SequenceNode) or not 0 < len(listed.value) <= TURNS:
        raise _Unreadable(line_of(listed), f"conditions should be a list of 1 to {TURNS} conditions.")
    conditions: dict[str, Condition] = {}
    lines: dict[str, range] = {}
    asked: dict[str, str] = {}
    for item in listed.value:
        condition = _condition(item, rule_text, faults)
        if condition.id in conditions:
            raise _Unreadable(line_of(item), f"the id {shorten(condition.id)} is used twice in this rule.")
        if (other := asked.setdefault(loosely(condition.question), condition.id)) != condition.id:
            message = f"{shorten(other)} has the same question. Reword one, or use one id twice in the logic."
            faults.append(Fault(line_of(item), message, is_harmless=True))
        conditions[condition.id] = condition
        lines[condition.id] = range(line_of(item), max(line_of(value) for value in entries(item).values()) + 1)
    count = len(faults)
    logic = _formula(fields["logic"], list(conditions), faults)
    if len(faults) == count:
        try:
            check_limit(len(list(ids_in(logic))), _MOST_IDS, "the logic", "ids")
            faults += _needless(logic, lines, line_of(fields["logic"]))
        except ClausewiseError as error:
            raise _Unreadable(line_of(fields["logic"]), str(error)) from None
    extras = {key: plain_data(value) for key, value in fields.items() if key not in _RULE_KEYS}
    rule = BookRule(rule_text, question, tuple(conditions.values()), logic, extras)
    if rule.review:
        faults.append(Fault(line_of(fields["review"]), f"to review: {rule.review}", is_harmless=True))
    return Entry(rule, line_of(node), lines)


def _condition(node: Node, rule_text: str, faults: list[Fault]) -> Condition:
    fields = _fields(node, _CONDITION_KEYS, _CONDITION_KEYS[:3], "a condition", faults)
    name, question = (_text(fields[key], key, QUESTION_CHARACTERS).strip() for key in ("id", "question"))
    quote = _text(fields["quote"], "quote", RULE_TEXT_CHARACTERS)
    quote = quote if quote in rule_text else quote.strip()
    if (cut := text_after(fields["quote"]).lstrip()[:2]).startswith("#") and f"{quote} {cut}" in rule_text:
        faults.append(Fault(line_of(fields["quote"]), _CUT_SHORT.format("quote")))
    if quote not in rule_text:
        near = fuzz.partial_ratio_alignment(quote, rule_text, score_cutoff=70)
        hint = f" The nearest words are {shorten(rule_text[near.dest_start : near.dest_end])}." if near else ""
        faults.append(Fault(line_of(fields["quote"]), f"the quote {shorten(quote)} is not in the rule text.{hint}"))
    if re.search(r"(?i)\snegated\W+(?:true|yes)$", question):
        faults.append(Fault(line_of(fields["question"]), "'negated' is part of the question here. Indent it less."))
    written = fields.get("negated")
    negated = _TRUTHS.get(str(written.value).lower()) if written else False
    if negated is None:
        raise _Unreadable(line_of(fields["negated"]), "negated should be true or false.")
    extras = {key: plain_data(value) for key, value in fields.items() if key not in _CONDITION_KEYS}
    for key in (key for key, value in extras.items() if value == "" and getattr(node, "flow_style", False)):
        faults.append(
            Fault(line_of(node), f"a comma cuts a text short before {shorten(key)}. Put that text in quotes.")
        )
    return Condition(name, quote, question, negated, extras)


def _fields(
    node: Node, known: tuple[str, ...], needed: tuple[str, ...], what: str, faults: list[Fault]
) -> dict[str, Node]:
    if not isinstance(node, MappingNode):
        raise _Unreadable(line_of(node), f"{what} should have the keys {', '.join(needed)}.")
    fields: dict[str, Node] = {}
    for key, value in node.value:
        usual = key_name(key)
        name = usual if usual in known or not isinstance(key, ScalarNode) else str(key.value)
        if name in fields:
            raise _Unreadable(line_of(key), f"{what} has {shorten(name)} twice. Is a '-' missing before this line?")
        if usual in _OPERATORS and what == "a rule":
            faults.append(Fault(line_of(key), f"{shorten(name)} would be ignored here. Put it inside the logic."))
        elif usual not in known and _means_negated(usual, value):
            advice = "Write 'negated: true'" + ("" if "negated" in known else ", in line with its condition's question")
            faults.append(Fault(line_of(key), f"{shorten(name)} would be ignored here. {advice}."))
        if usual in ("rule_text", "question") and _is_cut_short(value):
            faults.append(Fault(line_of(value), _CUT_SHORT.format(usual)))
        fields[name] = value
    if missing := [key for key in needed if key not in fields]:
        raise _Unreadable(line_of(node), f"{what} has no {missing[0]!r}.")
    return fields


def _means_negated(key: str, value: Node) -> bool:
    """A key that says nothing, or holds a remark, as in `negative: Sorry`, would not change an answer."""
    truth = _TRUTHS.get(str(value.value).lower())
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


def _text(node: Node, key: str, limit: int) -> str:
    if (
        not isinstance(node, ScalarNode)
        or not node.value.strip()
        or (node.value == "null" and not node.style and key != "id")
    ):
        raise _Unreadable(line_of(node), f"{key} should be text. If it begins with [ or {{, put it in quotes.")
    if len(node.value) > limit:
        raise _Unreadable(line_of(node), f"{key} is over the limit of {limit:,} characters.")
    return str(node.value).encode(errors="replace").decode()


def _formula(node: Node, ids: list[str], faults: list[Fault]) -> Formula:
    if isinstance(node, ScalarNode):
        if (name := str(node.value).strip()) not in ids:
            near = process.extractOne(name, ids, scorer=fuzz.ratio, score_cutoff=60)
            hint = f"Did you mean {shorten(near[0])}?" if near else f"The ids are {shorten(', '.join(ids))}."
            faults.append(Fault(line_of(node), f"the logic names {shorten(name)}, which is no condition's id. {hint}"))
        return name
    if not isinstance(node, MappingNode) or len(node.value) != 1:
        raise _Unreadable(line_of(node), "logic should be an id, {all: […]}, {any: […]} or {not: …}.")
    ((key, value),) = node.value
    operator, operands = str(key.value).lower(), value.value if isinstance(value, SequenceNode) else [value]
    if operator not in _OPERATORS:
        raise _Unreadable(line_of(key), f"the logic has {shorten(key.value)}. Write all, any or not.")
    if not operands or (operator == "not" and len(operands) > 1):
        raise _Unreadable(
            line_of(key), f"{operator!r} needs {'exactly' if operator == 'not' else 'at least'} one part."
        )
    return Gate(operator, tuple(_formula(operand, ids, faults) for operand in operands))


def _needless(logic: Formula, lines: dict[str, range], logic_line: int) -> Iterator[Fault]:
    if (always := verdict(logic, {})) is not None:
        yield Fault(logic_line, f"the answer is always {'Yes' if always else 'No'}, whatever the conditions.", True)
    used, matter = set(ids_in(logic)), set(still_open(logic, {}))
    for name in (name for name in lines if name not in matter):
        cause = "the rest of the logic gives the same answer either way" if name in used else "the logic leaves it out"
        yield Fault(lines[name].start, f"the condition {shorten(name)} can never matter: {cause}.", True)
