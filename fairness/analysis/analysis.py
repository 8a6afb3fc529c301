"""The chosen policy and today's cutoff, each judged on the tuning and the held-out rows."""

from dataclasses import dataclass, replace

from fairness.analysis.adjusting import given_findings
from fairness.analysis.chances import absent_groups, evaluate_part, follows_curves
from fairness.analysis.scored_data import ScoredData
from fairness.analysis.settings import Settings
from fairness.core.curves.counts import Curves
from fairness.core.curves.crossings import Crossing
from fairness.core.evidence.evaluation import Evaluation, evaluate_curves
from fairness.core.evidence.findings import doubting_positive, policy_findings
from fairness.core.finding import FAR_FROM_TODAY, Finding, in_order
from fairness.core.policy import Policy
from fairness.core.solvers.advice import little_gain
from fairness.core.solvers.solve import Solution
from fairness.data.dataset import Dataset
from fairness.data.groups import find_groups
from fairness.scoring.scores import ScoredRows

_ABOUT_TODAY = ("baseline-assumed", "baseline-off-scale", *FAR_FROM_TODAY)


@dataclass(frozen=True)
class Result:
    """A policy, and how it does on each part that the scored data has."""

    policy: Policy
    tuning: Evaluation | None
    held_out: Evaluation | None


@dataclass(frozen=True, eq=False)
class Analysis:
    """What the pages, the report and the command line all show. Warnings come first."""

    settings: Settings
    scored: ScoredData
    chosen: Result
    baseline: Result
    findings: tuple[Finding, ...]

    @property
    def people(self) -> Dataset:
        return self.scored.dataset

    @property
    def has_today(self) -> bool:
        """An audit of a saved policy has no cutoff to compare with, unless one was given."""
        return bool(self.baseline.tuning or self.baseline.held_out)

    @property
    def crossings(self) -> tuple[Crossing, ...]:
        return self.scored.crossings(self.settings.goal)


def analyse(settings: Settings, scored: ScoredData, *, audit: bool = False) -> Analysis:
    """Find the chosen policy, and judge it beside today's cutoff, which no audit invents."""
    is_audit = settings.given and (audit or scored.tuning is None)
    has_today = not is_audit or settings.inputs.roles.baseline is not None
    about_data = [f for f in scored.dataset.findings if has_today or f.code not in _ABOUT_TODAY]
    chosen = _chosen(settings, scored)
    # Where the data's findings make the same point, theirs can name the column.
    made = {finding.code for finding in scored.dataset.findings}
    made.update(() if has_today else _ABOUT_TODAY)
    about_policy = [finding for finding in chosen.findings if finding.code not in made]
    findings = in_order((*about_policy, *about_data, *scored.scores.findings))
    say = scored.dataset.wording.say
    return Analysis(
        settings,
        scored,
        chosen=judge(chosen.policy, settings, scored),
        baseline=judge(scored.baseline, settings, scored)
        if has_today
        else Result(scored.baseline, None, None),
        findings=tuple(replace(finding, message=say(finding.message)) for finding in findings),
    )


def judge(policy: Policy, settings: Settings, scored: ScoredData) -> Result:
    """Evaluate any policy on both parts, by the settings' criterion, costs and margin."""
    dataset, scores, goal = scored.dataset, scored.scores, settings.goal

    def on(part: ScoredRows, curves: Curves, margin: float | None) -> Evaluation:
        absent = [] if margin is None else absent_groups(policy, dataset)
        if not follows_curves(policy, dataset):
            return evaluate_part(policy, scored, part, dataset, goal, margin, absent)
        expected = () if margin is None else (*dataset.groups, *absent)
        return evaluate_curves(policy, curves, goal, margin=margin, expected=expected)

    tuning = held_out = None
    if scores.tuning and scored.tuning:
        tuning = on(scores.tuning, scored.tuning, None)
    if scores.held_out and scored.held_out:
        held_out = on(scores.held_out, scored.held_out, settings.margin)
        held_out = dataset.ledger.doubting(held_out, since=scores.held_out_since)
        if dataset.roles.positive is None:
            held_out = doubting_positive(held_out, scored.held_out)
    return Result(policy, tuning, held_out)


def _chosen(settings: Settings, scored: ScoredData) -> Solution:
    if settings.is_solved:
        solution = scored.solve(settings.goal)
        return replace(solution, policy=scored.complete(solution.policy))
    policy, curves, goal = settings.given or scored.baseline, scored.curves, settings.goal
    advice: list[Finding] = []
    if settings.chosen_by == "hand":
        find_groups(scored.dataset.groups, list(policy.staircases), "rule")
        policy = scored.complete(policy)
        cut = scored.curves_under(policy)
        advice += little_gain(curves, goal, evaluate_curves(policy.on_its_score, cut, goal))
    if policy.scorecard:
        advice += given_findings(policy.scorecard, scored)
    # Only a policy solved for this goal on these rows promised its tolerance.
    unpromised = replace(goal, criterion="none")
    figures = None
    if not follows_curves(policy, scored.dataset):
        result = judge(policy, settings, scored)
        figures = result.tuning or result.held_out
    return Solution(policy, (*policy_findings(policy, curves, unpromised, figures), *advice))
