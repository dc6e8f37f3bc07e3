"""Answers from a rulebook. The verdict follows from the logic; models only read what the person has said."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

from labeling.alignment.labelers.base import Labeler
from labeling.alignment.labelers.combined import CombinedLabeler
from labeling.alignment.labelers.semantic import SemanticLabeler
from labeling.evidence.finding import Claim, Finding
from labeling.evidence.reader import EvidenceReader, fetched
from labeling.records import STATES
from labeling.rulebook.logic import deciding, outline, still_open, verdict
from labeling.rulebook.rules import BookRule, Condition
from labeling.semantic_models import ENTAILMENT_MODEL, EVIDENCE_MODEL
from model.answers import Answer, Reason, UnitState
from model.certainty import inferred, of_reply
from model.inputs import Dialogue
from model.readers.rulebook.choosing import Choice, RuleChooser
from model.readers.rulebook.same_question import is_for_someone_else
from model.readers.rulebook.turns import TurnMatcher


class _Known(NamedTuple):
    """What a dialogue has made of a rule's conditions, by id."""

    reasons: dict[str, Reason]
    asked_in_vain: set[str]
    rest_is_open: float
    """The probability that the person has settled nothing else. It is 1 only if nothing had to be inferred."""


class RulebookAnswerer:
    """The `rules`, and what reads a person's words for them. Models load when first needed."""

    def __init__(self, rules: Sequence[BookRule], evidence: EvidenceReader, retrieval_model: str) -> None:
        self.evidence = evidence
        self._chooser = RuleChooser(rules, evidence, retrieval_model)
        self._matcher = TurnMatcher(functools.cache(self._labeler))

    def answers(self, dialogues: Sequence[Dialogue]) -> list[Answer]:
        """Return an answer for each dialogue. One with no rule text gets the rule that a search finds."""
        choices = self._chooser.choose([dialogue.utterance for dialogue in dialogues])
        told = self.evidence.scenarios(list(map(_scenario_and_claims, dialogues, choices)))
        return [
            _answer(rule, probability, self._known(rule, dialogue, in_scenario))
            if rule
            else Answer("irrelevant", probability)
            for dialogue, (rule, probability), in_scenario in zip(dialogues, choices, told, strict=True)
        ]

    def _labeler(self) -> Labeler:
        if not self.evidence.has_models:
            return CombinedLabeler()
        # The labeller's weights were fitted to its own default model, and suit the judge's less.
        named = self.evidence.entailment_model
        return SemanticLabeler(
            embedding_model=fetched(self.evidence.embedding_model),
            entailment_model=fetched(ENTAILMENT_MODEL if named == EVIDENCE_MODEL else named),
            device=self.evidence.device,
        )

    def _known(self, rule: BookRule, dialogue: Dialogue, in_scenario: Sequence[Finding]) -> _Known:
        """Later words overrule earlier ones, but only by settling the condition the other way, or more surely."""
        said = [
            Reason(c.id, c.quote, found.holds, "scenario", found.words, inferred(found.probability))
            for c, found in zip(rule.conditions, in_scenario, strict=True)
            if found.holds is not None
        ]
        asked_in_vain, is_plain = set(), not dialogue.utterance.scenario.strip()
        for turn in dialogue.turns:
            ties, sureness = self._matcher.ties(rule, turn.question), of_reply(turn.reply)
            is_plain &= sureness == 1 and any(tie.probability == 1 for tie in ties)
            for name, if_yes, if_no, probability in ties:
                if turn.reply.holds is None:
                    asked_in_vain |= set() if None in (if_yes, if_no) else {name}
                elif (holds := if_yes if turn.reply.holds else if_no) is not None:
                    quote, source = rule.condition(name).quote, f"turn {turn.number}"
                    said.append(Reason(name, quote, holds, source, turn.words, probability * sureness))
        reasons: dict[str, Reason] = {}
        for reason in said:
            earlier = reasons.get(reason.condition, reason)
            is_weaker = earlier.holds == reason.holds and earlier.probability > reason.probability
            reasons[reason.condition] = earlier if is_weaker else reason
        return _Known(reasons, asked_in_vain, 1.0 if is_plain else inferred())


def _scenario_and_claims(dialogue: Dialogue, choice: Choice) -> tuple[str, list[Claim]]:
    if choice.rule is None:
        return "", []
    claims = [Claim(c.question, c.quote.lstrip("*-• "), c.negated) for c in choice.rule.conditions]
    # After "Can my mum get it?", the scenario's "I" is not the rule's "you".
    is_theirs = not is_for_someone_else(dialogue.utterance.question, choice.rule)
    return dialogue.utterance.scenario if is_theirs else "", claims


def _answer(rule: BookRule, of_rule: float, known: _Known) -> Answer:
    """`of_rule` is the probability that the rule is the one asked about."""
    if rule.review:  # Its questions may be as stale as its logic.
        return Answer("inquire", of_rule, depends_on=[condition.quote for condition in rule.conditions], rule=rule)
    truths = {name: reason.holds for name, reason in known.reasons.items()}
    units = [_unit_state(rule, condition, known) for condition in rule.conditions]
    answer = functools.partial(Answer, units=units, logic=outline(rule.logic, range(len(units))), rule=rule)
    outcome = verdict(rule.logic, truths)
    if outcome is not None:
        decisive = [known.reasons[name] for name in deciding(rule.logic, truths)]
        probability = of_rule * math.prod(reason.probability for reason in decisive)
        return answer("yes" if outcome else "no", probability, reasons=decisive)
    open_conditions = [rule.condition(name) for name in still_open(rule.logic, truths)]
    to_ask = next((condition for condition in open_conditions if condition.id not in known.asked_in_vain), None)
    return answer(
        "inquire",
        of_rule * known.rest_is_open * math.prod(reason.probability for reason in known.reasons.values()),
        follow_up=to_ask.question if to_ask else None,
        span=rule.span_of(to_ask) if to_ask else None,
        reasons=list(known.reasons.values()),
        depends_on=[condition.quote for condition in open_conditions],
    )


def _unit_state(rule: BookRule, condition: Condition, known: _Known) -> UnitState:
    unit = (*rule.span_of(condition), condition.quote)
    if (reason := known.reasons.get(condition.id)) is None:
        return UnitState(*unit, "neutral", known.rest_is_open)
    return UnitState(*unit, STATES[not reason.holds], reason.probability, reason.settled_by, reason.words)
