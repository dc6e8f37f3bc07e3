"""Answers from a rulebook. The verdict follows from the logic; models only read what the person has said."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence, Set
from typing import Any

from clausewise.limits import TURNS
from labeling.alignment.labelers.base import Labeler
from labeling.alignment.labelers.combined import CombinedLabeler
from labeling.alignment.labelers.semantic import SemanticLabeler, evidence_reader_of
from labeling.evidence.finding import Finding
from labeling.evidence.reader import EvidenceReader, fetched
from labeling.quotes import as_asked
from labeling.records import Reading, Utterance
from labeling.rulebook.facts.fact import Fact
from labeling.rulebook.facts.limits import usual_values
from labeling.rulebook.rules import BookRule
from labeling.semantic_models import ENTAILMENT_MODEL, EVIDENCE_MODEL
from model.answers import Answer, Reason, Screening, UnreadReply
from model.certainty import inferred, of_reply
from model.inputs import Dialogue, read_dialogues
from model.readers.rulebook.choosing import Choice, RuleChooser
from model.readers.rulebook.facts import FactGatherer, KnownFacts
from model.readers.rulebook.position import Position
from model.readers.rulebook.same_question import is_for_someone_else
from model.readers.rulebook.screening import next_question, screening_ids
from model.readers.rulebook.turns import TurnMatcher, claims_of
from model.readers.rulebook.values import ValueReader

Facts = Mapping[str, object] | None


class RulebookAnswerer:
    """A rulebook's `rules` and `facts`, and what reads a person's words for them. Models load when first needed."""

    def __init__(
        self, rules: Sequence[BookRule], facts: Mapping[str, Fact], evidence: EvidenceReader, retrieval_model: str
    ) -> None:
        self.evidence, self.rules = evidence, dict(zip(screening_ids(rules), rules, strict=True))
        self.chooser = RuleChooser(rules, evidence, retrieval_model)
        self._retrieval_model = retrieval_model
        self._matcher = TurnMatcher(functools.cache(self._labeler), evidence)
        usual = usual_values(test for rule in rules for test in rule.tests.values())
        self.gatherer = FactGatherer(facts, ValueReader(evidence, usual))
        self._own_questions = {as_asked(c.question) for rule in rules for c in rule.conditions}

    def answers(self, utterances: Sequence[Utterance], facts: Facts = None) -> list[Answer]:
        """Return an answer for each utterance. One with no rule text gets the rule that a search finds."""
        given, dialogues = self.gatherer.given(facts), self._read(utterances)
        choices = self.chooser.choose([dialogue.utterance for dialogue in dialogues])
        scenarios = list(map(_own_scenario, dialogues, choices))
        cases = [
            (scenario, claims_of(rule) if rule else []) for scenario, (rule, _) in zip(scenarios, choices, strict=True)
        ]
        answers = []
        for dialogue, (rule, probability), scenario, findings in zip(
            dialogues, choices, scenarios, self.evidence.scenarios(cases), strict=True
        ):
            known = self.gatherer.gather(rule.facts if rule else (), given, scenario, dialogue.turns)
            position = rule and self._position(rule, dialogue, findings, known, set())
            answer = position.answer(probability) if position else Answer("irrelevant", probability)
            answers.append(dataclasses.replace(answer, unread=_unread(dialogue, known)))
        return answers

    def screen(self, scenario: str, history: Sequence[Any], facts: Facts = None) -> Screening:
        """Return every rule's answer, and the next question."""
        given, rules = self.gatherer.given(facts), list(self.rules.values())
        (dialogue,) = self._read([Utterance("", "What can I get?", scenario, history)])
        scenario = dialogue.utterance.scenario
        known = self.gatherer.gather((fact for rule in rules for fact in rule.facts), given, scenario, dialogue.turns)
        # Another rule's question is about that rule, however like one of this rule's conditions it is.
        positions = [
            self._position(rule, dialogue, findings, known, self._own_questions)
            for rule, findings in zip(
                rules, self.evidence.scenarios([(scenario, claims_of(r)) for r in rules]), strict=True
            )
        ]
        unread = _unread(dialogue, known)
        answers = (dataclasses.replace(position.answer(), unread=unread) for position in positions)
        follow_up = next_question(positions) if len(history) < TURNS else None
        return Screening(dict(zip(self.rules, answers, strict=True)), follow_up, unread)

    def load_models(self) -> None:
        """Load every model now, and index the rules for the search."""
        for evidence in (self.evidence, evidence_reader_of(self._labeler())):
            evidence.load_models()
        self.chooser.search("Can I apply?", 1)

    def with_rules(self, rules: Sequence[BookRule], facts: Mapping[str, Fact]) -> "RulebookAnswerer":
        """Return an answerer with the same models, and other rules."""
        return RulebookAnswerer(rules, facts, self.evidence, self._retrieval_model)

    def _read(self, utterances: Sequence[Utterance]) -> list[Dialogue]:
        return read_dialogues(utterances, self.evidence, needs_rule_text=False, wants_value=self.gatherer.wants_value)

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

    def _position(
        self, rule: BookRule, dialogue: Dialogue, in_scenario: Sequence[Finding], facts: KnownFacts, own: Set[str]
    ) -> Position:
        """Later words overrule earlier ones, but only by settling the condition the other way, or more surely."""
        said = [
            Reason(c.id, c.quote, found.holds, "scenario", found.words, inferred(found.probability))
            for c, found in zip((c for c in rule.conditions if c.question), in_scenario, strict=True)
            if found.holds is not None
        ]
        asked_in_vain, is_plain = set(), not dialogue.utterance.scenario.strip()
        for turn in dialogue.turns:
            is_own = bool(self.gatherer.asked_by(turn.question)) or as_asked(turn.question) in own
            ties = self._matcher.ties(rule, turn.question, is_own or turn.number in facts.turns)
            sureness = of_reply(turn.reply)
            is_read = sureness == 1 or facts.turns.get(turn.number, Reading.NOT_UNDERSTOOD) is None
            is_plain &= is_read and (is_own or any(tie.probability == 1 for tie in ties))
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
        by_facts = (self.gatherer.reason_for(condition, facts) for condition in rule.conditions)
        reasons = {reason.condition: reason for reason in by_facts if reason} | reasons
        return Position(rule, reasons, facts, asked_in_vain, 1.0 if is_plain else inferred())


def _own_scenario(dialogue: Dialogue, choice: Choice) -> str:
    """After "Can my mum get it?", the scenario's "I" is not the rule's "you"."""
    is_theirs = choice.rule and not is_for_someone_else(dialogue.utterance.question, choice.rule)
    return dialogue.utterance.scenario if is_theirs else ""


def _unread(dialogue: Dialogue, facts: KnownFacts) -> tuple[UnreadReply, ...]:
    readings = ((reply, facts.turns.get(reply.turn, reply.reading)) for reply in dialogue.unread)
    return tuple(reply._replace(reading=str(reading)) for reply, reading in readings if reading)
