"""Reads the `examples` beside a rule."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from clausewise.errors import shorten
from clausewise.limits import QUESTION_CHARACTERS, SCENARIO_CHARACTERS
from labeling.rulebook.facts.fact import TODAY, TRUTHS, Fact
from labeling.rulebook.facts.parsing import nearest
from labeling.rulebook.file.fact_nodes import value_in
from labeling.rulebook.file.fields import Fault, Unreadable, only_fields_of, text_of
from labeling.rulebook.file.reading import Entry
from labeling.rulebook.file.yaml_nodes import line_of, plain_data

_KEYS = ("answer", "facts", "scenario", "history", "question", "today", "note")


class RuleExample(NamedTuple):
    """What a person gives, and the `answer` that they should get: a decision, or the question to be asked next."""

    line: int
    answer: str
    question: str
    facts: Mapping[str, object]
    scenario: str
    history: list[Any]


def read_examples(entry: Entry, facts: Mapping[str, Fact]) -> tuple[list[RuleExample], list[Fault]]:
    """Return a rule's examples, and a fault for each that cannot be read. No such fault changes an answer."""
    if entry.examples is None or entry.examples.value == "":
        return [], []
    if not isinstance(entry.examples, SequenceNode):
        return [], [Fault(line_of(entry.examples), "examples should be a list. Begin each with '- '.", True)]
    examples, faults = [], []
    for node in entry.examples.value:
        try:
            examples.append(_example(node, entry.rule.question, {**facts, TODAY.name: TODAY}))
        except Unreadable as fault:
            faults.append(Fault(*fault.args)._replace(is_harmless=True))
    return examples, faults


def _example(node: Node, question: str, facts: Mapping[str, Fact]) -> RuleExample:
    fields = only_fields_of(node, _KEYS, _KEYS[:1], "an example")
    answer = text_of(fields["answer"], "answer", QUESTION_CHARACTERS).strip()
    given = _facts(fields["facts"], facts) if "facts" in fields else {}
    given |= {TODAY.name: _value(fields["today"], TODAY)} if "today" in fields else {}
    has_scenario = "scenario" in fields and fields["scenario"].value != ""
    return RuleExample(
        line_of(node),
        {True: "Yes", False: "No"}[TRUTHS[answer.lower()]] if answer.lower() in TRUTHS else answer,
        text_of(fields["question"], "question", QUESTION_CHARACTERS) if "question" in fields else question,
        given,
        text_of(fields["scenario"], "scenario", SCENARIO_CHARACTERS) if has_scenario else "",
        _history(fields["history"]) if "history" in fields else [],
    )


def _facts(node: Node, facts: Mapping[str, Fact]) -> dict[str, object]:
    if not isinstance(node, MappingNode):
        raise Unreadable(line_of(node), "an example's facts should be a mapping, as in {age: 70}.")
    given: dict[str, object] = {}
    for key, value in node.value:
        if (name := str(key.value)) not in facts or name in given:
            cause = "twice." if name in given else f"which is no fact. {nearest(name, facts)}"
            advice = " Write a number with no comma." * name.isdigit()
            raise Unreadable(line_of(key), f"the example names {shorten(name)}, {cause}{advice}")
        given[name] = None if plain_data(value) is None else _value(value, facts[name])
    return given


def _value(node: Node, fact: Fact) -> object:
    value_in(node, fact)
    return fact.typed(node.value)


def _history(node: Node) -> list[tuple[str, Any]]:
    turns = []
    for turn in node.value if isinstance(node, SequenceNode) else [node]:
        parts = list(turn.value) if isinstance(turn, SequenceNode) else []
        if isinstance(turn, MappingNode):
            fields = only_fields_of(turn, ("question", "answer"), ("question", "answer"), "a turn")
            parts = [fields["question"], fields["answer"]]
        if len(parts) != 2 or not all(isinstance(part, ScalarNode) for part in parts):
            raise Unreadable(line_of(turn), 'a history is a list of turns, each as in ["How old are you?", 70].')
        reply = plain_data(parts[1])
        turns.append((str(parts[0].value), reply if isinstance(reply, bool | None) else str(parts[1].value)))
    return turns
