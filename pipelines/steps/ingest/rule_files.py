"""The rule files that each dialogue log names."""

import contextlib
import json
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from pipelines.formats.documents.rule_file import readings
from pipelines.formats.files import data_sources, file_rows
from pipelines.formats.rows import OtherContent, text_field


def list_rule_files(out: Path, logs: list[Path], columns: dict[str, str], forced: str | None) -> dict[str, Any]:
    """Write `rule_files.json`: for each log, the names of its rule files. `forced` is --format."""
    names = [_rule_file_names(log, columns, forced) for log in logs]
    (out / "rule_files.json").write_text(json.dumps(names), encoding="utf-8")
    return {}


def _rule_file_names(log: Path, columns: dict[str, str], forced: str | None) -> list[str]:
    ((source, input_format),) = data_sources([log], columns, forced=forced)
    source.names.needs_rule = False  # --rules may stand in for the column.
    stated, names = set(), set()
    # Ingestion reports what is suppressed here, and names the row.
    with contextlib.suppress(OtherContent):
        for row in file_rows(source, input_format):
            if "rule_file" in row.fields:
                with contextlib.suppress(ClausewiseError):
                    stated.add(text_field(row.fields, "rule_file"))
            elif input_format.has_one_header:
                break
    for name in (file for cell in stated for file, _ in readings(cell) if file):
        with contextlib.suppress(ClausewiseError):
            names.add(source.name_beside(name))
    return sorted(names)
