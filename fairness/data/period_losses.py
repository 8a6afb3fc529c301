"""Losses that are slight or even in the whole file, but could hide what one period holds."""

from collections.abc import Iterator

import numpy as np

from fairness.core.arrays import Codes, Flags, Floats
from fairness.core.evidence.losses import Loss, PeriodRows, uneven_losses
from fairness.core.evidence.periods import WELL_BEGUN
from fairness.data.checks import SMALL_GROUP
from fairness.data.dated import Dates
from fairness.data.groups import Groups
from fairness.data.ledger import at_least_someone
from fairness.data.rows import Rows, people_among

# No group has an empty name.
_NO_GROUP = ""


def lost_lately(rows: Rows, groups: Groups, counts: Floats | None, dates: Dates) -> list[Loss]:
    """Uneven losses so far in the latest period, looking past any that have barely begun."""
    is_lost = rows.lost
    for period, theirs in reversed(dates.rows_by_period.items()) if is_lost.any() else ():
        kept, lost = (people_among(groups, counts, theirs[f[theirs]]) for f in (rows.used, is_lost))
        losses = uneven_losses(dict.fromkeys(lost, 0.0) | kept, lost)
        many = (loss for loss in losses if loss.is_far_more and loss.lost >= SMALL_GROUP)
        found = [loss._replace(period=period) for loss in many]
        if found or min(kept.values(), default=0) >= SMALL_GROUP:
            return found
    return []


def with_holes(
    rows: Rows, groups: Groups, stakes: Floats | None, dates: Dates, undecided: Flags
) -> tuple[PeriodRows, ...]:
    """Every period, if one is a hole. The ``undecided`` rows lack more than an outcome.

    Outcomes may be still to come, so their lack is only measured against later periods.
    """
    if not (is_lost := rows.lost).any():
        return ()

    def holes(lost: Flags, kept: Flags, *, by_any: bool) -> Iterator[str]:
        losses = [
            Loss(name, _people(stakes, own[kept[own]]), _people(stakes, own[lost[own]]), 0, ())
            for name, own in dates.rows_by_period.items()
        ]
        for place, loss in enumerate(losses):
            if loss.kept < loss.lost >= SMALL_GROUP:
                others = losses if by_any else losses[place:]
                usual = min((each.share for each in others if each.kept >= SMALL_GROUP), default=1)
                if loss._replace(usual=usual).is_far_more:
                    yield loss.name

    found = {*holes(is_lost, rows.used, by_any=False), *holes(undecided, ~undecided, by_any=True)}
    periods = []
    for name, own in dates.rows_by_period.items() if found else ():
        kept, lost = (_with_ungrouped(groups, stakes, own[f[own]]) for f in (rows.used, is_lost))
        if anyones := lost.pop(_NO_GROUP, 0):
            lost = {group: lost.get(group, 0) + anyones for group in groups.names}
        periods.append(PeriodRows(name, kept, lost, name in found))
    return tuple(periods)


def astray_lately(
    rows: Rows, groups: Groups, counts: Floats | None, dates: Dates
) -> Iterator[Loss]:
    """People who may be a group's in the latest period, but lack the date or the group."""
    is_lost = rows.lost
    asked, ungrouped = rows.used | is_lost, is_lost & (groups.codes < 0)
    undated = asked & dates.undated
    if not (dates.rows_by_period and (undated.any() or ungrouped.any())):
        return
    sizes = {name: _people(counts, own[asked[own]]) for name, own in dates.rows_by_period.items()}
    pairs = zip(sizes, (0, *sizes.values()), strict=False)
    *_, period = (name for name, before in pairs if sizes[name] >= WELL_BEGUN * before)
    is_latest = np.zeros_like(undated)
    is_latest[dates.rows_by_period[period]] = True
    latest, everyone = (people_among(groups, counts, rows.used & f) for f in (is_latest, asked))

    def in_latest(group: str, loss: Loss, cause: str) -> Iterator[Loss]:
        doubt = f"{loss.share:.0%} of {cause}, and they could hide an alarm in {period}"
        for name in ([group] if group else everyone) if loss.excess >= SMALL_GROUP else ():
            yield Loss(name, latest.get(name, 0), loss.excess, 0, (name,), period, doubt)

    dated, lacking = (
        _with_ungrouped(groups, counts, np.flatnonzero(f)) for f in (asked & ~undated, undated)
    )
    for loss in uneven_losses(dict.fromkeys(lacking, 0.0) | dated, lacking):
        who = f"in {loss.name!r}" if loss.name else "with no group"
        yield from in_latest(loss.name, loss, f"the people {who} have no date, more than elsewhere")
    times = {period: is_latest, "earlier": ~is_latest & ~undated}
    known, unknown = (
        {name: _people(counts, np.flatnonzero(f & when)) for name, when in times.items()}
        for f in (rows.used, ungrouped)
    )
    for loss in (loss for loss in uneven_losses(known, unknown) if loss.name == period):
        yield from in_latest(_NO_GROUP, loss, "the latest people have no group, more than before")


def _with_ungrouped(groups: Groups, counts: Floats | None, rows: Codes) -> dict[str, float]:
    others = _people(counts, rows[groups.codes[rows] < 0])
    return people_among(groups, counts, rows) | ({_NO_GROUP: others} if others else {})


def _people(counts: Floats | None, rows: Codes) -> float:
    return len(rows) if counts is None else float(at_least_someone(counts[rows]).sum())
