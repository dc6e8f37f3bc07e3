"""Reads and writes the Parquet tables. A table is a folder of shards, each sorted by `rule_id`."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from clausewise.errors import ClausewiseError
from clausewise.versions import FORMAT_VERSION, TABLE_VERSION_KEY, check_version
from pipelines.engine.store.files import replacing

_ROW_GROUP = 2_500
_PANDAS_TYPES = {pa.int32(): "Int32", pa.bool_(): "boolean"}


def write_table(path: Path, table: pa.Table) -> None:
    # pandas reads a column of integers with nulls as floats, unless its own metadata says otherwise.
    nullable = [
        {"name": field.name, "pandas_type": str(field.type), "numpy_type": _PANDAS_TYPES[field.type], "metadata": None}
        for field in table.schema
        if field.nullable and field.type in _PANDAS_TYPES
    ]
    pandas = {"index_columns": [], "column_indexes": [], "columns": nullable}
    metadata = {TABLE_VERSION_KEY: str(FORMAT_VERSION), b"pandas": json.dumps(pandas)}
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as partial, partial.open("wb") as file:
        pq.write_table(table.replace_schema_metadata(metadata), file, row_group_size=_ROW_GROUP)


def table_of(rows: Sequence[Sequence[Any]], schema: pa.Schema) -> pa.Table:
    """From rows whose values are in the schema's order."""
    columns = zip(*rows, strict=True) if rows else [()] * len(schema)
    arrays = [pa.array(values, field.type) for values, field in zip(columns, schema, strict=True)]
    return pa.Table.from_arrays(arrays, schema=schema)


def shard_files(table: Path, split: str = "*") -> list[Path]:
    return sorted(file for file in table.glob(f"{split}-*.parquet") if not file.name.startswith("."))


def open_shard(path: Path) -> pq.ParquetFile:
    try:
        file = pq.ParquetFile(path)
    except pa.ArrowInvalid as error:
        raise ClausewiseError(f"{path} is cut off or is not Parquet ({error}).") from error
    check_version(int((file.schema_arrow.metadata or {}).get(TABLE_VERSION_KEY, 0)), path)
    return file


def read_rows(files: Iterable[Path], columns: Sequence[str] | None = None) -> Iterator[dict[str, Any]]:
    for path in files:
        for batch in open_shard(path).iter_batches(_ROW_GROUP, columns=columns, use_threads=False):
            yield from batch.to_pylist()


class RuleRange(NamedTuple):
    first: str
    last: str

    def overlaps(self, other: "RuleRange") -> bool:
        return self.first <= other.last and other.first <= self.last


def _group_ranges(file: pq.ParquetFile) -> list[RuleRange]:
    groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
    columns = (group.column(i) for group in groups if group.num_rows for i in range(group.num_columns))
    return [RuleRange(c.statistics.min, c.statistics.max) for c in columns if c.path_in_schema == "rule_id"]


def rule_ranges(files: Iterable[Path]) -> dict[Path, RuleRange]:
    """The first and last `rule_id` of each shard. Tables are joined by these, so no join holds a whole table."""
    groups = {path: _group_ranges(open_shard(path)) for path in files}
    return {path: RuleRange(ranges[0].first, ranges[-1].last) for path, ranges in groups.items() if ranges}


def overlapping(ranges: Mapping[Path, RuleRange], wanted: RuleRange) -> list[Path]:
    return [path for path, held in ranges.items() if held.overlaps(wanted)]


def read_range(
    files: Iterable[Path], wanted: RuleRange, columns: Sequence[str] | None = None
) -> Iterator[dict[str, Any]]:
    for file in map(open_shard, files):
        for index, held in enumerate(_group_ranges(file)):
            if held.overlaps(wanted):
                group = file.read_row_group(index, columns=columns, use_threads=False)
                ids = group["rule_id"]
                inside = pc.and_(pc.greater_equal(ids, wanted.first), pc.less_equal(ids, wanted.last))
                yield from group.filter(inside).to_pylist()


def read_rules(table: Path, rule_ids: Collection[str]) -> Iterator[dict[str, Any]]:
    """A table's rows about these rule texts."""
    wanted = pa.array(list(rule_ids), pa.string())
    for file in map(open_shard, shard_files(table)):
        shard = file.read(use_threads=False)
        yield from shard.filter(pc.is_in(shard["rule_id"], wanted)).to_pylist()
