import pytest

from fairness.io.files.reading import ReadOptions
from fairness.io.load import load_dataset, read_table
from fairness.io.roles import Roles
from fairness.io.source import File


def as_file(content):
    return File.from_bytes("people.csv", content.encode() if isinstance(content, str) else content)


@pytest.fixture
def read():
    """Reads text or bytes as a table."""
    return lambda content, **reading: read_table(as_file(content), ReadOptions(**reading))


@pytest.fixture
def load():
    """Loads rows of group, outcome and score, under a header that names them g, y and s."""

    def load_rows(*rows, header="g,y,s", **roles):
        roles = Roles(**{"outcome": "y", "groups": ("g",), "score": "s", **roles})
        return load_dataset(as_file("\n".join([header, *rows])), ReadOptions(), roles)

    return load_rows
