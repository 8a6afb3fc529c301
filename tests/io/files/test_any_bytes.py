"""Whatever a file holds, it gives a table and a Dataset, or our own error."""

import gzip
import io
from contextlib import suppress

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from fairness.errors import InputError
from fairness.io.files.reading import SEPARATORS, ReadOptions
from fairness.io.load import build_dataset, read_table
from fairness.io.roles import Roles
from fairness.io.source import File
from fairness.io.suggest import suggest_roles
from fairness.models.features import feature_candidates

TEXT = b"sex,repaid,score\nF,1,0.9\nM,0,0.25\nF,0,0.5\nM,1,0.75\n"
FRAME = pd.read_csv(io.BytesIO(TEXT))
WORKBOOK = io.BytesIO()
FRAME.to_excel(WORKBOOK, index=False)
FILES = [TEXT, gzip.compress(TEXT), FRAME.to_parquet(), WORKBOOK.getvalue()]
CELLS = ["", " ", "F", "M", "0", "1", "0.5", "0,5", "1e999", "-1", "NA", "Total", ".", "²", "٣"]
MARKS = [*SEPARATORS.values(), '"', "'", "\n", "\r", "\r\n", "\ufeff", "\u00a0", "\u200b", "\0"]

cells = st.sampled_from(CELLS)
readings = st.just(ReadOptions()) | st.builds(
    ReadOptions,
    separator=st.sampled_from([None, *SEPARATORS.values(), "\\", "."]),
    decimal=st.sampled_from([None, ".", ","]),
    header_row=st.none() | st.integers(0, 4),
    encoding=st.sampled_from(["utf-8", "cp1252", "utf-16"]),
)


@st.composite
def damaged_files(draw):
    content = draw(st.sampled_from(FILES))
    start = draw(st.integers(0, len(content)))
    patch = draw(st.binary(max_size=4) | st.sampled_from(MARKS).map(str.encode))
    end = start + draw(st.sampled_from([0, len(patch), len(content)]))
    return content[:start] + patch + content[end:]


jumbles = st.lists(st.sampled_from(CELLS + MARKS), max_size=40).map("".join)
tables = st.lists(st.lists(cells, min_size=3, max_size=3).map(";".join), max_size=8).map(
    lambda rows: "\n".join(["sex;repaid;score", "F;1;1", "M;0;0", *rows])
)


@given(st.binary() | damaged_files() | (jumbles | tables).map(str.encode), readings)
def test_any_bytes_give_a_result_or_an_input_error(content, reading):
    try:
        table = read_table(File.from_bytes("any", content), reading)
    except InputError:
        return
    assert len(table.frame) == len(set(table.row_numbers)) > 0
    for roles in (suggest_roles(table), Roles("2", ("1",), "1", score="3"), Roles("2", ("1",))):
        with suppress(InputError):
            dataset = build_dataset(table, roles)
            assert dataset.row_counts.read == len(table.frame) + sum(
                d.rows for d in table.set_aside
            )
            assert dataset.row_counts.used == len(dataset.outcome)
            assert all(0 <= feature.auc <= 1 for feature in feature_candidates(dataset))
