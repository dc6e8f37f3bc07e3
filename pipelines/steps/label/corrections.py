"""A corrections or gold file, matched with the data's questions."""

import functools
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from labeling.quality.corrections import Corrections, corrections_to_json
from labeling.quotes import loosely
from pipelines.engine.store.files import write_json
from pipelines.formats.correction_files import correction_files
from pipelines.formats.correction_matching import EarlierTexts, match_entries
from pipelines.formats.corrections import Entry, correction_rows, iso_time, read_entries
from pipelines.formats.scenario_rows import scenario_corrections
from pipelines.tables.records import asked_questions, load_corrections
from pipelines.tables.shards import read_rules
from segmenter.units import Span

_MOST_WARNINGS = 5


def read_corrections(out: Path, name: str, files: list[Path], utterances: Path, runs: Path) -> dict[str, Any]:
    """Write the matched rows of `files` to `out/NAME.json`. `name` is `corrections` or `gold`.

    The earlier runs in the folder `runs` can only get a row refused, so they need not be part of the stage's key.
    """
    skipped: list[str] = []
    entries = read_entries(files, skipped.append)
    matched, holding, replaced = match_entries(
        entries, asked_questions(utterances), name == "corrections", _earlier_texts(runs, f"{name}.json")
    )
    write_json(out / f"{name}.json", corrections_to_json(matched))
    of_scenarios, overruled = scenario_corrections(correction_rows(files) if name == "corrections" else ())
    if name == "corrections":
        _write_checks(out / "checks.json", holding)
        write_json(out / "scenario_corrections.json", of_scenarios)
    count = sum(map(len, matched.values()))
    notes = [f"Questions with a row in --{name}: {count:,}."]
    if withdrawn := sum(question not in matched.get(identity, {}) for identity, question in holding):
        notes.append(f"Questions whose check is withdrawn: {withdrawn:,}.")
    elif not count and not of_scenarios:
        notes = [
            f"Warning: the --{name} file {'measures' if name == 'gold' else 'corrects'} nothing, since no row has a "
            "quote or spans. Type the right words into the column `quote`, not `suggested`, and save the file."
        ]
    if of_scenarios:
        notes.append(f"Rows of --{name} about scenarios: {len(of_scenarios):,}.")
    if overruled:
        notes.append(
            f"Rows about scenarios that gave way to a later check, or to scenarios.csv: {len(overruled):,}, such as "
            f"{overruled[0].source.path.name}, {overruled[0].position}."
        )
    notes += [f"Warning: in --{name}, {warning}" for warning in skipped[:_MOST_WARNINGS]]
    if more := skipped[_MOST_WARNINGS:]:
        (out / f"{name}_warnings.txt").write_text("".join(f"{warning}\n" for warning in skipped), encoding="utf-8")
        notes.append(f"Warning: so it is with {len(more):,} more rows. {name}_warnings.txt lists them all.")
    for is_timed, later in (
        (True, "a later check of their question"),
        (False, "a dated check, since they have no checked_at"),
    ):
        if rows := [entry.row for entry in replaced if bool(entry.checked_at) == is_timed]:
            notes.append(
                f"Rows of --{name} that gave way to {later}: {len(rows):,}, such as "
                f"{rows[0].source.path.name}, {rows[0].position}."
            )
    known = {"", *(identity for identity, _ in holding)}
    if followed := sum(entry.rule_id not in known and not entry.is_withdrawal for entry in entries):
        notes.append(f"Rows of --{name} that followed their words into an edited rule text: {followed:,}.")
    if bare := sum(bool(entry.spans) and not entry.rule_id and entry.rule_text is None for entry in entries):
        notes.append(
            f"Rows of --{name} with spans and no rule_id: {bare:,}. Add it, or an edit to the rule text may go unseen."
        )
    return {"questions": count, "notes": notes}


def _write_checks(path: Path, holding: Mapping[tuple[str, str], Entry]) -> None:
    """When and how each question was checked. This changes no label, so it is kept apart from the corrections."""
    checks: dict[str, dict[str, Any]] = {}
    for (identity, question), entry in sorted(holding.items()):
        time = iso_time(entry.checked_at)
        checks.setdefault(identity, {})[question] = {"sampled": entry.sampled or None, "checked_at": time}
    write_json(path, checks)


def match_file(path: Path, utterances: Path) -> Corrections:
    """The gold rows in a file or folder, by rule id and question, matched with the questions in `utterances`."""
    files = correction_files(path, "gold")
    entries = read_entries(files, lambda warning: print(f"Warning: in {path}, {warning}", file=sys.stderr))
    return match_entries(entries, asked_questions(utterances), every_spelling=False).corrections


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
