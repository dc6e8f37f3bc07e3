"""Chooses the question that is expected to settle most, of all that some rules still have."""

from collections.abc import Iterable, Sequence

from labeling.quotes import as_asked
from labeling.rulebook.logic import still_open
from labeling.rulebook.rules import BookRule, Condition
from model.readers.rulebook.position import Position

_PART_SETTLED = 0.25
"""What it counts for to close a rule's conditions, against 1 for settling the rule."""


def screening_ids(rules: Sequence[BookRule]) -> list[str]:
    """Return each rule's `id`, or if it has none, its question. One that is taken gets a number, as in "(2)"."""
    ids: dict[str, None] = {}
    for name in (rule.id or rule.question for rule in rules):
        numbered = (f"{name} ({n})" if n > 1 else name for n in range(1, len(rules) + 1))
        ids[next(each for each in numbered if each not in ids)] = None
    return list(ids)


def next_question(positions: Iterable[Position]) -> str | None:
    """Return the question with the highest gain over all the rules, the earliest of equals; or None if none is left."""
    gains: dict[str, float] = {}
    worded: dict[str, str] = {}
    for position in positions:
        for question, conditions in position.questions.items():
            worded.setdefault(key := as_asked(question), question)
            gains[key] = gains.get(key, 0) + min(1, sum(_gain(position, condition) for condition in conditions))
    return worded[max(gains, key=gains.__getitem__)] if gains else None


def _gain(position: Position, condition: Condition) -> float:
    """A condition is taken to be as likely true as false. The facts that its test still needs share its gain."""
    logic, known = position.rule.logic, position.standing.truths
    before = len(still_open(logic, known))
    left = [len(still_open(logic, {**known, condition.id: truth})) for truth in (True, False)]
    gain = sum(_PART_SETTLED * (1 - count / before) if count else 1 for count in left) / 2
    return gain / max(1, len(position.open_facts_of(condition)))
