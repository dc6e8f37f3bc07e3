"""Turns stored rows back into the records that `labeling` works on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from labeling.alignment.records import Alignment, Vote
from labeling.dialogue.trees import logical_type
from labeling.quality.corrections import Corrections, corrections_from_json
from labeling.records import Utterance
from labeling.scenario.corrections import ScenarioCorrection
from pipelines.engine.store.files import read_json
from pipelines.tables import schemas
from pipelines.tables.shards import read_rows, shard_files
from segmenter.units import Span, Unit

Rows = Iterable[Mapping[str, Any]]

# Making Python strings of these, for every utterance, would be a good part of a shard's time.
_UNREAD = {"rule_text": "", "question": "", "utterance_id": "", "source_url": None}
DIALOGUE_COLUMNS = [
    name for name in schemas.UTTERANCES.names if name not in {*_UNREAD, "tuning", "replies", "simulated"}
]


def units_by_rule(rows: Rows) -> dict[str, list[Unit]]:
    units = defaultdict(list)
    for row in rows:
        units[row["rule_id"]].append(Unit(row["start"], row["end"], row["kind"], row["sentence_index"]))
    return units


def alignments_by_rule(rows: Rows) -> dict[str, dict[str, Alignment]]:
    alignments: dict[str, dict[str, Alignment]] = defaultdict(dict)
    for row in rows:
        votes = [Vote(vote["function"], span_of(vote)) for vote in row.get("votes", ())]
        rest = (row["negated"], row["distance"], row["confidence"], row["corrected"], votes, row.get("relation"))
        alignment = Alignment(row["question"], span_of(row), row["unit_index"], row["unit_indices"] or (), *rest)
        alignments[row["rule_id"]][row["question"]] = alignment
    return alignments


def scenario_states(rows: Rows) -> dict[tuple[str, str, str], list[str | None]]:
    """From rows of `scenarios/`: each unit's state, by (`rule_id`, split, scenario)."""
    states = defaultdict(list)
    for row in rows:
        states[row["rule_id"], row["split"], row["scenario"]].append(row["state"])
    return dict(states)


def is_worth_checking(row: Mapping[str, Any]) -> bool:
    """Whether a row of `scenarios/` is about a condition, or else was not simply left open."""
    return row["corrected"] or [vote["function"] for vote in row["votes"]] != ["no_condition"]


def load_scenario_corrections(path: Path | None) -> list[ScenarioCorrection]:
    """A `scenario_corrections.json`; nothing, without one."""
    return [ScenarioCorrection(*row) for row in (read_json(path) if path else ())]


def dialogue_of(row: dict[str, Any]) -> Utterance:
    """From `DIALOGUE_COLUMNS`, which are all that labelling reads of an utterance."""
    return Utterance.from_row(row | _UNREAD)


def labelled_rows(files: Sequence[Path]) -> list[dict[str, Any]]:
    """The rows of shards of `labels/`. Those of `utterances/` get no units, and the logical type of their tree."""
    rows = list(read_rows(files))
    if not rows or "logical_type" in rows[0]:
        return rows
    endings = defaultdict(list)
    for row in rows:
        if not row["scenario"] and row["decision"] in ("yes", "no"):
            endings[row["rule_id"], row["tree_id"]].append((Utterance.from_row(row).history, row["decision"] == "yes"))
    types = {tree: logical_type(paths) for tree, paths in endings.items()}
    unlabelled: dict[str, Any] = {"units": [], "entailment": [], "sources": [], "span_start": None, "span_end": None}
    return [row | unlabelled | {"logical_type": types.get((row["rule_id"], row["tree_id"]))} for row in rows]


def asked_questions(utterances: Path) -> Iterator[tuple[str, str, str]]:
    """The `rule_id`, rule text and follow-up question of each turn in `utterances/`, with repeats."""
    for row in read_rows(shard_files(utterances), ["rule_id", "rule_text", "history", "evidence", "follow_up"]):
        questions = [turn["question"] for turn in [*row["history"], *(row["evidence"] or ())]]
        for question in filter(None, [*questions, row["follow_up"]]):
            yield row["rule_id"], row["rule_text"], question


def span_of(row: Mapping[str, Any]) -> Span | None:
    return None if row["span_start"] is None else (row["span_start"], row["span_end"])


def load_corrections(path: Path | None) -> Corrections:
    """A matched `corrections.json` or `gold.json`; nothing, without one."""
    return corrections_from_json(read_json(path) if path else {})
