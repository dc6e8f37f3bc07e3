"""Finds the rule that answers a question."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from clausewise.errors import ClausewiseError, shorten
from labeling.evidence.reader import EvidenceReader
from labeling.quotes import loosely
from labeling.records import Utterance
from labeling.rulebook.rules import BookRule
from model.certainty import inferred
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
        for rule in rules:
            self._by_text[_spaced(rule.rule_text)].append(rule)
        self._retriever = functools.cache(
            lambda rules: Retriever(map(_searched, rules), model=retrieval_model, device=evidence.device)
        )

    def choose(self, utterances: Sequence[Utterance]) -> list[Choice]:
        """Return the choice for each utterance. The models judge all the questions in batches."""
        found = list(map(self._found, utterances))
        pairs = [
            (utterance.question, rule)
            for utterance, rules in zip(utterances, found, strict=True)
            if not isinstance(rules, Choice)
            for rule in rules
        ]
        same = dict(zip(pairs, sameness(pairs, self._evidence), strict=True))
        return [
            rules if isinstance(rules, Choice) else _first_alike([Choice(r, same[u.question, r]) for r in rules])
            for u, rules in zip(utterances, found, strict=True)
        ]

    def _found(self, utterance: Utterance) -> Choice | list[BookRule]:
        """The rule that has this very question, or else the rules that may ask it in other words, best first."""
        text, question = _spaced(utterance.rule_text), utterance.question
        rules = self._by_text.get(text, []) if text else self._rules
        if not rules:
            raise ClausewiseError(
                f"The rulebook has no rule with the text {shorten(utterance.rule_text)}. "
                "If the text has changed, run DraftRules --rulebook."
            )
        same = [rule for rule in rules if rule.question == question]
        same = same or [rule for rule in rules if loosely(rule.question) == loosely(question)]
        if len(same) == 1:
            return Choice(same[0], 1.0)
        if text and len(rules) == 1:
            return list(rules)
        retriever = self._retriever(tuple(same or rules))
        matches = retriever.search(question, utterance.scenario, k=_CANDIDATES)
        if same:
            return Choice(same[matches[0][0]], inferred())
        return [rules[index] for index, score in matches if text or score >= retriever.min_match]


def _first_alike(candidates: Sequence[Choice]) -> Choice:
    for rule, probability in candidates:
        if probability >= LEAST_PROBABILITY:
            return Choice(rule, inferred(probability))
    return Choice(None, inferred(1 - max((probability for _, probability in candidates), default=0.0)))


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _searched(rule: BookRule) -> str:
    return f"{rule.question}\n\n{rule.rule_text}"
