"""CSV files to download: sample rows, and tables that are safe to open in a spreadsheet."""

import pandas as pd

from fairness.io.dataset import Dataset
from fairness.io.files.cells import key

SAMPLE_ROWS = 1_000

_FORMULA = r"[\t\r\n]|\s*[=+\-@]"
_NUMBER = r" *[+\-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+\-]?[0-9]+)?%? *"


def sample_file(dataset: Dataset) -> bytes:
    """The first rows as CSV. If they have no ID, their row numbers stand in for one."""
    rows = dataset.table.head(SAMPLE_ROWS).copy()
    if dataset.score_order and (labels := dataset.labels.get(score := str(dataset.score_column))):
        rows[score] = labels.worded(rows[score])
    if dataset.roles.id is None and "id" not in map(key, rows.columns):
        rows.insert(0, "id", dataset.row_numbers[:SAMPLE_ROWS])
    # The reader takes a comma-separated file to have decimal points, so decimal commas need ";".
    return rows.to_csv(index=False, sep=";" if dataset.decimal == "," else ",").encode()


def spreadsheet_csv(frame: pd.DataFrame, *, separator: str = ",", decimal: str = ".") -> bytes:
    """The columns, without the index. Text that would start a formula gains an apostrophe.

    The byte-order mark tells Excel that the text is UTF-8.

    >>> spreadsheet_csv(pd.DataFrame({"=a": ["@b", "-1.5"]})).decode("utf-8-sig").split()
    ["'=a", "'@b", '-1.5']
    """
    safe = pd.DataFrame({place: _as_text(cells) for place, (_, cells) in enumerate(frame.items())})
    header = _as_text(pd.Series(frame.columns)).tolist()
    text = safe.to_csv(
        index=False, header=header, sep=separator, decimal=decimal, lineterminator="\r\n"
    )
    return text.encode("utf-8-sig")


def _as_text(cells: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(cells):
        return cells
    text = cells.astype("str")
    return text.mask(text.str.match(_FORMULA) & ~text.str.fullmatch(_NUMBER), "'" + text)
