"""The verdict, and what stands behind it, in sentences that a manager can read."""

import math
from collections.abc import Mapping
from itertools import product

from fairness.analysis.analysis import Result
from fairness.core.evidence.evaluation import Evaluation, spread
from fairness.core.evidence.noise import MOST_GROWTH, is_realistic, noise_gap, rows_to_settle
from fairness.core.evidence.verdict import Verdict, verdict_on
from fairness.core.goal import Rate
from fairness.core.measures import READ_AS
from fairness.core.phrases import listed_groups
from fairness.data.dataset import Wording
from fairness.views.text import words

VERDICT_LABELS: dict[Verdict, str] = {
    "within": "Within the margin",
    "exceeds": "Exceeds the margin",
    "undecided": "Undecided",
}
_AGAINST_MARGIN: dict[Verdict, str] = {
    "within": "no more than the {} allowed",
    "exceeds": "more than the {} allowed",
    "undecided": "which may or may not be within the {} allowed",
}


def verdict_sentence(result: Result, wording: Wording, *, subject: str = "this policy") -> str:
    """The verdict and the gap's range, or why there is no verdict."""
    if result.held_out is None:
        return (
            f"No verdict: no rows were held out, so nothing shows how {subject} treats people "
            "that it has not seen."
        )
    people = [wording.people.get(name, "") for name in result.held_out.compared]
    between = words.listed(people) if len(people) == 2 and all(people) else "groups"
    return gap_sentence(result.held_out, subject, between)


def gap_sentence(
    evaluation: Evaluation, subject: str, between: str, among: str = " on new people"
) -> str:
    """The verdict on held-out rows."""
    verdict, margin = evaluation.verdict, evaluation.margin
    assert verdict is not None and margin is not None
    if evaluation.gap_interval is None:
        return "Undecided: fewer than two groups are compared, so there is no gap to judge."
    if verdict != verdict_on(evaluation.gap_interval, margin):
        return f"Undecided: the gap with {subject} is small, but {evaluation.obstacles[0]}."
    return (
        f"{VERDICT_LABELS[verdict]}: with {subject}, the gap between {between}{among} is "
        f"somewhere from {gap_range(evaluation)} (95% confidence), "
        f"{_AGAINST_MARGIN[verdict].format(margin_points(margin))}."
    )


def verdict_details(result: Result, wording: Wording) -> list[str]:
    """What was measured, whether it could be noise, and what data is lacking."""
    return evaluation_details(result.held_out, wording) if result.held_out else []


def evaluation_details(evaluation: Evaluation, wording: Wording) -> list[str]:
    if evaluation.verdict != verdict_on(evaluation.gap_interval, evaluation.margin or 0):
        return list(filter(None, [_measured(evaluation, wording)]))  # no more rows would mend it
    sentences = (
        _measured(evaluation, wording),
        _zero_and_noise(evaluation),
        " ".join(filter(None, (_least_data(evaluation, wording), _to_settle(evaluation)))),
        _not_counted(evaluation),
    )
    return [sentence for sentence in sentences if sentence]


def looks_sentence(looks: int) -> str | None:
    if looks < 2:
        return None
    return (
        f"{looks} policies were looked at on the held-out rows, so the verdict is optimistic: "
        "the more that are tried, the likelier it is that one looks good by luck."
    )


def gap_range(evaluation: Evaluation) -> str:
    """The gap's interval, with enough digits that no end seems to touch zero or the margin."""
    if evaluation.gap_interval is None:
        return words.UNDEFINED
    marks = (0, evaluation.margin or 0)

    def shown(end: float) -> str:
        others = [mark for mark in marks if mark != end]
        apart = (d for d in range(1, 6) if all(round(100 * abs(end - m), d) for m in others))
        return words.number(100 * end, next(apart, 6)) if end else "0"

    return " to ".join(map(shown, evaluation.gap_interval)) + " points"


def margin_points(margin: float) -> str:
    """The margin as it was given.

    >>> margin_points(0.1), margin_points(0.01), margin_points(0.025)
    ('10 points', '1 point', '2.5 points')
    """
    return f"{100 * margin:g} point{'' if margin == 0.01 else 's'}"


def gap_definition(evaluation: Evaluation) -> str:
    rates = " or ".join(words.RATE_LABELS[rate] for rate in evaluation.gap_rates)
    return f"The gap is the largest difference between groups in how often people are {rates}."


def widest(evaluation: Evaluation) -> tuple[Rate, dict[str, float], str, str]:
    """The rate that the gap is in, each group's share, and the highest and the lowest group."""
    groups = evaluation.compared
    rate = next(r for r in evaluation.gap_rates if spread(groups.values(), r) == evaluation.gap)
    shares = {n: share for n, g in groups.items() if (share := g.rate(READ_AS[rate])) is not None}
    lowest, *_, highest = sorted(shares, key=shares.__getitem__)
    return rate, shares, highest, lowest


def _measured(evaluation: Evaluation, wording: Wording) -> str | None:
    if evaluation.gap is None:
        return None
    rate, shares, highest, lowest = widest(evaluation)
    return wording.say(
        f"The held-out gap is {words.points(evaluation.gap)}: {words.percent(shares[highest])} of "
        f"{words.members(highest, wording)}{_who(rate, wording)} are {words.RATE_LABELS[rate]}, "
        f"against {words.percent(shares[lowest])} of {words.members(lowest, wording)}."
    )


def _who(rate: Rate, wording: Wording) -> str:
    outcomes = {"tpr": wording.positive, "fpr": wording.negative}
    return f" who {outcomes[rate]}" if rate in outcomes else ""


def _zero_and_noise(evaluation: Evaluation) -> str | None:
    noise = noise_gap(evaluation)
    if noise is None or evaluation.gap_interval is None:
        return None
    if evaluation.gap_interval[0] > 0 and noise.typical > (evaluation.gap or 0):
        return (
            "The range excludes zero, so the groups do differ in a rate that rests on many people. "
            "In those that rest on few, noise alone gives a perfectly fair rule a gap of about "
            f"{words.points(noise.typical)}."
        )
    zero = (
        "excludes zero, so the groups do differ"
        if evaluation.gap_interval[0] > 0
        else "includes zero, so the groups may not differ at all"
    )
    return (
        f"The range {zero}. At these group sizes, noise alone gives a perfectly fair rule a gap "
        f"of about {words.points(noise.typical)}."
    )


def _unmeasured(evaluation: Evaluation, wording: Wording) -> str:
    """Rates that no held-out row speaks for."""
    groups = evaluation.compared
    parts = []
    if absent := [name for name, group in groups.items() if group.n == 0]:
        parts.append(f"nobody from {listed_groups(absent)}")
    for rate in evaluation.gap_rates:
        if names := [name for name, g in groups.items() if g.n > 0 and g.rate(rate) is None]:
            parts.append(f"no people{_who(rate, wording)} from {listed_groups(names)}")
    return (
        f"The held-out rows have {', and '.join(parts)}. A rate that cannot be measured could be "
        "anything, and the range allows for that."
    )


def _least_data(evaluation: Evaluation, wording: Wording) -> str | None:
    """The group whose rate rests on the fewest people, if that leaves the verdict undecided."""
    groups = evaluation.compared
    if evaluation.verdict != "undecided" or len(groups) < 2:
        return None
    name, rate = min(product(groups, evaluation.gap_rates), key=lambda p: groups[p[0]].size(p[1]))
    size = groups[name].size(rate)
    if size == 0:
        return _unmeasured(evaluation, wording)
    count = f"{'in effect ' if _is_weighted(evaluation) else ''}{words.number(size)}"
    return f"'{name}' has the least data: {count} of the held-out people{_who(rate, wording)}."


def _to_settle(evaluation: Evaluation) -> str | None:
    if evaluation.verdict != "undecided" or evaluation.gap_interval is None:
        return None
    needed = rows_to_settle(evaluation)
    sentence = _as_measured(evaluation, needed)
    # A gap that is only noise would shrink as rows came in, rather than be confirmed by them.
    only_noise = evaluation.gap_interval[0] == 0 and (evaluation.gap or 0) > (
        evaluation.margin or 0
    )
    if only_noise and is_realistic(if_fair := rows_to_settle(evaluation, if_fair=True), evaluation):
        sentence += (
            f" If the groups are in truth alike, it takes about {_roughly(if_fair)} more rows."
        )
    return sentence


def _as_measured(evaluation: Evaluation, needed: Mapping[str, float]) -> str:
    if not needed:
        return (
            "The measured gap is so near the margin that no realistic number of further rows "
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
        f"If the rates stay as measured, about {_roughly(needed)} more held-out {rows} from "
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
