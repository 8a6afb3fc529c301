"""The chosen policy and the baseline, each evaluated on the tuning and the held-out rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from fairness.audit.adjusting import given_findings
from fairness.audit.blanks import with_blanks
from fairness.audit.chances import absent_groups, blanks_of, evaluate_part, follows_curves
from fairness.audit.rare import BASELINE_MATCHED, NUMBER_KEPT
from fairness.audit.scored_data import RowSet, ScoredData
from fairness.audit.settings import Settings
from fairness.findings import CUTOFF_ASSUMED, FAR_FROM_BASELINE, Finding, in_order
from fairness.io.dataset import Dataset
from fairness.io.groups import find_groups
from fairness.metrics.crossings import Crossing
from fairness.metrics.curves import Curves
from fairness.metrics.evaluation import Evaluation, evaluate_curves, joined
from fairness.metrics.findings import policy_findings, with_verdict
from fairness.metrics.verdict import Standard
from fairness.models.scores import ScoredRows, Scores
from fairness.policy.goal import Goal
from fairness.policy.policy import Policy
from fairness.solve.advice import little_gain
from fairness.solve.solve import Solution

_ABOUT_TODAY = ("baseline-assumed", BASELINE_MATCHED, "baseline-off-scale", *FAR_FROM_BASELINE)


@dataclass(frozen=True)
class Result:
    """A policy with its evaluations on the tuning rows, the held-out rows and all rows.

    ``all`` is None where a verdict that includes the tuning rows would not be valid.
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
    """The chosen policy, the baseline and the findings (warnings first), as every output shows."""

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
        """The rows that the verdict is based on. "tuning" means that there is no verdict."""
        return "all" if self.chosen.all else "held_out" if self.chosen.held_out else "tuning"

    @property
    def has_today(self) -> bool:
        """Whether there is a baseline. An audit of a saved policy has one only if it was given."""
        return bool(self.baseline.tuning or self.baseline.held_out)

    @property
    def crossings(self) -> tuple[Crossing, ...]:
        return self.scored.crossings(self.settings.goal)


def analyse(
    settings: Settings, scored: ScoredData, *, audit: bool = False, notes: Sequence[Finding] = ()
) -> Analysis:
    """Find the chosen policy, and evaluate it beside the baseline.

    An audit of a saved policy has no baseline unless the user gave one. ``notes`` are extra
    findings from the caller.
    """
    settings = scored.settled(settings)
    is_audit = settings.given and (audit or scored.tuning is None)
    has_today = not is_audit or settings.inputs.roles.baseline is not None
    about_data = [f for f in scored.dataset.findings if has_today or f.code not in _ABOUT_TODAY]
    chosen = _chosen(settings, scored)
    # If the dataset and the policy have the same finding, keep the dataset's: it names the column.
    made = {finding.code for finding in scored.dataset.findings}
    made.update(() if has_today else _ABOUT_TODAY)
    about_policy = [finding for finding in chosen.findings if finding.code not in made]
    own = (*_on_own_rows(settings, scored), *about_policy, *about_data, *scored.scores.findings)
    findings = in_order(each.worded(scored.dataset.wording) for each in (*notes, *own))

    today = Result(scored.baseline, None, None)
    guesses = (CUTOFF_ASSUMED,) if scored.is_baseline_a_guess else ()
    if has_today:
        shared = (finding for finding in findings if not finding.code.startswith("selects-"))
        standard = replace(settings.standard(shared), guesses=guesses)
        today = judge(scored.baseline, settings.goal, scored, standard)
    # The target selection rate applies only to a policy that was fitted to a goal.
    goal = (
        settings.goal.applied if chosen.policy.goal else replace(settings.goal, selection_rate=None)
    )
    standard = replace(settings.standard(findings), guesses=guesses if settings.is_today else ())
    result = judge(chosen.policy, goal, scored, standard, _is_tuned(settings, scored), today)
    return Analysis(settings, scored, result, today, findings)


def judge(
    policy: Policy,
    goal: Goal,
    scored: ScoredData,
    standard: Standard,
    is_tuned: bool = False,
    today: Result | None = None,
) -> Result:
    """Evaluate a policy on the tuning rows, the held-out rows and, where valid, all rows.

    ``is_tuned`` means that the policy was chosen on this data, which is always so for a model
    trained here. If the baseline ``today`` is given, the goal's selection rate and capacity are
    checked too.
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
        return with_blanks(with_verdict(evaluation, own), blanks_of(policy, scored, rows))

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
    """Whether only held-out rows can give a valid verdict.

    Widened confidence intervals correct for tuning thresholds on the same rows, but not for an
    overfitted score or for drift over time.
    """
    is_overfitted = policy.transforms_score or (scores.model and not scores.is_out_of_fold)
    return bool(is_overfitted or scores.dataset.dates)


def _is_tuned(settings: Settings, scored: ScoredData) -> bool:
    """Whether the chosen policy was, or may have been, picked by looking at some of these rows."""
    if origin := settings.given and settings.given.origin:
        return origin.sha256 == scored.dataset.sha256
    return not settings.is_today and scored.tuning is not None


def _on_own_rows(settings: Settings, scored: ScoredData) -> Iterator[Finding]:
    if scored.tuning is None and _is_tuned(settings, scored):
        yield Finding.of(
            "audited-on-own-rows",
            "The policy was made on this very data, so these rows are not new to it and the "
            "verdict is optimistic. Audit it on rows that it has not seen.",
            "warning",
        )


def _chosen(settings: Settings, scored: ScoredData) -> Solution:
    if settings.is_solved:
        solution = scored.solve(settings.goal.applied, settings.max_rate_ratio)
        is_kept = settings.goal.applied.selection_rate == "today" and scored.keeps_number
        findings = (NUMBER_KEPT, *solution.findings) if is_kept else solution.findings
        return Solution(scored.complete(solution.policy), findings)
    return given_solution(settings, scored)


def given_solution(settings: Settings, scored: ScoredData) -> Solution:
    """Today's cutoff or a given policy, with the findings on how it does here."""
    policy, curves, goal = settings.given or scored.baseline, scored.curves, settings.goal
    advice: list[Finding] = []
    if settings.chosen_by == "hand":
        find_groups(scored.dataset.groups, list(policy.group_rules), "rule")
        policy = scored.complete(policy)
        cut = scored.curves_under(policy)
        advice += little_gain(curves, goal, evaluate_curves(policy, cut, goal))
    if policy.scorecard:
        advice += given_findings(policy.scorecard, scored)
    # This policy was not solved here, so do not warn that it misses the goal's tolerance.
    unpromised = replace(goal, criterion="none")
    figures = None
    if not follows_curves(policy, scored.dataset):
        figures = evaluate_part(policy, scored, scored.rows, scored.dataset, goal)
    return Solution(policy, (*policy_findings(policy, curves, unpromised, figures), *advice))
