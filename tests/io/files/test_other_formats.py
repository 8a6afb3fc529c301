import gzip
import io
from functools import partial
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from fairness.errors import InputError
from fairness.io.files import readstat

FRAME = pd.DataFrame({"g": list("aébb"), "y": [1, 0, 0, 1], "s": [0.9, 0.1, None, 1 / 3]})
CELLS = {"g": list("aébb"), "y": list("1001"), "s": ["0.9", "0.1", "", repr(1 / 3)]}
SAS = Path(__file__).parents[2] / "fixtures/people.sas7bdat.gz"
WRITERS = {
    "stata": pyreadstat.write_dta,
    "old stata": lambda frame, path: frame.to_stata(path, version=114, write_index=False),
    "spss": pyreadstat.write_sav,
    "compressed spss": partial(pyreadstat.write_sav, compress=True),
    # Python cannot write this format, so ReadStat's command converted the same rows from SPSS.
    "sas": lambda frame, path: path.write_bytes(gzip.decompress(SAS.read_bytes())),
    "sas transport 5": partial(pyreadstat.write_xport, file_format_version=5),
    "sas transport 8": pyreadstat.write_xport,
}


@pytest.fixture(params=WRITERS)
def saved(request, tmp_path):
    WRITERS[request.param](FRAME, tmp_path / "people")
    return (tmp_path / "people").read_bytes()


@pytest.mark.parametrize("batch_cells", [6, 9, 1000])
def test_a_statistical_package_is_read_in_batches_of_any_size(
    read, saved, batch_cells, monkeypatch
):
    monkeypatch.setattr(readstat, "_BATCH_CELLS", batch_cells)
    table = read(saved)
    assert table.frame.to_dict("list") == CELLS
    assert table.row_numbers.tolist() == [1, 2, 3, 4]
    assert read(gzip.compress(saved)).frame.equals(table.frame)


def test_a_package_file_that_is_cut_short_never_loses_rows(read, saved):
    for end in range(40, len(saved), 37):
        try:
            cells = read(saved[:end]).frame.to_dict("list")
        except InputError:
            continue
        assert cells == CELLS


@pytest.mark.parametrize(
    "text",
    [
        '"g" "y"\n"1" "a b" 1\n"2" "c" 0\n',
        '"g" "y"\n"Ann" "a b" 1\n"Bo" "c" 0\n',
        '"g","y"\n"1","a b",1\n"2","c",0\n',
        "g\ty\n3\ta b\t1\n7\tc\t0\n",
    ],
)
def test_row_labels_from_r_are_a_column_of_their_own(read, text):
    frame = read(text).frame
    assert list(frame) == ["column 1", "g", "y"]
    assert frame[["g", "y"]].to_dict("list") == {"g": ["a b", "c"], "y": ["1", "0"]}


@pytest.mark.parametrize("text", ["id,g,s\n1,a,0,5\n2,b,0,7\n", "name y\nAnn Lee 1\nBo Ek 0\n"])
def test_a_stray_separator_is_not_taken_for_row_labels(read, text):
    with pytest.raises(InputError, match="more cells"):
        read(text)


@pytest.mark.parametrize(
    ("start", "what"),
    [
        (b"%PDF-1.7\n%\xe2\xe3\xcf\xd3", "a PDF document"),
        (b"\x89PNG\r\n\x1a\n\0\0", "an image"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "an image"),
        (b"GIF89a\x01\0", "an image"),
        (b"RIFF\n\0\0\0WEBPVP8 ", "an image"),
        (gzip.compress(b"X\n\0\0\0\x03\0\x04", mtime=0), "a saved R object"),
    ],
)
def test_what_is_no_table_is_called_by_its_name(read, start, what):
    with pytest.raises(InputError, match=f"is {what}, not a table") as raised:
        read(start)
    assert not raised.value.flag


def test_a_header_is_not_taken_for_an_image(read):
    assert read("BMI,y\n20,1\n30,0\n").columns == ["BMI", "y"]


def test_a_hidden_sheet_is_read_only_by_name(read):
    content = io.BytesIO()
    with pd.ExcelWriter(content) as writer:
        FRAME.head(2).to_excel(writer, sheet_name="Old", index=False)
        FRAME.to_excel(writer, sheet_name="New", index=False)
        writer.book["Old"].sheet_state = "hidden"
    assert read(content.getvalue()).reading.sheet == "New"
    assert len(read(content.getvalue(), sheet="old").frame) == 2
