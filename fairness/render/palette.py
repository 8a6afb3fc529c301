"""One colour and one marker per group, the same on every chart and in both themes."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass

# Okabe and Ito's colour-blind-safe hues, then four more of middle lightness. Past the sixth,
# hue alone cannot tell groups apart, which is why each also has a marker.
COLOURS = (
    "#D55E00",
    "#1F7FC4",
    "#009E73",
    "#CC79A7",
    "#D99400",
    "#56B4E9",
    "#8A63D2",
    "#8C8C8C",
    "#999933",
    "#B0414E",
)
# Plotly's name for each marker, and the character that stands for it in text.
MARKERS = (
    ("circle", "●"),
    ("square", "■"),
    ("diamond", "◆"),
    ("triangle-up", "▲"),
    ("triangle-down", "▼"),
    ("cross", "✚"),
    ("x", "✖"),
    ("pentagon", "⬟"),
    ("triangle-left", "◀"),
    ("triangle-right", "▶"),
)

# Colours for marks that belong to no group.
ACCENT = "#6A5FD8"
ALARM = "#D1443A"
NEUTRAL = "#868B99"
GRID = "rgba(128, 134, 150, 0.2)"

# Charts that repeat every group, such as by period, show only this many of the largest groups.
MOST_GROUPS = 8


@dataclass(frozen=True)
class GroupStyle:
    colour: str
    marker: str
    glyph: str


Styles = Mapping[str, GroupStyle]


def group_styles(
    groups: Iterable[str], only: Container[object] | None = None
) -> dict[str, GroupStyle]:
    """Styles in the order of ``Dataset.groups``. No two of the first hundred are alike."""
    count = len(COLOURS)
    return {
        name: GroupStyle(COLOURS[index % count], *MARKERS[(index + index // count) % count])
        for index, name in enumerate(groups)
        if only is None or name in only
    }


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red}, {green}, {blue}, {opacity})"
