"""From a source to a table, and on to a Dataset."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from fairness.errors import InputError
from fairness.io import simulation
from fairness.io.build import build_rows
from fairness.io.bundled import BUNDLED, TABLES
from fairness.io.dataset import Dataset
from fairness.io.files.cells import MOST_ROWS_CHECKED
from fairness.io.files.formats import open_file
from fairness.io.files.numbers import formatted_examples
from fairness.io.files.reading import ReadOptions
from fairness.io.files.table import Table, read_file
from fairness.io.policy_roles import (
    policy_columns,
)
from fairness.io.roles import Roles
from fairness.io.source import Bundled, File, Simulated, Source
from fairness.policy.rules import PolicyFields
from fairness.wording import listing


def preset_roles(source: Bundled | Simulated) -> Roles:
    """The roles that a source comes with."""
    return BUNDLED[source.name].roles if isinstance(source, Bundled) else simulation.ROLES


def read_table(source: Source, reading: ReadOptions) -> Table:
    """Read a source into a table of text. The read options apply only to a user's file."""
    if isinstance(source, File):
        return read_file(source, reading)
    if isinstance(source, Simulated):
        return simulation.simulate(source)
    if source.name not in BUNDLED:
        raise InputError(f"There is no dataset {source.name!r}. Choose from {listing(BUNDLED)}.")
    file = File.from_path(TABLES / f"{source.name}.csv.gz")
    return replace(read_file(file, ReadOptions(",", ".", header_row=1)), source=source)


def column_names(source: Source, reading: ReadOptions) -> list[str]:
    """A source's column names. For a file, only the first lines are read."""
    if isinstance(source, File):
        return list(open_file(source.content, reading).layout.names)
    return read_table(source, reading).columns


def load_dataset(
    source: Source,
    reading: ReadOptions,
    roles: Roles,
    policy: PolicyFields | None = None,
    also: Sequence[str] = (),
) -> Dataset:
    """Read a source, and build its dataset. ``also`` names extra columns to keep."""
    dataset = build_dataset(read_for(source, reading, roles, policy, also), roles, policy)
    if not (policy or also):
        dataset = _without_parsed_text(dataset)
    pa.default_memory_pool().release_unused()  # or NumPy could not reuse what Arrow has freed
    return dataset


def _without_parsed_text(dataset: Dataset) -> Dataset:
    """Free the text of the scores and outcomes, which is most of a large file's memory.

    It is kept where it is read again: to check a smaller table, and for scores such as 45%.
    """
    table, roles = dataset.table, dataset.roles
    if len(table) <= MOST_ROWS_CHECKED or roles.score is None:
        return dataset
    parsed = {roles.score, roles.outcome} - set(roles.groups)
    parsed -= formatted_examples(table, [roles.score], dataset.decimal).keys()
    return replace(dataset, table=table[[name for name in table if name not in parsed]])


def read_for(
    source: Source,
    reading: ReadOptions,
    roles: Roles,
    policy: PolicyFields | None = None,
    also: Sequence[str] = (),
) -> Table:
    """Read a source. If no model is to be trained, a file's unneeded columns are skipped."""
    trains_nothing = roles.score is not None or roles.decision is not None
    # Counts side by side are split into more rows, so their other columns cannot be added later.
    if isinstance(source, File) and trains_nothing and roles.selected_count is None:
        adjust = policy.input_columns if policy else ()
        return read_file(source, reading, (*roles.columns, *policy_columns(policy), *adjust, *also))
    return read_table(source, reading)


def build_dataset(table: Table, roles: Roles, policy: PolicyFields | None = None) -> Dataset:
    """The dataset of the rows that have a known outcome."""
    if not roles.outcome:
        raise InputError("Say which column holds the outcome.", setting="outcome")
    return build_rows(table, roles, policy)
