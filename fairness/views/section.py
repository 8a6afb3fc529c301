"""A part of a review that is written once, and laid out by the page, the report and the CLI."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from fairness.views.palette import Styles

if TYPE_CHECKING:
    import plotly.graph_objects as go

# No chart or table may outgrow a printed page, so many groups are shown this many at a time.
GROUPS_A_PAGE = 16
# Ends a chart's label, for those who cannot see it.
AS_TABLE = ". The table below has the figures."


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Note:
    """Small print."""

    text: str


@dataclass(frozen=True)
class Chart:
    """Drawn only where it can be shown, so whatever it says must be in a table as well."""

    label: str
    draw: Callable[[], "go.Figure"]


Block = str | Heading | Note | Chart | pd.DataFrame


@dataclass(frozen=True, eq=False)
class Section:
    """``numbers`` are the figures behind it, unrounded, for a spreadsheet."""

    title: str
    blocks: Sequence[Block]
    numbers: pd.DataFrame | None = None
    file_name: str = ""


def paged_charts(label: str, draw: Callable[[Styles], "go.Figure"], styles: Styles) -> list[Chart]:
    items = list(styles.items())
    pages = (items[at : at + GROUPS_A_PAGE] for at in range(0, len(items), GROUPS_A_PAGE))
    return [Chart(label, partial(draw, dict(page))) for page in pages]
