"""Finds the data files under a path. It imports little, since a cached run calls it."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path, PurePath

from clausewise.errors import ClausewiseError
from pipelines.formats.splits import folder_split, innermost_split, split_named, splits_in

EDU_SUFFIXES = (".conllu", ".tok")
STORE_MARKER = ".clausewise-store"


def suffix_of(name: str) -> str:
    """The suffix that tells a file's format: in lower case, and under any `.gz`."""
    return PurePath(name.lower().removesuffix(".gz")).suffix


def is_clutter(name: str) -> bool:
    """Hidden files, and what macOS, Office, Python and file systems leave beside a document."""
    return name.startswith((".", "~$", "__MACOSX", "__pycache__", "lost+found"))


def find_files(path: Path, suffixes: Collection[str], any_suffix: bool = False) -> list[Path]:
    """A file itself, or the files with these suffixes anywhere in a folder, each once. Links are followed.

    A folder with none of them gives its zips. With `any_suffix`, it gives all its other files first.
    """
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise ClausewiseError(f"{path} does not exist.")
    files = list(_walk(path, path, set()))
    zips = [file for file in files if suffix_of(file.name) == ".zip"]
    chosen = [file for file in files if suffix_of(file.name) in suffixes]
    if any_suffix and not chosen:
        chosen = [file for file in files if file not in zips]
    # A zip beside its unpacked files would repeat every record.
    chosen = chosen or zips
    if not chosen:
        kinds = "" if any_suffix else f"{', '.join(suffixes)} or .zip "
        raise ClausewiseError(f"{path} holds no {kinds}file.")
    return sorted(_without_doubles(chosen, path))


def files_under(path: Path) -> list[Path]:
    """A file itself, or every file in a folder, even links to nothing and second links to one file."""
    return list(_walk(path, path, set())) if path.is_dir() else [path]


def _walk(folder: Path, root: Path, visited: set[tuple[Path, str | None]]) -> Iterator[Path]:
    real_folder = folder.resolve()
    # A second way into a folder matters only if it names another split.
    visit = (real_folder, innermost_split(folder.relative_to(root).parts))
    if visit in visited:
        return
    visited.add(visit)
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: (entry.is_symlink(), entry.name))
    except PermissionError:
        raise ClausewiseError(f"The folder {folder} cannot be read. Allow reading it, or move it.") from None
    for entry in (entry for entry in entries if not is_clutter(entry.name)):
        path = folder / entry.name
        if entry.is_symlink() and not path.exists():
            if split_named(entry.name):
                raise ClausewiseError(f"{path} is a link to nothing. Mend it, or remove it.")
            yield path
        elif not entry.is_dir():
            yield path
        elif not (path / STORE_MARKER).exists() and not _leads_back(path, root):
            yield from _walk(path, root, visited)


def _leads_back(link: Path, root: Path) -> bool:
    """Whether a link leads to a folder that the walk came through, or to one above it."""
    if not link.is_symlink():
        return False
    target = link.resolve()
    return any((root / above).resolve().is_relative_to(target) for above in link.relative_to(root).parents)


def _without_doubles(files: list[Path], root: Path) -> Iterator[Path]:
    """One path to each file. A path that names a split, as `dev -> batch7` does, wins over one that names none."""
    paths: dict[Path, dict[str | None, Path]] = defaultdict(dict)
    for file in sorted(files, key=Path.is_symlink):
        if not file.exists():
            raise ClausewiseError(f"{file} is a link to nothing. Mend it, or remove it.")
        split = min(splits_in(file.name), default=None) or folder_split(file, root)
        paths[file.resolve()].setdefault(split, file)
    for by_split in paths.values():
        yield from (file for split, file in by_split.items() if split or len(by_split) == 1)
