"""What a policy costs, in people: said wherever one is chosen."""

from dataclasses import dataclass

from fairness.analysis.analysis import Analysis
from fairness.analysis.chances import follows_curves
from fairness.analysis.review import Review, tuning_review
from fairness.views.text import words

_MOST_NAMED = 2


@dataclass(frozen=True)
class Price:
    """The change from today with the lottery, and the warnings about this very policy."""

    change: str
    warnings: tuple[str, ...]


def price_of(analysis: Analysis) -> Price:
    """On the tuning rows, so that trying policies out never spends the held-out ones."""
    review, scored = tuning_review(analysis), analysis.scored
    of_the_data = {finding.code for finding in (*scored.dataset.findings, *scored.scores.findings)}
    warnings = [
        f.message for f in review.findings if f.level == "warning" and f.code not in of_the_data
    ]
    return Price(scored.dataset.wording.say(_change(review)), tuple(warnings))


def lottery_sentence(review: Review) -> str:
    """How much of each group is decided by lot, most first. Empty without a lottery."""
    policy, wording = review.analysis.chosen.policy, review.analysis.scored.dataset.wording
    if not policy.has_lottery:
        return ""
    if not follows_curves(policy, review.analysis.scored.dataset):
        share = review.chosen.lottery_share
        return f"A lottery decides for {words.percent(share, 0)} of people." if share else ""
    shares = {
        wording.members(name): curve.in_lottery(policy.staircase(name)) / curve.people
        for name, curve in review.curves.groups.items()
    }
    ranked = sorted(shares, key=lambda who: -shares[who])
    if not shares[ranked[0]]:
        return ""
    parts = [
        f"{words.percent(shares[who], 0)} of {who}" if shares[who] else f"no {who}"
        for who in ranked
    ]
    if len(ranked) > _MOST_NAMED + 1:
        rest = shares[ranked[_MOST_NAMED]]
        parts[_MOST_NAMED:] = [
            f"up to {words.percent(rest, 0)} of the other groups" if rest else "nobody else"
        ]
    return f"A lottery decides for {words.listed(parts)}."


def _change(review: Review) -> str:
    people = words.number(review.curves.people)
    if not review.is_change:
        fn, fp = (
            sum(g.total(cell) for g in review.chosen.groups.values()) for cell in ("fn", "fp")
        )
        mistakes = (
            f"Of {people} people, {_are(words.number(fn))} missed and {_are(words.number(fp))} "
            "wrongly flagged."
        )
        if review.today is None:
            return f"{mistakes} {lottery_sentence(review)}".strip()
        if not review.analysis.settings.is_today:
            return f"It decides these people as today’s cutoff does. {mistakes}"
        return (
            f"Today one cutoff applies to everyone. {mistakes} Other policies are set against it."
        )
    shifts = review.shifts.values()
    missed = words.more_or_fewer(sum(shift.missed for shift in shifts), "no more")
    flagged = words.more_or_fewer(sum(shift.wrongly_flagged for shift in shifts), "no more")
    return (
        f"Of {people} people, {_are(missed)} missed "
        f"than today, and {_are(flagged)} wrongly flagged. {lottery_sentence(review)}"
    ).strip()


def _are(count: str) -> str:
    return f"{count} {'is' if count.split()[0] == '1' else 'are'}"
