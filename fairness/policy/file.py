"""A policy as JSON, and back. ``docs/formats.md`` describes the format.

The JSON has scores in their own units and adjustments in log-odds. A ``Scorecard`` negates the
scores where lower means positive, and holds its adjustments as whole points.

The file has cutoffs in the score's own units, while a policy negates them where a lower score means
positive. This module converts those. The pydantic models in ``schema`` do the rest, and are
imported only when needed, because pydantic is slow to load.
"""

import json
import math
from collections import Counter
from typing import TYPE_CHECKING, Any, TypeVar

from fairness.errors import InputError
from fairness.policy.bins import Bins
from fairness.policy.goal import Goal
from fairness.policy.grouping import Grouping
from fairness.policy.levels import checked_order
from fairness.policy.metadata import FitMetadata
from fairness.policy.rules import Origin, PolicyFields, Step, ThresholdRule
from fairness.policy.scorecard import POINTS_PER_UNIT, Adjustments, Scale, Scorecard
from fairness.setting import version_needed

if TYPE_CHECKING:
    from fairness.policy import schema

_Rules = TypeVar("_Rules", bound=PolicyFields)

FORMAT = "evenodds-policy"
FORMAT_VERSION = 3

_CHOOSE = "Choose a file saved from the Apply page, or by 'evenodds fit --save-policy'."


def write_scorecard(scorecard: Scorecard, lower: bool) -> dict[str, Any]:
    knots = [[negate_if(lower, score), float(odds)] for score, odds in scorecard.scale.knots]
    return {"log_odds": knots, "columns": list(map(_write_column, scorecard.columns))}


def read_scorecard(file: "schema.Scorecard", lower: bool) -> Scorecard:
    scale = Scale(tuple((negate_if(lower, score), odds) for score, odds in file.log_odds))
    return Scorecard(scale, tuple(_read_column(column.model_dump()) for column in file.columns))


def negate_if(negated: bool, score: float) -> float:
    """The score or its negative. Adding 0 turns -0.0 into 0.0."""
    return float(-score if negated else score) + 0.0


def _write_column(adjustments: Adjustments) -> dict[str, Any]:
    bins, amounts = adjustments.bins, [each / POINTS_PER_UNIT for each in adjustments.points]
    if bins.edges:
        return {"name": bins.column, "edges": list(map(float, bins.edges)), "adjustments": amounts}
    return {"name": bins.column, "values": dict(zip(bins.values, amounts, strict=True))}


def _read_column(column: dict[str, Any]) -> Adjustments:
    name, values = column["name"], column.get("values", {})
    amounts = column.get("adjustments", list(values.values()))
    points = tuple(round(amount * POINTS_PER_UNIT) for amount in amounts)
    if [each / POINTS_PER_UNIT for each in points] != amounts:
        raise InputError(f"The adjustments for {name!r} must be whole tenths, such as 0.3.")
    return Adjustments(Bins(name, tuple(column.get("edges", ())), tuple(values)), points)


def policy_to_dict(policy: PolicyFields) -> dict[str, Any]:
    """The policy as JSON values, in the oldest version of the format that can hold it."""
    from fairness.policy.schema import PolicyFile, dump

    lower = bool(policy.lower_is_positive)
    negated = lower and not policy.transforms_score
    return dump(
        PolicyFile,
        format=FORMAT,
        version=_version(policy),
        score={"column": policy.score_column, "direction": "<=" if lower else ">="},
        steps={name: _write_steps(each, negated) for name, each in policy.group_rules.items()},
        everyone=policy.everyone and _write_steps(policy.everyone, negated),
        grouping=policy.grouping,
        salt=policy.salt,
        id_column=policy.id_column,
        goal=policy.goal,
        origin=policy.origin,
        score_order=policy.score_order or None,
        scorecard=policy.scorecard and write_scorecard(policy.scorecard, lower),
        basis=policy.basis,
    )


def _version(policy: PolicyFields) -> int:
    basis = policy.basis
    profiles = [basis.scores, *basis.columns.values()] if basis else []
    if policy.id_column is not None or any(profile.rows for profile in profiles):
        return 3
    needs_version_2 = policy.score_order or policy.scorecard or basis
    return max(version_needed(policy.goal or Goal()), 2 if needs_version_2 else 1)


def rules_from_dict(data: object, kind: type[_Rules]) -> _Rules:
    """The inverse of ``policy_to_dict``. Any other value raises ``InputError``."""
    from fairness.policy.schema import PolicyFile, load, validate

    _check_format(data)
    try:
        file = validate(data, PolicyFile)
        lower = file.score.direction == "<="
        negated = lower and not file.scorecard
        everyone = file.everyone
        return kind(
            group_rules={
                name: _read_steps(s, negated, repr(name)) for name, s in file.steps.items()
            },
            everyone=None if everyone is None else _read_steps(everyone, negated, "everyone"),
            grouping=load(Grouping, file.grouping),
            score_column=file.score.column,
            lower_is_positive=lower,
            salt=file.salt,
            id_column=file.id_column,
            goal=load(Goal, file.goal),
            origin=load(Origin, file.origin),
            score_order=checked_order(file.score_order) if file.score_order else (),
            scorecard=read_scorecard(file.scorecard, lower) if file.scorecard else None,
            basis=load(FitMetadata, file.basis),
        )
    except InputError as error:
        raise InputError(f"The policy is damaged. {error} Save it again.") from error


def policy_to_json(policy: PolicyFields) -> str:
    return _layout(policy_to_dict(policy)) + "\n"


def parse_json(text: str | bytes) -> object:
    """Parse JSON, refusing repeated keys and text that is not valid Unicode."""
    try:
        # json.loads skips a byte-order mark in bytes, but refuses one in a str.
        content = text.encode() if isinstance(text, str) else text
        data = json.loads(content, object_pairs_hook=_without_repeats)
        # JSON can escape a lone surrogate, which could be neither hashed nor saved as UTF-8.
        json.dumps(data, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"The policy is damaged, or is not a policy file: it is not valid JSON ({error}). "
            + _CHOOSE
        ) from error
    return data


def _write_steps(rule: ThresholdRule, negated: bool) -> list[dict[str, float | None]]:
    return [
        {"cutoff": None if cutoff == -math.inf else negate_if(negated, cutoff), "chance": chance}
        for cutoff, chance in rule.steps
    ]


def _read_steps(steps: "list[schema.Step]", negated: bool, whose: str) -> ThresholdRule:
    cutoffs = (-math.inf if s.cutoff is None else negate_if(negated, s.cutoff) for s in steps)
    try:
        return ThresholdRule(tuple(map(Step, cutoffs, (step.chance for step in steps))))
    except InputError as error:
        raise InputError(
            f"The steps for {whose} are out of order: from one to the next, the cutoff must "
            f"{'fall' if negated else 'rise'} and the chance must rise."
        ) from error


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
