"""Opens input files, whether they lie on disk, in a zip or under gzip."""

import functools
import gzip
import io
import json
import lzma
import posixpath
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from clausewise.errors import ClausewiseError, shorten
from pipelines.formats import limits
from pipelines.formats.columns import FieldNames
from pipelines.formats.discovery import is_clutter, suffix_of
from pipelines.formats.documents.sections import Outline, Section
from pipelines.formats.rule_search import FindRule
from pipelines.formats.splits import folder_split, innermost_split, splits_in


def check_text(text: str, what: str) -> str:
    """Refuse text that held bytes which are not UTF-8. They are read as surrogates, so that the row can be named."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        before = shorten(text[max(0, error.start - 25) : error.start])
        raise ClausewiseError(
            f"{what} has a byte that is not UTF-8, after {before}. Save the file with the UTF-8 encoding."
        ) from None
    return text


@dataclass(frozen=True)
class Source:
    """An input file, as a format receives it."""

    path: Path | zipfile.Path
    folder_split: str | None = None
    """The split that the folders around it name."""
    names: FieldNames = field(default_factory=FieldNames, compare=False, repr=False)
    """Our name for each of its columns."""
    find_rule: FindRule | None = field(default=None, compare=False, repr=False)
    """With --rules, what gives a rule text to a dialogue that names none."""
    rule_files: dict[str, Section] = field(default_factory=dict, init=False, compare=False, repr=False)
    """The rule text of each `rule_file` that its rows have named so far."""
    outlines: dict[str, Outline | ClausewiseError] = field(default_factory=dict, init=False, compare=False, repr=False)
    """The documents behind those, each read once."""
    quotes: dict[str, dict[str, Any]] = field(default_factory=dict, init=False, compare=False, repr=False)
    """For a rulebook, where each question's quote stands, as a `Correction` by rule id and question."""

    def __str__(self) -> str:
        return str(self.path)

    @property
    def suffix(self) -> str:
        """In lower case, and under any `.gz`."""
        return suffix_of(self.path.name)

    @functools.cached_property
    def split(self) -> str:
        """The split of the file's records: that of its name, else that of its folders, else train."""
        named = splits_in(self.path.name)
        if len(named) > 1:
            raise ClausewiseError(
                f"the file's name suggests both {' and '.join(sorted(named))}. Rename it, or add a 'split' field."
            )
        return named.pop() if named else self.folder_split or "train"

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """The file's bytes, unpacked."""
        with unpacking(str(self)):
            try:
                with self.path.open("rb") as file:
                    yield cast(IO[bytes], gzip.open(file)) if self.path.name.lower().endswith(".gz") else file  # noqa: SIM115
            except (FileNotFoundError, IsADirectoryError) as error:
                raise ClausewiseError(f"{self} is not a file.") from error

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """The file's text, with every line end as a newline."""
        with self.binary() as file:
            stream: Any = file
            yield io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), errors="surrogateescape")

    def read_text(self) -> str:
        """All of `text()`."""
        with self.text() as file:
            return file.read()

    def lines(self, file: IO[str]) -> Iterator[str]:
        """The lines of an open `text()`. One over the limit is refused before it fills the memory."""
        while line := file.readline(limits.LINE_CHARACTERS + 1):
            if len(line) > limits.LINE_CHARACTERS:
                raise ClausewiseError(f"{self} has a line over the limit of {limits.LINE_CHARACTERS:,} characters.")
            yield line

    def name_beside(self, relative: str) -> str:
        """The plain form of a path that lies in or under this file's folder. Any other is refused."""
        name = posixpath.normpath(relative.strip().replace("\\", "/"))
        outside = _leaves_folder(name) or any(len(part.encode(errors="replace")) > 255 for part in name.split("/"))
        if not outside and isinstance(self.path, Path):
            outside = not (self.path.parent / name).resolve().is_relative_to(self.path.parent.resolve())
        if outside:
            raise ClausewiseError(f"{shorten(relative)} is outside the log's folder. Move the file into that folder.")
        return name

    def beside(self, relative: str) -> "Source":
        """The file that a log names, in or under the log's folder."""
        folder: Any = self.path.parent
        target = folder / self.name_beside(relative)
        if not target.is_file():
            raise ClausewiseError(f"{shorten(relative)} is not a file beside the log. Check its name.")
        return Source(target)


def read_rule_text(source: Source) -> str:
    """The whole of a text or Markdown file, checked as a rule text."""
    with source.text() as file:
        text = file.read(limits.RULE_TEXT_CHARACTERS + 1)
    if len(text) > limits.RULE_TEXT_CHARACTERS:
        raise ClausewiseError(f"{source} is over the limit of {limits.RULE_TEXT_CHARACTERS:,} characters. Split it.")
    if "\x00" in text or text.startswith("%PDF") or not text.strip():
        raise ClausewiseError(f"{source} is empty or is not plain text. Save the rule as text or Markdown.")
    return check_text(text, str(source))


def open_sources(
    files: Iterable[Path], suffixes: Collection[str], root: Path | None = None, any_suffix: bool = False
) -> Iterator[Source]:
    """Each file, or for a zip its members with these suffixes. Nothing is unpacked to disk.

    Folders at or under `root` can give a split. With `any_suffix`, a file needs none of the suffixes, and a zip
    without them gives all its members.
    """
    for file in files:
        outer_split = folder_split(file, root)
        if file.suffix.lower() == ".zip":
            with open_zip(file, str(file)) as archive:
                for name in _members(archive, suffixes, any_suffix):
                    yield Source(zipfile.Path(archive, name), innermost_split(name.split("/")[:-1]) or outer_split)
        elif any_suffix or suffix_of(file.name) in suffixes:
            yield Source(file, outer_split)
        else:
            raise ClausewiseError(f"{file} is the wrong kind of file. Save it as one of {', '.join(suffixes)}.")


def _members(archive: zipfile.ZipFile, suffixes: Collection[str], any_suffix: bool) -> list[str]:
    names = sorted(name for name in archive.namelist() if not name.endswith("/"))
    names = [name for name in names if not any(map(is_clutter, PurePosixPath(name).parts))]
    chosen = [name for name in names if suffix_of(name) in suffixes] or (names if any_suffix else [])
    if not chosen:
        raise ClausewiseError(f"{archive.filename} holds no {'' if any_suffix else ', '.join(suffixes) + ' '}file.")
    return chosen


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    """Explains the errors of reading a zip or gzip file. `name` is for messages."""
    try:
        yield
    except NotImplementedError as error:
        raise ClausewiseError(
            f"{name} is packed in a way that cannot be read, such as Deflate64 ({error}). "
            "Unpack the zip and pass the folder, or save the file again."
        ) from error
    except (EOFError, OSError, UnicodeDecodeError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        if isinstance(error, OSError) and error.errno:  # The system's. Those of gzip and bzip2 have no number.
            raise
        raise ClausewiseError(f"{name} is cut off or is not what its name says ({error}). Export it again.") from error


def open_zip(file: Path | IO[bytes], name: str) -> zipfile.ZipFile:
    """The archive, unless it is broken, too large, locked or has a member outside it. `name` is for messages."""
    with unpacking(name):
        archive = zipfile.ZipFile(file)
    members = archive.infolist()
    limits.check_limit(sum(member.file_size for member in members), limits.UNPACKED_BYTES, name, "bytes when unpacked")
    for member in members:
        if _leaves_folder(member.filename):
            raise ClausewiseError(f"{name} has a member outside its folder: {shorten(member.filename)}. Zip it again.")
        if member.header_offset < 0:
            raise ClausewiseError(f"{name} is cut off, or is one part of a split zip. Unpack it, and pass the folder.")
        if member.flag_bits & 1:
            raise ClausewiseError(f"{name} is protected by a password. Unpack it, and pass the folder.")
    return archive


def _leaves_folder(name: str) -> bool:
    return bool(re.search(r"^([/\\]|[A-Za-z]:)|(^|[/\\])\.\.([/\\]|$)|\x00", name))
