"""One rule of a rulebook."""

import contextlib
import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from labeling.rulebook.facts.fact import Fact
from labeling.rulebook.facts.terms import Test
from labeling.rulebook.formulas import Formula
from segmenter.units import Span

LEAST_CERTAINTY = 0.5
"""An unchecked rule that is less likely to be right gives no verdict."""


@dataclass(frozen=True)
class Condition:
    """Something that a rule depends on. It is true when its `quote`, as written, holds."""

    id: str
    quote: str
    question: str
    negated: bool = False
    """Whether Yes to the question makes the condition false."""
    extras: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """The keys of the file that are kept and not read."""
    test: Test | None = None
    """What settles it in place of a question, which is then empty."""


@dataclass(frozen=True)
class BookRule:
    """A rule text, a question about it, and the conditions that answer it. The answer is Yes when `logic` is true."""

    rule_text: str
    question: str
    conditions: tuple[Condition, ...]
    logic: Formula
    extras: Mapping[str, Any] = field(default_factory=dict, compare=False)

    @property
    def id(self) -> str:
        """Its name in a screening, or nothing."""
        return str(self.extras.get("id", "")).strip()

    @property
    def review(self) -> str:
        """What a person has yet to check, or nothing. Until they have, the rule gives no verdict."""
        return str(self.extras.get("review") or "")

    @property
    def is_checked(self) -> bool:
        """Whether a person stands behind it. Only `checked: false` says otherwise."""
        return str(self.extras.get("checked")).lower() not in ("false", "no")

    @property
    def certainty(self) -> float:
        """The probability that its logic is right, which is 1 once it is checked."""
        stated = self.extras.get("certainty", 1)
        with contextlib.suppress(TypeError, ValueError):
            return 1.0 if self.is_checked else min(1.0, max(0.0, float(stated)))
        return 0.0

    @property
    def gives_verdicts(self) -> bool:
        """Whether a reader may say Yes or No from it."""
        return not self.review and self.certainty >= LEAST_CERTAINTY

    @functools.cached_property
    def tests(self) -> Mapping[str, Test]:
        """By id, the tests of the conditions that have one."""
        return {condition.id: condition.test for condition in self.conditions if condition.test}

    @functools.cached_property
    def facts(self) -> tuple[Fact, ...]:
        """The facts that those tests need."""
        return tuple(dict.fromkeys(fact for test in self.tests.values() for fact in test.facts))

    def span_of(self, condition: Condition) -> Span:
        """Return where the condition's quote first stands in the rule text."""
        start = self.rule_text.index(condition.quote)
        return start, start + len(condition.quote)

    def condition(self, condition_id: str) -> Condition:
        """Return the condition that has this id."""
        return next(condition for condition in self.conditions if condition.id == condition_id)
