"""Reads a rulebook's `facts` and `tables`."""

import dataclasses
import itertools
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction

from yaml import MappingNode, Node, SequenceNode

from clausewise.errors import ClausewiseError, shorten
from clausewise.limits import QUESTION_CHARACTERS
from labeling.quantities import Range, find_quantities
from labeling.quantities.periods import PERIOD, period_name
from labeling.quotes import as_asked
from labeling.rulebook.facts.fact import TYPES, Fact, Table, choice_key, exactly
from labeling.rulebook.facts.parsing import RESERVED, nearest
from labeling.rulebook.facts.wording import CURRENCY_SIGNS, asks_own_age, is_counted, unit_asked_for
from labeling.rulebook.file.fields import Fault, Unreadable, only_fields_of, text_of
from labeling.rulebook.file.yaml_nodes import key_name, line_of, texts_under

_FACT_KEYS = ("type", "question", "unit", "per", "choices", "min", "max", "note")
_TABLE_KEYS = ("by", "values", "each_more", "note")
_MOST_ROWS = 1_000
"""Of a table, and of a fact's choices."""
_MOST_CHARACTERS = QUESTION_CHARACTERS // 2
"""That leaves room for what a second question adds."""
_OLDEST = 130
_ANY_NUMBER = Fact("number", "number", "")


def read_names(sections: Mapping[str, Node], faults: list[Fault]) -> dict[str, Fact | Table]:
    """Return the facts and tables in a rulebook's `sections`, by name."""
    text = " ".join(texts_under(sections["rules"], "rule_text"))
    in_use = [code for code, sign in CURRENCY_SIGNS.items() if re.search(rf"{re.escape(sign)} ?\d", text)]
    facts: dict[str, Fact] = {}
    tables: dict[str, Table] = {}
    taken: set[str] = set()
    asked: dict[str, str] = {}
    fact_nodes = dict(_named(sections.get("facts"), "facts", taken))
    for name, node in fact_nodes.items():
        try:
            facts[name] = _fact(name, node, in_use[0] if len(in_use) == 1 else "")
            if (other := asked.setdefault(as_asked(facts[name].question), name)) != name:
                raise Unreadable(line_of(node), f"the fact {shorten(other)} has the same question. Reword one.")
        except Unreadable as fault:
            faults.append(Fault(*fault.args))
    for name, node in _named(sections.get("tables"), "tables", taken) if not faults else ():
        try:
            tables[name] = _table(name, node, facts)
        except Unreadable as fault:
            faults.append(Fault(*fault.args))
    tested = set(re.findall(r"\w+", " ".join(texts_under(sections["rules"], "test"))))
    for by in {table.by for table in tables.values() if table.by.type == "number"}:
        # A household of 0 is a slip, unless a rule asks about it, as with "children >= 1".
        is_own = by.name in tested or any(key_name(key) == "min" for key, _ in fact_nodes[by.name].value)
        low = by.bounds.low if is_own else min(t.rows[0][0] for t in tables.values() if t.by == by)
        facts[by.name] = dataclasses.replace(by, bounds=by.bounds._replace(low=low), is_whole=True)
    return facts | {name: dataclasses.replace(table, by=facts[table.by.name]) for name, table in tables.items()}


def _named(section: Node | None, what: str, taken: set[str]) -> Iterator[tuple[str, Node]]:
    if section is None or section.value in ("", "null"):
        return
    if not isinstance(section, MappingNode):
        raise Unreadable(line_of(section), f"{what} should be a mapping from each one's name, with no '-'.")
    for key, node in section.value:
        name = str(key.value)
        if not re.fullmatch(r"[^\W\d]\w*", name) or name.lower() in RESERVED:
            raise Unreadable(
                line_of(key),
                f"{shorten(name)} cannot be a name. Use letters, digits and _, and not {', '.join(sorted(RESERVED))}.",
            )
        if name in taken:
            raise Unreadable(line_of(key), f"the name {shorten(name)} is used twice.")
        taken.add(name)
        yield name, node


def _fact(name: str, node: Node, currency: str) -> Fact:
    """Its question may give the unit and the period, and the rule texts the `currency`."""
    fields = only_fields_of(node, _FACT_KEYS, _FACT_KEYS[:2], f"the fact {shorten(name)}")
    texts = {key: text_of(fields[key], key, _MOST_CHARACTERS).strip() for key in _FACT_KEYS[:4] if key in fields}
    kind, question = texts["type"].lower(), texts["question"]
    if kind not in TYPES:
        raise Unreadable(line_of(fields["type"]), f"the type is {shorten(kind)}. Write one of {', '.join(TYPES)}.")
    fitting = {"boolean": (), "choice": ("choices",), "date": ("min", "max")}.get(kind, ("unit", "per", "min", "max"))
    if unfit := next((key for key in _FACT_KEYS[2:-1] if key in fields and key not in fitting), None):
        raise Unreadable(line_of(fields[unfit]), f"a fact of the type {kind} has no {unfit}.")
    if kind in ("boolean", "choice"):
        choices = ("no", "yes") if kind == "boolean" else _choices(fields.get("choices", node))
        return Fact(name, kind, question, choices=choices, bounds=Range(0, len(choices) - 1), is_whole=True)
    fact = Fact(name, kind, question, is_whole=kind == "date")
    usual = Range() if kind == "date" else Range(0, _OLDEST) if asks_own_age(fact) else Range(low=0)
    low, high = (
        value_in(fields[key], fact).low if key in fields else end
        for key, end in zip(("min", "max"), usual, strict=False)
    )
    if low > high:
        raise Unreadable(line_of(node), f"the fact {shorten(name)} has a min above its max.")
    if kind == "date":
        return dataclasses.replace(fact, bounds=Range(low, high))
    unit = texts.get("unit") or (currency if kind == "money" else unit_asked_for(fact))
    if kind == "money" and unit:
        unit = next((q.unit for q in find_quantities(f"{unit}1, 1 {unit}") if q.dimension == "money"), unit)
    asked = period = PERIOD.search(question)
    if (per := texts.get("per")) and not (period := PERIOD.fullmatch(per) or PERIOD.fullmatch(f"per {per}")):
        raise Unreadable(line_of(fields["per"]), f"per is {shorten(per)}. Write a period, such as year or week.")
    if asked and period and period_name(asked) != period_name(period):
        raise Unreadable(line_of(fields["per"]), f"per is {shorten(per)}, but the question has {shorten(asked[0])}.")
    fact = dataclasses.replace(fact, unit=unit, per=period_name(period) if period else "", bounds=Range(low, high))
    return dataclasses.replace(fact, is_whole=is_counted(fact))


def _choices(node: Node) -> tuple[str, ...]:
    if not isinstance(node, SequenceNode) or not 1 < len(node.value) <= _MOST_ROWS:
        raise Unreadable(line_of(node), f"a fact of the type choice needs `choices`, a list of 2 to {_MOST_ROWS:,}.")
    choices = tuple(text_of(item, "a choice", QUESTION_CHARACTERS).strip() for item in node.value)
    if len(set(map(choice_key, choices))) < len(choices):
        raise Unreadable(line_of(node), "a choice is listed twice.")
    return choices


def value_in(node: Node, fact: Fact) -> Range:
    """Return a value that was typed for a fact."""
    try:
        return fact.given(fact.typed(text_of(node, f"a value of {fact.name}", QUESTION_CHARACTERS)))
    except ClausewiseError as error:
        raise Unreadable(line_of(node), f"t{str(error)[1:]}") from None


def _table(name: str, node: Node, facts: Mapping[str, Fact]) -> Table:
    what = f"the table {shorten(name)}"
    fields = only_fields_of(node, _TABLE_KEYS, _TABLE_KEYS[:2], what)
    named, listed = text_of(fields["by"], "by", QUESTION_CHARACTERS), fields["values"]
    if (by := facts.get(named)) is None:
        raise Unreadable(
            line_of(fields["by"]), f"{what} goes by {shorten(named)}, which is no fact. {nearest(named, facts)}"
        )
    if by.type in ("money", "date") or (by.choices and "each_more" in fields):
        cause = "has no each_more" if by.choices else "is not possible"
        raise Unreadable(line_of(node), f"a table by {by.name}, a fact of the type {by.type}, {cause}.")
    if not isinstance(listed, MappingNode) or not 0 < len(listed.value) <= _MOST_ROWS:
        raise Unreadable(line_of(listed), f"values should be 1 to {_MOST_ROWS:,} rows, as in {{1: 15000, 2: 20000}}.")
    numbers = [_number(number, what) for _, number in listed.value]
    keys = [int(value_in(key, dataclasses.replace(by, is_whole=True)).low) for key, _ in listed.value]
    if twice := [key for key, following in itertools.pairwise(sorted(keys)) if key == following]:
        raise Unreadable(line_of(listed), f"{what} has two rows for {by.shown(twice[0])}.")
    wanted = range(len(by.choices)) if by.choices else range(min(keys), max(keys))
    if (gap := next((key for key in wanted if key not in keys), None)) is not None:
        raise Unreadable(line_of(listed), f"{what} has a gap: no row for {by.name} {by.shown(gap)}.")
    each_more = _number(fields["each_more"], what) if "each_more" in fields else None
    return Table(name, by, tuple(sorted(zip(keys, numbers, strict=True))), each_more)


def _number(node: Node, what: str) -> Fraction:
    try:
        return exactly(value_in(node, _ANY_NUMBER).low)
    except Unreadable:
        raise Unreadable(
            line_of(node), f"{what} has {shorten(node.value)} for a number. Write each with no comma or currency sign."
        ) from None
