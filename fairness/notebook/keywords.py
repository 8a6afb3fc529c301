"""A keyword for each declared setting. Its value becomes text, which the setting itself reads."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from fairness.analysis.formats.options import OPTIONS
from fairness.core.inputs import as_text
from fairness.core.setting import SWITCH, Setting
from fairness.data.outcome import SEVERAL
from fairness.data.roles import BAND, MERGE, ORDER, Merge
from fairness.errors import InputError

KEYWORDS = {setting.name: setting for setting in OPTIONS}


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
