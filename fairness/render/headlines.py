"""The sentences that open a review, the same on the page, in the report and in a summary."""

from collections.abc import Iterator

from fairness.audit.audit import Audit, Part, blank_shares
from fairness.audit.disclosure import Disclosure
from fairness.audit.impact import selection_of
from fairness.findings import MISSING_DATA
from fairness.metrics.evaluation import Evaluation
from fairness.metrics.measures import MEASURES, MISTAKES
from fairness.metrics.verdict import Verdict
from fairness.render import words
from fairness.render.document import Headline
from fairness.render.periods import time_sentences
from fairness.render.ratios import favour, impact_reason, one_sided_sentence
from fairness.render.verdict import VERDICT_LABELS, gap_reason, verdict_label
from fairness.wording import Wording, capitalised, listed_groups

_IMPACT_LABELS: dict[Verdict | None, str] = {
    "within": "Meets the minimum",
    "exceeds": "Below the minimum",
    "undecided": VERDICT_LABELS["undecided"],
    None: "Impact ratio",
}
_PLAIN_LABELS: dict[Verdict | None, str] = {
    "within": "Within the limits",
    "exceeds": "Exceeds a limit",
    "undecided": VERDICT_LABELS["undecided"],
    None: "No verdict",
}


def headlines(audit: Audit) -> list[Headline]:
    wording, combined = audit.wording, audit.pooled.partitions[-1].by
    if audit.rows == "tuning":
        why = f"no rows were held out, so nothing shows how {audit.subject} treats new people."
        return [Headline("No verdict", why)]

    def reason(part: Part) -> str:
        if isinstance(part.subject, Evaluation):
            text = gap_reason(part.subject, audit.subject, wording)
        else:
            minimum = audit.settings.impact_settings.min_ratio
            text = impact_reason(part.subject, minimum, wording, favour(audit))
        where = "on the held-out rows, " if part.is_held_out else ""
        where = f"in {part.period}, " if part.period else where
        return where + ("" if part.by == combined else f"by {part.by[0]!r} alone, ") + text

    first, *others = audit.parts
    if audit.only_for and first.verdict != "exceeds":
        opening, others = one_sided_sentence(audit), audit.parts
    elif audit.verdict == "undecided" and audit.blockers and _meets_limits(audit):
        opening = f"the figures meet the limits, but {words.listed(audit.obstacles)}."
        others = audit.parts
    else:
        opening = reason(first)
        if why := _undecided_groups(audit, first) or _too_few_people(audit, first):
            opening = f"{why} {capitalised(opening)}"
    if first.by != combined and not first.period and (whole := audit.pooled.evaluation):
        others.insert(0, Part(whole.verdict, whole, combined))
    lines = [Headline(_label(audit, first), opening, audit.verdict)]
    lines += (Headline(_topic(part, first), reason(part)) for part in others if not part.period)
    lines += (Headline("Over time", each) for each in time_sentences(audit.timeline))
    return [*lines, *_waivers(audit)]


def _label(audit: Audit, first: Part) -> str:
    if not isinstance(first.subject, Evaluation):
        return _IMPACT_LABELS[audit.verdict]
    if audit.verdict == "exceeds":
        return verdict_label(first.subject)
    return VERDICT_LABELS[audit.verdict] if audit.verdict else "No verdict"


def _topic(part: Part, first: Part) -> str:
    topic = "Mistakes" if isinstance(part.subject, Evaluation) else "Impact ratio"
    if first.by != part.by:
        return f"{topic} by {words.listed(part.by)}"
    return f"{topic} over all rows" if first.period or first.is_held_out else topic


def _meets_limits(audit: Audit) -> bool:
    return all(check.measured == "within" for check in audit.pooled.checks)


def _too_few_people(audit: Audit, part: Part) -> str:
    """The reason for an undecided verdict, where a gap's interval spans a limit."""
    found = part.subject
    if audit.verdict != "undecided" or not isinstance(found, Evaluation) or not found.gap_interval:
        return ""
    return "there are too few people to tell." if found.disparities.verdict() == "undecided" else ""


def _undecided_groups(audit: Audit, part: Part) -> str:
    """For an undecided verdict, which groups are too small to tell and how many people pass."""
    if isinstance(part.subject, Evaluation):
        measure, sizes = "error_rates", {n: g.n for n, g in part.subject.compared.items()}
    else:
        table = part.subject.tables[-1]
        measure, sizes = "impact_ratio", {name: table.groups[name].n for name in table.favoured}
    own = [c for c in audit.comparisons if (c.by, c.measure) == (part.by, measure)]
    unsure = [each.group for each in own if each.verdict != "within"]
    if audit.verdict != "undecided" or len(own) < 2 or not unsure:
        return ""
    lost = audit.dataset.row_counts.dropped_by_group()
    sizes |= {name: lost[name] for name in unsure if name in lost and not sizes.get(name)}
    share = 1 - sum(sizes.get(name, 0) for name in unsure) / sum(sizes.values())
    names, reference = listed_groups(unsure, most=3), own[0].reference
    why = f"there are too few people to compare {names} with {reference!r}."
    if len(unsure) == len(own):
        return why
    whole = "those compared" if audit.set_aside else "the people"
    return (
        f"{why} The rest, {words.percent(share, 0)} of {whole}, are within the limits in that "
        "comparison."
    )


def _waivers(audit: Audit) -> Iterator[Headline]:
    """Lines that disclose the groups that the user set aside and the warnings they accepted."""
    if audit.set_aside and audit.verdict == "within":
        yield Headline("Set aside", f"this pass says nothing of {listed_groups(audit.set_aside)}.")
    if accepted := audit.settings.accepted:
        shares = blank_shares(audit.dataset) if MISSING_DATA in accepted else ""
        blanks = f" People with blanks are taken to be like the others: {shares}." if shares else ""
        yield Headline("Accepted", f"{words.listed(accepted)}.{blanks}")


def disclosed_headlines(disclosure: Disclosure, wording: Wording) -> list[Headline]:
    """The headlines of a file that is made to be sent: the whole verdict, and what is not shown."""
    lines = headlines(disclosure.audit) if disclosure.audit else []
    if not lines or lines[0].verdict != disclosure.verdict:
        label = _PLAIN_LABELS[disclosure.verdict]
        whole = Headline(label, "this counts groups too small to be shown.", disclosure.verdict)
        lines[:1] = [whole, *(Headline("Among those shown", each.reason) for each in lines[:1])]
    if reason := _small_groups(disclosure, wording):
        lines.append(Headline("Small groups", reason))
    return lines


def _small_groups(disclosure: Disclosure, wording: Wording) -> str:
    fewest, pool = disclosure.min_cell, disclosure.pool
    if not fewest:
        return (
            "none is pooled or withheld, so a figure may tell of one person’s outcome or decision."
        )
    if not disclosure.small:
        return ""
    names = listed_groups(disclosure.small)
    if pool is None:
        return (
            f"with fewer than {fewest} people even when pooled, those in {names} count in the "
            "verdict, and are withheld from every figure."
        )
    figures = [f"{words.percent(selection_of(pool).rate)} are {wording.slots['selected']}"]
    if (known := pool.take(pool.label >= 0)).people >= fewest:
        figures += (
            f"{words.percent(rate)} of those who {who} are {MEASURES[name].named(wording)}"
            for name, who in zip(MISTAKES, (wording.positive, wording.negative), strict=True)
            if (rate := known.confusion.rate(name)) is not None
        )
    return (
        f"with fewer than {fewest} people each, {names} count in the verdict, and are shown "
        f"only pooled. Of their {words.number(pool.people)} people, {words.listed(figures)}."
    )
