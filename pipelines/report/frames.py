"""The data as pandas frames. They hold what is counted, and leave out the long texts."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import pandas as pd

from labeling.records import STATES, Utterance
from pipelines.report.rule_texts import SPLITS, RuleText

_CHUNK = 20_000
_COLUMNS = {
    "utterances": (
        "split rule_id utterance_id tree_id source_url decision logical_type turns last_answer has_scenario "
        "has_evidence has_conflict is_prefix input_number answer_number entailment contradiction neutral unknown"
    ),
    "rules": "split rule_id is_bulleted units sources",
    "units": "split kind words",
    "questions": "split rule_id question abstained negated corrected relation distance confidence",
}


class Frames(NamedTuple):
    """A rule text, unit or question has a row for each split that uses it."""

    utterances: pd.DataFrame
    rules: pd.DataFrame
    units: pd.DataFrame
    questions: pd.DataFrame

    @property
    def splits(self) -> list[str]:
        present = set(self.rules["split"])
        return [split for split in SPLITS if split in present]

    def of(self, split: str) -> "Frames":
        return Frames(*(frame[frame["split"] == split] for frame in self))


def frames_of(rules: Iterable[RuleText]) -> Frames:
    rows: dict[str, list[tuple[Any, ...]]] = {name: [] for name in _COLUMNS}
    chunks: dict[str, list[pd.DataFrame]] = {name: [] for name in _COLUMNS}
    for rule in rules:
        rows["utterances"] += _utterances(rule)
        for split in sorted({row.utterance.split for row in rule.rows}):
            sources = {s for row in rule.rows if row.utterance.split == split for s in rule.sources_of(row.utterance)}
            rows["rules"].append((split, rule.rule_id, rule.is_bulleted, len(rule.units), tuple(sources)))
            rows["units"] += [(split, unit.kind, _words(rule.text[unit.start : unit.end])) for unit in rule.units]
            rows["questions"] += _questions(rule, split)
        # Rows take several times the memory of columns.
        for name, pending in rows.items():
            if len(pending) > _CHUNK:
                chunks[name].append(_frame(name, pending[:-1]))
                del pending[:-1]
    return Frames(*(pd.concat([*chunks[name], _frame(name, rows[name])], ignore_index=True) for name in _COLUMNS))


def _frame(name: str, rows: list[tuple[Any, ...]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=_COLUMNS[name].split())


def _words(text: str) -> int:
    """A bullet's or a title's marker is no word."""
    return sum(any(map(str.isalnum, word)) for word in text.split())


def _utterances(rule: RuleText) -> Iterator[tuple[Any, ...]]:
    # Within a rule text, equal inputs get one number, and so do equal answers.
    inputs: dict[tuple[Any, ...], int] = {}
    answers: dict[tuple[Any, ...], int] = {}
    for utterance, entailment, logical_type in rule.rows:
        unread = tuple(reply for reply in utterance.replies if reply.answer is None)
        yield (
            *(utterance.split, rule.rule_id, utterance.utterance_id, utterance.tree_id),
            min(rule.sources_of(utterance), default=""),
            utterance.decision or "unlabelled",
            logical_type or "unknown",
            len(utterance.history),
            "none" if not utterance.history else "yes" if utterance.history[-1].answer else "no",
            *(bool(utterance.scenario), bool(utterance.evidence), rule.label(utterance).has_conflict),
            utterance.utterance_id in rule.prefixes,
            inputs.setdefault((utterance.question, utterance.scenario, utterance.history, unread), len(inputs)),
            answers.setdefault((utterance.decision, utterance.follow_up), len(answers)),
            *map(entailment.count, (*STATES, None)),
        )


def _questions(rule: RuleText, split: str) -> Iterator[tuple[Any, ...]]:
    asked = {question for row in rule.rows if row.utterance.split == split for question in _asked(row.utterance)}
    for question in sorted(asked):
        alignment = rule.alignments[question]
        flags = alignment.span is None and not alignment.corrected, bool(alignment.negated), alignment.corrected
        yield split, rule.rule_id, question, *flags, alignment.known_relation, alignment.distance, alignment.confidence


def _asked(utterance: Utterance) -> list[str]:
    turns = [*utterance.history, *(utterance.evidence or ())]
    return [turn.question for turn in turns] + ([utterance.follow_up] if utterance.follow_up else [])
