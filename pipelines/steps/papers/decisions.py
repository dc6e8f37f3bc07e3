"""`decisions.json`: what a decision model makes of dialogues that it was not trained with."""

from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from labeling.records import Utterance
from model.examples import Example
from model.readers.discern.decision import DecisionModel
from pipelines.engine.store.files import write_json
from pipelines.tables.records import units_by_rule
from pipelines.tables.shards import read_rows, shard_files


def write_decisions(out: Path, model: Path, utterances: Path, units: Path, device: str) -> dict[str, Any]:
    """Write the `rule_id`, the `gold` decision and the model's `own`, for each utterance that has a gold one."""
    rows = [row for row in read_rows(shard_files(utterances)) if row["decision"]]
    if not rows:
        raise ClausewiseError("--data has no answers to score.")
    units_of = units_by_rule(read_rows(shard_files(units)))
    examples = [Example(Utterance.from_row(row), [unit[:2] for unit in units_of[row["rule_id"]]]) for row in rows]
    decided = zip(rows, DecisionModel.load(model, device).decide(examples), strict=True)
    decisions = [{"rule_id": row["rule_id"], "gold": row["decision"], "own": own.decision} for row, own in decided]
    write_json(out / "decisions.json", decisions)
    return {}
