"""Finds the rule that answers a question."""

import functools
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from clausewise.errors import ClausewiseError, shorten
from labeling.evidence.reader import EvidenceReader
from labeling.quotes import loosely
from labeling.records import Utterance
from labeling.rulebook.rules import BookRule
from model.certainty import inferred
from model.readers.rulebook.abbreviations import abbreviations_of, without_abbreviation
from model.readers.rulebook.same_question import LEAST_PROBABILITY, sameness
from model.retrieval.retriever import Retriever

_CANDIDATES = 3


class Choice(NamedTuple):
    """The rule that answers a question, or None, and the probability that this is right."""

    rule: BookRule | None
    probability: float


class RuleChooser:
    """Looks a rule up by its text and question. Failing that, it searches, and keeps a rule that asks the same."""

    def __init__(self, rules: Sequence[BookRule], evidence: EvidenceReader, retrieval_model: str) -> None:
        self._rules, self._evidence = rules, evidence
        self._by_text: dict[str, list[BookRule]] = defaultdict(list)
        self._by_question: dict[str, list[BookRule]] = defaultdict(list)
        for rule in rules:
            self._by_text[_spaced(rule.rule_text)].append(rule)
            self._by_question[loosely(rule.question)].append(rule)
        self._retriever = functools.cache(
            lambda rules: Retriever(map(_searched, rules), model=retrieval_model, device=evidence.device)
        )

    def choose(self, utterances: Sequence[Utterance]) -> list[Choice]:
        """Return the choice for each utterance. The models judge all the questions in batches."""
        found = list(map(self._found, utterances))
        pairs = [pair for candidates in found if not isinstance(candidates, Choice) for pair in candidates]
        same = dict(zip(pairs, sameness(pairs, self._evidence), strict=True))
        return [
            candidates if isinstance(candidates, Choice) else _first_alike([Choice(p[1], same[p]) for p in candidates])
            for candidates in found
        ]

    def has_text(self, rule_text: str) -> bool:
        """Return whether some rule has this text, but for its spacing."""
        return _spaced(rule_text) in self._by_text

    def search(self, words: str, count: int) -> list[BookRule]:
        """Return at most `count` rules, the best match first."""
        return [self._rules[index] for index, _ in self._retriever(tuple(self._rules)).search(words, k=count)]

    @functools.cached_property
    def _abbreviations(self) -> dict[str, list[BookRule]]:
        """By each way to write one. It may be in lower case too, unless the rulebook has it as a plain word."""
        words = {word for rule in self._rules for word in re.findall(r"\w+", f"{rule.question} {rule.rule_text}")}
        rules = defaultdict(list)
        for rule in self._rules:
            for short in abbreviations_of(rule):
                others = [short.lower(), short.title()]
                for spelling in [short, *(others if words.isdisjoint(others) else ())]:
                    rules[spelling].append(rule)
        return dict(rules)

    def _found(self, utterance: Utterance) -> Choice | list[tuple[str, BookRule]]:
        """The rule that has this very question; or else each that may ask it, with the words to judge."""
        text, question = _spaced(utterance.rule_text), utterance.question
        rules = self._by_text.get(text, []) if text else self._rules
        if not rules:
            raise ClausewiseError(
                f"The rulebook has no rule with the text {shorten(utterance.rule_text)}. "
                "If the text has changed, run DraftRules --rulebook."
            )
        alike = [r for r in self._by_question.get(loosely(question), []) if not text or _spaced(r.rule_text) == text]
        same = [rule for rule in alike if rule.question == question] or alike
        if len(same) == 1:
            return Choice(same[0], 1.0)
        named = [(word, rule) for word in re.findall(r"\w+", question) for rule in self._abbreviations.get(word, [])]
        by_name = [(without_abbreviation(question, word), rule) for word, rule in named if rule in rules]
        if by_name and not same:
            return by_name
        if text and len(rules) == 1:
            return [(question, rules[0])]
        retriever = self._retriever(tuple(same or rules))
        matches = retriever.search(question, utterance.scenario, k=_CANDIDATES)
        if same:
            return Choice(same[matches[0][0]], inferred())
        return [(question, rules[index]) for index, score in matches if text or score >= retriever.min_match]


def _first_alike(candidates: Sequence[Choice]) -> Choice:
    for rule, probability in candidates:
        if probability >= LEAST_PROBABILITY:
            return Choice(rule, inferred(probability))
    return Choice(None, inferred(1 - max((probability for _, probability in candidates), default=0.0)))


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _searched(rule: BookRule) -> str:
    return f"{rule.question}\n\n{rule.rule_text}"
