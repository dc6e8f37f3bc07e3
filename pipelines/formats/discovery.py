"""Finds the data files under a path. It imports little, since a cached run calls it."""

import os
from collections.abc import Collection
from pathlib import Path, PurePath

from clausewise.errors import ClausewiseError

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")
DATA_SUFFIXES = JSON_SUFFIXES + SHEET_SUFFIXES
EDU_SUFFIXES = (".conllu", ".tok")
STORE_MARKER = ".clausewise-store"


def suffix_of(name: str) -> str:
    """The suffix that tells a file's format: in lower case, and under any `.gz`."""
    return PurePath(name.lower().removesuffix(".gz")).suffix


def is_clutter(name: str) -> bool:
    """Hidden files, and what macOS and Office leave beside a document."""
    return name.startswith((".", "~$", "__MACOSX"))


def find_files(path: Path, suffixes: Collection[str]) -> list[Path]:
    """A file itself, or the files with these suffixes anywhere in a folder."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise ClausewiseError(f"{path} does not exist.")
    found = []
    for root, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not is_clutter(name) and not Path(root, name, STORE_MARKER).exists()]
        found += [Path(root, name) for name in names if not is_clutter(name)]
    wanted = [file for file in found if suffix_of(file.name) in suffixes]
    # A zip beside its unpacked files would repeat every record.
    wanted = wanted or [file for file in found if suffix_of(file.name) == ".zip"]
    if not wanted:
        raise ClausewiseError(f"{path} holds no {', '.join(suffixes)} or .zip file.")
    return sorted(wanted)
