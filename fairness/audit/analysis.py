"""The chosen policy and today's cutoff, each judged on the tuning and the held-out rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from fairness.audit.adjusting import given_findings
from fairness.audit.blanks import with_blanks
from fairness.audit.chances import absent_groups, blanks_of, evaluate_part, follows_curves
from fairness.audit.scored_data import RowSet, ScoredData
from fairness.audit.settings import Settings
from fairness.findings import FAR_FROM_BASELINE, Finding, in_order
from fairness.io.dataset import Dataset
from fairness.io.groups import find_groups
from fairness.metrics.crossings import Crossing
from fairness.metrics.curves import Curves
from fairness.metrics.evaluation import Evaluation, evaluate_curves, joined
from fairness.metrics.findings import policy_findings
from fairness.metrics.verdict import Standard
from fairness.models.scores import ScoredRows, Scores
from fairness.policy.goal import Goal
from fairness.policy.policy import Policy
from fairness.solve.advice import little_gain
from fairness.solve.solve import Solution

_ABOUT_TODAY = ("baseline-assumed", "baseline-off-scale", *FAR_FROM_BASELINE)


@dataclass(frozen=True)
class Result:
    """A policy, and how it does on each part that the scored data has, and on all rows together.

    It has figures on ``all`` rows only where those may judge it.
    """

    policy: Policy
    tuning: Evaluation | None
    held_out: Evaluation | None
    all: Evaluation | None = None

    def on(self, rows: RowSet) -> Evaluation | None:
        evaluation: Evaluation | None = getattr(self, rows)
        return evaluation


@dataclass(frozen=True, eq=False)
class Analysis:
    """What the pages, the report and the command line all show. Warnings come first."""

    settings: Settings
    scored: ScoredData
    chosen: Result
    baseline: Result
    findings: tuple[Finding, ...]

    @property
    def dataset(self) -> Dataset:
        return self.scored.dataset

    @property
    def judged_rows(self) -> RowSet:
        """The rows that the verdict is on. The tuning rows alone give none."""
        return "all" if self.chosen.all else "held_out" if self.chosen.held_out else "tuning"

    @property
    def has_today(self) -> bool:
        """An audit of a saved policy has no cutoff to compare with, unless one was given."""
        return bool(self.baseline.tuning or self.baseline.held_out)

    @property
    def crossings(self) -> tuple[Crossing, ...]:
        return self.scored.crossings(self.settings.goal)


def analyse(
    settings: Settings, scored: ScoredData, *, audit: bool = False, notes: Sequence[Finding] = ()
) -> Analysis:
    """Find the chosen policy, and judge it beside today's cutoff, which no audit invents.

    ``notes`` are the caller's own findings.
    """
    is_audit = settings.given and (audit or scored.tuning is None)
    has_today = not is_audit or settings.inputs.roles.baseline is not None
    about_data = [f for f in scored.dataset.findings if has_today or f.code not in _ABOUT_TODAY]
    chosen = _chosen(settings, scored)
    # Where the data's findings make the same point, theirs can name the column.
    made = {finding.code for finding in scored.dataset.findings}
    made.update(() if has_today else _ABOUT_TODAY)
    about_policy = [finding for finding in chosen.findings if finding.code not in made]
    own = (*_on_own_rows(settings, scored), *about_policy, *about_data, *scored.scores.findings)
    findings = in_order(each.worded(scored.dataset.wording) for each in (*notes, *own))

    today = Result(scored.baseline, None, None)
    if has_today:
        shared = (finding for finding in findings if not finding.code.startswith("selects-"))
        today = judge(scored.baseline, settings.goal, scored, settings.standard(shared))
    # Only a policy that was fitted to a goal promised its selection rate.
    goal = settings.goal if chosen.policy.goal else replace(settings.goal, selection_rate=None)
    result = judge(
        chosen.policy, goal, scored, settings.standard(findings), _is_tuned(settings, scored), today
    )
    return Analysis(settings, scored, result, today, findings)


def judge(
    policy: Policy,
    goal: Goal,
    scored: ScoredData,
    standard: Standard,
    is_tuned: bool = False,
    today: Result | None = None,
) -> Result:
    """Evaluate any policy on both parts and, where every row may judge it, on all.

    ``is_tuned`` means that it was chosen on these rows, as any model trained here was too. Beside
    ``today``, it must also select as many as the goal asks.
    """
    dataset, scores = scored.dataset, scored.scores
    absent, is_tuned = absent_groups(policy, dataset), is_tuned or scores.model is not None

    def on(part: ScoredRows, curves: Curves, *, is_judged: bool) -> Evaluation:
        if not follows_curves(policy, dataset):
            return evaluate_part(policy, scored, part, dataset, goal, absent if is_judged else ())
        expected = (*dataset.groups, *absent) if is_judged else ()
        return evaluate_curves(policy, curves, goal, expected=expected)

    def held_to_standard(evaluation: Evaluation, rows: RowSet) -> Evaluation:
        own = replace(standard, is_tuned=is_tuned and rows == "all")
        if today:
            before = today.on(rows)
            share = goal.share_to_select(before.selection_rate if before else None)
            own = replace(own, capacity=goal.capacity, selection_rate=share)
        return with_blanks(evaluation.held_to(own), blanks_of(policy, scored, rows))

    tuning = held_out = whole = None
    if scores.tuning and scored.tuning:
        tuning = on(scores.tuning, scored.tuning, is_judged=False)
    if scores.held_out and scored.held_out:
        held_out = held_to_standard(
            on(scores.held_out, scored.held_out, is_judged=True), "held_out"
        )
    if tuning is None:
        whole = held_to_standard(held_out, "all") if held_out and is_tuned else held_out
    elif not (is_tuned and _needs_unseen_rows(policy, scores)):
        assert scores.tuning and scored.tuning
        other = held_out or on(scores.tuning, scored.tuning, is_judged=True)
        whole = held_to_standard(joined([tuning, other], goal) if held_out else other, "all")
    return Result(policy, tuning, held_out, whole)


def _needs_unseen_rows(policy: Policy, scores: Scores) -> bool:
    """Wider limits allow for the choice of cutoffs, but not for a fitted score or for drift."""
    is_overfitted = policy.scorecard or (scores.model and not scores.is_out_of_fold)
    return bool(is_overfitted or scores.dataset.dates)


def _is_tuned(settings: Settings, scored: ScoredData) -> bool:
    """Whether the chosen policy was, or may have been, picked by looking at some of these rows."""
    if origin := settings.given and settings.given.origin:
        return origin.sha256 == scored.dataset.sha256
    return not settings.is_today and scored.tuning is not None


def _on_own_rows(settings: Settings, scored: ScoredData) -> Iterator[Finding]:
    if scored.tuning is None and _is_tuned(settings, scored):
        message = (
            "The policy was made on this very data, so these rows are not new to it and the "
            "verdict is optimistic. Audit it on rows that it has not seen."
        )
        yield Finding("audited-on-own-rows", message, "warning")


def _chosen(settings: Settings, scored: ScoredData) -> Solution:
    if settings.is_solved:
        solution = scored.solve(settings.goal, settings.max_rate_ratio)
        return replace(solution, policy=scored.complete(solution.policy))
    policy, curves, goal = settings.given or scored.baseline, scored.curves, settings.goal
    advice: list[Finding] = []
    if settings.chosen_by == "hand":
        find_groups(scored.dataset.groups, list(policy.group_rules), "rule")
        policy = scored.complete(policy)
        cut = scored.curves_under(policy)
        advice += little_gain(curves, goal, evaluate_curves(policy, cut, goal))
    if policy.scorecard:
        advice += given_findings(policy.scorecard, scored)
    # Only a policy solved for this goal on these rows promised its tolerance.
    unpromised = replace(goal, criterion="none")
    figures = None
    if not follows_curves(policy, scored.dataset):
        figures = evaluate_part(policy, scored, scored.rows, scored.dataset, goal)
    return Solution(policy, (*policy_findings(policy, curves, unpromised, figures), *advice))
