"""Finds the documents under a path. It imports little, since a cached run calls it."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from clausewise.errors import ClausewiseError
from pipelines.formats.discovery import files_under, find_files, is_clutter, suffix_of
from pipelines.formats.registry import DATA_SUFFIXES, DOCUMENT_SUFFIXES, format_named
from pipelines.formats.sources import open_zip

OTHER_DOCUMENTS = (".doc", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".epub", ".webarchive")
"""Formats that are not read, but are named, since their owner would miss them."""

_SOUGHT = (*DOCUMENT_SUFFIXES, *OTHER_DOCUMENTS, ".zip")


def find_documents(path: Path, forced: str | None = None) -> list[Path]:
    """A file itself, or the documents and zips anywhere in a folder. `forced` is --format."""
    if forced:
        return find_files(path, format_named(forced).suffixes, any_suffix=True)
    try:
        return _without_page_parts(find_files(path, _SOUGHT), path)
    except ClausewiseError:
        return find_files(path, DOCUMENT_SUFFIXES)  # Its message lists only the formats that are read.


def document_members(names: Iterable[str]) -> list[str]:
    """The documents among the names of a zip's members. A zip inside it is named too, to be refused."""
    return [name for name in _without_clutter(names) if suffix_of(name) in _SOUGHT]


def holds_only_documents(path: Path, forced: str | None = None) -> bool:
    """Whether a file, folder or zip has documents, and no file that could hold records or a log."""
    if forced:
        return format_named(forced).rows == "blocks"
    try:
        files = files_under(path)
    except ClausewiseError:  # The stage that reads the path reports it.
        return False
    if any(suffix_of(file.name) in (".html", ".htm") for file in files):
        files = _without_page_parts(files, path)
    suffixes = {suffix_of(file.name) for file in files}
    if suffixes.isdisjoint(DATA_SUFFIXES):  # Zips are read for records only where no other file has any.
        zips = [file for file in files if file.suffix.lower() == ".zip"]
        suffixes |= {suffix_of(name) for file in zips for name in _members(file)}
    return suffixes.isdisjoint(DATA_SUFFIXES) and not suffixes.isdisjoint({*_SOUGHT} - {".zip"})


def source_name(file: Path, root: Path) -> str:
    """A file's path from `root`, the path that the user gave."""
    name = file.name if file == root else file.relative_to(root).as_posix()
    return name.encode(errors="backslashreplace").decode()


def source_names(path: Path, forced: str | None = None) -> str:
    """Each document's `source_name`, as one text for a stage's key, which knows only the files' names and content."""
    return "\n".join(source_name(file, path) for file in find_documents(path, forced))


def _without_page_parts(files: list[Path], path: Path) -> list[Path]:
    kept = set(_without_clutter(source_name(file, path) for file in files))
    return [file for file in files if file == path or source_name(file, path) in kept]


def _members(file: Path) -> list[str]:
    try:
        with open_zip(file, str(file)) as archive:
            return _without_clutter(archive.namelist())
    except (OSError, ClausewiseError):  # The stage that reads the zip reports it.
        return []


def _without_clutter(names: Iterable[str]) -> list[str]:
    """Without hidden files, and the folder of parts, `page_files/`, that a browser saves beside `page.html`."""
    paths = {name: PurePosixPath(name) for name in sorted(names) if not name.endswith("/")}
    parts = {path.with_name(f"{path.stem}_files") for path in paths.values() if path.suffix in (".html", ".htm")}
    return [
        name for name, path in paths.items() if parts.isdisjoint(path.parents) and not any(map(is_clutter, path.parts))
    ]
