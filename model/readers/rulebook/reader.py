"""Answers from a rulebook. The verdict follows from the logic; models only read what the person has said."""

import functools
from collections import defaultdict
from collections.abc import Sequence

from clausewise.errors import ClausewiseError, shorten
from labeling.alignment.labelers.base import Labeler
from labeling.alignment.labelers.combined import CombinedLabeler
from labeling.alignment.labelers.semantic import SemanticLabeler
from labeling.evidence.finding import Claim, Finding
from labeling.evidence.reader import EvidenceReader, fetched
from labeling.quotes import loosely
from labeling.records import STATES, Utterance
from labeling.rulebook.drafting.outcomes import is_welcome
from labeling.rulebook.logic import deciding, outline, still_open, verdict
from labeling.rulebook.rules import BookRule, Condition
from model.answers import Answer, Reason, UnitState
from model.inputs import checked_inputs
from model.readers.rulebook.turns import TurnMatcher
from model.retrieval.retriever import Retriever


class RulebookAnswerer:
    """The `rules`, and what reads a person's words for them. Models load when first needed."""

    def __init__(self, rules: Sequence[BookRule], evidence: EvidenceReader, retrieval_model: str) -> None:
        self.rules, self.evidence = rules, evidence
        self._by_text: dict[str, list[BookRule]] = defaultdict(list)
        for rule in rules:
            self._by_text[_spaced(rule.rule_text)].append(rule)
        self._matcher = TurnMatcher(functools.cache(self._labeler))
        self._retriever = functools.cache(
            lambda rules: Retriever(map(_searched, rules), model=retrieval_model, device=evidence.device)
        )

    def answer_many(self, utterances: Sequence[Utterance]) -> list[Answer]:
        """Return an answer for each utterance. One with no rule text gets the rule that a search finds."""
        rules = [self.rule_for(u.rule_text, u.question, u.scenario or "") for u in utterances]
        inputs = [checked_inputs(u._replace(rule_text=u.rule_text or "-")) for u in utterances]
        cases = list(zip(rules, inputs, strict=True))
        replies = self.evidence.histories([u.history if rule else () for rule, u in cases])
        told = self.evidence.scenarios([(u.scenario, _claims(rule)) for rule, u in cases])
        return [
            _answer(rule, *self._settled(rule, u, in_scenario, in_turns)) if rule else Answer("irrelevant", 1.0)
            for (rule, u), in_scenario, in_turns in zip(cases, told, replies, strict=True)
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

    def _labeler(self) -> Labeler:
        if not self.evidence.has_models:
            return CombinedLabeler()
        return SemanticLabeler(
            embedding_model=fetched(self.evidence.embedding_model),
            entailment_model=fetched(self.evidence.entailment_model),
            device=self.evidence.device,
        )

    def _settled(
        self, rule: BookRule, utterance: Utterance, in_scenario: Sequence[Finding], in_turns: Sequence[Finding]
    ) -> tuple[dict[str, Reason], set[str]]:
        """What is settled, the later words overruling the earlier; and the ids that were asked about in vain."""
        said = [(c.id, finding, "scenario") for c, finding in zip(rule.conditions, in_scenario, strict=True)]
        for number, ((question, _), reply) in enumerate(zip(utterance.history, in_turns, strict=True), 1):
            turn = reply._replace(words=f"{question} {reply.words}")
            ties = self._matcher.ties(rule, question)
            said += [(name, turn.reversed_if(negated), f"turn {number}") for name, negated in ties]
        reasons = {
            name: Reason(name, rule.condition(name).quote, finding.holds, source, finding.words, finding.probability)
            for name, finding, source in said
            if finding.holds is not None
        }
        return reasons, {name for name, finding, source in said if finding.holds is None and source != "scenario"}


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _searched(rule: BookRule) -> str:
    return f"{rule.question}\n\n{rule.rule_text}"


def _claims(rule: BookRule | None) -> list[Claim]:
    return [Claim(c.question, c.quote.lstrip("*-• "), c.negated) for c in rule.conditions] if rule else []


def _answer(rule: BookRule, reasons: dict[str, Reason], unknown: set[str]) -> Answer:
    if rule.review:  # Its questions may be as stale as its logic.
        return Answer("inquire", 1.0, depends_on=[condition.quote for condition in rule.conditions], rule=rule)
    known = {name: reason.holds for name, reason in reasons.items()}
    units = [_unit_state(rule, condition, reasons.get(condition.id)) for condition in rule.conditions]
    answer = functools.partial(Answer, units=units, logic=outline(rule.logic, range(len(units))), rule=rule)
    outcome = verdict(rule.logic, known)
    if outcome is not None:
        decisive = [reasons[name] for name in deciding(rule.logic, known)]
        probability = min((reason.probability for reason in decisive), default=1.0)
        return answer("yes" if outcome else "no", probability, reasons=decisive)
    open_conditions = [rule.condition(name) for name in still_open(rule.logic, known)]
    to_ask = next((condition for condition in open_conditions if condition.id not in unknown), None)
    return answer(
        "inquire",
        1.0,
        follow_up=to_ask.question if to_ask else None,
        span=rule.span_of(to_ask) if to_ask else None,
        reasons=list(reasons.values()),
        depends_on=[condition.quote for condition in open_conditions],
    )


def _unit_state(rule: BookRule, condition: Condition, reason: Reason | None) -> UnitState:
    if reason is None:
        return UnitState(*rule.span_of(condition), condition.quote, "neutral", 1.0)
    state = STATES[not reason.holds]
    return UnitState(
        *rule.span_of(condition), condition.quote, state, reason.probability, reason.settled_by, reason.words
    )
