"""Answers from a rulebook. The verdict follows from the logic; models only read what the person has said."""

import functools
import warnings
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from clausewise.errors import ClausewiseError, shorten
from clausewise.networks.hub import TINY, model_folder
from clausewise.networks.text_models import EntailmentModel, SentenceEncoder
from labeling.alignment.labelers.combined import CombinedLabeler
from labeling.alignment.labelers.semantic import SemanticLabeler
from labeling.evidence.replies.reading import ReplyReader
from labeling.quotes import loosely
from labeling.records import Utterance
from labeling.rulebook.drafting.outcomes import is_welcome
from labeling.rulebook.logic import Gate, deciding, still_open, verdict
from labeling.rulebook.rules import BookRule
from model.answers import Answer, Explained, Logic, Reason, UnitState
from model.inputs import checked_inputs
from model.readers.rulebook.scenario import Claim, Finding, ScenarioReader
from model.readers.rulebook.turns import TurnMatcher
from model.retrieval.retriever import Retriever

_SURE = 0.5
"""The probability from which the scenario settles a condition. Below it, the reader asks."""


class RulebookAnswerer:
    """The `rules`, and the models that read scenarios, questions and replies. They load when first needed."""

    def __init__(
        self, rules: Sequence[BookRule], embedding_model: str, entailment_model: str, retrieval_model: str, device: str
    ) -> None:
        self.rules, self._device = rules, device
        self._models, self._retrieval_model = (embedding_model, entailment_model), retrieval_model
        self.replies = ReplyReader(None if "none" in self._models else entailment_model, device)
        self._by_text: dict[str, list[BookRule]] = defaultdict(list)
        for rule in rules:
            self._by_text[_spaced(rule.rule_text)].append(rule)
        self._retriever = functools.cache(
            lambda rules: Retriever(map(_searched, rules), model=retrieval_model, device=device)
        )

    def answer_many(self, utterances: Sequence[Utterance]) -> list[Answer]:
        """Return an `Explained` answer for each utterance. One with no rule text gets the rule that a search finds."""
        rules = [self.rule_for(u.rule_text, u.question, u.scenario or "") for u in utterances]
        inputs = [checked_inputs(u._replace(rule_text=u.rule_text or "-"), takes_words=True) for u in utterances]
        turns = [self._from_history(rule, u) if rule else ({}, set()) for rule, u in zip(rules, inputs, strict=True)]
        asked = [(u.scenario, _claims(rule)) for rule, u in zip(rules, inputs, strict=True)]
        findings = self._scenario_findings(asked)
        return [
            _answer(rule, _with_scenario(rule, reasons, found), unknown) if rule else Explained("irrelevant", 1.0, [])
            for rule, (reasons, unknown), found in zip(rules, turns, findings, strict=True)
        ]

    def rule_for(self, rule_text: str | None, question: str, scenario: str) -> BookRule | None:
        """Return the rule with this text and question; else the best that a search finds among those with the text."""
        candidates = self._by_text.get(_spaced(rule_text), []) if rule_text and rule_text.strip() else self.rules
        if not candidates:
            raise ClausewiseError(
                f"The rulebook has no rule with the text {shorten(rule_text)}. "
                "If the text has changed, run DraftRules --rulebook."
            )
        same = [rule for rule in candidates if rule.question == question]
        same = same or [rule for rule in candidates if loosely(rule.question) == loosely(question)]
        if len(same) == 1:
            return same[0]
        retriever = self._retriever(tuple(same or candidates))
        for index, score in retriever.search(question, scenario, k=3):
            rule = (same or candidates)[index]
            # "Must I pay?" is about the rule for "Am I exempt?", whose Yes would be the wrong answer to it.
            if (same or score >= retriever.min_match) and is_welcome(rule.question) == is_welcome(question):
                return rule
        return None

    @functools.cached_property
    def _has_models(self) -> bool:
        if "none" in self._models:
            return False
        try:
            for name in set(self._models) - {TINY}:
                model_folder(name)
        except ClausewiseError as error:
            warnings.warn(f"Scenarios are not read, so the reader asks about each condition. {error}", stacklevel=2)
            return False
        return True

    @functools.cached_property
    def _matcher(self) -> TurnMatcher:
        def labeler() -> Any:
            embedding, entailment = self._models
            models = {"embedding_model": embedding, "entailment_model": entailment, "device": self._device}
            return SemanticLabeler(**models) if self._has_models else CombinedLabeler()  # type: ignore[arg-type]

        return TurnMatcher(functools.cache(labeler))

    def _scenario_findings(self, asked: Sequence[tuple[str, Sequence[Claim]]]) -> list[list[Finding]]:
        if not any(scenario.strip() and claims for scenario, claims in asked) or not self._has_models:
            return [[Finding() for _ in claims] for _, claims in asked]
        embedding, entailment = self._models
        models = SentenceEncoder.shared(embedding, self._device), EntailmentModel.shared(entailment, self._device)
        return ScenarioReader(*models).read(asked)

    def _from_history(self, rule: BookRule, utterance: Utterance) -> tuple[dict[str, Reason], set[str]]:
        """What the turns settle, the later overruling the earlier; and the ids that were asked about in vain."""
        history: list[Any] = list(utterance.history)
        worded = self.replies.read((q, a) for q, a in history if isinstance(a, str) and a.lower() not in ("yes", "no"))
        reasons: dict[str, Reason] = {}
        unknown: set[str] = set()
        for number, (question, said) in enumerate(history, 1):
            is_text = isinstance(said, str)
            answer = (
                worded[question, said].answer
                if (question, said) in worded
                else said.lower() == "yes"
                if is_text
                else said
            )
            for name, negated in self._matcher.ties(rule, question):
                if answer is None:
                    unknown.add(name)
                    continue
                words = f"{question} {said if is_text else 'Yes' if said else 'No'}"
                reasons[name] = Reason(
                    name, rule.condition(name).quote, bool(answer) != negated, f"turn {number}", words
                )
        return reasons, unknown


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _searched(rule: BookRule) -> str:
    return f"{rule.question}\n\n{rule.rule_text}"


def _claims(rule: BookRule | None) -> list[Claim]:
    return [Claim(c.question, c.quote.lstrip("*-• "), c.negated) for c in rule.conditions] if rule else []


def _with_scenario(rule: BookRule, reasons: dict[str, Reason], findings: Sequence[Finding]) -> dict[str, Reason]:
    """A reply overrules the scenario, which was said before it."""
    told = {
        c.id: Reason(c.id, c.quote, true > false, "scenario", words, max(true, false))
        for c, (true, false, words) in zip(rule.conditions, findings, strict=True)
        if max(true, false) >= _SURE
    }
    return told | reasons


def _answer(rule: BookRule, reasons: dict[str, Reason], unknown: set[str]) -> Explained:
    known = {name: reason.holds for name, reason in reasons.items()}
    units = [_unit_state(rule, index, reasons) for index in range(len(rule.conditions))]
    outcome = verdict(rule.logic, known)
    if outcome is not None:
        decisive = [reasons[name] for name in deciding(rule.logic, known)]
        probability = min((reason.probability for reason in decisive), default=1.0)
        return Explained("yes" if outcome else "no", probability, units, _flat(rule)).with_reasons(decisive, (), rule)
    open_conditions = [rule.condition(name) for name in still_open(rule.logic, known)]
    answer = Explained("inquire", 1.0, units, _flat(rule))
    if to_ask := next((condition for condition in open_conditions if condition.id not in unknown), None):
        answer = answer._replace(follow_up=to_ask.question, span=rule.span_of(to_ask))
    return answer.with_reasons(list(reasons.values()), [condition.quote for condition in open_conditions], rule)


def _unit_state(rule: BookRule, index: int, reasons: dict[str, Reason]) -> UnitState:
    condition = rule.conditions[index]
    if (reason := reasons.get(condition.id)) is None:
        return UnitState(*rule.span_of(condition), condition.quote, "neutral", 1.0)
    state = "entailment" if reason.holds else "contradiction"
    return UnitState(*rule.span_of(condition), condition.quote, state, reason.probability, reason.settled_by)


def _flat(rule: BookRule) -> Logic:
    """The logic in the short form that every reader gives."""
    is_denied = isinstance(rule.logic, Gate) and rule.logic.operator == "not"
    top = rule.logic.operands[0] if isinstance(rule.logic, Gate) and is_denied else rule.logic
    is_flat = isinstance(top, Gate) and top.operator != "not" and all(isinstance(part, str) for part in top.operands)
    combination = "single" if isinstance(top, str) else top.operator if is_flat else "mixed"
    return Logic(list(range(len(rule.conditions))), combination, "no" if is_denied else "yes")
