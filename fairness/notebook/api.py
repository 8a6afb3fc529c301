"""``evenodds fit`` and ``evenodds audit`` as one Python function."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from fairness.audit.formats.options import OPTIONS, asks_for_model, named_source, read_options
from fairness.audit.settings import Settings
from fairness.deploy.checks import MODEL_SCORE
from fairness.deploy.files import load_policy
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io.files.frames import as_parquet, from_arrow
from fairness.io.outcome import SEVERAL
from fairness.io.roles import BAND, MERGE, ORDER, Merge, read_cutoff
from fairness.io.source import File, Source
from fairness.notebook.result import AnalysisResult, Request
from fairness.policy.inputs import as_text
from fairness.policy.policy import Policy
from fairness.setting import SWITCH, Setting

KEYWORDS = {setting.name: setting for setting in OPTIONS}

Texts = dict[str, list[str]]

# A report's command repeats the analysis once the data frame is saved under this name.
_FRAME = "frame.parquet"


def keyword_texts(keywords: Mapping[str, Any]) -> dict[str, list[str]]:
    """The keywords as a command would spell them. None leaves one out, or means no limit.

    >>> keyword_texts({"group": ["sex", "age"], "band": {"age": [25, 60]}, "positive": 1.0})
    {'group': ['sex', 'age'], 'band': ['age=25,60'], 'positive': ['1']}
    """
    for name in keywords:
        if name not in KEYWORDS:
            near = get_close_matches(name, [*KEYWORDS, "cutoff", "policy"], n=1)
            hint = f" Did you mean {near[0]!r}?" if near else ""
            raise TypeError(f"analyse() got an unexpected keyword argument {name!r}.{hint}")
    given = {name: value for name, value in keywords.items() if value is not None}
    if keywords.get("max_rate_ratio", 0) is None:
        given["max_rate_ratio"] = "none"
    texts = {name: _texts(KEYWORDS[name], value) for name, value in given.items()}
    return {name: each for name, each in texts.items() if each}


def _texts(setting: Setting, value: Any) -> list[str]:
    if isinstance(value, Mapping) and setting.kind is BAND:
        return [f"{column}={','.join(_each(edges))}" for column, edges in value.items()]
    if isinstance(value, Mapping) and setting.kind is MERGE:
        return [MERGE.write(Merge(str(name), tuple(_each(old)))) for name, old in value.items()]
    if setting.kind is ORDER and is_list_like(value):
        return [ORDER.write(_each(value))]
    if setting.name == "selected_value" and isinstance(value, list | tuple):
        return [SEVERAL.join(_each(value))]
    if (setting.kind is SWITCH or setting.name == "selected_is") and isinstance(
        value, bool | np.bool_
    ):
        return [setting.kind.write(value)]
    is_data = isinstance(value, pd.Series | pd.DataFrame | Mapping)
    if is_data or (is_list_like(value) and not setting.repeated):
        raise InputError(
            f"{setting.name}= takes a column's name or a plain value, not a "
            f"{type(value).__name__}. Put values for each row into the data frame, as with "
            "frame.assign(name=values), and give that name."
        )
    return _each(value)


def _each(value: Any) -> list[str]:
    if isinstance(value, set | frozenset):
        return sorted(map(as_text, value))
    return list(map(as_text, value if is_list_like(value) else [value]))


def analyse(
    frame: pd.DataFrame | str | Path,
    *,
    outcome: str | None = None,
    group: str | list[str] | None = None,
    score: str | None = None,
    model: Any = None,
    cutoff: float | str | None = None,
    policy: Policy | str | Path | None = None,
    **options: Any,
) -> AnalysisResult:
    """Choose a policy and judge it, as ``evenodds fit`` does.

    Given a ``cutoff``, a ``policy`` or a ``decision`` column, judge that instead on every row, as
    ``evenodds audit`` does.

    Parameters
    ----------
    frame : DataFrame, str or Path
        The people, in pandas or Polars, or a file of them, or a bundled dataset's name. A data
        frame is not changed, and messages count its rows from 1.
    outcome : str
        The column that says what really happened. ``positive=`` picks its value, unless that is
        1, true or yes.
    group : str or list of str
        The columns to group by.
    score : str, optional
        The column of scores, from a model that was not trained on these rows.
    model : str or classifier, optional
        ``"logistic"``, ``"forest"`` or ``"boosting"``, to be trained here. Or a fitted classifier,
        which **must not have been trained on these rows**: nothing can check that, and every
        figure would flatter it. It is given the columns that it names, or else ``feature=``.
    cutoff : float or str, optional
        One cutoff for everyone, to be judged.
    policy : Policy, str or Path, optional
        A policy or its file, to be judged. It supplies the roles that it records.
    **options
        Any other role or goal that ``evenodds fit --help`` or ``evenodds audit --help`` lists, as
        in ``tolerance=0.02`` or ``id="applicant"``. A flag that can be repeated takes a list,
        a switch takes True, and ``band`` and ``merge`` take a dict of lists.

    Returns
    -------
    AnalysisResult

    Raises
    ------
    InputError
        Wherever the command would refuse.

    Examples
    --------
    >>> people = pd.DataFrame(
    ...     {"sex": list("FFFFMMMM"), "repaid": [1, 1, 0, 0] * 2, "score": [9, 4, 3, 1, 9, 8, 6, 2]}
    ... )
    >>> analysis = analyse(people, outcome="repaid", group="sex", score="score", cutoff=5)
    >>> analysis.to_frame()[["group", "tpr", "fpr"]]
      group  tpr  fpr
    0     F  0.5  0.0
    1     M  1.0  0.5
    >>> analysis.verdict
    'undecided'
    """
    is_fitted = model is not None and not isinstance(model, str)
    named = {"outcome": outcome, "group": group, "score": score}
    with _naming_keywords():
        texts = keyword_texts(named | {"model": None if is_fitted else model} | options)
        if cutoff is not None and policy is not None:
            raise InputError("Give a cutoff or a policy to judge, not both.")
        frame, given = from_arrow(frame), _policy(policy)
        notes: tuple[Finding, ...] = ()
        if is_fitted:
            frame, notes = _scored_by(model, frame, texts, given)
        texts = _order_of_categories(frame, texts) | texts
        at = None if cutoff is None else read_cutoff(as_text(cutoff))
        settings = read_options(_source(frame, texts), texts, given, at)
        _check_goal_is_used(texts, settings)
        audit = not settings.is_solved and not texts.keys() & {"test_size", "hold_out"}
        return Request(settings, audit, asks_for_model(texts), notes).answer()


@contextmanager
def _naming_keywords() -> Iterator[None]:
    """Where the command would name a flag."""
    try:
        yield
    except InputError as error:
        if error.settings:
            error.add_note(f"Use {' or '.join(f'{name}=' for name in error.settings)}.")
        raise


def _check_goal_is_used(texts: Texts, settings: Settings) -> None:
    solving = [name for name in texts if KEYWORDS[name].solving]
    if solving and (settings.inputs.roles.audits_decisions or not settings.is_solved):
        raise InputError(
            f"{solving[0]}= is for choosing a policy, which takes an outcome and no cutoff=, "
            "policy= or decision=. To compare with the cutoff in use today, give it as baseline=."
        )


def _policy(policy: object) -> Policy | None:
    if policy is None or isinstance(policy, Policy):
        return policy
    if isinstance(policy, str | Path):
        return load_policy(policy)
    raise InputError(
        f"policy= takes a Policy or its file, not a {type(policy).__name__}. For cutoffs by "
        "group, make one with Policy.from_cutoffs."
    )


def _scored_by(
    model: Any, frame: object, texts: Texts, policy: Policy | None
) -> tuple[pd.DataFrame, tuple[Finding]]:
    """The frame with the model's scores as a column, which ``texts`` then name."""
    from fairness.notebook.own_model import own_scores  # loads scikit-learn

    if not isinstance(frame, pd.DataFrame):
        raise InputError("A fitted model scores a data frame. Read the table with pandas first.")
    if clash := [name for name in ("score", "lower_is_positive", "score_order") if name in texts]:
        raise InputError(f"The model gives the scores, so leave out {clash[0]}= or the model.")
    recorded = policy.basis.positive if policy and policy.basis else None
    positive = texts.get("positive", [recorded])[0]
    scores, cutoff, note = own_scores(model, frame, texts.pop("feature", ()), positive)
    column = MODEL_SCORE
    while column in frame:
        column += "_"
    texts["score"] = [column]
    if policy is None and not texts.keys() & {"decision", "selected_count"}:
        texts.setdefault("baseline", [str(cutoff)])
    return frame.assign(**{column: scores}), (note,)


def _order_of_categories(frame: object, texts: Texts) -> Texts:
    """Scores that are ordered categories of words bring their own order."""
    if not isinstance(frame, pd.DataFrame) or "score" not in texts:
        return {}
    kind = frame.dtypes.get(texts["score"][0])
    if isinstance(kind, pd.CategoricalDtype) and kind.ordered and kind.categories.dtype.kind == "O":
        return {"score_order": [ORDER.write(list(map(as_text, kind.categories)))]}
    return {}


def _source(frame: object, texts: Texts) -> Source:
    if isinstance(frame, str | Path):
        return named_source(str(frame))
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"The data is a {type(frame).__name__}. Give a pandas DataFrame, a Polars one, "
            "or a file's path."
        )
    if frame.empty:
        raise InputError("The data frame is empty. Give one with a row for each person.")
    mentioned = {text for each in texts.values() for text in each}
    levels = [name for name in frame.index.names if name in mentioned and name not in frame]
    return File.from_bytes(_FRAME, as_parquet(frame.reset_index(levels) if levels else frame))
