"""Opens input files, whether they lie on disk, in a zip or under gzip."""

import gzip
import io
import json
import posixpath
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from clausewise.errors import ClausewiseError, shorten
from pipelines.formats import limits
from pipelines.formats.discovery import is_clutter, suffix_of

_SPLITS = {"train": "train", "dev": "dev", "val": "dev", "valid": "dev", "validation": "dev", "test": "test"}


def split_named(word: str) -> str | None:
    return _SPLITS.get(word.strip().lower())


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
    path: Path | zipfile.Path

    def __str__(self) -> str:
        return str(self.path)

    @property
    def suffix(self) -> str:
        return suffix_of(self.path.name)

    @property
    def split(self) -> str:
        """The split that the file's name gives its records."""
        named = {split for part in re.split(r"[^A-Za-z]+", self.path.name) if (split := split_named(part))}
        if len(named) > 1:
            raise ClausewiseError(
                f"the file's name suggests both {' and '.join(sorted(named))}. Rename it, or add a 'split' field."
            )
        return named.pop() if named else "train"

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        try:
            with self.path.open("rb") as file:
                stream: Any = gzip.open(file) if self.path.name.lower().endswith(".gz") else file  # noqa: SIM115
                yield stream
        except (FileNotFoundError, IsADirectoryError) as error:
            raise ClausewiseError(f"{self} is not a file.") from error
        except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, UnicodeDecodeError) as error:
            raise ClausewiseError(
                f"{self} is cut off or is not what its name says ({error}). Export it again."
            ) from error

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """The file's text, with every line end as a newline."""
        with self.binary() as file:
            stream: Any = file
            yield io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), errors="surrogateescape")

    def lines(self, file: IO[str]) -> Iterator[str]:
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
        folder: Any = self.path.parent
        target = folder / self.name_beside(relative)
        if not target.is_file():
            raise ClausewiseError(f"{shorten(relative)} is not a file beside the log. Check its name.")
        return Source(target)


def read_rule_text(source: Source) -> str:
    with source.text() as file:
        text = file.read(limits.RULE_TEXT_CHARACTERS + 1)
    if len(text) > limits.RULE_TEXT_CHARACTERS:
        raise ClausewiseError(f"{source} is over the limit of {limits.RULE_TEXT_CHARACTERS:,} characters. Split it.")
    if "\x00" in text or text.startswith("%PDF") or not text.strip():
        raise ClausewiseError(f"{source} is empty or is not plain text. Save the rule as text or Markdown.")
    return check_text(text, str(source))


def open_sources(files: Iterable[Path], suffixes: Collection[str]) -> Iterator[Source]:
    """Each file, or for a zip its members with these suffixes. Nothing is unpacked to disk."""
    for file in files:
        if suffix_of(file.name) in suffixes:
            yield Source(file)
        elif file.suffix.lower() == ".zip":
            with open_zip(file, str(file)) as archive:
                names = [name for name in sorted(archive.namelist()) if suffix_of(name) in suffixes]
                names = [name for name in names if not any(map(is_clutter, PurePosixPath(name).parts))]
                if not names:
                    raise ClausewiseError(f"{file} holds no {', '.join(suffixes)} file.")
                yield from (Source(zipfile.Path(archive, name)) for name in names)
        else:
            raise ClausewiseError(f"{file} is the wrong kind of file. Save it as one of {', '.join(suffixes)}.")


def open_zip(file: Path | IO[bytes], name: str) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(file)
    except zipfile.BadZipFile as error:
        raise ClausewiseError(f"{name} is cut off or is not what its name says. Export it again.") from error
    members = archive.infolist()
    limits.check_limit(sum(member.file_size for member in members), limits.UNPACKED_BYTES, name, "bytes when unpacked")
    for member in members:
        if _leaves_folder(member.filename):
            raise ClausewiseError(f"{name} has a member outside its folder: {shorten(member.filename)}. Zip it again.")
        if member.flag_bits & 1:
            raise ClausewiseError(f"{name} is protected by a password. Unpack it, and pass the folder.")
    return archive


def _leaves_folder(name: str) -> bool:
    return bool(re.search(r"^([/\\]|[A-Za-z]:)|(^|[/\\])\.\.([/\\]|$)|\x00", name))
