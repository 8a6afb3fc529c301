"""A small file of people from the current dataset, for trying a policy out."""

from fairness.data.dataset import Dataset
from fairness.data.files.cells import key

SAMPLE_ROWS = 1_000


def sample_file(dataset: Dataset) -> bytes:
    """The first rows as CSV. If they have no ID, their row numbers stand in for one."""
    rows = dataset.table.head(SAMPLE_ROWS).copy()
    if dataset.score_order and (labels := dataset.labels.get(score := str(dataset.score_column))):
        rows[score] = labels.worded(rows[score])
    if dataset.roles.id is None and "id" not in map(key, rows.columns):
        rows.insert(0, "id", dataset.row_numbers[:SAMPLE_ROWS])
    # The reader takes a comma-separated file to have decimal points, so decimal commas need ";".
    return rows.to_csv(index=False, sep=";" if dataset.decimal == "," else ",").encode()
