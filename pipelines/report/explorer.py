"""What the explorer embeds. `assets/explorer.js` reads it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from labeling.alignment import Alignment, Correction
from labeling.records import Turn, Utterance
from labeling.voting import agree
from pipelines.report.labeller_figures import Gold
from pipelines.report.page import state_letters
from pipelines.report.rule_texts import RuleText

MOST_UTTERANCES = 40_000
MOST_CHARACTERS = 25_000_000
SAMPLED_PER_RULE = 1_000
"""In a sample, so that one rule text cannot crowd out the rest."""


def explorer_rules(rules: Iterable[RuleText], gold: Gold, utterances: int) -> list[dict[str, Any]]:
    """All the rule texts, or the first that fit. A `rule_id` is a hash, so the first are a fair draw."""
    per_rule = SAMPLED_PER_RULE if utterances > MOST_UTTERANCES else MOST_UTTERANCES
    found: list[dict[str, Any]] = []
    taken = characters = 0
    for rule in rules:
        entry = _rule(rule, gold.get(rule.rule_id, {}), per_rule)
        taken += len(entry["dialogues"])
        characters += len(json.dumps(entry, ensure_ascii=False, separators=(",", ":")))
        if found and (taken > MOST_UTTERANCES or characters > MOST_CHARACTERS):
            break
        found.append(entry)
    return found


def _rule(rule: RuleText, gold: Mapping[str, Correction], most: int) -> dict[str, Any]:
    utterances = [row.utterance for row in rule.rows]
    dialogues = _Dialogues(rule)
    shown = [dialogues.pack(utterance) for utterance in utterances[:most]]
    return {
        "id": rule.rule_id,
        "text": rule.text,
        "units": [unit[:2] for unit in rule.units],
        "layout": "bulleted" if rule.is_bulleted else "inline",
        "splits": list(dict.fromkeys(u.split for u in utterances)),
        "types": sorted({row.logical_type or "unknown" for row in rule.rows}),
        "sources": sorted({u.source_url for u in utterances if u.source_url}),
        "utterances": len(utterances),
        "questions": [_question(found, rule.touched[q], gold.get(q)) for q, found in rule.alignments.items()],
        "dialogues": shown,
        "strings": list(dialogues.strings),
    }


def _question(found: Alignment, utterances: int, gold: Correction | None) -> dict[str, Any]:
    votes = [[name, span, bool(span and found.span and agree(span, found.span))] for name, span in found.votes]
    entry: dict[str, Any] = {
        "text": found.question,
        "span": found.span,
        "units": found.unit_indices,
        "negated": found.negated,
        "distance": found.distance,
        "confidence": found.confidence,
        "corrected": found.corrected,
        "utterances": utterances,
        "votes": votes,
    }
    if gold:
        is_right = any(agree(span, found.span) for span in gold.spans) if found.span else not gold.spans
        entry["gold"] = {"span": gold.spans[0] if gold.spans else None, "agrees": is_right}
    return entry


class _Dialogues:
    """Packs one rule text's utterances as lists. They repeat their texts and states, so each is stored once."""

    def __init__(self, rule: RuleText) -> None:
        self.strings: dict[str, int] = {}
        self._rule = rule
        self._questions = {question: number for number, question in enumerate(rule.alignments)}
        self._states: dict[Utterance, int] = {}

    def pack(self, u: Utterance) -> list[Any]:
        # Only these fields decide a label.
        bare = Utterance("", "", u.scenario, evidence=u.evidence)
        steps = [self._state(bare._replace(history=u.history[:turns])) for turns in range(len(u.history) + 1)]
        return [
            *(u.utterance_id, self._string(u.question), self._string(u.scenario)),
            *(self._turns(u.evidence or ()), self._turns(u.history), steps),
            *(u.decision, self._questions.get(u.follow_up or ""), int(self._rule.label(u).has_conflict)),
        ]

    def _string(self, text: str) -> int:
        return self.strings.setdefault(text, len(self.strings))

    def _turns(self, turns: Sequence[Turn]) -> list[list[int]]:
        return [[self._questions[question], int(answer)] for question, answer in turns]

    def _state(self, utterance: Utterance) -> int:
        if utterance not in self._states:
            self._states[utterance] = self._string(state_letters(self._rule.label(utterance).entailment))
        return self._states[utterance]
