"""The policy file as pydantic models, which check it, write it and give its JSON Schema.

The docstrings of the models and their fields are published in ``docs/policy.schema.json``.
"""

import ast
import inspect
from dataclasses import fields
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    create_model,
    model_validator,
)

from fairness.errors import InputError
from fairness.policy import goal
from fairness.policy.scorecard import MOST_COLUMNS
from fairness.setting import Setting, declared


class _Strict(BaseModel):
    # An unknown field is refused: it may be a misspelling of one that changes decisions.
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


_Model = TypeVar("_Model", bound=_Strict)
_Value = TypeVar("_Value")


def _added_later(default: Any, **options: Any) -> Any:
    """A field that is not written while at its default, so that older releases read the file."""
    return Field(default, exclude_if=lambda value: value == default, **options)


class Score(_Strict):
    """How the score is read."""

    column: str | None
    """The column that held the scores, or null if they came from a model or from Python."""
    direction: Literal[">=", "<="]
    """A step applies when score >= cutoff or, where lower means positive, score <= cutoff."""


class Step(_Strict):
    """A person has the chance of the last step that applies to their score, or else 0."""

    cutoff: float | None
    """In the score's own units. Null applies to any score."""
    chance: float = Field(gt=0, le=1)
    """The chance of selection. It rises from step to step."""


class Column(_Strict):
    """A column that decides the group."""

    name: str
    edges: list[float]
    """Rising numbers that cut the column into bands. An edge belongs to the band below it."""


class Grouping(_Strict):
    """How a person's columns are read as a group."""

    columns: list[Column] = Field(min_length=1)
    spellings: dict[str, list[list[str]]]
    """Each group's spellings, with one text or band label per column. They match exactly."""


def _goal_field(setting: Setting) -> Any:
    """A setting's type and pydantic field. Only those that version 1 lacked are optional."""
    annotation = next(f.type for f in fields(goal.Goal) if f.name == setting.attribute)
    options = {
        "description": f"{setting.help[0].upper()}{setting.help[1:]}.",
        "strict": False if setting.repeated else None,  # lets a JSON list stand for a tuple
        **setting.kind.bounds,
    }
    if setting.since == 1:
        return annotation, Field(**options)
    return annotation, _added_later(setting.default, **options)


Goal: Any = create_model(
    "Goal",
    __base__=_Strict,
    __doc__="What the policy was chosen to achieve. It plays no part in a decision.",
    **{setting.attribute: _goal_field(setting) for setting in declared(goal.Goal)},
)


_Amount = Annotated[float, Field(ge=-10, le=10)]
_Knot = Annotated[list[float], Field(min_length=2, max_length=2)]


class Banded(_Strict):
    """Adjustments for a column of numbers, in whole tenths."""

    name: str
    edges: list[float] = Field(min_length=1)
    """Rising numbers that cut the column into bands. An edge belongs to the band below it."""
    adjustments: list[_Amount]
    """One for each band, from the lowest up."""


class Listed(_Strict):
    """Adjustments for a column of values, in whole tenths."""

    name: str
    values: dict[str, _Amount]
    """A cell matches without the spaces around it, and whatever the case of A to Z."""


class Scorecard(_Strict):
    """The adjusted score is the score's log-odds, to 3 decimals, plus each column's adjustment."""

    log_odds: list[_Knot]
    """Pairs of score and log-odds, joined by straight lines. With none, the score is a chance."""
    columns: list[Banded | Listed] = Field(max_length=MOST_COLUMNS)
    """A value that is missing or not listed is not adjusted."""


class Origin(_Strict):
    """Where the policy came from. It plays no part in a decision."""

    dataset: str
    sha256: str
    """The SHA-256 of the data's bytes."""
    version: str
    """The release of Even Odds that made the policy."""
    model: str | None
    """The fingerprint of the trained model that the policy belongs to, if any."""


_Share = Annotated[float, Field(ge=0, le=1)]


class Profile(_Strict):
    """An input in the rows that the policy was tuned on. What is absent is not checked."""

    low: float | None = _added_later(None)
    quartiles: Annotated[list[float], Field(min_length=3, max_length=3)] | None = _added_later(None)
    high: float | None = _added_later(None)
    """From version 3 each number is a mean of ten rows, and the range omits the extremes."""
    size: float | None = _added_later(None)
    """The first quartile of the absolute values of the numbers that are not 0."""
    is_probability: bool | None = _added_later(None)
    """Whether every score was from 0 to 1."""
    blank: _Share | None = _added_later(None)
    """The share of rows with no value."""
    categories: list[str] | None = _added_later(None)
    """The values that ten or more rows had, with A to Z in lower case."""
    other: _Share | None = _added_later(None)
    """The share of rows with any other value."""
    rows: Annotated[int, Field(ge=1, le=10**15)] | None = _added_later(None)
    """How many rows the profile describes."""

    @model_validator(mode="after")
    def _has_a_whole_range(self) -> Self:
        if len({each is None for each in (self.low, self.quartiles, self.high)}) > 1:
            raise ValueError("low, quartiles and high go together")
        return self


class Basis(_Strict):
    """What checking and judging the policy need. It changes no decision. Null means not known."""

    scores: Profile
    outcome: str | None
    """The column that held what really happened."""
    positive: str | None
    """The positive value of that column, or a cut such as '>=10'."""
    selected_is_good: bool | None
    reported_only: list[str]
    """The groups that were shown, but took no part in the goal or the verdict."""
    written: dict[str, str] = {}
    """For a score or banded column that held numbers such as '45%', their form: '99%'."""
    columns: dict[str, Profile] = _added_later({})
    """Each column of the scorecard, and each group column that is cut into bands."""
    proxies: list[str] = _added_later([])
    """The scorecard's columns that gave the group away, so that using them counts as using it."""


class PolicyFile(_Strict):
    """For each group, a rising step function from score to chance of selection."""

    model_config = ConfigDict(title="Even Odds policy")

    format: Literal["evenodds-policy"]
    version: int = Field(ge=1, le=3)
    score: Score
    steps: dict[str, list[Step]]
    """Each group's steps. A group with no step has nobody selected."""
    everyone: list[Step] | None
    """The steps of a policy that does not use the group. Then 'steps' is empty."""
    grouping: Grouping | None
    """Null means one column, 'group', whose values are the groups' names."""
    salt: str
    """Selected means draw < chance. The draw is the first 13 hex digits of the SHA-256 of
    salt + ':' + id, in UTF-8, divided by 16^13."""
    id_column: str | None = _added_later(None)
    """From version 3: the column whose IDs the draws are on, unless another is named."""
    goal: Goal | None
    origin: Origin | None
    score_order: list[str] | None = _added_later(None)
    """For scores that are words: each word, from the lowest. A word counts as its place, from 0."""
    scorecard: Scorecard | None = _added_later(None)
    """With one, the step for everyone applies when the adjusted score >= its cutoff."""
    basis: Basis | None = _added_later(None)
    """From version 2."""


def validate(data: object, model: type[_Model], **options: Any) -> _Model:
    """Check a parsed file or a part of one, and name the first field that is wrong."""
    try:
        return model.model_validate(data, **options)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}.") from error


def dump(model: type[_Strict], /, **values: Any) -> dict[str, Any]:
    """A model's fields as plain values. They can be given as dataclasses and NumPy numbers."""
    return validate(values, model, strict=False, from_attributes=True).model_dump()


def load(kind: type[_Value], part: _Strict | None) -> _Value | None:
    """A validated part of a file as the dataclass that has the same fields."""
    if part is None:
        return None
    try:
        return TypeAdapter(kind).validate_python(part.model_dump())
    except ValidationError as error:
        # The types are already checked, so this wraps the InputError of a __post_init__.
        raise error.errors()[0]["ctx"]["error"] from None


def json_schema() -> dict[str, Any]:
    """The schema that is published as ``docs/policy.schema.json``."""
    _describe_fields()
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **PolicyFile.model_json_schema()}


def _describe_fields() -> None:
    """Give each field its docstring. pydantic can do so on import, but that triples its time."""
    source = ast.parse(Path(__file__).read_text(encoding="utf-8"))
    for node in (node for node in source.body if isinstance(node, ast.ClassDef)):
        model = globals()[node.name]
        for pair in pairwise(node.body):
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    model.model_fields[name].description = inspect.cleandoc(text)
        model.model_rebuild(force=True)
