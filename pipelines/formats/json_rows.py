"""The `json` format: a list, or JSON Lines. The content tells which, since JSON Lines are often named `.json`."""

import itertools
import json
from collections.abc import Iterator
from typing import IO, Any

from clausewise.errors import ClausewiseError, shorten
from pipelines.formats import limits
from pipelines.formats.rows import Row, record_row
from pipelines.formats.sources import Source

_TOO_DEEP = f"the JSON is nested deeper than the limit of {limits.JSON_DEPTH}. Flatten it."
# pandas writes NaN for an empty field.
_decode = json.JSONDecoder(parse_constant=lambda _: None).decode


def json_rows(source: Source) -> Iterator[Row]:
    """A row for each record. JSON Lines stream, and a broken line is a row with a problem."""
    with source.text() as file:
        head = file.read(4096).lstrip()
    if head and head[0] not in "[{":
        raise ClausewiseError(f"{source} is not JSON: it starts with {shorten(head, 40)}. Check its kind and its name.")
    with source.text() as file:
        is_document = head.startswith("[") or head.partition("\n")[0].strip() == "{"
        yield from _document_rows(source, file) if is_document else _line_rows(source, file)


def _document_rows(source: Source, file: IO[str]) -> Iterator[Row]:
    text = file.read(limits.JSON_DOCUMENT_CHARACTERS)
    if file.read(1):
        raise ClausewiseError(
            f"{source} is over the limit of {limits.JSON_DOCUMENT_CHARACTERS:,} characters. Save it as JSON Lines."
        )
    try:
        content = _decode(text)
    except json.JSONDecodeError as error:
        raise ClausewiseError(f"{source}, line {error.lineno}: {_broken(error)}") from None
    except RecursionError:
        raise ClausewiseError(f"{source}: {_TOO_DEEP}") from None
    except ValueError as error:
        raise ClausewiseError(f"{source}: {error}") from None
    for number, record in enumerate(content if isinstance(content, list) else [content], 1):
        yield _row(source, f"record {number}", record, may_be_deep=True)


def _line_rows(source: Source, file: IO[str]) -> Iterator[Row]:
    for number, line in zip(itertools.count(1), source.lines(file)):
        if line.isspace():
            continue
        position = f"line {number}"
        try:
            record = _decode(line)
        except (ValueError, RecursionError) as error:
            problem = _TOO_DEEP if isinstance(error, RecursionError) else _broken(error)
            yield Row(source, position, {"line": line.rstrip("\n")}, problem)
        else:
            yield _row(source, position, record, line.count("[") + line.count("{") > limits.JSON_DEPTH)


def _row(source: Source, position: str, record: Any, may_be_deep: bool) -> Row:
    if may_be_deep and _is_too_deep(record):
        return Row(source, position, {}, _TOO_DEEP)
    return record_row(source, position, record)


def _is_too_deep(record: Any) -> bool:
    level = [record]
    for _ in range(limits.JSON_DEPTH + 1):
        containers = [item for item in level if isinstance(item, list | dict)]
        if not containers:
            return False
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    return True


def _broken(error: ValueError) -> str:
    detail = (
        f"{error.msg.removesuffix(' at')} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
    )
    return f"the JSON is broken or cut off ({detail}). Mend it, or export it again."
