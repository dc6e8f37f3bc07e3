"""`clausewise.json`, which says what a stored model's folder holds and has the digest of each of its files."""

import contextlib
import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from clausewise.versions import MODEL_FORMAT_VERSION, check_version

DESCRIPTION_FILE = "clausewise.json"


def damaged(folder: Path, kind: str, cause: object) -> ClausewiseError:
    """Return the error for a `kind` of model in `folder` that cannot be trusted, because of `cause`."""
    first_line = str(cause).strip().partition("\n")[0].rstrip(".")
    return ClausewiseError(
        f"The {kind} in {folder} is damaged or incomplete: {first_line}. Copy it again, or train it again."
    )


def write_description(
    folder: Path, kind: str, *, files: Iterable[Path] | None = None, format_version: int = 1, **content: Any
) -> None:
    """Record in `folder` that it holds a `kind`, with any JSON `content` and the digests of `files`. Call it last.

    `files` defaults to all that are under `folder`, but for those that a description further down already covers.
    `format_version` is the lowest whose readers would read the folder correctly.
    """
    digests = {
        file.relative_to(folder).as_posix(): _digest(file)
        for file in (_uncovered_files(folder) if files is None else files)
    }
    description = {"format_version": format_version, "kind": kind, "digests": digests, **content}
    (folder / DESCRIPTION_FILE).write_text(json.dumps(description, indent=2, sort_keys=True), encoding="utf-8")


def read_description(folder: Path, kind: str | None = None) -> dict[str, Any]:
    """Return what `write_description` stored. Raise `ClausewiseError` unless it describes a readable `kind`."""
    description = _parse(folder, kind or "model")
    if kind and description["kind"] != kind:
        raise ClausewiseError(f"{folder} holds a {description['kind']}, not a {kind}.")
    return description


def check_keys(folder: Path, kind: str, stored: Mapping[str, Any], types: Mapping[str, type]) -> None:
    """Raise `ClausewiseError` unless `stored`, a description or a part of one, has each key of `types`, of its type."""
    if faulty := [key for key, expected in types.items() if key not in stored or not isinstance(stored[key], expected)]:
        raise damaged(folder, kind, f"{DESCRIPTION_FILE} has no valid {', '.join(faulty)}")


def check_files(folder: Path, description: Mapping[str, Any], needed: Iterable[str] = ()) -> None:
    """Raise `ClausewiseError`, naming the file, if one that `description` lists is missing or has changed.

    Release 0.1 recorded no digests, so the files in `needed` must exist even if unlisted. Other files are ignored.
    """
    kind = description["kind"]
    description = {"digests": {}, **description}
    check_keys(folder, kind, description, {"digests": dict})
    digests = description["digests"]
    try:
        for name in [*needed, *digests]:
            if not (folder / name).is_file():
                raise damaged(folder, kind, f"{name} is missing")
        for name, digest in digests.items():
            if _digest(folder / name) != digest:
                if Path(name).name == DESCRIPTION_FILE:
                    _parse((folder / name).parent, "model")  # A part from a newer release says so itself.
                raise damaged(folder, kind, f"{name} has changed since it was written")
    except OSError as error:
        raise ClausewiseError(f"The {kind} in {folder} cannot be read: {error}") from error


def _parse(folder: Path, kind: str) -> dict[str, Any]:
    try:
        description = json.loads((folder / DESCRIPTION_FILE).read_bytes())
        version, _ = int(description["format_version"]), description["kind"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ClausewiseError(f"{folder} is not a Clausewise {kind}: it has no readable {DESCRIPTION_FILE}.") from error
    check_version(version, folder, MODEL_FORMAT_VERSION)
    return description


def _uncovered_files(folder: Path) -> list[Path]:
    """Each part checks its own files when it loads, so leaving them out here has every file read once."""
    files = {file for file in folder.rglob("*") if file.is_file() and file.name != ".DS_Store"}
    files.discard(folder / DESCRIPTION_FILE)
    for part in [file.parent for file in files if file.name == DESCRIPTION_FILE]:
        with contextlib.suppress(ClausewiseError):  # A user's reader may give a file of its own that name.
            files -= {part / name for name in _parse(part, "model").get("digests", ())}
    return sorted(files)


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
