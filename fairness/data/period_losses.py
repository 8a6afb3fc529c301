"""Losses that are slight or even in the whole file, but could hide what one period holds."""

from collections.abc import Iterator

import numpy as np

from fairness.core.arrays import Codes, Flags, Floats
from fairness.core.evidence.losses import Loss, PeriodRows, uneven_losses
from fairness.data.checks import SMALL_GROUP
from fairness.data.dated import Dates
from fairness.data.groups import Groups
from fairness.data.rows import Rows, people_among


def lost_lately(rows: Rows, groups: Groups, counts: Floats | None, dates: Dates) -> list[Loss]:
    """Uneven losses so far in the latest period, looking past any that have barely begun."""
    for period, kept, lost in _from_the_latest(rows, groups, counts, dates):
        losses = uneven_losses(dict.fromkeys(lost, 0.0) | kept, lost)
        many = (loss for loss in losses if loss.is_far_more and loss.lost >= SMALL_GROUP)
        found = [loss._replace(period=period) for loss in many]
        if found or min(kept.values(), default=0) >= SMALL_GROUP:
            return found
    return []


def with_holes(
    rows: Rows, groups: Groups, stakes: Floats | None, dates: Dates
) -> tuple[PeriodRows, ...]:
    """Every period, if one is a hole. Those at the end that lose most may be still to come."""
    periods, is_past = [], False
    for name, kept, lost in _from_the_latest(rows, groups, stakes, dates):
        here, gone = sum(kept.values()), sum(lost.values())
        periods.append(PeriodRows(name, kept, lost, is_past and here < gone >= SMALL_GROUP))
        is_past = is_past or gone <= here >= SMALL_GROUP
    return (*reversed(periods),) if any(period.is_hole for period in periods) else ()


def astray_lately(
    rows: Rows, groups: Groups, counts: Floats | None, dates: Dates
) -> Iterator[Loss]:
    """People who may be a group's in the latest period, but lack the date or the group."""
    undated, ungrouped = rows.used & dates.undated, rows.lost & (groups.codes < 0)
    if not (dates.rows_by_period and (undated.any() or ungrouped.any())):
        return

    def people(some: Codes | Flags) -> float:
        each = np.ones(len(rows.used)) if counts is None else counts
        return float(np.nan_to_num(each[some], nan=1, posinf=1).sum())

    sizes = {name: people(theirs) for name, theirs in dates.rows_by_period.items()}
    pairs = zip(sizes, (0, *sizes.values()), strict=False)
    *_, period = (name for name, before in pairs if sizes[name] >= before / 2)
    is_latest = np.zeros_like(undated)
    is_latest[dates.rows_by_period[period]] = True
    latest = people_among(groups, counts, rows.used & is_latest)

    def in_latest(name: str, loss: Loss, cause: str) -> Iterator[Loss]:
        if loss.excess >= SMALL_GROUP:
            doubt = f"{cause}, and they could hide an alarm in {period}"
            yield Loss(name, latest.get(name, 0), loss.excess, 0, (name,), period, doubt)

    dated, lacking = (people_among(groups, counts, f) for f in (rows.used & ~undated, undated))
    for loss in uneven_losses(dict.fromkeys(lacking, 0.0) | dated, lacking):
        cause = f"{loss.share:.0%} of the people in {loss.name!r} have no date, more than elsewhere"
        yield from in_latest(loss.name, loss, cause)
    known, unknown = (
        {period: people(f & is_latest), "": people(f & ~is_latest)} for f in (rows.used, ungrouped)
    )
    for loss in uneven_losses(known, unknown) if known[""] else ():
        cause = f"{loss.share:.0%} of the latest people have no group, more than before"
        for name in dated if loss.name == period else ():
            yield from in_latest(name, loss, cause)


def _from_the_latest(
    rows: Rows, groups: Groups, counts: Floats | None, dates: Dates
) -> Iterator[tuple[str, dict[str, float], dict[str, float]]]:
    """Each period, with those of its people who are kept and lost. None, if nobody is lost."""
    is_lost = rows.lost
    for name, theirs in reversed(dates.rows_by_period.items()) if is_lost.any() else ():
        kept, lost = (people_among(groups, counts, theirs[f[theirs]]) for f in (rows.used, is_lost))
        yield name, kept, lost
