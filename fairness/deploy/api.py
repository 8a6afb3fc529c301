"""``evenodds apply`` as a Python function."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from fairness.core.draws import refuse_rounded
from fairness.core.finding import warn_of
from fairness.core.policy import Policy
from fairness.data.files.frames import as_parquet
from fairness.data.files.reading import Reading
from fairness.deploy.apply import Run
from fairness.deploy.batches import open_people
from fairness.deploy.columns import MODEL_SCORE, Columns
from fairness.deploy.files import load_policy
from fairness.deploy.model_file import load_model
from fairness.errors import InputError


def apply_policy(
    policy: Policy | str | Path,
    data: pd.DataFrame | str | Path,
    *,
    id: str | None = None,
    score: str | None = None,
    group: str | Sequence[str] = (),
    model: str | Path | None = None,
    leave_undecided: bool = False,
    explain: bool = False,
    prefix: str = "",
    **reading: Any,
) -> pd.DataFrame:
    """Decide on a table of people, with the reading, refusals and warnings of ``evenodds apply``.

    Parameters
    ----------
    policy : Policy, str or Path
        A policy, or its file.
    data : DataFrame, str or Path
        The people. Messages count a data frame's rows from 1.
    id : str, optional
        The column that names each person. A policy with a lottery needs it.
    score, group : str, optional
        For columns named otherwise than when the policy was fitted. ``group`` can be a list.
    model : str or Path, optional
        The model file that was saved with the policy. It scores the rows, as ``model_score``.
    leave_undecided : bool, default False
        Mark the rows that cannot be decided in a column ``undecided``, instead of raising.
    explain : bool, default False
        Add the column ``reason``.
    prefix : str, optional
        Goes before each added column's name.
    **reading
        ``separator``, ``decimal``, ``header_row``, ``encoding`` or ``sheet``.

    Returns
    -------
    DataFrame
        The data frame, or the file's cells as text, and then ``chance`` and ``decision``.

    Warns
    -----
    FindingWarning
        If IDs repeat in a lottery, the scores are unlike those tuned on, and the like.

    Examples
    --------
    >>> people = pd.DataFrame({"group": ["F", "M"], "score": ["45%", "45%"]})
    >>> apply_policy(Policy.from_cutoffs({"F": 0.4, "M": 0.6}), people)
      group score  chance  decision
    0     F   45%     1.0         1
    1     M   45%     0.0         0
    """
    policy = policy if isinstance(policy, Policy) else load_policy(policy)
    is_unscored = (
        isinstance(data, pd.DataFrame) and MODEL_SCORE not in data and not (score or model)
    )
    if is_unscored and policy.score_column == MODEL_SCORE:
        raise InputError(
            f"The policy runs on your model's scores. Add them as the column {MODEL_SCORE!r}, or "
            "name the column that holds them.",
            setting="score",
        )
    content = as_parquet(data) if isinstance(data, pd.DataFrame) else Path(data)
    run = Run(
        policy,
        open_people(content, Reading(**reading)),
        Columns(score, (group,) if isinstance(group, str) else tuple(group), id, prefix),
        model=None if model is None else load_model(model, policy),
        leave_undecided=leave_undecided,
        explain=explain,
    )
    cells, added = (
        pd.concat(p, ignore_index=True)
        for p in zip(*((b.cells, new) for b, new in run), strict=True)
    )
    if isinstance(data, pd.DataFrame) and id is not None:
        # Floats among objects or categories reach the run as text, which hides what they were.
        ids = data.iloc[:, run.people.layout.names.index(run.people.column(id, "id"))]
        drawn = added[f"{prefix}chance"].between(0, 1, inclusive="neither").to_numpy()
        refuse_rounded(ids, drawn, "in row", start=1)
    warn_of(run.findings)
    table = (
        data
        if isinstance(data, pd.DataFrame)
        else cells.set_axis(run.people.header, axis="columns")
    )
    return table.assign(**{str(name): column.array for name, column in added.items()})
