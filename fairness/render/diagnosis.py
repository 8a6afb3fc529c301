"""A diagnosis in sentences and tables. Everything here is plain text, not yet escaped."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from fairness.audit.audit import Audit
from fairness.audit.diagnosis.column import FEWEST, Condition
from fairness.audit.diagnosis.diagnose import ColumnGap, Diagnosis, harms
from fairness.audit.diagnosis.segments import Segment
from fairness.audit.diagnosis.within import Gap
from fairness.findings import Finding
from fairness.metrics.evaluation import selects_almost
from fairness.metrics.measures import MEASURES, MISTAKES
from fairness.render import words
from fairness.wording import Wording, capitalised, listing

NO_EXCUSE = (
    "This describes the gap, and does not excuse it: a column may itself be a stand-in for the "
    "group."
)
TOO_LITTLE_OVERLAP = "the groups have too few people alike to say"
EARLIER = "These stood out under today’s cutoff."

# A gap "all but disappears" if at most this share remains and its interval includes zero.
_HARDLY_ANY = 1 / 3
_PLAIN_WORDS = re.compile("(?!.*(num|nbr|cnt)([-_ ]|$))[a-z]{2,}([-_ ][a-z]{2,})*")
# Findings that block no pass, but bear on what a diagnosis shows.
_IN_DOUBT = (
    *("baseline-off-scale", "outcomes-one-sided", "no-adjustments", "gap-exceeds-tolerance"),
    *("column-reveals-group", "column-looks-protected"),
)


def headline(diagnosis: Diagnosis) -> str:
    """The opening sentence: which column accounts for the gap, if one has been confirmed to."""
    gap, wording = diagnosis.gap, diagnosis.dataset.wording
    if not diagnosis.columns:
        return (
            "This table has no other column to look into. Add some that describe each person, such "
            "as age, region or income, and load it again."
        )
    if gap is None:
        return f"No gap can be measured: that takes two groups with {FEWEST} people to a rate."
    counts = diagnosis.cases.confusion
    if almost := selects_almost(counts.tpr, counts.fpr):
        who = "Hardly anyone" if almost == "nobody" else "Nearly everyone"
        return wording.fill(
            "{who} is {selected} ({share}), so the gap says little. Check that the cutoff is the "
            "one that you use.",
            who=who,
            share=words.percent(counts.selection_rate),
        )
    if unmeasured := [m for m in diagnosis.measures if m not in diagnosis.compared]:
        return (
            f"There are too few people to compare {_shares(unmeasured, wording)}, so this is about "
            f"{_shares(diagnosis.compared, wording)} alone. {_answer(diagnosis, gap)}"
        )
    if (every := diagnosis.gap_of_all) > gap.interval()[1]:
        return (
            f"Over all groups the measured gap is {words.points(every)}. "
            f"{' '.join(uncompared(diagnosis))} What follows is about the others. "
            f"{_answer(diagnosis, gap)}"
        )
    return _answer(diagnosis, gap)


def chart_note(diagnosis: Diagnosis) -> str:
    """What the gap is, and what the colour means."""
    note = _definition(diagnosis)
    if any(each.change for each in diagnosis.columns):
        note += " In colour, it surely differs from everyone’s, in both halves of the people."
    return note


def table_note(diagnosis: Diagnosis, shown: int) -> str:
    note = (
        f"{_definition(diagnosis)} It is in points, among people who share a value of the column. "
        "“Reveals” is the AUC with which the column alone tells the groups apart, from 0.5 to 1."
    )
    columns = len(diagnosis.columns)
    cut_short = f"Of {columns} columns, these leave least, or surely change it."
    rest = [cut_short] if columns > shown else []
    return " ".join([note, *uncompared(diagnosis), *rest])


def column_sentence(found: ColumnGap, diagnosis: Diagnosis) -> str:
    """A sentence on one column: the gap within its values, and how well it predicts the group."""
    name, gap = spoken(found.column.name), found.gap
    left = f"the gap is {gap_with_range(gap)}" if gap else TOO_LITTLE_OVERLAP
    among = f"Among {_same_value_phrase(found)}, {left}. " if diagnosis.gap else ""
    return (
        f"{among}On its own, {name} reveals {group_words(diagnosis)} with an AUC of "
        f"{found.reveals_group:.2f}, where 0.5 is not at all and 1 is fully."
    )


def gap_with_range(gap: Gap) -> str:
    return f"{words.points(gap.size)} (95% range {words.points_range(gap.interval())})"


def group_words(diagnosis: Diagnosis) -> str:
    roles = diagnosis.dataset.roles
    return spoken(roles.groups[0]) if len(roles.groups) == 1 and not roles.merges else "the group"


def rows_sentence(diagnosis: Diagnosis, audit: Audit) -> str:
    """A sentence on which decisions are diagnosed, and on which rows."""
    dataset, goal = diagnosis.dataset, audit.policy.goal if audit.policy else None
    subject = audit.settings.policy_name if audit.analysis else "The recorded decisions"
    if audit.analysis and audit.settings.is_today:
        subject += f" ({dataset.written(dataset.baseline)})"
    elif audit.analysis and goal and goal.method == "adjusted":
        subject += f" (by {words.listed(goal.adjust)})"
    people = words.number(diagnosis.cases.people)
    if diagnosis.spares_held_out:
        return f"{subject}, on {people} people in the tuning rows. No held-out row is looked at."
    if dataset.has_outcomes:
        return f"{subject}, on all {people} people with an outcome."
    return dataset.wording.fill(
        "{subject}, on all {n} people. Mistakes cannot be measured, so the gap is in the share "
        "{selected}.",
        subject=subject,
        n=people,
    )


def segments_title(diagnosis: Diagnosis) -> str:
    dataset = diagnosis.dataset
    if dataset.has_outcomes:
        return "Who bears the mistakes"
    return f"Who is most often {MEASURES[harms(dataset)[0]].named(dataset.wording)}"


def cautions(audit: Audit) -> list[Finding]:
    """The findings that cast doubt on the error rates or on an adjusted score."""
    return [f for f in audit.notes if f.blocks or f.code in _IN_DOUBT]


def uncompared(diagnosis: Diagnosis) -> Iterator[str]:
    """Sentences naming the groups that are too small to be included in the gap."""
    dataset, rates = diagnosis.dataset, defaultdict[str, list[str]](list)
    for measure, codes in diagnosis.compared.items():
        counted = {dataset.groups[code] for code in codes} | dataset.reported_only
        if few := [name for name in dataset.groups if name not in counted]:
            rates[listing(few)].append(measure)
    for names, measures in rates.items():
        share = _shares(measures, dataset.wording)
        yield f"There are too few people in {names} to compare {share}."


def unexamined(diagnosis: Diagnosis) -> str:
    reasons = "; ".join(f"{name!r} {reason}" for name, reason in diagnosis.left_out.items())
    return reasons and f"Not examined: {reasons}."


def segments_sentence(diagnosis: Diagnosis) -> str:
    """How the segments were confirmed, or why there is none."""
    wording, cases = diagnosis.dataset.wording, diagnosis.cases
    if diagnosis.segments:
        return (
            "Each segment was found on one half of the people, and confirmed on the other. The "
            f"figures are those of the confirming {words.number(diagnosis.confirming_people)}."
        )
    searched = [m for m in harms(diagnosis.dataset) if cases.open_to(m).people >= 4 * FEWEST]
    if not searched:
        return "There are too few people to find a segment on one half and confirm it on the other."
    counts = cases.confusion
    usual = (f"{words.percent(counts.rate(m), 0)} {MEASURES[m].named(wording)}" for m in searched)
    return (
        "Nothing stands out. No segment was confirmed to fare far worse than people in general "
        f"({', '.join(usual)}), though a small one could go unseen."
    )


def segment_name(segment: Segment) -> str:
    """A segment's conditions as a phrase. Two conditions on one column are joined as a range."""
    tests: dict[str, list[str]] = {}
    for condition in sorted(segment.where, key=lambda condition: condition.op != ">"):
        tests.setdefault(condition.column, []).append(_condition_text(condition))
    columns = dict.fromkeys(condition.column for condition in segment.where)
    phrase = words.listed([f"{spoken(name)} is {' and '.join(tests[name])}" for name in columns])
    return capitalised(phrase) if _PLAIN_WORDS.fullmatch(segment.where[0].column) else phrase


def segment_sentence(segment: Segment, wording: Wording) -> str:
    who = {"missed": " who {positive}", "fpr": " who {negative}"}.get(segment.mistake, "")
    rate, others = (share_text(share) for share in (segment.rate, segment.others))
    before = None if segment.today is None else share_text(segment.today)
    today = f" At today’s cutoff, {before} of them are." if before else ""
    return (
        f"Of {words.number(segment.people)} such people{wording.fill(who)}, {rate} are "
        f"{MEASURES[segment.mistake].named(wording)}, against {others} of the rest.{today}"
    )


def share_text(share: float) -> str:
    return words.percent(share, 1 if 0 < share < 0.095 else 0)


def spoken(column: str) -> str:
    """A name made of plain words reads as those words. Any other stays as it is written.

    >>> spoken("marital-status"), spoken("PAY_0"), spoken("n_visits")
    ('marital status', 'PAY_0', 'n_visits')
    """
    return re.sub("[-_]", " ", column) if _PLAIN_WORDS.fullmatch(column) else column


def _answer(diagnosis: Diagnosis, gap: Gap) -> str:
    if narrower := [each for each in diagnosis.columns if each.change == "narrower"]:
        return _changed(narrower[0], gap)
    wider = [each for each in reversed(diagnosis.columns) if each.change == "wider"]
    if gap.interval()[0] > 0:
        start = f"No single column clearly accounts for the gap of {gap_with_range(gap)}."
    else:
        start = f"There is no clear gap to account for: it is {gap_with_range(gap)}."
    return " ".join([start, *(_changed(each, gap) for each in wider[:1])])


def _definition(diagnosis: Diagnosis) -> str:
    share = _shares(diagnosis.compared, diagnosis.dataset.wording)
    return f"The gap is the largest difference between groups in {share}."


def _shares(measures: Iterable[str], wording: Wording) -> str:
    return f"the share {' or '.join(MEASURES[m].named(wording) for m in measures)}"


def _changed(found: ColumnGap, plain: Gap) -> str:
    assert found.gap is not None
    verb = "widens" if found.change == "wider" else "narrows"
    if found.gap.size <= _HARDLY_ANY * plain.size and found.gap.interval()[0] == 0:
        verb = "all but disappears"
    return (
        f"Among {_same_value_phrase(found)}, the gap {verb}: from {words.points(plain.size)} to "
        f"{words.number(100 * found.gap.size, 1)} "
        f"(95% range {words.points_range(found.gap.interval())})."
    )


def _same_value_phrase(found: ColumnGap) -> str:
    return f"people of {'about ' if found.column.edges else ''}the same {spoken(found.column.name)}"


def _condition_text(condition: Condition) -> str:
    _, op, value = condition
    if value is None:
        return "not known"
    if isinstance(value, str):
        shown = listing([value])
    else:  # no thousands separator in a number that could be a year
        shown = f"{value:{',' if abs(value) > 2_200 else ''}.15g}".replace("-", "−")
    return {"==": "{}", "!=": "not {}", "<=": "{} or less", ">": "over {}"}[op].format(shown)


def columns_table(diagnosis: Diagnosis, most: int | None = None) -> pd.DataFrame:
    """The overall gap, and then the gap within each column's values, in percentage points.

    After the first ``most`` columns, only those confirmed to change the gap are listed.
    """
    by_measure = diagnosis.compared if len(diagnosis.compared) > 1 else {}

    def row(gap: Gap | None, reveals: str) -> dict[str, str]:
        parts = {
            f"Gap: {MEASURES[measure].named(diagnosis.dataset.wording)}": (
                words.number(100 * gap.by_measure[measure], 1) if gap else ""
            )
            for measure in by_measure
        }
        unknown = "too little overlap" if diagnosis.gap else words.UNDEFINED
        return {
            "Gap": words.number(100 * gap.size, 1) if gap else unknown,
            "95% range": words.points_range(gap.interval()) if gap else "",
            **parts,
            f"Reveals {group_words(diagnosis)}": reveals,
        }

    shown = [c for at, c in enumerate(diagnosis.columns) if most is None or at < most or c.change]
    rows = [row(diagnosis.gap, ""), *(row(c.gap, f"{c.reveals_group:.2f}") for c in shown)]
    names = pd.Index(["(everyone)", *(c.column.name for c in shown)], name="Within")
    return pd.DataFrame(rows, names)


def segments_table(segments: Sequence[Segment], wording: Wording) -> pd.DataFrame:
    """A row for each segment. It counts only people who could suffer that mistake."""

    def row(segment: Segment) -> dict[str, str]:
        rates = {
            "Rate": segment.rate,
            "At today’s cutoff": segment.today,
            "The rest": segment.others,
        }
        return {
            "Mistake" if segment.mistake in MISTAKES else "Decision": MEASURES[
                segment.mistake
            ].named(wording),
            wording.slots["People"]: words.number(segment.people),
            **{label: share_text(rate) for label, rate in rates.items() if rate is not None},
        }

    names = pd.Index(list(map(segment_name, segments)), name="Segment")
    return pd.DataFrame(list(map(row, segments)), names)
