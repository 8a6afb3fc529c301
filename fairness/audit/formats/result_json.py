"""Results as plain data, which is what ``--json`` prints."""

import math
from dataclasses import asdict
from typing import Any

from fairness.audit.analysis import Result
from fairness.audit.audit import Audit, Part
from fairness.audit.compared_scores import ComparedScores
from fairness.audit.controlled import Controlled, controlled
from fairness.audit.diagnosis.diagnose import ColumnGap, Diagnosis
from fairness.audit.diagnosis.segments import Segment
from fairness.audit.recorded import Recorded
from fairness.audit.timeline import Period
from fairness.io.row_counts import RowCounts
from fairness.metrics.changes import Departures, all_departures
from fairness.metrics.disparities import Disparity
from fairness.metrics.evaluation import Evaluation
from fairness.metrics.impact_ratios import Impact, ImpactTable, Selection
from fairness.metrics.intervals import Interval
from fairness.metrics.measures import EXPORTED, MEASURES
from fairness.metrics.standard_table import MetricsTable
from fairness.metrics.verdict import describe_obstacles
from fairness.policy.file import policy_to_dict

_OVERALL = ("accuracy", "cost", "tpr", "fpr", "selection_rate", "gap", "gap_interval")
_COUNTS = ("n", "positives", "tp", "fp", "fn", "tn")


def audit_to_dict(audit: Audit) -> dict[str, Any]:
    """A part that the audit lacks keeps its key, with an empty value."""
    analysis, measured = audit.analysis, audit.measured
    no_parts = {"tuning": None, "held_out": None}
    curves = analysis.scored.curves.groups if analysis else {}
    # Before the metrics, whose curves would otherwise add to this step's peak of memory.
    crossings = analysis.crossings if analysis else ()
    return {
        **_verdict(audit),
        **_row_counts(audit.people.row_counts),
        "policy": audit.policy and policy_to_dict(audit.policy),
        **(
            _parts(analysis.chosen)
            if analysis
            else no_parts | {"held_out": measured and _evaluation(measured)}
        ),
        "baseline": _parts(analysis.baseline) if analysis else no_parts,
        "auc": {name: curve.auc for name, curve in curves.items()},
        "metrics": [_metrics(table) for table in audit.metrics],
        "crossings": [
            {"groups": list(c.groups), "fpr": c.fpr, "tpr": c.tpr, "accuracy": c.accuracy}
            for c in crossings
        ],
        **(_recorded(audit.recorded) if audit.recorded else {}),
        **_over_time(audit),
        **_controlled(controlled(audit)),
    }


def _verdict(audit: Audit) -> dict[str, Any]:
    """The overall verdict, with the limits, comparisons and findings behind it."""
    settings = audit.settings
    judged = audit.pooled.evaluation if audit.rows != "tuning" else None
    return {
        "verdict": audit.verdict,
        "obstacles": audit.obstacles,
        "accepted": list(settings.accepted),
        "margin": settings.margin,
        "max_rate_ratio": settings.max_rate_ratio,
        "leading": audit.leading and _leading(*audit.leading),
        "comparisons": [each._asdict() | {"by": list(each.by)} for each in audit.comparisons],
        "judged": judged and {"rows": audit.rows, **_evaluation(judged)},
        **_ratios(audit),
        "findings": [each.to_dict() for each in audit.findings],
    }


def _leading(part: Part, pair: Disparity) -> dict[str, Any]:
    """The disparity that decides the verdict, in which ``group`` is the one treated worse.

    ``rates`` are values of the named rate, such as the TPR, and never of its complement.
    """
    names, rates = (
        [pair.group, pair.against],
        [1 - s if pair.is_complement else s for s in pair.shares],
    )
    if isinstance(part.subject, Impact):
        names, rates = names[::-1], rates[::-1]
    return {
        "by": list(part.by),
        "period": part.period,
        "group": names[0],
        "against": names[1],
        "rate": pair.rate,
        "rates": rates,
        "interval": list(pair.interval),
    }


def _metrics(table: MetricsTable) -> dict[str, Any]:
    groups = {
        name: {
            measure: {"value": value, "interval": interval and _ends(interval)}
            for measure, (value, interval) in group.estimates.items()
        }
        for name, group in table.groups.items()
    }
    return {"by": list(table.by), "groups": groups}


def _ratios(audit: Audit) -> dict[str, Any]:
    impact, check = audit.pooled.impact, audit.pooled.impact_check
    if impact is None:
        return {}
    lowest, absent = impact.lowest, [name for table in impact.tables for name in table.absent]
    return {
        "impact": [_impact(table) for table in impact.tables],
        "lowest_ratio": lowest
        and {
            "by": list(lowest.table.by),
            "group": lowest.group,
            "impact_ratio": lowest.ratio,
            "ratio_interval": _ends(lowest.interval),
        },
        "min_ratio": audit.settings.impact_settings.min_ratio,
        "ratio_verdict": check and check.verdict,
        "ratio_obstacles": describe_obstacles(check.blockers, absent) if check else [],
    }


def _recorded(recorded: Recorded) -> dict[str, Any]:
    median, departures = recorded.record.median, recorded.departures
    groups = {name: _departures(each) for name, each in departures.items()}
    return {
        "median": median and (-median if recorded.record.people.lower_is_positive else median),
        "departures": _departures(all_departures(departures.values())) | {"groups": groups}
        if departures
        else None,
    }


def _controlled(found: Controlled | None) -> dict[str, Any]:
    return {
        "controlled": found
        and {
            "by": found.by,
            "rates": found.by_rate(found.gap),
            "gap": found.gap and found.gap.size,
            "interval": found.interval and list(found.interval),
        },
        "controlled_basis": found
        and {
            "people": _int_if_whole(found.cases.people),
            "covered": _int_if_whole(found.covered()),
            "overlap": found.overlap,
            "plain_rates": found.by_rate(found.plain),
            "plain_gap": found.plain and found.plain.size,
        },
    }


def _over_time(audit: Audit) -> dict[str, Any]:
    timeline = audit.timeline
    if timeline is None:
        return {} if audit.settings.inputs.roles.date is None else {"periods": [], "time": None}
    run = next(iter(timeline.alarms), timeline.gaps or timeline.ratios)
    return {
        "periods": [_period(period) for period in timeline.periods],
        "time": {
            "date": timeline.column,
            "every": timeline.every,
            "undated": timeline.undated,
            "latest": run and run.points[-1].period,
            "exceeded_since": run and run.since,
            "first_exceeded": next(
                (p.name for p in timeline.periods if p.measurement.verdict == "exceeds"), None
            ),
            "unjudged": timeline.unjudged,
            "verdict": audit.verdict,
        },
    }


def _period(period: Period) -> dict[str, Any]:
    gap, ratio = period.gap, period.ratio
    ratios = ratio and {
        "impact": [_impact(table) for table in period.impact],
        "lowest_ratio": ratio.interval
        and {"impact_ratio": ratio.value, "ratio_interval": _ends(ratio.interval)},
        "ratio_verdict": ratio.verdict,
    }
    return {
        "period": period.name,
        **(_evaluation(period.evaluation) if period.evaluation else _without_outcomes(period)),
        "verdict": period.measurement.verdict,
        "gap_verdict": gap and gap.verdict,
        "thin": period.is_thin,
        "without_outcome": _int_if_whole(period.without_outcome),
        "selection": {name: _selection(group) for name, group in period.selection.items()},
        **(ratios or {}),
    }


def _without_outcomes(period: Period) -> dict[str, Any]:
    """The keys of an evaluation, with None for every figure that needs outcomes."""
    groups = {
        name: dict.fromkeys((*_COUNTS, *EXPORTED))
        | {"n": _int_if_whole(group.n), "selection_rate": group.rate}
        for name, group in period.selection.items()
    }
    known: dict[str, Any] = {
        "selection_rate": period.selection_rate,
        "obstacles": [],
        "groups": groups,
    }
    return (
        dict.fromkeys((*_OVERALL, "rate_ratio", "rate_ratio_interval", "lottery_share", "verdict"))
        | known
    )


def _selection(group: Selection) -> dict[str, float]:
    people = {"n": _int_if_whole(group.n), "selected": _int_if_whole(group.selected)}
    return people | {"selection_rate": group.rate}


def _impact(table: ImpactTable) -> dict[str, Any]:
    ratios, intervals = table.ratios, table.intervals()
    groups = {
        name: {
            **_selection(group),
            "impact_ratio": ratios.get(name),
            "ratio_interval": _ends(intervals[name]) if name in intervals else None,
            "excluded": table.excluded.get(name),
        }
        for name, group in table.groups.items()
    }
    return {
        "by": list(table.by),
        "unknown": _int_if_whole(table.unknown),
        "left_out": _int_if_whole(table.left_out),
        "reference": table.reference,
        "groups": groups,
    }


def _ends(interval: Interval) -> list[float | None]:
    return [end if math.isfinite(end) else None for end in interval]


def _departures(departures: Departures) -> dict[str, Any]:
    counts = {"n": departures.n, **asdict(departures)}
    return {name: _int_if_whole(n) for name, n in counts.items()} | {"rate": departures.rate}


def _row_counts(row_counts: RowCounts) -> dict[str, Any]:
    by_group = row_counts.unused_by_group
    return {
        "rows": {
            "read": row_counts.read,
            "used": row_counts.used,
            "dropped": {dropped.reason: dropped.rows for dropped in row_counts.dropped},
        },
        "people": {
            "used": _int_if_whole(row_counts.people_used),
            "dropped": _int_if_whole(row_counts.people_dropped),
            "dropped_by_group": {name: _int_if_whole(n) for name, n in by_group.items()},
        },
    }


def compared_scores_to_dict(compared_scores: ComparedScores) -> dict[str, Any]:
    comparison = compared_scores.comparison
    return {
        "rows": {"read": compared_scores.dataset.row_counts.read, "used": compared_scores.rows},
        "selection_rate": comparison.selection_rate,
        "scores": {name: _evaluation(result) for name, result in comparison.scores.items()},
        "differences": [asdict(pair) for pair in comparison.differences],
        "uninformative": list(comparison.uninformative),
        "findings": [finding.to_dict() for finding in compared_scores.findings],
    }


def _parts(result: Result) -> dict[str, Any]:
    return {
        "tuning": result.tuning and _evaluation(result.tuning),
        "held_out": result.held_out and _evaluation(result.held_out),
    }


def _evaluation(evaluation: Evaluation) -> dict[str, Any]:
    ratio, ends = evaluation.rate_ratio, evaluation.rate_ratio_interval
    groups = {
        name: {
            **{count: _int_if_whole(getattr(group, count)) for count in _COUNTS},
            **{rate: group.rate(rate) for rate in EXPORTED},
            "reported_only": name in evaluation.reported_only,
        }
        for name, group in evaluation.groups.items()
    }
    return {
        **{figure: getattr(evaluation, figure) for figure in _OVERALL},
        "rate_ratio": ratio if ratio is not None and math.isfinite(ratio) else None,
        "rate_ratio_interval": ends and _ends(ends),
        "lottery_share": evaluation.lottery_share,
        "verdict": evaluation.verdict,
        "obstacles": evaluation.obstacles,
        "groups": groups,
    }


def _int_if_whole(count: float) -> float:
    """A count as an int if it is whole. Expected counts under a lottery can be fractional."""
    return round(count) if math.isclose(count, round(count), rel_tol=1e-12) else count


def diagnosis_to_dict(diagnosis: Diagnosis) -> dict[str, Any]:
    gap = diagnosis.gap
    return {
        "rows": "tuning" if diagnosis.spares_held_out else "all",
        "people": round(diagnosis.cases.people),
        "confirming_people": round(diagnosis.confirming_people),
        "gap": gap and gap.size,
        "gap_interval": gap and gap.interval(),
        "columns": list(map(_column, diagnosis.columns)),
        "left_out": diagnosis.left_out,
        "segments": list(map(_segment, diagnosis.segments)),
        "earlier_segments": list(map(_segment, diagnosis.earlier)),
        **_controlled(diagnosis.controlled),
    }


def _column(found: ColumnGap) -> dict[str, Any]:
    gap = found.gap
    return {
        "column": found.column.name,
        "reveals_group": found.reveals_group,
        "gap_within": gap and gap.size,
        "interval": gap and gap.interval(),
        "gaps": gap and {MEASURES[name].words: size for name, size in gap.by_measure.items()},
        "overlap": found.overlap,
        "change": found.change,
    }


def _segment(segment: Segment) -> dict[str, Any]:
    return asdict(segment) | {
        "where": [condition._asdict() for condition in segment.where],
        "mistake": MEASURES[segment.mistake].words,
        "people": round(segment.people),
    }
