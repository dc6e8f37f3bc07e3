"""Draws a person's values on either side of a test's limits, and puts them into words in varied units."""

import dataclasses
import math
import random
from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from labeling.quantities import Range
from labeling.quantities.periods import times_a_year
from labeling.rulebook.facts.fact import TODAY, Fact, Table
from labeling.rulebook.facts.limits import limits_of
from labeling.rulebook.facts.terms import Test, facts_in, terms_in
from labeling.rulebook.facts.wording import in_words, question_about
from segmenter.english.questions import as_sentence, yes_and_no

SIMULATED_DAY = date(2025, 6, 2).toordinal()
"""Fixed, so that the dialogues are the same on any day."""
_PERIODS = ("week", "month", "year")
_SHARES = (0, 0.02, 0.1, 0.4)
"""How far from a limit a value lies."""
_DAYS = (0, 1, 20, 400)


class Drawn(NamedTuple):
    """A fact's value, and the sentence in which a person tells it."""

    value: float
    sentence: str


def draw(test: Test, usual: Mapping[str, float], generator: random.Random) -> dict[str, Drawn]:
    """Return a value for each of the test's facts, by name. One of them lies at a limit, or a little to one side."""
    tables = {term.by: term for term in terms_in(test.term) if isinstance(term, Table)}
    drawn = {fact.name: _any_value(fact, tables.get(fact), usual, generator) for fact in test.facts}
    if movable := [fact for fact in test.facts if not fact.choices and fact not in tables]:
        fact = generator.choice(movable)
        others = {name: one.value for name, one in drawn.items()} | {TODAY.name: SIMULATED_DAY}
        if limits := limits_of(test, fact, others):
            limit = float(generator.choice(limits))
            step = generator.choice(_DAYS) if fact.type == "date" else math.ceil(generator.choice(_SHARES) * abs(limit))
            drawn[fact.name] = _near(fact, limit + generator.choice((-1, 1)) * step, generator)
    if TODAY in facts_in(test.term):
        drawn[TODAY.name] = Drawn(SIMULATED_DAY, f"Today is {in_words(TODAY, SIMULATED_DAY)}.")
    return drawn


def _any_value(fact: Fact, table: Table | None, usual: Mapping[str, float], generator: random.Random) -> Drawn:
    if fact.choices:
        return _told(fact, generator.randrange(len(fact.choices)))
    if table:
        return _near(
            fact, generator.randint(table.rows[0][0], table.rows[-1][0] + 2 * bool(table.each_more)), generator
        )
    if fact.type == "date":
        return _near(fact, SIMULATED_DAY - generator.choice(_DAYS), generator)
    return _near(fact, usual.get(fact.name, 10) * generator.uniform(0.2, 0.9), generator)


def _near(fact: Fact, value: float, generator: random.Random) -> Drawn:
    """A whole number of the unit in which it is told. The value is then exactly what those words say."""
    low, high, *_ = fact.within(Range()) or fact.bounds
    value = min(max(value, low), high)
    told, size = fact, 1.0
    if fact.type == "money" and (times := times_a_year(fact.per)):
        told = dataclasses.replace(fact, per=generator.choice(_PERIODS))
        size = (times_a_year(told.per) or 1) / times
    elif fact.unit in ("year", "years") and not (fact.is_whole or fact.per) and value <= 3 and generator.random() < 0.5:
        told, size = dataclasses.replace(fact, unit="months"), 1 / 12
    if not low <= (rounded := round(round(value / size) * size, 6)) <= high:
        return _told(fact, value)
    return Drawn(rounded, _told(told, round(value / size)).sentence)


def _told(fact: Fact, value: float) -> Drawn:
    if fact.type == "boolean":
        return Drawn(value, yes_and_no(fact.question)[not value])
    words = f"{'on ' * (fact.type == 'date')}{in_words(fact, value)}"
    return Drawn(value, as_sentence(yes_and_no(question_about(fact, words))[0].removesuffix(".")))
