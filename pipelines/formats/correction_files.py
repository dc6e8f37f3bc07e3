"""Finds the files that --corrections or --gold names. It imports little, since a cached run calls it."""

from pathlib import Path

from clausewise.errors import ClausewiseError
from pipelines.formats.discovery import files_under, suffix_of
from pipelines.formats.registry import data_suffixes

_SUFFIXES = frozenset(data_suffixes(None)) - {".yaml", ".yml"}


def correction_files(path: Path, option: str) -> list[Path]:
    """A file itself, or the tables and JSON files in a folder. A folder may be empty, as before a first round."""
    if not path.exists():
        raise ClausewiseError(f"--{option} {path} is not a file or a folder.")
    return [file for file in files_under(path) if file == path or suffix_of(file.name) in _SUFFIXES]
