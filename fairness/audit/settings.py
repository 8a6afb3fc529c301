"""Everything that the user chooses or writes. All the rest is derived from it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Literal, Self

from fairness.errors import InputError
from fairness.findings import Finding, blocking_codes
from fairness.io.bundled import BUNDLED
from fairness.io.files.reading import ReadOptions
from fairness.io.roles import Roles
from fairness.io.source import Bundled, File, Source
from fairness.metrics.impact_ratios import ImpactSettings
from fairness.metrics.verdict import (
    CODE,
    DEFAULT_MARGIN,
    DEFAULT_RATE_RATIO,
    MARGIN,
    RATE_RATIO,
    Standard,
)
from fairness.models.training import Training
from fairness.policy.goal import Goal, MethodName
from fairness.policy.policy import Policy
from fairness.setting import COLUMN, SWITCH, Kind, check_settings, number, setting

# Which policy to analyse: the baseline threshold, the best one for the goal, or a given one.
Choice = Literal["baseline", "goal"] | Policy
ChosenBy = Literal["baseline", "goal", "hand", "file"]

TODAY = "Today’s cutoff"


_A_DAY = "a date with the year first, as in 2026-03-31"
DEFAULT_MIN_CELL = 10
MIN_CELL = number(
    "N",
    "The smallest group to show is {value}. Give a number of people, such as 10, or 0 to show all.",
    whole=True,
    ge=0,
)
_NAME = Kind("NAME", str.strip)


@dataclass(frozen=True)
class Inputs:
    """The choices that decide the curves. Changing one means reading or training again."""

    source: Source
    roles: Roles
    reading: ReadOptions = field(default_factory=ReadOptions)
    training: Training = field(default_factory=Training)

    @property
    def title(self) -> str:
        """The data's name in a heading or a menu."""
        source = self.source
        return BUNDLED[source.name].title if isinstance(source, Bundled) else source.name

    @property
    def curves_part(self) -> Self:
        """These inputs without the wording, baseline and period length, which affect no score."""
        words: dict[str, Any] = {name: "" for name in vars(self.roles) if name.endswith("_words")}
        roles = replace(self.roles, baseline=None, selected_is_good=None, every=None, **words)
        return replace(self, roles=roles)

    @classmethod
    def bundled(cls, name: str = "adult", groups: tuple[str, ...] = ()) -> Self:
        """A bundled dataset with its preset roles, by its usual group columns or by others."""
        preset = BUNDLED[name]
        roles = preset.reporting_on_small(
            replace(preset.roles, groups=groups or preset.roles.groups)
        )
        return cls(Bundled(name), roles, training=Training(test_size=preset.test_size))

    @classmethod
    def usual(cls, source: Source) -> Self:
        """The default inputs for a source. Only a bundled dataset comes with roles."""
        return (
            cls.bundled(source.name) if isinstance(source, Bundled) else cls(source, Roles("", ()))
        )


@dataclass(frozen=True)
class Settings:
    """The inputs, the goal, the chosen policy, and the limits that the verdict is held against."""

    inputs: Inputs
    goal: Goal = field(default_factory=Goal)
    choice: Choice = "baseline"
    margin: float = setting(DEFAULT_MARGIN, MARGIN, "the largest gap that you accept")
    impact_settings: ImpactSettings = field(default_factory=ImpactSettings)
    max_rate_ratio: float | None = setting(
        DEFAULT_RATE_RATIO,
        RATE_RATIO,
        "the most that you accept one group's rate to be, as a multiple of another's",
    )
    accepted: tuple[str, ...] = setting(
        (), CODE, "let a pass stand beside the warning with this code", name="accept", repeated=True
    )
    min_cell: int = setting(
        DEFAULT_MIN_CELL,
        MIN_CELL,
        "the report and the chart give no figures for a group of fewer people (0: show all)",
    )
    # True while the goal's selection rate is left to the data. See ``ScoredData.settled``.
    number_is_default: bool = False
    control: tuple[str, ...] = setting(
        (), COLUMN, "also compare people who are alike in this column", repeated=True
    )

    def __post_init__(self) -> None:
        check_settings(self)

    @classmethod
    def usual(cls, inputs: Inputs) -> Self:
        """The settings before anything but the inputs is chosen."""
        source = inputs.source
        is_preset = isinstance(source, Bundled) and BUNDLED[source.name].follows_data
        is_default = is_preset or isinstance(source, File)
        return cls(inputs, default_goal(source), number_is_default=is_default)

    @property
    def given(self) -> Policy | None:
        """The chosen policy if it was loaded or set by hand, or None if it must be derived."""
        return self.choice if isinstance(self.choice, Policy) else None

    @property
    def chosen_by(self) -> ChosenBy:
        """How the policy was chosen. Unlike a hand-set one, a file's has an origin or grouping."""
        if isinstance(self.choice, Policy):
            return "file" if self.choice.origin or self.choice.grouping else "hand"
        return self.choice

    @property
    def is_today(self) -> bool:
        return self.choice == "baseline"

    @property
    def is_solved(self) -> bool:
        return self.choice == "goal"

    @property
    def policy_name(self) -> str:
        """A short name for the chosen policy."""
        goal = self.given.goal if self.given else self.goal
        if self.given and self.given.scorecard and goal is None:
            return "Adjusted score, cut by hand"
        if self.is_today or goal is None:
            return TODAY if self.is_today else "Set by hand"
        if goal.method != "optimal":
            return goal.method_info.label
        return goal.method_info.best if goal.constrained_rates else "Best policy, any gap"

    def standard(self, findings: Iterable[Finding] = ()) -> Standard:
        """The limits for a verdict, with the codes of those ``findings`` that block a pass."""
        return Standard(self.margin, self.max_rate_ratio, self.accepted, blocking_codes(findings))

    def solved_by(self, method: MethodName) -> Self:
        """These settings, with the best policy that a method gives for their goal."""
        return replace(self, goal=replace(self.goal, method=method), choice="goal")


def default_goal(source: Source) -> Goal:
    """Equalized odds, at the costs that a bundled dataset was published with."""
    if not isinstance(source, Bundled):
        return Goal()
    preset = BUNDLED[source.name]
    return Goal(fp_cost=preset.fp_cost, fn_cost=preset.fn_cost)


def _read_day(text: str) -> str:
    return date.fromisoformat(text.strip()).isoformat()


def _is_day(text: str) -> bool:
    try:
        return not text or _read_day(text) == text
    except ValueError:
        return False


_DAY = Kind("DATE", _read_day, str, _A_DAY, _is_day, f"The {{name}} is {{value!r}}. Give {_A_DAY}.")


@dataclass(frozen=True)
class SignOff:
    """Who prepared and approved a report, and when. An empty field prints as a blank line."""

    prepared_by: str = setting("", _NAME, "who prepared the report", since=2)
    prepared_on: str = setting("", _DAY, "when it was prepared, as in 2026-03-31", since=2)
    approved_by: str = setting("", _NAME, "who approved it", since=2)
    approved_on: str = setting("", _DAY, "when it was approved", since=2)
    next_review: str = setting("", _DAY, "when the next review is due", since=2)
    is_wanted: bool = setting(
        False, SWITCH, "print the sign-off even if it is blank", name="sign_off", since=3
    )

    def __post_init__(self) -> None:
        check_settings(self)
        days = [day for day in (self.prepared_on, self.approved_on, self.next_review) if day]
        if days != sorted(days):
            raise InputError(
                "A report is prepared, then approved, and then reviewed again, but these dates "
                f"run {', '.join(days)}. Put them in that order."
            )

    def __bool__(self) -> bool:
        return any(vars(self).values())


@dataclass(frozen=True)
class WriteUp:
    """A title, notes, the sign-off, and the other column that the policy is checked against."""

    title: str = ""
    notes: str = ""
    # None until one is chosen, and "" once it is cleared.
    other_column: str | None = None
    sign_off: SignOff = field(default_factory=SignOff)


@dataclass(frozen=True)
class View:
    """The choices that change what the dashboard shows or offers, but no policy and no verdict."""

    may_use_group: bool = setting(True, SWITCH, "a policy may use the group", since=3)
    may_use_lottery: bool = setting(True, SWITCH, "a policy may have a lottery", since=3)
    reviews_policy: bool = setting(False, SWITCH, "review the policy, not the record", since=3)
    held_out: bool = setting(False, SWITCH, "show figures for the held-out rows", since=3)
    counts: bool = setting(False, SWITCH, "show counts of people", since=3)
    all_models: bool = setting(False, SWITCH, "compare the three models", since=3)
    compared_scores: tuple[str, ...] | None = setting(
        None, COLUMN, "another model's scores", name="compared_score", repeated=True, since=3
    )
