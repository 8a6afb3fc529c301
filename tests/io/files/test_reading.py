import csv
import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairness.errors import InputError
from fairness.io import limits
from fairness.io.files import delimited, excel, formats
from fairness.io.files.cells import find_column, parse_numbers
from fairness.io.files.reading import ReadOptions
from fairness.io.load import build_dataset
from fairness.io.roles import Roles
from fairness.io.source import File

CLEAN = "sex,repaid,score\nF,1,0.9\nM,0,0.25\nF,0,0.5\nM,1,0.75\n"
FRAME = pd.read_csv(io.StringIO(CLEAN))


def workbook(**sheets):
    content = io.BytesIO()
    with pd.ExcelWriter(content) as writer:
        for name, rows in sheets.items():
            pd.DataFrame(rows).to_excel(writer, sheet_name=name, header=False, index=False)
    return content.getvalue()


ROWS = [list(FRAME), *FRAME.to_numpy().tolist()]
SAME_TABLE = {
    "semicolons": CLEAN.replace(",", ";"),
    "decimal comma": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned with spaces": "  " + CLEAN.replace(",", "   "),
    "spaces and CR": CLEAN.replace(",", " ").replace("\n", "\r"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "BOM": "\ufeff" + CLEAN,
    "blank rows": "\n" + CLEAN.replace("\n", "\n,,\n\n") + "  \n",
    "title": "Loans, by sex\nExported today\n\n" + CLEAN,
    "padded title": "Loans,,\nExported:,2024-01-05,\n,,\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "codes above the header": ",X1,X2\n" + CLEAN,
    "spaces around names": CLEAN.replace("sex,repaid", " sex , repaid"),
    "quotes after spaces": CLEAN.replace(",0.", ', "0.').replace("5\n", '5"\n').replace("9", '9"'),
    "trailing separators": CLEAN.replace("5\n", "5,\n").replace("9\n", "9,\n"),
    "uneven trailing separators": CLEAN.replace("5\n", "5,\n").replace("9\n", "9,,\n"),
    "gzip": gzip.compress(CLEAN.encode()),
    "parquet": FRAME.to_parquet(),
    "excel": workbook(Notes=[["Read me"]], Dataset=[["Loans", None, None], [None] * 3, *ROWS]),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_every_way_of_saving_gives_the_same_table(read, name):
    table = read(SAME_TABLE[name])
    assert table.columns == ["sex", "repaid", "score"]
    assert table.frame["sex"].tolist() == ["F", "M", "F", "M"]
    assert table.frame["repaid"].tolist() == ["1", "0", "0", "1"]
    scores = parse_numbers(table.frame["score"], table.reading.decimal)
    assert scores.tolist() == [0.9, 0.25, 0.5, 0.75]
    assert table.set_aside == ()


@pytest.mark.parametrize(
    ("content", "reason", "row"),
    [
        (CLEAN.replace("score\n", "score\n,0 or 1,probability\n"), "units under the header", 2),
        (CLEAN + "\nTotal,2,2.4\n", "a row of totals", 7),
        (CLEAN.replace("F,0", "sex,repaid,score\nF,0"), "the header again", 4),
    ],
)
def test_rows_that_are_not_people_are_set_aside_by_name(read, content, reason, row):
    table = read(content)
    assert table.frame["sex"].tolist() == ["F", "M", "F", "M"]
    assert [(entry.reason, entry.examples) for entry in table.set_aside] == [(reason, (row,))]


@pytest.mark.parametrize("names", [("Ann", "Sum Li"), ("Total", "Total")])
def test_a_person_is_not_taken_for_totals(read, names):
    assert len(read("name,x\n{},1\n{},2\n".format(*names)).frame) == 2


def test_a_file_without_a_header_has_numbered_columns_and_cells_as_written(read):
    table = read("|a comment\n25, Male, ?\n38, NA, 007\n41, None, 1.50\n")
    assert table.columns == ["column 1", "column 2", "column 3"]
    assert table.frame.iloc[1:].to_numpy().tolist() == [
        ["38", " NA", " 007"],
        ["41", " None", " 1.50"],
    ]
    assert table.row_numbers.tolist() == [2, 3, 4]


def test_quoted_cells_and_short_rows_are_kept_as_written(read):
    table = read('name,note,score\n"Lee, A","two\r\nlines",0.50\n"B"o\nCy,"""hi""",1\n')
    assert table.frame.to_numpy().tolist() == [
        ["Lee, A", "two\r\nlines", "0.50"],
        ["Bo", "", ""],
        ["Cy", '"hi"', "1"],
    ]


def test_choices_override_what_the_reader_would_find(read):
    assert read(CLEAN, header_row=2).columns == ["F", "1", "0.9"]
    assert len(read(CLEAN, header_row=0).frame) == 5
    assert read(CLEAN.replace(",", ":"), separator=":").columns == list(FRAME)
    book = workbook(First=ROWS, Second=[["a", "b"], [1, 2]])
    assert read(book, sheet="second").columns == ["a", "b"]
    assert excel.sheet_names(book) == ["First", "Second"]


@pytest.mark.parametrize("separator", ["§", "::", '"', "\n"])
def test_a_separator_that_cannot_be_read_is_refused(separator):
    with pytest.raises(InputError, match="one ASCII character"):
        ReadOptions(separator)


def test_sheets_that_were_passed_over_are_named(read):
    book, roles = workbook(First=ROWS, Second=ROWS[1:]), Roles("repaid", ("sex",))
    findings = build_dataset(read(book), roles).findings
    assert findings[-1].message == "Only the sheet 'First' is read, not 'Second'."
    assert build_dataset(read(book, sheet="First"), roles).findings == findings[:-1]


def test_unnamed_and_repeated_columns_get_names_of_their_own(read):
    assert read(",a,a\n0,1,2\n1,3,4\n").columns == ["column 1", "a", "a (column 3)"]


def test_another_encoding_is_named_and_then_works(read):
    content = CLEAN.replace("M", "Männer").encode("cp1252")
    with pytest.raises(InputError, match="not UTF-8") as caught:
        read(content)
    assert caught.value.flag == "--encoding"
    assert read(content, encoding="cp1252").frame["sex"][1] == "Männer"
    assert len(read(CLEAN.encode("utf-16"), encoding="utf-16").frame) == 4


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        ("sex,score\n", "no rows"),
        ("words\nalone\n", "one column"),
        (b"\x89PNG\r\n\x1a\n\0\0", "an image, not a table"),
        (CLEAN.replace("M,0", "M\0,0"), "line 3 has a NUL"),
        ('{"sex": {"0": "F"}, "score": {"0": 1}}', "JSON"),
        (CLEAN + 'F,"1,0.5\nM,0,0.5\n', "quotation mark"),
        (CLEAN.replace("\nM", '\n"M'), "Line 3 opens a quotation mark"),
        (CLEAN.replace("\nM", '\n"M').replace("\n", "\r"), "Line 3 opens a quotation mark"),
        (CLEAN + "F,1,0,5\n", "Row 6 has more cells"),
        (CLEAN + "F,1,0,5,6,7,8\n", "Row 6 has more cells"),
        (gzip.compress(CLEAN.encode())[:-9], "cut short"),
        (FRAME.to_parquet()[:-9], "Parquet file is damaged"),
        (workbook(Dataset=ROWS)[:200], "not an Excel workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_file_that_is_no_table_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("cells", [3, 6, 9, 12])
def test_chunks_join_up_wherever_they_end(read, monkeypatch, cells):
    monkeypatch.setattr(delimited, "_BATCH_CELLS", cells)
    content = CLEAN.replace("F,0", "\n\nF,0")
    assert read(content).row_numbers.tolist() == [2, 3, 6, 7]
    assert read(content + "Total,2,2.4\n" + ",,\n" * 9).set_aside[0].examples == (8,)
    with pytest.raises(InputError, match="Row 8 has more cells"):
        read(content + "F,1,0,5,6,7\nM,0,0.5\n")


@pytest.mark.parametrize("odd", ["F,1", 'F,"1\n1",2', "\ufeffF,1,2", "F,1,2,"])
def test_no_row_is_lost_or_repeated_where_a_file_turns_irregular(read, monkeypatch, odd):
    monkeypatch.setattr(delimited, "_BATCH_CELLS", 21)
    monkeypatch.setattr(delimited, "_BLOCK", 64)
    rows = [f'"M, ""{n}""",0,{n}' for n in range(60)]
    rows[40] = odd
    table = read("\r\n".join(["sex,repaid,score", *rows]))
    expected = [[*cells, ""][:3] for cells in csv.reader(rows)]
    assert table.frame.to_numpy().tolist() == expected
    assert table.row_numbers.tolist() == list(range(2, 62))


def test_cells_of_several_lines_do_not_hide_the_separator(read):
    frame = pd.DataFrame({"id": range(6), "g": ["a", "two\nlines"] * 3, "s": 0.25, "t": 0.75})
    table = read(frame.to_csv(sep=";", decimal=",", index=False))
    assert (table.reading.separator, table.reading.decimal) == (";", ",")
    assert table.frame["g"].tolist() == frame["g"].tolist()


def test_parquet_numbers_read_back_exactly(read):
    scores = np.array([0.1, 0.7], dtype=np.float32)
    frame = pd.DataFrame({"id": [123456789012.0, None], "s": scores, "y": [True, False]})
    table = read(frame.to_parquet())
    assert table.frame["id"].tolist() == ["123456789012", ""]
    assert parse_numbers(table.frame["s"], ".").tolist() == scores.tolist()


@given(st.lists(st.floats(allow_nan=False), min_size=1), st.sampled_from(["{!r}", "{:.20e}"]))
def test_numbers_are_the_doubles_that_python_reads(numbers, form):
    texts = [form.format(number) for number in numbers]
    assert parse_numbers(pd.Series(texts), ".").tolist() == numbers
    with_commas = [text.replace(".", ",") for text in texts]
    assert parse_numbers(pd.Series([*with_commas, "?"]), ",")[:-1].tolist() == numbers


@pytest.mark.parametrize(
    ("text", "decimal", "number"),
    [
        ("1,234.5", ".", 1234.5),
        ("1 234,5", ",", 1234.5),
        ("−0.5", None, -0.5),
        (" 7.3% ", ".", 0.073),
        ("$12", None, 12),
        ("1,234", None, np.nan),
        ("0,5", ".", np.nan),
        ("0.5", ",", np.nan),
    ],
)
def test_numbers_as_people_write_them(text, decimal, number):
    np.testing.assert_equal(parse_numbers(pd.Series([text]), decimal), [number])


def test_columns_are_found_in_any_case_or_by_position():
    columns = ["Loan_Status", "Sex", "sex", "2"]
    assert find_column(columns, " loan status ") == "Loan_Status"
    assert [find_column(columns, name) for name in ("sex", "1", "2")] == ["sex", "Loan_Status", "2"]
    with pytest.raises(InputError, match="could be any of"):
        find_column(columns, "SEX")
    with pytest.raises(InputError, match="Did you mean 'Loan_Status'"):
        find_column(columns, "Loan_Stats")


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "large.csv").open("wb") as sparse:
        sparse.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 500 MB"):
        File.from_path(tmp_path / "large.csv")


@pytest.mark.parametrize(
    "pack",
    [
        lambda frame: gzip.compress(frame.to_csv().encode()),
        lambda frame: frame.to_parquet(),
        lambda frame: workbook(Dataset=frame.to_numpy()),
    ],
)
def test_a_small_file_that_expands_past_the_limit_is_refused(read, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_BYTES", 50_000)
    with pytest.raises(InputError, match="expands to more than"):
        read(pack(pd.DataFrame({"a": ["x" * 100] * 1000, "b": 1})))


def test_too_many_rows_or_columns_are_refused(read, monkeypatch):
    with pytest.raises(InputError, match="1,000 columns"):
        read(("1," * 1000 + "1\n") * 3)
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    for content in (CLEAN, FRAME.to_parquet()):
        with pytest.raises(InputError, match="3 rows"):
            read(content)


def test_too_many_cells_are_refused_at_the_first_chunk(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 2000)
    monkeypatch.setattr(delimited, "_BATCH_CELLS", 30)
    with pytest.raises(InputError, match="2,000 cells"):
        read(CLEAN + "F,1,0.5\n" * 300 + "a,row,that,is,never,reached\n" + "F,1,0.5\n" * 700)


def test_an_endless_line_is_refused(read):
    with pytest.raises(InputError, match="line of more than 4 MB"):
        read(gzip.compress(CLEAN.encode() + b"," * 2**23, 1))


def edited(content, *replacements):
    """A workbook with some of its XML replaced."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            part = old.read(name)
            for before, after in replacements:
                part = part.replace(before, after)
            new.writestr(name, part)
    return result.getvalue()


def test_a_far_off_cell_is_refused_only_if_it_holds_something(read):
    def with_cell(cell):
        row = b'<row r="1048576">' + cell + b"</row></sheetData>"
        return edited(workbook(Dataset=ROWS), (b"</sheetData>", row), (b"A1:C5", b"A1:Z1048576"))

    assert len(read(with_cell(b'<c r="Z1048576" s="0"/>')).frame) == 4
    with pytest.raises(InputError, match="row 1,048,576 and column 26"):
        read(with_cell(b'<c r="Z1048576"><v>1</v></c>'))


def test_a_text_that_is_stored_once_counts_for_each_cell_that_has_it(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 50_000)
    with pytest.raises(InputError, match="expands to more than"):
        formats.check_size(pd.DataFrame({"a": ["x" * 1000] * 100}).to_parquet())
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        archive.writestr("xl/sharedStrings.xml", f"<si><t>a</t></si><si><t>{'x' * 1000}</t></si>")
        archive.writestr("xl/worksheets/1.xml", '<row><c t="s"><v>1</v></c></row>' * 100)
        with pytest.raises(InputError, match="expands to more than"):
            excel.check_sheets(archive)


@pytest.mark.parametrize("mark", [",", ";", "\t", ", "])
@pytest.mark.parametrize("between", [0, 1, 300])
def test_rows_between_two_stray_quotation_marks_are_not_one_cell(read, mark, between):
    rows = ["sex|hired|note", "M|1|", 'F|0|"good fit', *["F|0|ok"] * between, 'F|0|needs a 27"']
    text = "\n".join(f"{n or 'id'}|{row}" for n, row in enumerate([*rows, "M|1|ok"]))
    with pytest.raises(InputError, match="Line 3 opens a quotation mark"):
        read(text.replace("|", mark))


@pytest.mark.parametrize(
    "rows", ['",a,0\n",a,1', 'York,a,"\nYork,b,"', '",",1', '", a, 0\n", a, 1']
)
def test_ditto_marks_are_named(read, rows):
    with pytest.raises(InputError, match="Line 3 has a ditto mark"):
        read(f"branch,group,hired\nLeeds,a,1\n{rows}\nYork,b,1\n")


def test_a_quoted_separator_is_no_ditto_mark(read):
    assert read('a,b,c\n1,",",2\n3,4\n5,6,7\n').frame["b"].tolist() == [",", "4", "6"]


@pytest.mark.parametrize("cells", [3, 6, 9, 1000])
@pytest.mark.parametrize("mark", [",", ", ", "  "])
def test_a_cell_of_several_lines_can_cross_blocks(read, monkeypatch, cells, mark):
    monkeypatch.setattr(delimited, "_BATCH_CELLS", cells)
    text = 'a|b|c\n1|"x"|2\n3|"one\n  two\nthree"|4\n5\n6|7|8\n'.replace("|", mark)
    table = read(text, separator=mark[0])
    assert table.frame["b"].tolist() == ["x", "one\n  two\nthree", "", "7"]
    assert table.row_numbers.tolist() == [2, 3, 4, 5]
    with pytest.raises(InputError, match="Line 8 opens a quotation mark"):
        read(text + '"9\n10\n', separator=mark[0])


def test_a_nul_is_refused_however_late_it_comes(read, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK", 64)
    with pytest.raises(InputError, match="line 26 has a NUL"):
        read(CLEAN + "F,1,0.5\n" * 20 + "F,1,0.\x005\n")


def test_an_address_of_several_lines_is_one_cell(read):
    address = "Flat 2, Mill House, High St\nLeeds, Yorkshire, UK\nLS1"
    table = read(f'sex,hired,address\nF,1,"{address}"\nM,0,none\n')
    assert table.frame["address"].tolist() == [address, "none"]
