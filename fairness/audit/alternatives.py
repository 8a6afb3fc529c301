"""The policies that one could choose for a goal, side by side."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from fairness.audit.adjusting import with_columns
from fairness.audit.analysis import Analysis, analyse
from fairness.audit.review import tuning_review
from fairness.audit.scored_data import ScoredData
from fairness.audit.settings import TODAY, Settings
from fairness.errors import InputError
from fairness.metrics.evaluation import Evaluation
from fairness.policy.goal import METHOD_TABLE, Method, MethodName
from fairness.policy.policy import Policy

# From the simplest to run to the most demanding.
_BY_DEMANDS = sorted(
    METHOD_TABLE, key=lambda m: (METHOD_TABLE[m].needs_group, METHOD_TABLE[m].randomises, m)
)
_USELESS = {
    "little-gain",
    *(f"selects-{almost}{who}" for almost in ("", "almost-") for who in ("nobody", "everybody")),
}
_UNMET = {"gap-exceeds-tolerance", "selection-rate-missed", "worse-off"}


@dataclass(frozen=True)
class Allowed:
    """Whether a decision may use the group, and whether it may be left to a lottery."""

    group: bool = True
    lottery: bool = True

    def fits(self, way: Method) -> bool:
        return way.needs_group <= self.group and way.randomises <= self.lottery

    def admits(self, policy: Policy) -> bool:
        return policy.uses_group <= self.group and policy.has_lottery <= self.lottery


@dataclass(frozen=True)
class Option:
    """The settings that adopt an option, and its analysis or the reason that it has none."""

    name: str
    settings: Settings
    analysis: Analysis | None
    problem: str | None = None

    @property
    def tuning(self) -> Evaluation | None:
        return self.analysis.chosen.tuning if self.analysis else None


def compare_options(settings: Settings, scored: ScoredData) -> tuple[Option, ...]:
    """Today's cutoff first and the optimum last. An audit, which fits nothing, has only today's."""
    return (
        _today(settings, scored),
        *_solved(settings, scored, _BY_DEMANDS if scored.tuning else []),
    )


def best_option(settings: Settings, scored: ScoredData, allowed: Allowed) -> Option:
    """The allowed way with most freedom, if it is of use and surely best; else the best of all.

    If that meets the goal and changes no decision, there is nothing to adopt: today's is best.
    """
    best = _best_solved(settings, scored, allowed)
    if best.analysis and not any(_rank(best)[:2]) and not tuning_review(best.analysis).is_change:
        return _today(settings, scored)
    return best


def _best_solved(settings: Settings, scored: ScoredData, allowed: Allowed) -> Option:
    """No rule on the score beats the optimum, and an adjusted score can be one plain cutoff."""
    methods = [
        m
        for m in reversed(_BY_DEMANDS)
        if METHOD_TABLE[m].constrained and allowed.fits(METHOD_TABLE[m])
    ]
    methods.sort(key=lambda m: (not METHOD_TABLE[m].needs_group, not METHOD_TABLE[m].adjusts))
    options = _solved(settings, scored, methods)
    first = next(options)
    way = first.settings.goal.method_info
    if (way.randomises or way.adjusts) and not _rank(first)[0]:
        return first
    return min((first, *options), key=_rank)


def _rank(option: Option) -> tuple[int, bool, float]:
    """First those that exist and are of use, then those that meet the goal, then the cheapest."""
    if option.analysis is None or option.tuning is None:
        return 2, True, 0.0
    codes = {finding.code for finding in option.analysis.findings if finding.level == "warning"}
    return int(bool(codes & _USELESS)), bool(codes & _UNMET), round(option.tuning.cost, 9)


def _solved(
    settings: Settings, scored: ScoredData, methods: Iterable[MethodName]
) -> Iterator[Option]:
    """Each is solved only when asked for. With nothing to adjust on there is no adjusted score."""
    for method in methods:
        way = METHOD_TABLE[method]
        wanted = with_columns(settings, scored) if way.adjusts else settings
        if wanted.goal.adjust or not way.adjusts:
            yield _option(way.best, wanted.solved_by(method), scored)


def _today(settings: Settings, scored: ScoredData) -> Option:
    return _option(TODAY, replace(settings, choice="baseline"), scored)


def _option(name: str, settings: Settings, scored: ScoredData) -> Option:
    try:
        return Option(name, settings, analyse(settings, scored))
    except InputError as error:
        return Option(name, settings, None, str(error))
