"""What the explorer embeds. `assets/explorer.js` reads it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from labeling.alignment.records import Alignment, Correction
from labeling.alignment.voting import agree
from labeling.records import Reply, Turn, Utterance
from pipelines.report.labeler_figures import Gold
from pipelines.report.page import state_letters
from pipelines.report.rule_texts import RuleText
from pipelines.tables.records import is_worth_checking

MOST_UTTERANCES = 40_000
MOST_CHARACTERS = 25_000_000
SAMPLED_PER_RULE = 1_000
"""In a sample, so that one rule text cannot crowd out the rest."""


def explorer_rules(rules: Iterable[RuleText], gold: Gold, utterances: int) -> list[dict[str, Any]]:
    """All the rule texts, or the first that fit. A `rule_id` is a hash, so the first are a fair draw."""
    per_rule = SAMPLED_PER_RULE if utterances > MOST_UTTERANCES else MOST_UTTERANCES
    entries: list[dict[str, Any]] = []
    dialogue_count = characters = 0
    for rule in rules:
        entry = _rule(rule, gold.get(rule.rule_id, {}), per_rule)
        dialogue_count += len(entry["dialogues"])
        characters += len(json.dumps(entry, ensure_ascii=False, separators=(",", ":")))
        if entries and (dialogue_count > MOST_UTTERANCES or characters > MOST_CHARACTERS):
            break
        entries.append(entry)
    return entries


def _rule(rule: RuleText, gold: Mapping[str, Correction], max_dialogues: int) -> dict[str, Any]:
    utterances = [row.utterance for row in rule.rows]
    dialogues = _Dialogues(rule)
    shown = [dialogues.pack(utterance) for utterance in utterances[:max_dialogues]]
    return {
        "id": rule.rule_id,
        "text": rule.text,
        "units": [unit[:2] for unit in rule.units],
        "layout": "bulleted" if rule.is_bulleted else "inline",
        "splits": list(dict.fromkeys(utterance.split for utterance in utterances)),
        "types": sorted({row.logical_type or "unknown" for row in rule.rows}),
        "sources": sorted({utterance.source_url for utterance in utterances if utterance.source_url}),
        "documents": rule.documents,
        "utterances": len(utterances),
        "questions": [
            _question(alignment, rule.utterance_counts[question], gold.get(question)) | {"check": rule.checks[question]}
            for question, alignment in rule.alignments.items()
        ],
        "dialogues": shown,
        "scenarios": [dialogues.pack_scenario(row) for row in rule.scenarios if _is_shown(row, dialogues)],
        "strings": list(dialogues.strings),
    }


def _is_shown(row: Mapping[str, Any], dialogues: "_Dialogues") -> bool:
    return row["scenario"] in dialogues.strings and is_worth_checking(row)


def _question(alignment: Alignment, utterances: int, gold: Correction | None) -> dict[str, Any]:
    votes = [
        [name, span, bool(span and alignment.span and agree(span, alignment.span))] for name, span in alignment.votes
    ]
    entry: dict[str, Any] = {
        "text": alignment.question,
        "span": alignment.span,
        "units": alignment.unit_indices,
        "negated": alignment.negated,
        "relation": alignment.known_relation,
        "distance": alignment.distance,
        "confidence": alignment.confidence,
        "corrected": alignment.corrected,
        "utterances": utterances,
        "votes": votes,
    }
    if gold:
        is_right = any(agree(span, alignment.span) for span in gold.spans) if alignment.span else not gold.spans
        entry["gold"] = {"span": gold.spans[0] if gold.spans else None, "agrees": is_right}
    return entry


class _Dialogues:
    """Packs one rule text's utterances as lists. They repeat their texts and states, so each is stored once."""

    def __init__(self, rule: RuleText) -> None:
        self.strings: dict[str, int] = {}
        self._rule = rule
        self._questions = {question: number for number, question in enumerate(rule.alignments)}
        self._states: dict[Utterance, int] = {}

    def pack(self, utterance: Utterance) -> list[Any]:
        # Only these fields decide a label.
        label_inputs = Utterance("", "", utterance.scenario, evidence=utterance.evidence, split=utterance.split)
        steps = [
            self._state(label_inputs._replace(history=utterance.history[:turns]))
            for turns in range(len(utterance.history) + 1)
        ]
        return [
            *(utterance.utterance_id, self._string(utterance.question), self._string(utterance.scenario)),
            *(self._turns(utterance.evidence or ()), self._turns(utterance.replies or utterance.history), steps),
            *(
                utterance.decision,
                self._questions.get(utterance.follow_up or ""),
                int(utterance.utterance_id in self._rule.prefixes),
                int(self._rule.label(utterance).has_conflict),
            ),
        ]

    def pack_scenario(self, row: Mapping[str, Any]) -> list[Any]:
        """A row of `scenarios/`. `assets/scenarios.js` reads it."""
        votes = [[self._string(vote["function"]), vote["entailment"], vote["contradiction"]] for vote in row["votes"]]
        texts = [self._string(row[name] or "") for name in ("scenario", "words")]
        return [*texts, row["unit_index"], state_letters([row["suggested"]]), row["probability"], votes]

    def _string(self, text: str) -> int:
        return self.strings.setdefault(text, len(self.strings))

    def _turns(self, turns: Sequence[Turn | Reply]) -> list[list[int | None]]:
        """The question and the answer, and for a reply its words and its reading."""
        return [
            [
                self._string(turn.question),
                None if turn.answer is None else int(turn.answer),
                *(map(self._string, (turn.text, turn.reading)) if isinstance(turn, Reply) else ()),
            ]
            for turn in turns
        ]

    def _state(self, utterance: Utterance) -> int:
        if utterance not in self._states:
            self._states[utterance] = self._string(state_letters(self._rule.label(utterance).entailment))
        return self._states[utterance]
