"""A corrections or gold file, matched with the data's questions."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pipelines.engine.store.files import write_json
from pipelines.formats.corrections import Corrections, match_entries, read_entries
from pipelines.tables.shards import read_rows, shard_files


def read_corrections(out: Path, name: str, file: Path, utterances: Path) -> dict[str, Any]:
    """Write the matched rows of `file` to `out/NAME.json`. `name` is `corrections` or `gold`."""
    matched = match_file(file, utterances)
    write_json(
        out / f"{name}.json", {identity: dict(sorted(matched[identity].items())) for identity in sorted(matched)}
    )
    count = sum(map(len, matched.values()))
    return {"questions": count, "notes": [f"Questions with a row in --{name}: {count:,}."]}


def match_file(file: Path, utterances: Path) -> Corrections:
    """The corrections in `file`, by rule id and question, matched with the questions in `utterances`."""
    return match_entries(read_entries(file), _asked(utterances))


def _asked(utterances: Path) -> Iterator[tuple[str, str, str]]:
    columns = ["rule_id", "rule_text", "history", "evidence", "follow_up"]
    for row in read_rows(shard_files(utterances), columns):
        questions = [turn["question"] for turn in [*row["history"], *(row["evidence"] or ())]]
        for question in filter(None, [*questions, row["follow_up"]]):
            yield row["rule_id"], row["rule_text"], question
