"""The rule files that each dialogue log names."""

import contextlib
import json
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from pipelines.formats.dialogue_log import log_rows
from pipelines.formats.rows import FieldNames
from pipelines.formats.sources import Source


def list_rule_files(out: Path, logs: list[Path], columns: dict[str, str]) -> dict[str, Any]:
    (out / "rule_files.json").write_text(json.dumps([_named(log, columns) for log in logs]), encoding="utf-8")
    return {}


def _named(log: Path, columns: dict[str, str]) -> list[str]:
    names = set()
    for row in log_rows(Source(log), FieldNames(columns)):
        if "rule_file" not in row.fields and Source(log).suffix != ".xlsx":  # Another sheet may have the column.
            break
        names.add(row.fields.get("rule_file", ""))
    inside = set()
    for name in filter(str.strip, names):
        with contextlib.suppress(ClausewiseError):  # Ingestion refuses it, and names the row.
            inside.add(Source(log).name_beside(name))
    return sorted(inside)
