"""From a source to a table, and on to a Dataset."""

from collections.abc import Sequence
from dataclasses import replace

from fairness.core.phrases import listing
from fairness.core.rules import Rules
from fairness.data import simulation
from fairness.data.audited import (
    policy_columns,
)
from fairness.data.build import build_people
from fairness.data.bundled import BUNDLED, TABLES
from fairness.data.dataset import Dataset
from fairness.data.files.formats import open_file
from fairness.data.files.reading import Reading
from fairness.data.files.table import Table, read_file
from fairness.data.roles import Roles
from fairness.data.source import Bundled, File, Simulated, Source
from fairness.errors import InputError


def preset_roles(source: Bundled | Simulated) -> Roles:
    """The roles that a source comes with."""
    return BUNDLED[source.name].roles if isinstance(source, Bundled) else simulation.ROLES


def read_table(source: Source, reading: Reading) -> Table:
    """Read a source as text. Only a user's file needs the ``reading``."""
    if isinstance(source, File):
        return read_file(source, reading)
    if isinstance(source, Simulated):
        return simulation.simulate(source)
    if source.name not in BUNDLED:
        raise InputError(f"There is no dataset {source.name!r}. Choose from {listing(BUNDLED)}.")
    file = File.from_path(TABLES / f"{source.name}.csv.gz")
    return replace(read_file(file, Reading(",", ".", header_row=1)), source=source)


def column_names(source: Source, reading: Reading) -> list[str]:
    """Of a file, only the top is read."""
    if isinstance(source, File):
        return list(open_file(source.content, reading).layout.names)
    return read_table(source, reading).columns


def load_dataset(
    source: Source,
    reading: Reading,
    roles: Roles,
    policy: Rules | None = None,
    also: Sequence[str] = (),
) -> Dataset:
    """Read and build."""
    return build_dataset(read_for(source, reading, roles, policy, also), roles, policy)


def read_for(
    source: Source,
    reading: Reading,
    roles: Roles,
    policy: Rules | None = None,
    also: Sequence[str] = (),
) -> Table:
    """Of a file on which no model is trained, only columns with a role or a use are held."""
    if isinstance(source, File) and (roles.score is not None or roles.decision is not None):
        adjust = policy.scorecard.names if policy and policy.scorecard else ()
        return read_file(source, reading, (*roles.columns, *policy_columns(policy), *adjust, *also))
    return read_table(source, reading)


def build_dataset(table: Table, roles: Roles, policy: Rules | None = None) -> Dataset:
    """The people whose outcome is known."""
    if not roles.outcome:
        raise InputError("Say which column holds the outcome.", setting="outcome")
    return build_people(table, roles, policy)
