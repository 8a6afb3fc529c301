"""The verdict and the disparity behind it, in sentences that a manager can read."""

import math
from collections.abc import Mapping
from itertools import product

from fairness.metrics.changes import NOTICEABLE
from fairness.metrics.disparities import Disparity
from fairness.metrics.evaluation import Evaluation
from fairness.metrics.measures import MEASURES, READ_AS
from fairness.metrics.noise import MOST_GROWTH, is_realistic, noise_gap, rows_to_settle
from fairness.metrics.verdict import SLACK, Verdict
from fairness.policy.goal import Rate
from fairness.render import words
from fairness.wording import Wording, listed_groups

# For each rate, the wording slots for the people that it counts and for its complement.
_FATES: dict[Rate, tuple[str, str]] = {
    "tpr": ("selected", "missed"),
    "fpr": ("wrongly_flagged", "not_selected"),
    "selection_rate": ("selected", "not_selected"),
}

VERDICT_LABELS: dict[Verdict, str] = {
    "within": "Within the margin",
    "exceeds": "Exceeds the margin",
    "undecided": "Undecided",
}


def fate(disparity: Disparity, wording: Wording) -> str:
    return wording.slots[_FATES[disparity.rate][disparity.is_complement]]


def whose_rate(rate: Rate, wording: Wording) -> str:
    """A rate's denominator as a clause to follow a group's name, such as " who repay"."""
    outcomes = {"tpr": wording.positive, "fpr": wording.negative}
    return f" who {outcomes[rate]}" if rate in outcomes else ""


def shares_clause(disparity: Disparity, wording: Wording) -> str:
    more, less = map(words.percent, disparity.shares)
    who, other = (wording.members(name) for name in (disparity.group, disparity.against))
    return (
        f"{more} of {who}{whose_rate(disparity.rate, wording)} are {fate(disparity, wording)}, "
        f"against {less} of {other}"
    )


def difference_clause(disparity: Disparity, wording: Wording, margin: float) -> str:
    return (
        f"{shares_clause(disparity, wording)}. That gap is somewhere from "
        f"{words.points_range(disparity.interval, margin)} points (95% confidence)"
    )


def ratio_clause(disparity: Disparity, wording: Wording) -> str:
    more, less = (_small_share(share) for share in disparity.shares)
    who, other = (wording.members(name) for name in (disparity.group, disparity.against))
    low, high = disparity.ratio_interval
    how_often = f"{times(disparity.ratio)} times as often as"
    ends = f"from {times(low)} to {times(high)}" if math.isfinite(high) else f"above {times(low)}"
    return (
        f"{who}{whose_rate(disparity.rate, wording)} are {fate(disparity, wording)} "
        f"{how_often if math.isfinite(disparity.ratio) else 'more often than'} {other}, {more} "
        f"against {less}. That ratio is somewhere {ends} (95% confidence)"
    )


def times(ratio: float) -> str:
    """A ratio as text, with an extra digit near 2, the default limit.

    >>> times(9.01), times(2.04), times(2.46), times(123.4)
    ('9', '2.04', '2.5', '123')
    """
    digits = 0 if ratio >= 10 else 2 if abs(ratio - 2) < 0.1 else 1
    return f"{round(ratio, digits):,g}".replace("inf", "∞")


def _small_share(share: float) -> str:
    return words.percent(share, 2 if 0 < share < 0.005 else 1)


def verdict_label(evaluation: Evaluation) -> str:
    """The verdict's label. It says "margin" for the gap, and "a limit" if another check fails."""
    assert evaluation.verdict is not None
    if evaluation.verdict == "exceeds" and not evaluation.disparities.over_margin.any():
        return "Exceeds a limit"
    return VERDICT_LABELS[evaluation.verdict]


def gap_reason(evaluation: Evaluation, subject: str, wording: Wording) -> str:
    """Explain a verdict: the limit that decides it, and the leading disparity."""
    assert evaluation.standard is not None
    if evaluation.gap_interval is None:
        return "fewer than two groups are compared, so there is no gap to judge."
    found, margin = evaluation.disparities, evaluation.standard.margin
    leading = found.leading(wording.selected_is_good)
    if leading is None:
        return "no two groups have these rates defined, so there is no gap to judge."
    said, reason = _deciding_limit(evaluation, wording)
    selection = evaluation.selection_verdict
    is_leading = said is not None and said.subject == leading.subject
    lead = difference_clause(leading, wording, margin)
    if found.verdict() == "within":
        reason = f"{lead}, and none is over {_accepted(margin)}."
    elif found.verdict() == "exceeds" and not is_leading:
        reason += f" Also, {lead}." if leading.interval[0] > 0 else ""
    elif not is_leading:
        reason = f"{lead}. But {reason}" if reason and selection != "exceeds" else f"{lead}."
    if selection == "within":
        return f"with {subject}, {reason}"
    missed = _selection_clause(evaluation, subject, wording)
    if selection == "exceeds" or found.verdict() == "within":
        return f"{missed} As for the groups, {reason}"
    return f"with {subject}, {reason} And {missed}"


def _deciding_limit(evaluation: Evaluation, wording: Wording) -> tuple[Disparity | None, str]:
    """The pair of groups that breaks a limit, or else may break one, and a sentence about it."""
    found, is_good = evaluation.disparities, wording.selected_is_good
    margin, most = found.standard.margin, found.standard.max_rate_ratio
    is_over = found.verdict() == "exceeds"
    against = "more than" if is_over else "which may or may not be within"
    if pair := found.leading(is_good, found.over_margin if is_over else found.may_be_over_margin):
        clause = difference_clause(pair, wording, margin)
        return pair, f"{clause}, {against} {_accepted(margin)}."
    cells = found.over_ratio if is_over else found.may_be_over_ratio
    if pair := found.leading(is_good, cells) or found.surest(cells):
        return (
            pair,
            f"{ratio_clause(pair, wording)}, {against} the largest ratio accepted ({most:g}).",
        )
    if unmeasured := evaluation.unmeasured:
        return None, f"a rate of {listed_groups(unmeasured)} could not be measured."
    return None, ""


def _selection_clause(evaluation: Evaluation, subject: str, wording: Wording) -> str:
    assert evaluation.standard is not None
    limit, most = "capacity", evaluation.standard.capacity
    if most is None or evaluation.selection_rate <= most:
        limit, most = "selection rate", evaluation.standard.selection_rate
    holds = "does not hold" if evaluation.selection_verdict == "exceeds" else "may not hold"
    return (
        f"the {limit} of {words.percent(most)} {holds}: with {subject}, "
        f"{words.percent(evaluation.selection_rate)} of these people are "
        + wording.fill("{selected}.")
    )


def evaluation_details(evaluation: Evaluation, wording: Wording) -> list[str]:
    """The widest gap, whether it could be noise, and what data is lacking."""
    if evaluation.standard is None:
        return []
    sentences = [_widest_gap(evaluation, wording), _zero_and_noise(evaluation)]
    if evaluation.disparities.verdict() == evaluation.verdict == "undecided":
        lacking = (_least_data(evaluation, wording), _to_settle(evaluation))
        sentences.append(" ".join(filter(None, lacking)))
    return list(filter(None, [*sentences, _not_counted(evaluation)]))


def looks_sentence(looks: int) -> str | None:
    if looks < 2:
        return None
    return (
        f"{looks} policies were looked at on the held-out rows, so the verdict is optimistic: "
        "the more that are tried, the likelier it is that one looks good by luck."
    )


def gap_range(evaluation: Evaluation) -> str:
    if evaluation.gap_interval is None:
        return words.UNDEFINED
    return f"{words.points_range(evaluation.gap_interval, evaluation.margin or 0)} points"


def margin_points(margin: float) -> str:
    """The margin as it was given.

    >>> margin_points(0.1), margin_points(0.01), margin_points(0.025)
    ('10 points', '1 point', '2.5 points')
    """
    return f"{100 * margin:g} point{'' if margin == 0.01 else 's'}"


def _accepted(margin: float) -> str:
    return f"the largest gap accepted (the margin, {margin_points(margin)})"


def gap_definition(evaluation: Evaluation, wording: Wording) -> str:
    rates = " or ".join(MEASURES[READ_AS[rate]].named(wording) for rate in evaluation.gap_rates)
    return f"The gap is the largest difference between groups in how often people are {rates}."


def _widest_gap(evaluation: Evaluation, wording: Wording) -> str | None:
    """The gap itself, which can be between other groups than the leading disparity."""
    leading = evaluation.disparities.leading(wording.selected_is_good)
    if leading is None or evaluation.gap is None:
        return None
    ends = f"somewhere from {gap_range(evaluation)}"
    if math.isclose(leading.difference, evaluation.gap, abs_tol=NOTICEABLE):
        return f"The largest gap in any rate is {words.points(evaluation.gap)}, {ends}."
    found = evaluation.disparities
    is_widest = found.contrasts.is_measured & (found.contrasts.difference > evaluation.gap - SLACK)
    widest = found.leading(wording.selected_is_good, is_widest) or leading
    less_sure = ", but less sure" if widest.interval[0] < leading.interval[0] else ""
    return (
        f"Another gap is wider{less_sure}: {shares_clause(widest, wording)}. The largest of all is "
        f"{ends}."
    )


def _zero_and_noise(evaluation: Evaluation) -> str | None:
    noise = noise_gap(evaluation)
    if noise is None or evaluation.gap_interval is None:
        return None
    if evaluation.gap_interval[0] > 0 and noise.typical > (evaluation.gap or 0):
        return (
            "That range excludes zero, so the groups do differ in a rate that rests on many "
            "people. In those that rest on few, noise alone gives a perfectly fair rule a gap of "
            f"about {words.points(noise.typical)}."
        )
    zero = (
        "excludes zero, so the groups do differ"
        if evaluation.gap_interval[0] > 0
        else "includes zero, so the groups may not differ at all"
    )
    return (
        f"That range {zero}. At these group sizes, noise alone gives a perfectly fair rule a gap "
        f"of about {words.points(noise.typical)}."
    )


def _unmeasured(evaluation: Evaluation, wording: Wording) -> str:
    """A sentence naming the groups whose rates are undefined for lack of rows."""
    groups = evaluation.compared
    parts = []
    if absent := [name for name, group in groups.items() if group.n == 0]:
        parts.append(f"nobody from {listed_groups(absent)}")
    for rate in evaluation.gap_rates:
        if names := [name for name, g in groups.items() if g.n > 0 and g.rate(rate) is None]:
            parts.append(f"no people in {listed_groups(names)}{whose_rate(rate, wording)}")
    return (
        f"These rows have {', and '.join(parts)}. A rate that cannot be measured could be "
        "anything, and the range allows for that."
    )


def _least_data(evaluation: Evaluation, wording: Wording) -> str | None:
    """A sentence on the group whose rate has the smallest sample size."""
    groups = evaluation.compared
    if len(groups) < 2:
        return None
    name, rate = min(product(groups, evaluation.gap_rates), key=lambda p: groups[p[0]].size(p[1]))
    size = groups[name].size(rate)
    if size == 0:
        return _unmeasured(evaluation, wording)
    count = "just one of the" if round(size) == 1 else words.number(size)
    count = f"in effect {count}" if _is_weighted(evaluation) else count
    return f"'{name}' has the least data: {count} people{whose_rate(rate, wording)}."


def _to_settle(evaluation: Evaluation) -> str | None:
    if evaluation.gap_interval is None:
        return None
    needed = rows_to_settle(evaluation)
    sentence = _rows_needed_sentence(evaluation, needed)
    # If the gap is only noise, more rows would shrink it, so estimate that case too.
    only_noise = evaluation.gap_interval[0] == 0 and (evaluation.gap or 0) > (
        evaluation.margin or 0
    )
    if only_noise and is_realistic(if_fair := rows_to_settle(evaluation, if_fair=True), evaluation):
        sentence += (
            f" If the groups are in truth alike, it takes about {_roughly(if_fair)} more rows."
        )
    return sentence


def _rows_needed_sentence(evaluation: Evaluation, needed: Mapping[str, float]) -> str:
    if not needed:
        return (
            "The measured rates are so near a limit that no realistic number of further rows "
            "would settle it."
        )
    names = listed_groups(list(needed))
    if not is_realistic(needed, evaluation):
        return (
            "If the rates stay as measured, no realistic number of further rows would settle it: "
            f"it would take over {MOST_GROWTH} times the data that there is on {names}."
        )
    rows = "rows of equal weight, each a new person," if _is_weighted(evaluation) else "rows"
    return (
        f"If the rates stay as measured, about {_roughly(needed)} more {rows} from "
        f"{names} would settle it."
    )


def _is_weighted(evaluation: Evaluation) -> bool:
    return not all(math.isclose(g.size("selection_rate"), g.n) for g in evaluation.groups.values())


def _roughly(needed: Mapping[str, float]) -> str:
    """The total, rounded up to two significant digits."""
    total = sum(needed.values())
    unit = 10 ** max(math.floor(math.log10(total)) - 1, 0)
    return words.number(math.ceil(total / unit) * unit)


def _not_counted(evaluation: Evaluation) -> str | None:
    names = [name for name in evaluation.groups if name in evaluation.reported_only]
    if not names:
        return None
    return (
        f"Only reported on, and not part of the verdict: {listed_groups(names, most=len(names))}."
    )
