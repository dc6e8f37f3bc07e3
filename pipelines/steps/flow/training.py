"""A FlowDelta model, as `bundle/`."""

from pathlib import Path
from typing import Any

from clausewise.training import Job
from clausewise.versions import write_description
from model.flow.qa.answerer import train_answerer
from model.flow.qa.conversations import Conversation
from model.flow.scone.follower import train_follower
from model.flow.settings import FlowSettings, scone_domain
from model.flow.stored import FlowModel
from pipelines.tables.shards import read_rows


def train_flow(
    out: Path, train: list[Path], dev: list[Path], dataset: str, variant: str, settings: FlowSettings, job: Job
) -> dict[str, Any]:
    rows, how = list(read_rows(train)), (settings, dataset, variant, job)
    trained: FlowModel
    if scone_domain(dataset):
        trained, scores = train_follower(rows, list(read_rows(dev)), *how)
    else:
        kept, tuning = ([Conversation.from_row(row) for row in rows if row["tuning"] == side] for side in (False, True))
        if len(tuning) > len(kept):
            kept, tuning = kept + tuning, []
        trained, scores = train_answerer(kept, tuning, *how)
    trained.save(out / "bundle" / "flow")
    write_description(out / "bundle", "bundle", reader="flow", dataset=dataset, variant=variant, user_parts={})
    return {"dev_by_epoch" if scone_domain(dataset) else "tuning_by_epoch": scores}
