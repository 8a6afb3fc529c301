"""A part of a review that is written once, and laid out by the page, the report and the CLI."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    import plotly.graph_objects as go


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
