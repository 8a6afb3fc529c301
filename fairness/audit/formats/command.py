"""The command line that repeats an analysis."""

import shlex
from dataclasses import replace

from fairness.audit.analysis import Analysis
from fairness.audit.audit import Audit
from fairness.audit.settings import Inputs, Settings
from fairness.errors import flag_for
from fairness.io.bundled import BUNDLED
from fairness.io.files.reading import ReadOptions
from fairness.io.roles import MERGE, Roles
from fairness.io.source import Bundled, File, Simulated, Source
from fairness.metrics.impact_ratios import ImpactSettings
from fairness.models.training import Training
from fairness.policy.goal import Goal
from fairness.policy.levels import word_at
from fairness.setting import SWITCH, Texts, declared, write_number, write_texts

POLICY_FILE = "policy.json"

_KINDS = {
    s.name: s.kind for s in declared(ReadOptions, Roles, Training, Goal, Settings, ImpactSettings)
}


def repeating_command(audit: Audit) -> str | None:
    """None for simulated data, which has no file. A given policy is read from ``POLICY_FILE``."""
    settings, inputs = audit.settings, audit.settings.inputs
    if isinstance(inputs.source, Simulated):
        return None
    if (analysis := audit.analysis) is None:
        return shlex.join(["evenodds", "audit", *_decision_arguments(settings)])
    roles = inputs.roles.without_decision()
    arguments = data_arguments(inputs.source, inputs.reading, roles, inputs.training)
    arguments += _arguments(_policy_texts(analysis) | _limits(settings))
    return shlex.join(["evenodds", "fit" if analysis.scored.tuning else "audit", *arguments])


def data_arguments(
    source: Source, reading: ReadOptions, roles: Roles, training: Training
) -> list[str]:
    """DATA and the flags that differ from its defaults, unquoted.

    A simulation has no file, so its arguments name one that holds its table.

    >>> roles = Roles("income", ("race",), ">50K")
    >>> data_arguments(Bundled(), ReadOptions(), roles, Training(seed=1))
    ['adult', '--group', 'race', '--seed', '1']
    """
    usual = Inputs.usual(source)
    texts = write_texts(reading, usual.reading) | write_texts(roles, usual.roles)
    preset = BUNDLED[source.name].reporting_on_small(roles) if isinstance(source, Bundled) else None
    if preset and preset.reported_only:
        texts["report_only"] = [] if preset == roles else list(roles.reported_only or [""])
    if "outcome" in texts:  # changing the outcome resets the default positive value
        texts["positive"] = write_texts(roles)["positive"]
    fixed = replace(training, preset=None, salt=None) if training.preset else usual.training
    texts |= write_texts(training, fixed)
    if roles.score is not None:
        texts |= {"model": [], "feature": []}
    return [_data(source), *_arguments(texts)]


def _decision_arguments(settings: Settings) -> list[str]:
    """The arguments for an audit of recorded decisions. Any baseline is written with the roles."""
    inputs = settings.inputs
    untrained = Inputs.usual(inputs.source).training
    texts = {"policy": [POLICY_FILE] if settings.given else []} | _limits(settings)
    texts |= _judging(settings.goal) if inputs.roles.outcome else {"margin": []}
    data = data_arguments(inputs.source, inputs.reading, inputs.roles, untrained)
    return [*data, *_arguments(texts)]


def _limits(settings: Settings) -> dict[str, list[str]]:
    changed = write_texts(settings, Settings(settings.inputs))
    return (
        {"margin": write_texts(settings)["margin"]}
        | changed
        | write_texts(settings.impact_settings)
    )


def _judging(goal: Goal) -> dict[str, list[str]]:
    texts = write_texts(goal)
    return {s.name: texts[s.name] for s in declared(Goal) if not s.solving}


def _data(source: Source) -> str:
    if isinstance(source, File):
        mistakable = source.name in BUNDLED or source.name.startswith("-")
        return f"./{source.name}" if mistakable else source.name
    return source.name if isinstance(source, Bundled) else "simulated.csv"


def _policy_texts(analysis: Analysis) -> dict[str, list[str]]:
    """The options that name the policy, and the parts of the goal that affect its result."""
    settings, dataset = analysis.settings, analysis.dataset
    goal = write_texts(settings.goal.applied)
    if Settings.usual(settings.inputs).number_is_default and analysis.scored.keeps_number:
        goal["selection_rate"] = goal["selection_rate"] or ["any"]
    judging = _judging(settings.goal) | (
        {"capacity": goal["capacity"]} if analysis.scored.tuning else {}
    )
    if settings.given:
        return {"policy": [POLICY_FILE], **judging}
    if settings.is_today and dataset.score_order:
        lower = dataset.lower_is_positive
        word = word_at(dataset.score_order, dataset.baseline, lower_is_positive=lower)
        return {"cutoff": [word], **judging}
    if settings.is_today:
        cutoff = -dataset.baseline if dataset.lower_is_positive else dataset.baseline
        return {"cutoff": [write_number(cutoff)], **judging}
    return (
        goal
        if settings.goal.method_info.adjusts
        else goal | {"adjust": [], "rising": [], "falling": []}
    )


def _arguments(texts: Texts) -> list[str]:
    return [word for name in texts for text in texts[name] for word in _words(name, text)]


def _words(name: str, text: str) -> list[str]:
    flag, kind = flag_for(name), _KINDS.get(name)
    if kind is SWITCH:
        return [flag] if kind.read(text) else []
    if kind is MERGE:
        # A leading space stops a name like "-1" being parsed as a flag. It is stripped on reading.
        return [flag, *(f" {word}" if word.startswith("-") else word for word in shlex.split(text))]
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]
