"""`reader/`, the files of any reader that has no training stages of its own."""

from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from clausewise.plugins import Plugin
from clausewise.settings import Job
from model.user_decider import train_user_decider
from pipelines.tables.shards import read_rows


def write_reader(folder: Path, reader: Plugin, labels: list[Path], job: Job) -> dict[str, Any]:
    """Train `reader` on the rows in the files `labels`, into the new `folder`. Return the stage's facts."""
    rows = [{"augmentation": None, **row} for row in read_rows(labels)]
    decider_class = reader.load()
    if hasattr(decider_class, "train") and not rows:
        raise ClausewiseError(f"The reader {reader} has nothing to train on: the data has no train split.")
    folder.mkdir()
    train_user_decider(decider_class, str(reader), rows, folder, job)
    return {"rows": len(rows)}
