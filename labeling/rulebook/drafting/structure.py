"""A whole rule text's conditions, and the logic that joins them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from labeling.question_writers import Topic
from labeling.rule import Rule
from labeling.rulebook.drafting.clauses import Block, ClauseReader, Leaf
from labeling.rulebook.drafting.outcomes import UNRELATED
from labeling.rulebook.drafting.provisions import Provision, blocks_of, read_provision
from labeling.rulebook.formulas import Formula, ids_in, joined, negated, with_ids
from segmenter.english.cleaning import plain_copy
from segmenter.english.copies import Copy

RELEVANT = 0.6
_FURTHER_GRANT = 0.75
_SETS_CONDITION = re.compile(r"(?i)\b(?:if|unless|when|where|who|must|need|long as|provided|cannot|can.t)\b")
_LONGEST_SENTENCE, _DEEPEST_LIST = 1_500, 10
_LINK = re.compile(r"\[([^][]*)\]\([^()\s]*\)")


class Structure(NamedTuple):
    """What a rule text says in answer to one question. The ids in `logic` are indices into `conditions`."""

    conditions: list[Topic]
    logic: Formula
    certainty: float
    """From 0 to 1. It falls with each list whose "and" or "or" was guessed, and each sentence that was a close call."""


def read_structure(rule: Rule, question: str) -> Structure | None:
    """Return the conditions on which the answer to `question` is Yes, or None if the text sets no condition."""
    copy, reader = plain_copy(rule.text), _clause_reader(rule)
    blocks = list(blocks_of(copy.text))
    readable = list(filter(_is_readable, blocks))
    provisions = [provision for block in readable if (provision := read_provision(reader, block, question))]
    if not provisions:
        return None
    # A text opens with its main rule, in whatever words. Advice, which has a very low relevance, is no such rule.
    if (first := provisions[0]).relevance >= UNRELATED and first.role != "bars":
        provisions[0] = first._replace(relevance=max(first.relevance, RELEVANT))
    best = max(provision.relevance for provision in provisions)
    used = [provision for provision in provisions if provision.relevance >= min(best, RELEVANT)]
    # A further way to qualify makes every other condition needless, so it has to be plainly on the subject.
    main = next((provision for provision in used if provision.role != "bars"), None)
    used = [p for p in used if p.role != "grants" or p is main or p.relevance >= min(best, _FURTHER_GRANT)]
    logic = _together(used)
    assert logic
    ids = sorted(ids_in(logic), key=lambda name: reader.leaves[int(name)].span)
    close_calls = sum(abs(provision.relevance - RELEVANT) < 0.15 for provision in provisions)
    doubts = len(reader.guesses & set(ids)) + close_calls + max(0, len(used) - 2)
    places = {name: str(place) for place, name in enumerate(ids)}
    return Structure(
        [_topic(rule.text, copy, reader.leaves[int(name)]) for name in ids],
        with_ids(logic, places.get) or logic,
        round(best * 0.75**doubts, 2) if len(readable) == len(blocks) else 0.0,
    )


def deciding_outcomes(rule: Rule) -> list[str]:
    """Return the outcomes that the text makes depend on something, in order. Advice and plain lists are none."""
    reader = _clause_reader(rule)
    return [
        provision.outcome
        for block in filter(_is_readable, blocks_of(reader.text))
        if (provision := read_provision(reader, block, "Am I eligible?"))
        and provision.relevance >= UNRELATED
        and _SETS_CONDITION.search(reader.text, *block.span)
    ]


def _clause_reader(rule: Rule) -> ClauseReader:
    copy = plain_copy(rule.text)
    return ClauseReader(copy.text, [copy.copied(unit.start, unit.end)[0] for unit in rule.units])


def _is_readable(block: Block, depth: int = 0) -> bool:
    """The time to take a sentence apart grows with the square of its length, and such a long one is no plain rule."""
    is_small = block.span[1] - block.span[0] <= _LONGEST_SENTENCE and depth <= _DEEPEST_LIST
    return is_small and all(_is_readable(item, depth + 1) for item in block.items)


def _together(provisions: Sequence[Provision]) -> Formula | None:
    """Any sentence that grants is enough, provided that every demand is met and nothing bars."""
    grants = joined("any", (provision.formula for provision in provisions if provision.role == "grants"))
    parts = []
    for provision in provisions:
        if provision.role == "grants":
            parts.append(grants)
            grants = None
        else:
            parts.append(negated(provision.formula) if provision.role == "bars" else provision.formula)
    return joined("all", parts)


def _topic(rule_text: str, copy: Copy, leaf: Leaf) -> Topic:
    start, end = copy.original(*leaf.span)
    for link in _LINK.finditer(rule_text, rule_text.rfind("\n", 0, start) + 1, end + _LONGEST_SENTENCE):
        is_inside = link.start(1) <= start and end <= link.end(1)
        if link.start() < end and start < link.end() and not is_inside:
            start, end = min(start, link.start()), max(end, link.end())
    return Topic(rule_text, (start, end), " ".join(leaf.lead.split()))
