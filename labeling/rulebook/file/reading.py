"""Reads a rulebook's file, and names the line of each fault."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz
from yaml import Node, SequenceNode

from clausewise.errors import ClausewiseError, shorten
from clausewise.limits import QUESTION_CHARACTERS, RULE_TEXT_CHARACTERS, TURNS, check_limit
from labeling.quotes import loosely
from labeling.rulebook.facts import parsing
from labeling.rulebook.facts.fact import Fact
from labeling.rulebook.facts.terms import Test
from labeling.rulebook.file.fact_nodes import read_names
from labeling.rulebook.file.fields import CUT_SHORT, FLAGS, Fault, Unreadable, fields_of, text_of
from labeling.rulebook.file.logic_nodes import formula_of
from labeling.rulebook.file.yaml_nodes import (
    check_size,
    entries,
    line_of,
    plain_data,
    root_of,
    text_after,
    top_nodes,
)
from labeling.rulebook.formulas import CONSTANTS, Formula, ids_in
from labeling.rulebook.logic import still_open, verdict
from labeling.rulebook.rules import BookRule, Condition

TO_REVIEW = "to review: "
"""How the fault of a rule with a `review` line begins."""
_SECTIONS = ("facts", "tables", "rules")
_RULE_KEYS = ("rule_text", "question", "conditions", "logic")
_CONDITION_KEYS = ("id", "quote", "question", "negated")
_MOST_SHOWN = 20
_MOST_CHARACTERS, _MOST_RULES, _MOST_IDS = 20_000_000, 20_000, 2_000
"""In a file, and for the last, in one rule's logic."""


class Entry(NamedTuple):
    """A rule with its place in the file."""

    rule: BookRule
    line: int
    condition_lines: dict[str, range]
    """By id, the lines that each condition takes."""
    examples: Node | None = None


class Rulebook(NamedTuple):
    """A file's text, the rules that could be read from it, and its faults."""

    text: str
    entries: list[Entry]
    faults: list[Fault]
    facts: Mapping[str, Fact] = {}
    root: Node | None = None
    """The file's mapping of `facts`, `tables` and `rules`, unless it is a plain list of rules."""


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
        check_size(nodes := top_nodes(text))
        root, names = root_of(nodes), None
        if root:
            sections = fields_of(root, _SECTIONS, ("rules",), "the rulebook", faults)
            names = read_names(sections, faults)
            nodes = _rule_nodes(sections["rules"])
    except ClausewiseError as error:
        raise ClausewiseError(f"{name}, {error}") from None
    except Unreadable as fault:
        return Rulebook(text, [], [Fault(*fault.args)])
    check_limit(len(nodes), _MOST_RULES, f"The rulebook {name}", "rules")
    if faults:  # Each test of a fact that was not read would give another.
        return Rulebook(text, [], sorted(faults))
    with_id: dict[str, Entry] = {}
    for node in nodes:
        try:
            entry = _entry(node, names, faults)
        except Unreadable as fault:
            faults.append(Fault(*fault.args))
            continue
        if (first := read.setdefault((entry.rule.rule_text, entry.rule.question), entry)) is not entry:
            faults.append(Fault(entry.line, f"the rule at line {first.line} has the same text and question. Keep one."))
        elif root and entry.rule.id and (first := with_id.setdefault(entry.rule.id, entry)) is not entry:
            faults.append(Fault(entry.line, f"the rule at line {first.line} has the same id. Change one."))
    if not nodes:
        faults.append(Fault(1, "the rulebook has no rules."))
    facts = {fact.name: fact for fact in (names or {}).values() if isinstance(fact, Fact)}
    return Rulebook(text, list(read.values()), sorted(faults), facts, root)


def sound_rules(book: Rulebook, name: object) -> list[BookRule]:
    """Return the rules, or raise `ClausewiseError` with each fault that would change an answer."""
    if faults := [fault for fault in book.faults if not fault.is_harmless]:
        lines = [f"{name}, line {fault.line}: {fault.message}" for fault in faults[:_MOST_SHOWN]]
        more = [f"`clausewise rules check` lists all {len(faults):,}."] * (len(faults) > _MOST_SHOWN)
        raise ClausewiseError("\n".join([*lines, *more]))
    return [entry.rule for entry in book.entries]


def _rule_nodes(listed: Node) -> list[Node]:
    if not isinstance(listed, SequenceNode) and listed.value != "":
        raise Unreadable(line_of(listed), "rules should be a list. Begin each rule with '- '.")
    return list(listed.value)


def _entry(node: Node, names: parsing.Names | None, faults: list[Fault]) -> Entry:
    """`names` are the facts and tables, and None in a plain list of rules."""
    fields = fields_of(
        node, (*_RULE_KEYS, "review", "id", "examples", "checked", "certainty"), _RULE_KEYS, "a rule", faults
    )
    rule_text = (
        text_of(fields["rule_text"], "rule_text", RULE_TEXT_CHARACTERS).replace("\r\n", "\n").replace("\r", "\n")
    )
    question, listed = text_of(fields["question"], "question", QUESTION_CHARACTERS), fields["conditions"]
    least = str(fields["logic"].value).strip().lower() not in CONSTANTS
    if not isinstance(listed, SequenceNode) or not least <= len(listed.value) <= TURNS:
        raise Unreadable(
            line_of(listed),
            f"conditions should be a list of 1 to {TURNS} conditions, or [] for the logic always or never.",
        )
    conditions: dict[str, Condition] = {}
    lines: dict[str, range] = {}
    asked: dict[str, str] = {}
    for item in listed.value:
        condition = _condition(item, rule_text, names, faults)
        if condition.id in conditions:
            raise Unreadable(line_of(item), f"the id {shorten(condition.id)} is used twice in this rule.")
        other = asked.setdefault(loosely(condition.question), condition.id)
        if condition.question and other != condition.id:
            message = f"{shorten(other)} has the same question. Reword one, or use one id twice in the logic."
            faults.append(Fault(line_of(item), message, is_harmless=True))
        conditions[condition.id] = condition
        lines[condition.id] = range(line_of(item), max(line_of(value) for value in entries(item).values()) + 1)
    count = len(faults)
    logic = formula_of(fields["logic"], list(conditions), faults)
    if len(faults) == count and conditions:
        try:
            check_limit(len(list(ids_in(logic))), _MOST_IDS, "the logic", "ids")
            faults += _needless(logic, lines, line_of(fields["logic"]))
        except ClausewiseError as error:
            raise Unreadable(line_of(fields["logic"]), str(error)) from None
    extras = {key: plain_data(value) for key, value in fields.items() if key not in _RULE_KEYS}
    rule = BookRule(rule_text, question, tuple(conditions.values()), logic, extras)
    if rule.review:
        faults.append(Fault(line_of(fields["review"]), f"{TO_REVIEW}{rule.review}", is_harmless=True))
    return Entry(rule, line_of(node), lines, fields.get("examples"))


def _condition(node: Node, rule_text: str, names: parsing.Names | None, faults: list[Fault]) -> Condition:
    keys = _CONDITION_KEYS if names is None else (*_CONDITION_KEYS, "test")
    fields = fields_of(node, keys, ("id", "quote"), "a condition", faults)
    if "question" not in fields and "test" not in fields:
        raise Unreadable(line_of(node), f"a condition has no 'question'{'' if names is None else ' or test'}.")
    test = _test(fields, names or {}) if "test" in fields and ("test" in keys or "question" not in fields) else None
    name = text_of(fields["id"], "id", QUESTION_CHARACTERS).strip()
    question = "" if test else text_of(fields["question"], "question", QUESTION_CHARACTERS).strip()
    quote = text_of(fields["quote"], "quote", RULE_TEXT_CHARACTERS)
    quote = quote if quote in rule_text else quote.strip()
    if (cut := text_after(fields["quote"]).lstrip()[:2]).startswith("#") and f"{quote} {cut}" in rule_text:
        faults.append(Fault(line_of(fields["quote"]), CUT_SHORT.format("quote")))
    if quote not in rule_text:
        near = fuzz.partial_ratio_alignment(quote, rule_text, score_cutoff=70)
        hint = f" The nearest words are {shorten(rule_text[near.dest_start : near.dest_end])}." if near else ""
        faults.append(Fault(line_of(fields["quote"]), f"the quote {shorten(quote)} is not in the rule text.{hint}"))
    if re.search(r"(?i)\snegated\W+(?:true|yes)$", question):
        faults.append(Fault(line_of(fields["question"]), "'negated' is part of the question here. Indent it less."))
    written = fields.get("negated")
    negated = FLAGS.get(str(written.value).lower()) if written else False
    if negated is None:
        raise Unreadable(line_of(fields["negated"]), "negated should be true or false.")
    extras = {key: plain_data(value) for key, value in fields.items() if key not in keys}
    for key in (key for key, value in extras.items() if value == "" and getattr(node, "flow_style", False)):
        faults.append(
            Fault(line_of(node), f"a comma cuts a text short before {shorten(key)}. Put that text in quotes.")
        )
    if test and negated:
        raise Unreadable(line_of(fields["negated"]), "negated is for a question. Write `not` in the test.")
    return Condition(name, quote, question, negated, extras, test)


def _test(fields: Mapping[str, Node], names: parsing.Names) -> Test:
    written = fields["test"]
    if "question" in fields:
        raise Unreadable(line_of(written), "a condition has a question or a test, and not both. Its facts have theirs.")
    try:
        return parsing.parse_test(text_of(written, "test", parsing.MOST_CHARACTERS), names)
    except ClausewiseError as error:
        raise Unreadable(line_of(written), str(error)) from None


def _needless(logic: Formula, lines: dict[str, range], logic_line: int) -> Iterator[Fault]:
    if (always := verdict(logic, {})) is not None:
        yield Fault(logic_line, f"the answer is always {'Yes' if always else 'No'}, whatever the conditions.", True)
    used, matter = set(ids_in(logic)), set(still_open(logic, {}))
    for name in (name for name in lines if name not in matter):
        cause = "the rest of the logic gives the same answer either way" if name in used else "the logic leaves it out"
        yield Fault(lines[name].start, f"the condition {shorten(name)} can never matter: {cause}.", True)
