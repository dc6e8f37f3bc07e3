"""A FlowDelta model, as `bundle/`."""

from pathlib import Path
from typing import Any

from clausewise.networks.descriptions import write_description
from clausewise.settings import Job
from model.flow.datasets.table import DATASETS
from model.flow.rows import train_on_rows
from model.flow.settings import FlowSettings
from pipelines.steps.model_card import write_model_card
from pipelines.tables.shards import read_rows


def train_flow(
    out: Path, train: list[Path], dev: list[Path], dataset: str, variant: str, settings: FlowSettings, job: Job
) -> dict[str, Any]:
    """Train on the tables' files, and write the bundle. Returns each epoch's score."""
    train_rows, dev_rows = list(read_rows(train)), list(read_rows(dev))
    model, scores = train_on_rows(DATASETS[dataset], train_rows, dev_rows, settings, variant, job)
    model.save(out / "bundle" / "flow")
    write_description(out / "bundle", "bundle", reader="flow", dataset=dataset, variant=variant, user_parts={})
    data = {"Dialogues": f"files or {dataset.partition('-')[0]}"}
    write_model_card(out / "bundle", {"flow": out / "bundle" / "flow"}, {}, data)
    return {f"{DATASETS[dataset].epoch_chosen_on}_by_epoch": scores}
