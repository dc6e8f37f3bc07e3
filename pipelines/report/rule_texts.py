"""Joins the tables, one rule text at a time."""

import heapq
import itertools
import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from labeling.alignment.records import Alignment
from labeling.dialogue.entailment import EntailmentRule, Label, label_utterance
from labeling.records import Utterance
from pipelines.tables.records import alignments_by_rule, scenario_states, units_by_rule
from pipelines.tables.shards import read_rows, shard_files
from segmenter.units import Unit

SPLITS = ("train", "dev", "test")

_RULE_ID = operator.itemgetter("rule_id")
_Row = dict[str, Any]


class Tables(NamedTuple):
    utterances: Path
    units: Path
    alignments: Path
    labels: Path
    documents: Path | None = None
    """`rule_texts/`, if some rule texts came from files."""
    scenarios: Path | None = None
    """`scenarios/`, if some scenarios have no evidence."""


class Labelled(NamedTuple):
    utterance: Utterance
    entailment: list[str | None]
    logical_type: str | None


class RuleText(NamedTuple):
    """A rule text, and all that the tables hold about it."""

    rule_id: str
    text: str
    units: list[Unit]
    alignments: dict[str, Alignment]
    utterance_counts: dict[str, int]
    """In how many utterances each question occurs."""
    rows: list[Labelled]
    entailment_rule: EntailmentRule
    checks: dict[str, str | None]
    """The `check` column, by question."""
    prefixes: set[str]
    """The ids of the utterances that ingestion made from the beginnings of logged dialogues."""
    documents: list[list[str]]
    """The file and headings of each place where a document has the text."""
    scenarios: list[_Row]
    """Its rows of `scenarios/`."""
    scenario_states: Mapping[tuple[str, str, str], Sequence[str | None]]

    def sources_of(self, utterance: Utterance) -> list[str]:
        """The page that an utterance names, or else the documents that have its rule text."""
        return [utterance.source_url] if utterance.source_url else [file for file, *_ in self.documents]

    @property
    def is_bulleted(self) -> bool:
        return any(unit.kind == "bullet" for unit in self.units)

    def label(self, utterance: Utterance) -> Label:
        """The stored labels say neither where answers conflict nor how things stood at an earlier turn."""
        told = self.scenario_states.get((self.rule_id, utterance.split, utterance.scenario), ())
        return label_utterance(utterance, len(self.units), self.alignments, self.entailment_rule, told)


def rule_texts(tables: Tables, entailment_rule: EntailmentRule, has_logs: bool = False) -> Iterator[RuleText]:
    """In the order of `rule_id`, by which every table is sorted."""
    streams = [
        _tagged("units", read_rows(shard_files(tables.units))),
        _tagged("alignments", read_rows(shard_files(tables.alignments))),
        _tagged("documents", read_rows(shard_files(tables.documents) if tables.documents else [])),
        *(_tagged("labels", _labelled_rows(tables, split)) for split in SPLITS),
        *(_tagged("scenarios", read_rows(shard_files(tables.scenarios, s))) for s in SPLITS if tables.scenarios),
    ]
    for rule_id, group in itertools.groupby(heapq.merge(*streams, key=_RULE_ID), _RULE_ID):
        rows: dict[str, list[_Row]] = defaultdict(list)
        for row in group:
            rows[row["table"]].append(row)
        if rows["labels"]:
            labelled = [Labelled(Utterance.from_row(r), r["entailment"], r["logical_type"]) for r in rows["labels"]]
            yield RuleText(
                rule_id,
                rows["labels"][0]["rule_text"],
                units_by_rule(rows["units"])[rule_id],
                alignments_by_rule(rows["alignments"])[rule_id],
                {row["question"]: row["utterances"] for row in rows["alignments"]},
                labelled,
                entailment_rule,
                {row["question"]: row.get("check") for row in rows["alignments"]},
                _prefixes([row.utterance for row in labelled]) if has_logs else set(),
                [[row["source"], *row["headings"]] for row in rows["documents"]],
                rows["scenarios"],
                scenario_states(rows["scenarios"]),
            )


def _prefixes(utterances: list[Utterance]) -> set[str]:
    """A logged dialogue `d` gives `d-0`, `d-1` and so on, by turns answered. The last may have an id of its own."""

    def asked(utterance: Utterance) -> tuple[str, ...]:
        turns = utterance.replies or utterance.history
        return utterance.question, utterance.scenario, *(turn.question for turn in turns)

    places = {u.utterance_id: (u.utterance_id.rpartition("-")[0], len(asked(u)) - 2) for u in utterances}
    numbered = {key: place for key, place in places.items() if key == "{}-{}".format(*place)}
    taken, renamed = set(numbered.values()), {asked(u) for u in utterances if u.utterance_id not in numbered}
    return {
        u.utterance_id
        for u in utterances
        if (place := numbered.get(u.utterance_id))
        and ((place[0], place[1] + 1) in taken or (*asked(u), u.follow_up) in renamed)
    }


def _labelled_rows(tables: Tables, split: str) -> Iterator[_Row]:
    # labels/ has a row for each row of utterances/, in the same order.
    labels = read_rows(shard_files(tables.labels, split), ["entailment", "logical_type"])
    for row, label in zip(read_rows(shard_files(tables.utterances, split)), labels, strict=True):
        yield row | label


def _tagged(table: str, rows: Iterable[_Row]) -> Iterator[_Row]:
    return ({**row, "table": table} for row in rows)
