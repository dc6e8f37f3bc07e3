"""The rows of `labels/` as training examples."""

from pathlib import Path

from model.examples import Example
from pipelines.tables.shards import read_rows


def read_examples(labels: list[Path]) -> list[Example]:
    """Every row of these shards."""
    return [Example.from_row(row) for row in read_rows(labels)]
