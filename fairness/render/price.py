"""What a policy costs, in people: shown wherever one is chosen."""

from dataclasses import dataclass
from typing import Any

from fairness.audit.analysis import Analysis
from fairness.audit.chances import follows_curves
from fairness.audit.review import Review, tuning_review
from fairness.findings import Finding
from fairness.render import words

_MOST_NAMED = 2
_WHY_LOTTERY = " Lots are drawn because cutoffs alone can seldom make the rates match exactly."


@dataclass(frozen=True)
class Price:
    """How a policy's errors differ from the baseline's, and the warnings about that policy.

    Warnings about the data or the scores are left out, since they hold for every policy.
    """

    change: str
    findings: tuple[Finding, ...]

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(finding.message for finding in self.findings)

    def to_dict(self) -> dict[str, Any]:
        """``price`` in board/web/types.js."""
        return {"change": self.change, "warnings": self.warnings}


def price_of(analysis: Analysis) -> Price:
    """The chosen policy's price on the tuning rows, so that exploring never uses held-out rows."""
    review, scored = tuning_review(analysis), analysis.scored
    of_the_data = {finding.code for finding in (*scored.dataset.findings, *scored.scores.findings)}
    warnings = [f for f in review.findings if f.level == "warning" and f.code not in of_the_data]
    has_room = analysis.chosen.policy.has_lottery and not warnings
    return Price(_change(review) + (_WHY_LOTTERY if has_room else ""), tuple(warnings))


def lottery_sentence(review: Review) -> str:
    """The share of each group that a lottery decides, largest first. Empty without a lottery."""
    policy, wording = review.analysis.chosen.policy, review.wording
    if not policy.has_lottery:
        return ""
    if not follows_curves(policy, review.analysis.dataset):
        share = review.chosen.lottery_share
        return f"A lottery decides for {words.percent(share, 0)} of people." if share else ""
    shares = {
        wording.members(name): curve.in_lottery(policy.rule_of(name)) / curve.people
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
    """The false negatives and false positives, relative to the baseline if the policy differs."""
    people, wording = words.number(review.curves.people), review.wording
    if not review.is_change:
        fn, fp = (
            sum(g.total(cell) for g in review.chosen.groups.values()) for cell in ("fn", "fp")
        )
        mistakes = wording.fill(
            "Of {n} people, {fn} {missed} and {fp} {wrongly_flagged}.",
            n=people,
            fn=_with_verb(fn, words.number(fn)),
            fp=_with_verb(fp, words.number(fp)),
        )
        if review.today is None:
            return f"{mistakes} {lottery_sentence(review)}".strip()
        if not review.analysis.settings.is_today:
            return f"It decides these people as today’s cutoff does. {mistakes}"
        return (
            f"Today one cutoff applies to everyone. {mistakes} Other policies are set against it."
        )
    return f"{mistakes_change(review)} {lottery_sentence(review)}".strip()


def mistakes_change(review: Review) -> str:
    """How many more or fewer people suffer each mistake than under the baseline."""
    people, wording = words.number(review.curves.people), review.wording
    shifts = review.shifts.values()
    fn = sum(shift.missed for shift in shifts)
    fp = sum(shift.wrongly_flagged for shift in shifts)
    return wording.fill(
        "Of {n} people, {fn} {missed} than today, and {fp} {wrongly_flagged}.",
        n=people,
        fn=_with_verb(fn, words.more_or_fewer(fn, "no more")),
        fp=_with_verb(fp, words.more_or_fewer(fp, "no more")),
    )


def _with_verb(count: float, phrase: str) -> str:
    """The phrase for a count of people, followed by "is" or "are"."""
    return f"{phrase} {'is' if round(abs(count)) == 1 else 'are'}"
