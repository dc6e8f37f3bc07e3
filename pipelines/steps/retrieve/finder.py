"""Searches a user's documents for the rule text of a question."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from clausewise.errors import shorten
from clausewise.limits import SCENARIO_CHARACTERS
from model.retrieval.retriever import Retriever
from model.retrieval.settings import WORDS_ALONE
from pipelines.formats.documents.reading import read_documents
from pipelines.formats.documents.sections import Section
from pipelines.formats.rule_search import NoRuleFound


class Match(NamedTuple):
    """A section of a document, and its score for one question."""

    section: Section
    score: float

    def __str__(self) -> str:
        return f"{' > '.join([self.section.source, *self.section.headings])} (match {self.score:.2f})"


class RuleFinder:
    """The sections of the documents at or under `path`. They are indexed when the first search needs it.

    `min_match` is --min-match, or None for the retriever's own. The other arguments are `Retriever`'s.
    """

    def __init__(self, path: Path, model: str, min_match: float | None, device: str, cache: Path | None = None) -> None:
        self.documents = read_documents(path)
        self._places: dict[str, list[Section]] = {}
        for section in self.documents.sections:
            self._places.setdefault(section.rule_text, []).append(section)
        self._texts, self._min_match = list(self._places), min_match
        self._index = functools.partial(Retriever, self._texts, model=model, device=device, cache=cache)
        self._best = functools.lru_cache(maxsize=10_000)(lambda asked, told: self.matches(asked, told, 1)[0])
        self.chosen: set[Section] = set()
        """Each place of each rule text that `rule_text_for` has given."""
        self.matched, self.unmatched, self._weakest = 0, 0, float("inf")

    @functools.cached_property
    def _retriever(self) -> Retriever:
        return self._index()

    @property
    def min_match(self) -> float:
        """The score that a rule text needs to be taken."""
        return self._retriever.min_match if self._min_match is None else self._min_match

    def takes(self, match: Match) -> bool:
        """Whether a match is good enough. With a bar of 0 every one is, even if its score is below 0."""
        return max(match.score, 0) >= self.min_match

    def matches(self, question: str, scenario: str, count: int) -> list[Match]:
        """The `count` best sections, however weak. A text that stands in several places is given with its first."""
        results = self._retriever.search(question, scenario, count)
        return [Match(self._places[self._texts[index]][0], score) for index, score in results]

    def rule_text_for(self, question: str, scenario: str, follow_ups: Sequence[str]) -> str:
        """The best rule text for a dialogue, as `FindRule` describes. Each call is counted."""
        # A follow-up question names one of the rule's conditions, just as a scenario's sentence does.
        for follow_up in follow_ups:
            if len(scenario) + len(follow_up) + 2 <= SCENARIO_CHARACTERS:
                scenario += f"\n\n{follow_up}"
        best = self._best(question, scenario)
        if not self.takes(best):
            self.unmatched += 1
            raise NoRuleFound(
                f"no rule text matches {shorten(question)} well. The nearest is {best}, "
                f"and --min-match is {self.min_match:g}."
            )
        self.matched, self._weakest = self.matched + 1, min(self._weakest, best.score)
        self.chosen.update(self._places[best.section.rule_text])
        return best.section.rule_text

    def notes(self) -> list[str]:
        """What `rule_text_for` did, as sentences for a summary."""
        if not self.matched and not self.unmatched:
            return ["--rules was not searched: each dialogue names its rule text.", *self.documents.notes()]
        method = " by words alone" * (self._retriever.model == WORDS_ALONE)
        weakest = f", and the weakest match taken was {self._weakest:.2f}" if self.matched else ""
        notes = [
            f"Dialogues given a rule text from --rules: {self.matched:,}. Its {len(self._texts):,} rule texts were "
            f"searched{method}{weakest}."
        ]
        if self.unmatched:
            notes.append(
                f"Dialogues left out, as no rule text reached --min-match {self.min_match:g}: {self.unmatched:,}. "
                "rejects/ has each with its nearest."
            )
        return notes + self.documents.notes()
