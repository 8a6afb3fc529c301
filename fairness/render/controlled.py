"""Like with like: the controlled rates beside the plain ones, as a section."""

from collections.abc import Iterator

import pandas as pd

from fairness.audit.audit import Audit
from fairness.audit.controlled import Controlled, controlled
from fairness.audit.diagnosis.column import FEWEST
from fairness.metrics.measures import MEASURES
from fairness.render import words
from fairness.render.diagnosis import NO_EXCUSE
from fairness.render.document import Block, Download, Note
from fairness.render.tables import text_table
from fairness.wording import Wording, listing

LIKE_WITH_LIKE = "Like with like"


def like_with_like(audit: Audit, min_cell: int = 0) -> Iterator[Block]:
    if found := controlled(audit):
        yield from controlled_blocks(found, audit, min_cell)


def controlled_blocks(found: Controlled, audit: Audit, min_cell: int = 0) -> Iterator[Block]:
    alike = f"Among people who are alike in {words.listed(list(map(repr, found.by)))}"
    if found.plain is None:
        yield f"{alike}, there is no gap to give: that takes two groups of {FEWEST} people or more."
        return
    covered, everyone = words.number(found.covered()), words.number(found.cases.people)
    if not (found.gap and found.interval):
        yield (
            f"{alike}, the gap cannot be measured: in at least one group, too many people have "
            "few or no counterparts in the other groups. Control for fewer columns, or for "
            "broader ones."
        )
        return
    if found.smallest_cell < min_cell:
        yield f"{alike}, the rates are withheld: one would tell of fewer than {min_cell} people."
        return
    ends = words.points_range(found.interval)
    yield (
        f"{alike}, the gap under {audit.subject} is {words.points(found.gap.size)} (95% range "
        f"{ends}). The plain gap is {words.points(found.plain.size)}. This covers "
        f"{covered} of the {everyone} people: those with someone like them in every other group."
        f"{_left_out(found)}"
    )
    yield _table(found, audit.wording)
    yield Note(" ".join(_notes(found)))
    yield Download("controlled", _numbers(found))


def controlled_frame(audit: Audit) -> pd.DataFrame:
    found = controlled(audit)
    assert found is not None
    return _numbers(found)


def _numbers(found: Controlled) -> pd.DataFrame:
    """A row for each rate and group. ``controlled`` is empty where they overlap too little."""
    alike = found.by_rate(found.gap)
    rows = [
        (group, rate, plain, alike[rate][group] if alike else float("nan"))
        for rate, groups in found.by_rate(found.plain).items()
        for group, plain in groups.items()
    ]
    return pd.DataFrame(rows, columns=["group", "rate", "plain", "controlled"])


def _table(found: Controlled, wording: Wording) -> pd.DataFrame:
    rates = {
        MEASURES[measure].heading(wording) + suffix: found.by_group(gap, measure)
        for measure in found.compared
        for suffix, gap in (("", found.plain), (", controlled", found.gap))
    }
    rows = {
        name: {"People covered": words.number(found.covered(code))}
        | {heading: words.percent(groups.get(name)) for heading, groups in rates.items()}
        for code, name in enumerate(found.cases.names)
        if any(name in groups for groups in rates.values())
    }
    return text_table(rows, "Group")


def _notes(found: Controlled) -> Iterator[str]:
    yield (
        "A controlled rate is an average over the columns’ values, with the same weights for "
        "every group, so gaps in opposite directions cancel. Empty cells count as one value."
    )
    if banded := [column.name for column in found.columns if column.edges]:
        yield f"Numbers in {listing(banded)} are cut into bands, within which people still differ."
    yield f"{NO_EXCUSE} It never changes the verdict."


def _left_out(found: Controlled) -> str:
    """Why the plain gap here can be smaller than the verdict's, if it can."""
    lacking = [
        name
        for code, name in enumerate(found.cases.names)
        if any(code not in groups for groups in found.compared.values())
    ]
    if not lacking and len(found.compared) == len(found.rates):
        return ""
    whose = f" ({listing(lacking)})" if lacking else ""
    return (
        f" Both gaps leave out any rate that rests on fewer than {FEWEST} people, or is only "
        f"reported on{whose}."
    )
