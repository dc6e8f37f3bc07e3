"""The table of input formats. It imports none of them, since a cached run finds its files with it."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from clausewise.plugins import Plugin, Registry
from pipelines.formats.discovery import files_under, find_files, suffix_of

if TYPE_CHECKING:
    from pipelines.formats.rows import Row
    from pipelines.formats.sources import Source


class RowReader(Protocol):
    """What an input format is: a function from a file to its rows."""

    def __call__(self, source: "Source", /) -> Iterable["Mapping[str, Any] | Row"]:
        """Yield a mapping from column names to values for each row, or a `Row`, which also knows its position."""


class Format(NamedTuple):
    """An entry of the table. A user's format has the defaults."""

    reader: str
    """The `module:name` of its `RowReader`."""
    suffixes: tuple[str, ...] = ()
    rows: Literal["records", "turns", "either", "blocks"] = "either"
    """Whether a row is a whole record or one turn of a dialogue log. With `either`, its columns tell. A document's
    reader yields `documents.blocks.Block`s."""
    has_one_header: bool = False
    """Whether every row of a file has the columns of the first."""

    @property
    def plugin(self) -> Plugin:
        """The reader's code, not yet imported."""
        return FORMATS.find(next((name for name, entry in BUILT_IN.items() if entry == self), self.reader))


BUILT_IN = {
    "json": Format("pipelines.formats.json_rows:json_rows", (".json", ".jsonl", ".ndjson"), "records"),
    "csv": Format("pipelines.formats.csv_rows:csv_rows", (".csv", ".tsv"), "turns", has_one_header=True),
    "xlsx": Format("pipelines.formats.xlsx_rows:xlsx_rows", (".xlsx",), "turns"),
    "parquet": Format("pipelines.formats.parquet_rows:parquet_rows", (".parquet",), has_one_header=True),
    "rulebook": Format("pipelines.formats.rulebook:rulebook_rows", (".yaml", ".yml"), "records"),
    "html": Format("pipelines.formats.documents.html.reading:html_blocks", (".html", ".htm", ".xhtml"), "blocks"),
    "mhtml": Format("pipelines.formats.documents.html.reading:mhtml_blocks", (".mhtml", ".mht"), "blocks"),
    "markdown": Format("pipelines.formats.documents.markdown:markdown_blocks", (".md", ".markdown"), "blocks"),
    "pdf": Format("pipelines.formats.documents.pdf.reading:pdf_blocks", (".pdf",), "blocks"),
    "docx": Format("pipelines.formats.documents.word.reading:docx_blocks", (".docx",), "blocks"),
    "text": Format("pipelines.formats.documents.text:text_blocks", (".txt",), "blocks"),
}
FORMATS = Registry("format", {name: entry.reader for name, entry in BUILT_IN.items()})
RULEBOOK_SUFFIXES = BUILT_IN["rulebook"].suffixes
DATA_SUFFIXES = tuple(
    suffix
    for entry in BUILT_IN.values()
    if entry.rows != "blocks"
    for suffix in entry.suffixes
    if suffix not in RULEBOOK_SUFFIXES
)
"""Of files that hold dialogues."""
DOCUMENT_SUFFIXES = tuple(suffix for entry in BUILT_IN.values() if entry.rows == "blocks" for suffix in entry.suffixes)


def format_named(name: str) -> Format:
    """The format that a value of --format stands for: a name in the table, or a user's `module:name`."""
    FORMATS.find(name)
    return BUILT_IN.get(name) or Format(name)


def format_of(file_name: str, forced: str | None = None) -> Format | None:
    """The format named `forced`, or else the one that has this file's suffix, if any has."""
    if forced:
        return format_named(forced)
    return next((entry for entry in BUILT_IN.values() if suffix_of(file_name) in entry.suffixes), None)


def data_suffixes(forced: str | None) -> tuple[str, ...]:
    """The suffixes to look for in a folder or a zip."""
    return format_named(forced).suffixes if forced else (*DATA_SUFFIXES, *RULEBOOK_SUFFIXES)


def find_data_files(path: Path, forced: str | None = None) -> list[Path]:
    """The files at or under `path` that the built-in formats, or the format named `forced`, should read."""
    if forced or not path.is_dir():
        return find_files(path, data_suffixes(forced), any_suffix=bool(forced))
    if not (rulebooks := find_rulebooks(path)):
        return find_files(path, DATA_SUFFIXES)
    others = [file for file in files_under(path) if suffix_of(file.name) in (*DATA_SUFFIXES, ".zip")]
    return sorted([*rulebooks, *(find_files(path, DATA_SUFFIXES) if others else [])])


def find_rulebooks(path: Path) -> list[Path]:
    """The YAML files at or under `path` that have a rulebook's keys. A folder may hold others, such as settings."""
    files = (file for file in files_under(path) if suffix_of(file.name) in RULEBOOK_SUFFIXES and file.is_file())
    return [file for file in files if b"rule_text" in file.read_bytes().replace(b"\0", b"")]


def format_code(forced: str | None = None) -> dict[str, Plugin]:
    """The code that may read the files, for a stage's key. A zip can hold any format, and a log can name documents."""
    names = [name for name, entry in BUILT_IN.items() if not forced or entry.rows == "blocks"]
    code = {f"{name} format": FORMATS.find(name) for name in names}
    return code | {"format": FORMATS.find(forced)} if forced else code
