"""A corrections or gold file, matched with the data's questions."""

import functools
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from labeling.corrections import Corrections
from labeling.quotes import loosely
from pipelines.engine.store.files import write_json
from pipelines.formats.correction_matching import EarlierTexts, match_entries
from pipelines.formats.corrections import read_entries
from pipelines.tables.records import load_corrections
from pipelines.tables.shards import read_rows, read_rules, shard_files
from segmenter.units import Span

_MOST_WARNINGS = 5


def read_corrections(out: Path, name: str, file: Path, utterances: Path, runs: Path) -> dict[str, Any]:
    """Write the matched rows of `file` to `out/NAME.json`. `name` is `corrections` or `gold`.

    The earlier runs in the folder `runs` can only get a row refused, so they need not be part of the stage's key.
    """
    skipped: list[str] = []
    entries = read_entries(file, skipped.append)
    matched = match_entries(entries, _asked(utterances), name == "corrections", _earlier_texts(runs, f"{name}.json"))
    write_json(
        out / f"{name}.json", {identity: dict(sorted(matched[identity].items())) for identity in sorted(matched)}
    )
    count = sum(map(len, matched.values()))
    notes = [f"Questions with a row in --{name}: {count:,}."]
    if not count:
        notes = [
            f"Warning: the --{name} file {'measures' if name == 'gold' else 'corrects'} nothing, since no row has a "
            "quote or spans. Type the right words into the column `quote`, not `suggested`, and save the file."
        ]
    notes += [f"Warning: in --{name}, {warning}" for warning in skipped[:_MOST_WARNINGS]]
    if more := skipped[_MOST_WARNINGS:]:
        notes.append(f"Warning: so are {len(more):,} more rows.")
    if followed := sum(bool(entry.rule_id) and entry.rule_id not in matched for entry in entries):
        notes.append(f"Rows of --{name} that followed their words into an edited rule text: {followed:,}.")
    if bare := sum(bool(entry.spans) and not entry.rule_id and entry.rule_text is None for entry in entries):
        notes.append(
            f"Rows of --{name} with spans and no rule_id: {bare:,}. Add it, or an edit to the rule text may go unseen."
        )
    return {"questions": count, "notes": notes}


def match_file(file: Path, utterances: Path) -> Corrections:
    """The gold rows in `file`, by rule id and question, matched with the questions in `utterances`."""
    entries = read_entries(file, lambda warning: print(f"Warning: in {file}, {warning}", file=sys.stderr))
    return match_entries(entries, _asked(utterances), every_spelling=False)


def _earlier_texts(runs: Path, file_name: str) -> EarlierTexts:
    @functools.cache
    def texts_by_row() -> dict[tuple[str, tuple[Span, ...]], list[str]]:
        applied: dict[tuple[str, tuple[Span, ...]], list[str]] = {}
        files = (file for file in runs.glob(f"*/{file_name}") if file.with_name("rules").is_dir())
        for file, rules in sorted({(file.resolve(), file.with_name("rules").resolve()) for file in files}):
            corrections = load_corrections(file if file.is_file() else None)
            for row in read_rules(rules, corrections):
                for question, correction in corrections[row["rule_id"]].items():
                    applied.setdefault((loosely(question), tuple(correction.spans)), []).append(row["rule_text"])
        return applied

    def earlier_texts(question: str, spans: Sequence[Span]) -> list[str]:
        return texts_by_row().get((loosely(question), tuple(spans)), [])

    return earlier_texts


def _asked(utterances: Path) -> Iterator[tuple[str, str, str]]:
    columns = ["rule_id", "rule_text", "history", "evidence", "follow_up"]
    for row in read_rows(shard_files(utterances), columns):
        questions = [turn["question"] for turn in [*row["history"], *(row["evidence"] or ())]]
        for question in filter(None, [*questions, row["follow_up"]]):
            yield row["rule_id"], row["rule_text"], question
