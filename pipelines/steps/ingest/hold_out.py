"""A dev split for data that has none."""

from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from labeling.records import Utterance
from pipelines.steps.ingest.spool import Spool
from pipelines.tables.shards import read_rows, shard_files

_ONE_IN = 6


def hold_out_dev(out: Path, utterances: Path) -> dict[str, Any]:
    train = read_rows(shard_files(utterances, "train"), ["rule_id", "decision", "simulated"])
    kinds = {(row["rule_id"], row["simulated"]) for row in train if row["decision"]}
    real = sorted(identity for identity, is_simulated in kinds if not is_simulated)
    # Simulated dialogues are easier than real ones, so they are scored only where there are too few others.
    has_real = len(real) >= 2
    answered = real if has_real else sorted({identity for identity, _ in kinds})
    if len(answered) < 2:
        raise ClausewiseError(
            "The data has no dev split, and holding one out needs answered training dialogues about at least 2 rule "
            f"texts; there are {len(answered)}. Add dialogues or a dev file. BuildLabels works on the data as it is."
        )
    # A rule_id is a hash, so the first few are a fair draw, and the same draw on every run.
    held_out = set(answered[: max(1, len(answered) // _ONE_IN)])
    spool = Spool(out / ".spool.sqlite")
    for row in read_rows(shard_files(utterances)):
        is_held = row["split"] == "train" and row["rule_id"] in held_out
        if not (is_held and has_real and row["simulated"]):
            spool.keep([Utterance.from_row({**row, "split": "dev"} if is_held else row)])
    counts = spool.write(out)
    note = (
        f"The data has no dev split, so {len(held_out):,} of {len(answered):,} rule texts "
        f"({counts['utterances']['dev']:,} utterances) were held out as dev."
    ) + " They are simulated, and so easier than real ones." * (not has_real)
    return {**counts, "notes": [note]}
