"""Settings as the query of a link. Saved links must open for good: add keys, never change one."""

from collections.abc import Sequence
from dataclasses import replace

from fairness.analysis.formats.link_values import (
    read_population,
    read_rules,
    read_scorecard_text,
    read_whole_number,
    write_population,
    write_rules,
    write_scorecard_text,
)
from fairness.analysis.settings import Choice, Inputs, Settings, default_goal
from fairness.core.evidence.ratios import Screen
from fairness.core.goal import Goal
from fairness.core.phrases import listing
from fairness.core.setting import Texts, declared, read_texts, write_texts
from fairness.data.bundled import BUNDLED
from fairness.data.load import preset_roles
from fairness.data.roles import Roles
from fairness.data.source import Bundled, File, Simulated
from fairness.errors import InputError
from fairness.scoring.training import PRESETS, Training

Query = Texts

LONGEST_QUERY = 4000
_SIMULATED = "simulated"
# A link's key is its setting's name, but for these. A preset is given as a model.
_OTHER_KEYS = {"leave_out": "left_out", "report_only": "reported_only", "preset": "model"}
_LINKED = (
    *(s for s in declared(Roles) if s.of_groups),
    *declared(Training, Goal, Settings, Screen),
)
_KEY_OF = {s.name: _OTHER_KEYS.get(s.name, s.name) for s in _LINKED}
KEYS = {"data", "population", "sample", "policy", "rule", "scorecard", *_KEY_OF.values()}
_LISTS = {"population", "rule", *(_KEY_OF[s.name] for s in _LINKED if s.repeated)}


def write_query(settings: Settings) -> dict[str, list[str]]:
    """The query that reopens these settings, or an error if it would open anything else."""
    source = settings.inputs.source
    if isinstance(source, File) or settings.chosen_by == "file":
        raise InputError(
            "A link never holds anything from an upload. To make one, choose a bundled dataset "
            "and set the policy here."
        )
    changes = _write_changes(settings, _usual(source))
    query = _write_source(settings.inputs) | changes | _write_choice(settings)
    try:
        if read_query(query).inputs == settings.inputs:
            return query
    except InputError:
        pass
    raise InputError(
        "A link cannot hold these columns or groups. To make one, choose a dataset and its "
        "groups in the sidebar."
    )


def read_query(query: Query) -> Settings:
    """The settings that a query asks for. None of them is more work than a page offers."""
    _check_keys(query)
    query = {key: values for key, values in query.items() if values}
    usual = _usual(_read_source(query))
    texts = {name: query[key] for name, key in _KEY_OF.items() if key in query}
    if "model" in texts:
        del texts["model" if texts["model"][0].lower() in PRESETS else "preset"]
    if "feature" in texts:
        texts["feature"] = list(dict.fromkeys(texts["feature"]))
    inputs = replace(
        usual.inputs,
        roles=replace(usual.inputs.roles, **read_texts(Roles, texts)),
        training=replace(usual.inputs.training, **read_texts(Training, texts)),
    )
    if inputs.roles.score is not None and ("model" in query or "feature" in query):
        raise InputError("It names a model, but that data comes with its own scores.")
    _check_grouping(inputs, usual.inputs)
    goal = replace(usual.goal, **read_texts(Goal, texts))
    screen = Screen(**read_texts(Screen, texts))
    return Settings(inputs, goal, _read_choice(query), screen=screen, **read_texts(Settings, texts))


def _usual(source: Bundled | Simulated) -> Settings:
    """What a link means by the settings that it leaves out."""
    return Settings(replace(Inputs.usual(source), roles=preset_roles(source)), default_goal(source))


def _write_source(inputs: Inputs) -> dict[str, list[str]]:
    """The dataset, groups and model are always named, so that no later default changes them."""
    source = inputs.source
    if isinstance(source, Simulated):
        sample = {"sample": [str(source.seed)]} if source.seed else {}
        return {"data": [_SIMULATED], "population": write_population(source.groups), **sample}
    model = {"model": [str(inputs.training.model)]} if inputs.roles.score is None else {}
    return {"data": [source.name], "group": list(inputs.roles.groups), **model}


def _write_changes(settings: Settings, usual: Settings) -> dict[str, list[str]]:
    texts = (
        write_texts(settings.inputs.roles, usual.inputs.roles)
        | write_texts(settings.inputs.training, usual.inputs.training)
        | write_texts(settings.goal, usual.goal)
        | write_texts(settings, usual)
        | write_texts(settings.screen, usual.screen)
    )
    return {key: texts[name] for name, key in _KEY_OF.items() if texts.get(name)}


def _write_choice(settings: Settings) -> dict[str, list[str]]:
    if settings.given:
        table = settings.given.scorecard
        return {"rule": write_rules(settings.given)} | (
            {"scorecard": [write_scorecard_text(table)]} if table else {}
        )
    return {"policy": ["best"]} if settings.is_solved else {}


def _check_keys(query: Query) -> None:
    if sum(len(key) + len(value) for key in query for value in query[key]) > LONGEST_QUERY:
        raise InputError(f"It is longer than {LONGEST_QUERY:,} characters.")
    for key, values in query.items():
        if key not in KEYS:
            raise InputError(f"{key[:40]!r} is not a setting that a link can hold.")
        if len(values) > 1 and key not in _LISTS:
            raise InputError(f"It gives {key!r} more than once.")


def _read_source(query: Query) -> Bundled | Simulated:
    name = _one_of(query, "data", [*BUNDLED, _SIMULATED], default="adult")
    if name == _SIMULATED:
        groups = read_population(query.get("population", ()))
        return Simulated(groups, read_whole_number("sample", query.get("sample", ["0"])[0]))
    if "population" in query or "sample" in query:
        raise InputError(f"A population and a sample are only for data={_SIMULATED}.")
    return Bundled(name)


def _check_grouping(inputs: Inputs, usual: Inputs) -> None:
    """Any column can be banded, as on the Data page, whose limit on groups holds here too."""
    source, roles = inputs.source, inputs.roles
    offered = BUNDLED[source.name].group_choices.values() if isinstance(source, Bundled) else ()
    banded = {band.column for band in roles.bands}
    others = tuple(column for column in roles.groups if column not in banded)
    if others not in ((), usual.roles.groups, *offered):
        raise InputError(
            f"It groups {source.name} by {listing(others)}, which the sidebar does not offer."
        )


def _read_choice(query: Query) -> Choice:
    if "rule" not in query:
        if "scorecard" in query:
            raise InputError("It gives a scorecard, but no rule for the adjusted score.")
        named = _one_of(query, "policy", ["today", "best"], default="today")
        return "goal" if named == "best" else "baseline"
    if "policy" in query:
        raise InputError("It gives both a policy and rules.")
    scorecard = read_scorecard_text(query["scorecard"][0]) if "scorecard" in query else None
    return replace(read_rules(query["rule"]), scorecard=scorecard)


def _one_of(query: Query, key: str, allowed: Sequence[str], default: str) -> str:
    value = query.get(key, [default])[0]
    if value.lower() not in allowed:
        raise InputError(f"Its {key} is {value[:40]!r}, which is not one of {', '.join(allowed)}.")
    return value.lower()
