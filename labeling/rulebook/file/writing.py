"""Writes rules as YAML that is easy to edit, and that any YAML reader takes the same way."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import yaml

from labeling.rulebook.facts.fact import Fact, Table
from labeling.rulebook.facts.terms import terms_in
from labeling.rulebook.formulas import Formula, as_data
from labeling.rulebook.rules import BookRule, Condition

HEADER = """\
# Drafted by Clausewise, the least certain rules first. Check each rule, and then set its `checked` to true.
# `unused` has the sentences that gave no condition. After editing, run: clausewise rules check FILE
# A condition is true when its quote holds. `negated: true` says that Yes to its question makes it false.
# The answer to a rule's question is Yes when its logic is true.
"""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    # These break a line for YAML and not for an editor, so they are written as escapes.
    style = '"' if set(text) & set("\x85\u2028\u2029") else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _text)


def rule_yaml(rule: BookRule, comments: Mapping[str | None, Sequence[str]] | None = None) -> str:
    """Return one item of a rulebook. `comments` go above the condition with that id, or for None, above the rule."""
    comments = comments or {}
    body = (
        dumped({"rule_text": rule.rule_text, "question": rule.question, **rule.extras})
        + f"conditions:{' []' * (not rule.conditions)}\n"
    )
    for condition in rule.conditions:
        body += indented(_lines(comments.get(condition.id, ())) + dumped([_fields(condition)]))
    return _lines(comments.get(None, ())) + f"- {indented(f'{body}logic: {logic_yaml(rule.logic)}')[2:]}\n"


def names_yaml(rules: Iterable[BookRule]) -> str:
    """Return the `facts` and `tables` that the drafted rules' tests name, and `rules:`; or with none, nothing."""
    terms = dict.fromkeys(term for rule in rules for test in rule.tests.values() for term in terms_in(test.term))
    facts = {
        fact.name: {key: value for key in ("type", "unit", "per", "question") if (value := getattr(fact, key))}
        for fact in terms
        if isinstance(fact, Fact)
    }
    tables = {table.name: _table_fields(table) for table in terms if isinstance(table, Table)}
    sections = [
        f"{title}:\n" + "".join(f"  {name}: {dumped(fields, flow=True)}" for name, fields in named.items())
        for title, named in (("facts", facts), ("tables", tables))
        if named
    ]
    return "".join(f"\n{section}" for section in [*sections, "rules:\n"]) if sections else ""


def _table_fields(table: Table) -> dict[str, Any]:
    def plain(number: Fraction) -> float:
        return int(number) if number.denominator == 1 else float(number)

    fields = {"by": table.by.name, "values": {key: plain(number) for key, number in table.rows}}
    return fields | ({"each_more": plain(table.each_more)} if table.each_more else {})


def logic_yaml(logic: Formula) -> str:
    """Return a rule's logic on one line."""
    return dumped([as_data(logic)], flow=True).strip()[1:-1]


def _fields(condition: Condition) -> dict[str, Any]:
    fields = {"id": condition.id, "quote": condition.quote}
    fields |= {"test": condition.test.text} if condition.test else {"question": condition.question}
    return fields | ({"negated": True} if condition.negated else {}) | dict(condition.extras)


def indented(text: str, spaces: int = 2) -> str:
    """Unlike `textwrap.indent`, this does not pass over a line of spaces, which YAML takes for text."""
    return "\n".join(line and f"{' ' * spaces}{line}" for line in text.split("\n"))


def _lines(comments: Sequence[str]) -> str:
    return "".join(f"{comment}\n" for comment in comments)


def dumped(data: Any, flow: bool = False) -> str:
    """Return plain data as YAML, with no aliases and no folded lines."""
    text = yaml.dump(
        data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=sys.maxsize, default_flow_style=flow
    )
    return str(text).removesuffix("...\n") if str(text).endswith("\n...\n") else str(text)
