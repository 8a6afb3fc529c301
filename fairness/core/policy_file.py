"""A policy as versioned JSON, in the user's own units. ``docs/policy-file.md`` describes it."""

import json
import math
from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, TypeVar

from fairness.core.basis import Basis, ScoreSpread
from fairness.core.goal import Goal
from fairness.core.grouping import GroupColumn, Grouping
from fairness.core.levels import checked_order
from fairness.core.rules import Origin, Rules
from fairness.core.scorecard.file import read_scorecard, turn, write_scorecard
from fairness.core.setting import saved_values, version_needed
from fairness.core.staircase import Staircase, Step
from fairness.errors import InputError

if TYPE_CHECKING:
    from fairness.core import policy_schema as schema

_Rules = TypeVar("_Rules", bound=Rules)

FORMAT = "evenodds-policy"
FORMAT_VERSION = 2

_CHOOSE = "Choose a file saved from the Apply page, or by 'evenodds fit --save-policy'."


def policy_to_dict(policy: Rules) -> dict[str, Any]:
    """The policy as plain values, for its own file or to embed in another."""
    lower = bool(policy.lower_is_positive)
    falls = lower and not policy.scorecard
    # A policy that holds nothing newer stays in version 1, which every release reads.
    later: dict[str, Any] = {"score_order": list(policy.score_order)} if policy.score_order else {}
    if policy.scorecard:
        later["scorecard"] = write_scorecard(policy.scorecard, lower)
    later |= {"basis": _write_basis(policy.basis)} if policy.basis else {}
    return {
        "format": FORMAT,
        "version": max(version_needed(policy.goal or Goal()), 2 if later else 1),
        "score": {"column": policy.score_column, "direction": "<=" if lower else ">="},
        "steps": {name: _write_steps(s, lower) for name, s in policy.staircases.items()},
        "everyone": policy.everyone and _write_steps(policy.everyone, falls),
        "grouping": policy.grouping and _write_grouping(policy.grouping),
        "salt": policy.salt,
        "goal": policy.goal and _write_goal(policy.goal),
        "origin": policy.origin and asdict(policy.origin),
        **later,
    }


def rules_from_dict(data: object, kind: type[_Rules]) -> _Rules:
    from fairness.core.policy_schema import PolicyFile, validate

    _check_format(data)
    try:
        return _read_rules(validate(data, PolicyFile), kind)
    except InputError as error:
        raise InputError(f"The policy is damaged. {error} Save it again.") from error


def policy_to_json(policy: Rules) -> str:
    return _layout(policy_to_dict(policy)) + "\n"


def parse_json(text: str | bytes) -> object:
    try:
        # Given bytes, the parser skips a byte-order mark, which in text it would refuse.
        content = text.encode() if isinstance(text, str) else text
        data = json.loads(content, object_pairs_hook=_without_repeats)
        # JSON can escape half of a character, which no draw could hash and no file could hold.
        json.dumps(data, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"The policy is damaged, or is not a policy file: it is not valid JSON ({error}). "
            + _CHOOSE
        ) from error
    return data


def _write_steps(staircase: Staircase, lower: bool) -> list[dict[str, float | None]]:
    return [
        {"cutoff": None if cutoff == -math.inf else turn(cutoff, lower), "chance": float(chance)}
        for cutoff, chance in staircase.steps
    ]


def _write_grouping(grouping: Grouping) -> dict[str, Any]:
    return {
        "columns": [{"name": c.name, "edges": list(map(float, c.edges))} for c in grouping.columns],
        "spellings": {name: list(map(list, each)) for name, each in grouping.spellings.items()},
    }


def _write_goal(goal: Goal) -> dict[str, Any]:
    # A goal accepts NumPy's numbers, and JSON does not.
    values = saved_values(goal).items()
    return {k: v if isinstance(v, str | bool | tuple | None) else float(v) for k, v in values}


def _layout(value: Any, indent: str = "") -> str:
    """Indented JSON that keeps each step and each spelling on one line."""
    flat = json.dumps(value, ensure_ascii=False, allow_nan=False)
    if not isinstance(value, dict | list) or (indent and len(indent + flat) <= 72):
        return flat
    inner = indent + "  "
    if isinstance(value, dict):
        lines = [f"{inner}{_layout(key)}: {_layout(item, inner)}" for key, item in value.items()]
    else:
        lines = [inner + _layout(item, inner) for item in value]
    return flat[0] + "\n" + ",\n".join(lines) + "\n" + indent + flat[-1]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Parsers differ on which of two equal keys counts, so two readers could decide differently."""
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise ValueError(f"{key!r} appears {times} times in one object")
    return dict(pairs)


def _check_format(data: object) -> None:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(f"This is not a policy file: its format is not {FORMAT!r}. {_CHOOSE}")
    version = data.get("version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"The policy is in version {version} of the file format, which is newer than this "
            f"release reads (version {FORMAT_VERSION}). Upgrade Even Odds."
        )


def _read_rules(file: "schema.PolicyFile", kind: type[_Rules]) -> _Rules:
    lower = file.score.direction == "<="
    falls = lower and not file.scorecard
    return kind(
        staircases={name: _read_steps(s, lower, repr(name)) for name, s in file.steps.items()},
        everyone=None if file.everyone is None else _read_steps(file.everyone, falls, "everyone"),
        grouping=_read_grouping(file.grouping) if file.grouping else None,
        score_column=file.score.column,
        lower_is_positive=lower,
        salt=file.salt,
        goal=Goal(**file.goal.model_dump()) if file.goal else None,
        origin=Origin(**file.origin.model_dump()) if file.origin else None,
        scorecard=read_scorecard(file.scorecard, lower) if file.scorecard else None,
        basis=_read_basis(file.basis) if file.basis else None,
        score_order=checked_order(file.score_order) if file.score_order else (),
    )


def _read_steps(steps: "list[schema.Step]", lower: bool, whose: str) -> Staircase:
    cutoffs = (-math.inf if s.cutoff is None else turn(s.cutoff, lower) for s in steps)
    try:
        return Staircase(tuple(map(Step, cutoffs, (step.chance for step in steps))))
    except InputError as error:
        raise InputError(
            f"The steps for {whose} are out of order: from one to the next, the cutoff must "
            f"{'fall' if lower else 'rise'} and the chance must rise."
        ) from error


def _read_grouping(grouping: "schema.Grouping") -> Grouping:
    return Grouping(
        tuple(GroupColumn(column.name, tuple(column.edges)) for column in grouping.columns),
        {name: tuple(map(tuple, each)) for name, each in grouping.spellings.items()},
    )


def _write_basis(basis: Basis) -> dict[str, Any]:
    written = asdict(basis) | {
        "scores": _write_spread(basis.scores),
        "reported_only": list(basis.reported_only),
        "columns": {name: _write_spread(each) for name, each in basis.columns.items()},
    }
    return {name: value for name, value in written.items() if value or name != "columns"}


def _write_spread(spread: ScoreSpread) -> dict[str, Any]:
    return asdict(spread) | {"quartiles": list(spread.quartiles)}


def _read_spread(spread: "schema.ScoreSpread") -> ScoreSpread:
    first, median, third = spread.quartiles
    return ScoreSpread(spread.low, (first, median, third), spread.high)


def _read_basis(basis: "schema.Basis") -> Basis:
    return Basis(
        _read_spread(basis.scores),
        basis.outcome,
        basis.positive,
        basis.selected_is_good,
        tuple(basis.reported_only),
        basis.written,
        {name: _read_spread(each) for name, each in basis.columns.items()},
    )
