"""Reads a document, or a folder or zip of them, into sections."""

import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError, shorten
from pipelines.formats.documents.blocks import Block
from pipelines.formats.documents.finding import OTHER_DOCUMENTS, document_members, find_documents, source_name
from pipelines.formats.documents.sections import Outline, Section
from pipelines.formats.registry import BUILT_IN, format_of
from pipelines.formats.sources import Source, open_zip


@dataclass
class Documents:
    """What a file, folder or zip gave."""

    sections: list[Section] = field(default_factory=list)
    """In the order of the files' names, and then of each file."""
    failures: dict[str, str] = field(default_factory=dict)
    """For each file that could not be read, a message with its name and the cause."""
    warnings: list[str] = field(default_factory=list)
    """A sentence for each file that was read only in part."""
    left_out: dict[str, list[Block]] = field(default_factory=dict)
    """For each file, the passages that are in no rule text."""

    def note_losses(self, name: str, outline: Outline) -> None:
        """Record what was not read of the file called `name`."""
        self.warnings += [f"Read in part: {name}, as {warning}." for warning in outline.warnings]
        self.left_out[name] = outline.left_out

    def notes(self) -> list[str]:
        """A sentence for the summary about each file that failed, in whole or in part."""
        return [*(f"Not read: {message}" for message in self.failures.values()), *self.warnings]


def read_documents(
    path: Path, forced: str | None = None, whole: Callable[[Source, dict[str, Any]], Section | None] | None = None
) -> Documents:
    """The sections of each document at or under `path`, and the files that failed. It is an error if all did.

    `forced` is --format. `whole` may give a file as one rule text, which is then not cut, and takes `rule_of`'s
    `outlines`. A stage that calls this declares as inputs
    `finding.find_documents(path)`, `finding.source_names(path)` and `registry.format_code()`.
    """
    documents = Documents()
    for source, name in _sources(path, forced, documents.failures):
        try:
            outlines: dict[str, Any] = {}
            if whole and (section := whole(source, outlines)):
                documents.sections.append(section._replace(source=name))
                documents.left_out[name] = [passage for read in outlines.values() for passage in read.left_out]
                continue
            outline = read_outline(source, forced)
            documents.sections += list(outline.sections(name))
            documents.note_losses(name, outline)
        except (ClausewiseError, OSError) as error:
            documents.failures[name] = _message(error, str(source), name)
    if not documents.sections:
        causes = list(documents.failures.values())
        raise ClausewiseError("\n  ".join([f"No document in {path} could be read."] * (len(causes) != 1) + causes))
    return documents


def read_outline(source: Source, forced: str | None = None) -> Outline:
    """One document's headings and text. A file with no document's suffix is read as plain text."""
    if source.suffix in OTHER_DOCUMENTS and not forced:
        raise ClausewiseError(f"{source} is in a format that is not read. Save it as .docx, PDF or HTML.")
    entry = format_of(source.path.name, forced)
    read = (entry if entry and entry.rows == "blocks" else BUILT_IN["text"]).plugin.load()
    try:
        outline = Outline.of(read(source))
    except (ClausewiseError, OSError):
        raise
    except RecursionError:
        raise ClausewiseError(f"{source} is nested too deeply to read. Export it again.") from None
    except Exception as error:  # The parsers raise all kinds of errors for a damaged file.
        cause = shorten(str(error) or type(error).__name__)
        raise ClausewiseError(f"{source} is broken or is not what its name says ({cause}). Export it again.") from error
    if not outline.texts and not outline.children:
        raise ClausewiseError(f"{source} is empty: it has no text besides headings and menus.")
    return outline


def _sources(path: Path, forced: str | None, failures: dict[str, str]) -> Iterator[tuple[Source, str]]:
    for file in find_documents(path, forced):
        name = source_name(file, path)
        if file.suffix.lower() != ".zip":
            yield Source(file), name
            continue
        try:
            with open_zip(file, str(file)) as archive:
                members = document_members(archive.namelist())
                if not members:
                    raise ClausewiseError(f"{file} holds no document.")
                for member in members:
                    yield Source(zipfile.Path(archive, member)), member if file == path else f"{name}/{member}"
        except (ClausewiseError, OSError) as error:
            failures[name] = _message(error, str(file), name)


def _message(error: Exception, path: str, name: str) -> str:
    """The error with the file's short name, which stays true when the folder moves."""
    if isinstance(error, OSError):
        return f"{name} cannot be opened ({error.strerror or error})."
    return str(error).replace(path, name, 1) if path in str(error) else f"{name}: {error}"
