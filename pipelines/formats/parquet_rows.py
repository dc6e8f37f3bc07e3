"""The `parquet` format: records, a dialogue log, or our own `utterances/` and `labels/` tables."""

import io
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from clausewise.errors import ClausewiseError, shorten
from clausewise.versions import TABLE_VERSION_KEY, check_version
from pipelines.formats.header import describe_columns, suggest_rules
from pipelines.formats.rows import OtherContent, Row, record_row
from pipelines.formats.sources import Source

_BATCH = 1_000


def parquet_rows(source: Source) -> Iterator[Row]:
    """A row for each of the table's. A table that lacks a column which `source.names` needs is `OtherContent`."""
    with source.binary() as stream:
        # Parquet is read from its end, and seeking in a compressed stream starts over each time.
        is_plain = isinstance(source.path, Path) and source.path.suffix.lower() != ".gz"
        try:
            file = pq.ParquetFile(stream if is_plain else io.BytesIO(stream.read()))
            _check_schema(source, file.schema_arrow)
            batches = file.iter_batches(_BATCH, use_threads=False)
            for number, record in enumerate((record for batch in batches for record in batch.to_pylist()), 1):
                yield record_row(source, f"row {number}", record)
        except (pa.ArrowException, OSError) as error:
            raise ClausewiseError(f"{source} is cut off or is not Parquet ({error}). Export it again.") from error


def _check_schema(source: Source, schema: pa.Schema) -> None:
    check_version(int((schema.metadata or {}).get(TABLE_VERSION_KEY, 0)), Path(str(source)))
    present = {source.names[name] for name in schema.names}
    if missing := [names for names in source.names.needs_of(present) if present.isdisjoint(names)]:
        raise OtherContent(
            f"{source} has no column {describe_columns(missing, source.names)}. Its columns are "
            f"{shorten(schema.names, 200)}. Rename them; for dialogues, --columns can map them."
            + suggest_rules(missing)
        )
