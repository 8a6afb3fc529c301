"""A Parquet file in batches that stay small, however much its dictionaries expand."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairness.errors import InputError
from fairness.io import limits
from fairness.io.files.frames import typed_batches
from fairness.io.files.layout import Layout
from fairness.io.files.opened import Content, OpenFile, open_bytes
from fairness.io.files.reading import ReadOptions

_BATCH_CELLS = 500_000
_BATCH_BYTES = 2**24
_PROBE_ROWS = 256
# The most that a dictionary index takes per row. Any more of a column's size is its dictionary.
_INDEX_BYTES = 4


@contextmanager
def parquet_file(content: Content, **options: Any) -> Iterator[Any]:
    from pyarrow.parquet import ParquetFile

    # pandas registers its period type with Arrow on first use. Until then periods read as integers.
    pa.array(pd.PeriodIndex([], freq="M"))
    try:
        with open_bytes(content) as stream:
            yield ParquetFile(stream, **options)
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(f"The Parquet file is damaged or cut short ({error}).") from None


def open_parquet(content: Content, reading: ReadOptions) -> OpenFile:
    with parquet_file(content) as file:
        layout = Layout(tuple(file.schema_arrow.names), header_row=0, first_row=1)
    batches = typed_batches(_record_batches(content), layout.names, reading.decimal, keep=True)
    return OpenFile(ReadOptions(decimal=reading.decimal or "."), layout, batches)


def _record_batches(content: Content) -> Iterator[pa.RecordBatch]:
    """The rows, in the file's own types."""
    with parquet_file(content) as file:
        schema, metadata = file.schema_arrow, _without_long_dictionaries(file)
    with parquet_file(content, metadata=metadata, buffer_size=2**20, pre_buffer=False) as file:
        rows = min(_BATCH_CELLS // max(len(schema), 1), _BATCH_BYTES // _row_bytes(file))
        for batch in file.iter_batches(max(rows, 1), use_threads=False):
            columns = map(_as_type, batch.columns, schema.types)
            yield pa.RecordBatch.from_arrays(list(columns), schema=schema)


def _as_type(column: pa.Array, kind: pa.DataType) -> pa.Array:
    return column if column.type == kind else column.dictionary_encode().cast(kind)


def _row_bytes(file: Any) -> int:
    """The bytes in a row with its dictionaries decoded, estimated from the first rows."""
    first = next(file.iter_batches(_PROBE_ROWS, use_threads=False), None)
    if not first:
        return 1
    plain = (c.dictionary_decode() if pa.types.is_dictionary(c.type) else c for c in first.columns)
    return int(sum(column.nbytes for column in plain)) // len(first) + 1


def _without_long_dictionaries(file: Any) -> Any:
    """The file's metadata, with each column that has a large dictionary declared as plain values.

    Otherwise Arrow copies the whole dictionary into every batch, and no option prevents that.
    """
    from pyarrow.parquet import read_metadata, write_metadata

    schema, metadata = file.schema_arrow, file.metadata
    sizes = dict.fromkeys(schema.names, 0)
    for part in map(metadata.row_group, range(metadata.num_row_groups)):
        for column in map(part.column, range(part.num_columns)):
            if column.path_in_schema in sizes:
                sizes[column.path_in_schema] += column.total_uncompressed_size
    long = _INDEX_BYTES * metadata.num_rows + 2**20
    plain = pa.schema(
        field.with_type(field.type.value_type)
        if pa.types.is_dictionary(field.type) and sizes[field.name] > long
        else field
        for field in schema
    )
    if plain.equals(schema):
        return metadata
    footer = io.BytesIO()
    write_metadata(plain, footer)
    replaced = read_metadata(footer)
    if not replaced.schema.equals(metadata.schema):
        return metadata
    replaced.append_row_groups(metadata)
    return replaced


def check_parquet_size(content: Content) -> None:
    """Refuse a file past the limits. A repeated text is stored once, but counts for each use."""
    with parquet_file(content) as file:
        metadata, schema = file.metadata, file.schema
    limits.check_shape(metadata.num_rows, metadata.num_columns)
    parts = map(metadata.row_group, range(metadata.num_row_groups))
    limits.check_bytes(sum(part.total_byte_size for part in parts), expanded=True)
    texts = [c.path for c in schema if c.physical_type == "BYTE_ARRAY" and c.path == c.name]
    size = 0
    with parquet_file(content, metadata=metadata, read_dictionary=texts) as file:
        for batch in (each for name in texts for each in file.iter_batches(2**20, columns=[name])):
            if pa.types.is_dictionary((column := batch.column(0)).type):
                lengths = pc.binary_length(column.dictionary).take(column.indices)
                size += pc.sum(lengths, min_count=0).as_py()
            limits.check_bytes(size, expanded=True)
