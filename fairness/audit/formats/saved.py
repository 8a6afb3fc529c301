"""An analysis as a small JSON file, and back. ``docs/formats.md`` describes the format."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

from fairness.audit.analysis import Analysis, analyse
from fairness.audit.audit import Audit, audit_policy
from fairness.audit.pipeline import audit_decisions
from fairness.audit.rare import has_matched_baseline
from fairness.audit.scored_data import ScoredData
from fairness.audit.settings import Inputs, Settings, View, WriteUp
from fairness.errors import InputError
from fairness.io.baseline import scale_baseline
from fairness.io.files.reading import UTF8, ReadOptions
from fairness.io.roles import Roles
from fairness.io.source import Bundled, File, Simulated, Source
from fairness.metrics.impact_ratios import ImpactSettings
from fairness.metrics.verdict import Verdict, selects_all_or_none, verdict_of, worst_verdict
from fairness.policy.file import FORMAT as POLICY_FORMAT
from fairness.policy.file import policy_to_dict
from fairness.policy.policy import Policy
from fairness.setting import saved_values
from fairness.version import VERSION

if TYPE_CHECKING:
    from fairness.audit.formats.saved_schema import SavedAnalysis

FORMAT = "evenodds-analysis"
FORMAT_VERSION = 3
MAX_BYTES = 10_000_000

_CHOOSE = "Choose a file made by “Save analysis” on the Review page."
_SAME_FIGURE = 1e-9
_OTHER_RATIOS = (
    "The audit is open, but its figures differ from those saved. Either the file was edited, or "
    "this release reads the rows differently."
)


@dataclass(frozen=True)
class Reopened:
    """A reopened analysis, with a ``warning`` if its figures or verdict differ from those saved."""

    audit: Audit
    warning: str | None


def save_analysis(audit: Audit, write_up: WriteUp, looks: int, view: View | None = None) -> str:
    """The choices, the policy and the data's fingerprint, but none of its rows."""
    settings, inputs = audit.settings, audit.settings.inputs
    parts = {
        "reading": inputs.reading,
        "roles": inputs.roles,
        "training": inputs.training,
        "goal": settings.goal,
    }
    if settings.impact_settings != ImpactSettings():
        parts["screen"] = settings.impact_settings
    if view and view != View():
        parts["view"] = view
    rule = audit.policy if audit.analysis else settings.given
    policy = rule and policy_to_dict(rule)
    words = {
        name: each
        for name, each in asdict(write_up).items()
        if name != "sign_off" or write_up.sign_off
    }
    saved = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "release": VERSION,
        "data": _describe(inputs.source, audit.people.sha256),
        **{name: saved_values(part) for name, part in parts.items()},
        "margin": settings.margin,
        "max_rate_ratio": settings.max_rate_ratio,
        "accepted": settings.accepted,
        "min_cell": settings.min_cell,
        **({"control": settings.control} if settings.control else {}),
        "choice": settings.chosen_by,
        "policy": policy,
        "figures": _figures(audit),
        "verdict": audit.verdict,
        "looks": looks,
        "write_up": words,
    }
    return json.dumps(saved, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def read_saved(content: bytes) -> "SavedAnalysis":
    """Check a saved file as far as can be done without its data."""
    from pydantic import ValidationError

    from fairness.audit.formats.saved_schema import SavedAnalysis

    text = _checked_text(content)
    try:
        saved = SavedAnalysis.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "its text"
        why = first["msg"].removeprefix("Value error, ").split(". ")[0].removesuffix(".")
        raise InputError(
            f"The saved analysis is damaged at {where} ({why}). Use another copy of it."
        ) from error
    return saved


def reopen(
    saved: "SavedAnalysis", upload: File | None, scored_data_for: Callable[[Inputs], ScoredData]
) -> Reopened:
    """The saved analysis, on its own data. ``upload`` is that data, if it was a user's file."""
    inputs = Inputs(saved_source(saved, upload), _roles(saved), _reading(saved), saved.training)
    limits = saved.margin, saved.screen, saved.max_rate_ratio, saved.accepted, saved.min_cell
    settings = Settings(inputs, saved.goal, "baseline", *limits)
    settings = replace(settings, control=saved.control)
    if inputs.roles.lacking:
        audit = audit_decisions(replace(settings, choice=saved.policy or "baseline"))
        same = _same_figures(saved, audit)
        return Reopened(audit, _verdict_change(saved, audit) if same else _OTHER_RATIOS)
    scored = scored_data_for(inputs)
    if scored.dataset.sha256 != saved.data.sha256:
        raise InputError(
            f"This release's {saved.data.name!r} is not the data that the analysis was saved on. "
            f"Reopen it with Even Odds {saved.release}."
        )
    if saved.version < 3 and has_matched_baseline(scored.dataset):
        # Earlier releases kept the cutoff that suits the scale, however few people it selected.
        roles = replace(inputs.roles, baseline=scale_baseline(scored.dataset))
        inputs = replace(inputs, roles=roles)
        settings, scored = replace(settings, inputs=inputs), scored_data_for(inputs)
    if saved.choice != "file" and saved.policy and saved.policy.salt != scored.salt:
        # An earlier release derived its salt otherwise. Keeping it keeps everyone's draw.
        inputs = replace(inputs, training=replace(inputs.training, salt=saved.policy.salt))
        settings, scored = replace(settings, inputs=inputs), replace(scored, inputs=inputs)
    audit = audit_policy(_with_saved_policy(saved, settings, scored))
    now = _figures(audit)
    warning = (
        "The analysis is open with its saved policy, but the figures differ from those saved "
        f"(accuracy {now['accuracy']:.3%}, against {saved.figures.accuracy:.3%}). Either the file "
        "was edited, or other versions of the libraries split or score the rows differently."
    )
    same = _same_figures(saved, audit)
    return Reopened(audit, _verdict_change(saved, audit) if same else warning)


def _reading(saved: "SavedAnalysis") -> ReadOptions:
    """The saved read options. Before version 3, UTF-8 stood for the format's own encoding."""
    is_unstated = saved.version < 3 and saved.reading.encoding == UTF8
    return replace(saved.reading, encoding=None) if is_unstated else saved.reading


def _roles(saved: "SavedAnalysis") -> Roles:
    """The saved roles, with "being selected is good" unset where it may have been a default.

    Before version 3 the default was saved as if the user had chosen it. That matters only with a
    minimum impact ratio.
    """
    if saved.version < 3 and saved.screen.min_ratio and saved.roles.selected_is_good:
        return replace(saved.roles, selected_is_good=None)
    return saved.roles


def _verdict_change(saved: "SavedAnalysis", audit: Audit) -> str | None:
    shown = [audit]
    if saved.version < 3 and audit.analysis and saved.roles.decision:
        shown.insert(0, audit_decisions(replace(audit.settings, choice="baseline")))
    for each in shown:
        was, now = (
            saved.verdict if saved.version >= 3 else _earlier_verdict(each),
            each.verdict,
        )
        if was != now:
            rules = "" if saved.version >= 3 else " by the limits of the release that saved it"
            return (
                f"The analysis is open with all its choices, but its verdict has changed: it was "
                f"“{was or 'none'}”{rules}, and is now “{now or 'none'}”."
            )
    return None


def _earlier_verdict(audit: Audit) -> Verdict | None:
    """The verdict as file versions 1 and 2, which do not store it, would have shown it.

    It was based on the held-out gap and on any impact ratio.
    """
    margin = audit.settings.margin
    judged = audit.held_out if audit.analysis else audit.measured
    verdicts: list[Verdict | None] = ["undecided"] if audit.only_for else []
    if judged:
        low, high = judged.gap_interval or (0.0, 1.0)
        is_within = high <= margin and not selects_all_or_none(judged.selection_rate)
        verdicts.append(verdict_of(is_within=is_within, exceeds=low > margin))
    if audit.recorded and audit.pooled.impact_check:
        verdicts.append(audit.pooled.impact_check.measured)
    if timeline := audit.timeline:
        latest = (run.points[-1].verdict for run in (timeline.gaps, timeline.ratios) if run)
        verdicts += (verdict for verdict in latest if verdict == "exceeds")
    return worst_verdict(*verdicts)


def _same_figures(saved: "SavedAnalysis", audit: Audit) -> bool:
    now = _figures(audit)
    return all(abs((now.get(name) or 0) - (was or 0)) < _SAME_FIGURE for name, was in saved.figures)


def _describe(source: Source, sha256: str) -> dict[str, Any]:
    named = {"name": source.name, "sha256": sha256}
    if isinstance(source, Simulated):
        return {"kind": "simulated", **named, "simulation": asdict(source)}
    return {"kind": "file" if isinstance(source, File) else "bundled", **named}


def _figures(audit: Audit) -> dict[str, float | None]:
    if analysis := audit.analysis:
        chosen = analysis.chosen.held_out or analysis.chosen.tuning
        return {name: getattr(chosen, name) for name in ("accuracy", "selection_rate", "gap")}
    measured, sample, lowest = audit.measured, audit.sample, audit.impact and audit.impact.lowest
    return {
        "accuracy": measured.accuracy if measured else None,
        "selection_rate": float(sample.least[sample.is_decided].mean()),
        "gap": measured.gap if measured else None,
        "lowest_ratio": lowest.ratio if lowest else None,
    }


def _checked_text(content: bytes) -> str:
    """The file's text, once it is known to be an analysis in a version that this release reads."""
    if len(content) > MAX_BYTES:
        raise InputError(f"This file is far too large to be a saved analysis. {_CHOOSE}")
    try:
        text = content.decode("utf-8-sig")
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"This file is damaged, or is not a saved analysis: it is not valid JSON. {_CHOOSE}"
        ) from error
    kind = data.get("format") if isinstance(data, dict) else None
    if kind != FORMAT:
        what = "a policy file, not" if kind == POLICY_FORMAT else "not"
        raise InputError(f"This is {what} a saved analysis. {_CHOOSE}")
    if isinstance(data.get("version"), int) and data["version"] > FORMAT_VERSION:
        raise InputError(
            f"The analysis is in version {data['version']} of the file format, which is newer "
            f"than this release reads (version {FORMAT_VERSION}). Upgrade Even Odds."
        )
    return text


def saved_source(saved: "SavedAnalysis", upload: File | None) -> Source:
    data = saved.data
    if data.kind == "simulated":
        return data.simulation
    if data.kind == "bundled":
        return Bundled(data.name)
    if upload is None:
        raise InputError(f"A saved analysis holds no rows. Give its data too: {data.name!r}.")
    if upload.sha256 != data.sha256:
        raise InputError(
            f"{upload.name!r} is different data from that of the analysis: its SHA-256 starts "
            f"{upload.sha256[:12]}, not {data.sha256[:12]}. Choose {data.name!r} exactly as it "
            "was, without saving it again."
        )
    return upload


def _with_saved_policy(saved: "SavedAnalysis", settings: Settings, scored: ScoredData) -> Analysis:
    """Analyse the saved policy exactly as it was saved.

    It keeps its label, such as the baseline or the best policy, only if that choice still yields
    the same rule.
    """
    policy = saved.policy
    assert policy is not None
    if policy.lower_is_positive != scored.dataset.lower_is_positive:
        raise InputError("The saved analysis is damaged: its policy reads scores the other way.")
    bare = Policy(policy.group_rules, policy.everyone, goal=policy.goal, scorecard=policy.scorecard)
    if saved.choice == "file":
        return analyse(replace(settings, choice=policy), scored)
    if saved.choice == "hand":
        return analyse(replace(settings, choice=bare), scored)
    with suppress(InputError):  # a goal that no longer has a solution
        again = analyse(replace(settings, choice=saved.choice), scored)
        found = again.chosen.policy
        if _rule(found) == _rule(policy):
            return again
    return analyse(replace(settings, choice=scored.complete(bare)), scored)


def _rule(policy: Policy) -> object:
    return policy.group_rules, policy.everyone, policy.scorecard
