"""A review for someone with five minutes and no statistics: who, how sure, and what to do."""

from collections.abc import Iterator
from functools import partial

from fairness.audit.audit import Audit
from fairness.audit.burden import Burden
from fairness.audit.review import Review
from fairness.findings import BLOCKING, SMALL_GROUPS
from fairness.metrics.changes import NOTICEABLE
from fairness.metrics.measures import MEASURES, harm
from fairness.metrics.verdict import Verdict
from fairness.models.training import MODEL_LABELS
from fairness.render import words
from fairness.render.document import Chart, Item
from fairness.render.figures.burden import burden_figure, shown_groups
from fairness.render.policy import rule_sentence, uses_group_phrase
from fairness.render.price import lottery_sentence, mistakes_change
from fairness.render.ratios import basis_sentence
from fairness.render.verdict import fate, whose_rate
from fairness.wording import Wording, capitalised, listed_groups

_OF_A_PROPOSAL: dict[Verdict | None, str] = {
    "within": "The proposed policy brings the groups within the limits.",
    "exceeds": "The proposed policy still exceeds a limit.",
    "undecided": "{why} to confirm that the proposed policy keeps every group within the limits.",
    None: "The proposed policy has not been judged.",
}
_AS_IT_IS: dict[Verdict | None, str] = {
    "within": "The differences are within the limits.",
    "exceeds": "A limit is exceeded.",
    "undecided": "{why} to confirm that every group is within the limits.",
    None: "",
}


def _proposal(audit: Audit) -> Review | None:
    return audit.review if audit.review and audit.review.is_change else None


def answer(audit: Audit, burden: Burden | None, verdict: Verdict | None) -> str:
    """The whole review in a few short sentences."""
    today = f" {_today(audit)}" if _proposal(audit) or _is_assumed(audit) else ""
    who = f"No group is shown to be treated worse{today}."
    if burden and burden.is_sure:
        worse, period = "worse" if burden.is_large else "slightly worse", burden.part.period
        when = f"were treated {worse} in {period}" if period else f"are treated {worse}{today}"
        who = f"{capitalised(audit.wording.members(burden.worse))} {when}{_if_good(audit)}."
    is_blocked = audit.only_for or set(audit.blockers) - {SMALL_GROUPS}
    why = "More must be known about the data" if is_blocked else "There are too few people"
    verdicts = _OF_A_PROPOSAL if _proposal(audit) else _AS_IT_IS
    sentences = [who, verdicts[verdict].format(why=why)]
    if audit.set_aside and (verdict == "within" or not (burden and burden.is_sure)):
        sentences.append(f"This says nothing of {listed_groups(audit.set_aside)}.")
    return " ".join(filter(None, sentences))


def _is_assumed(audit: Audit) -> bool:
    """Whether today's cutoff is only our stand-in, and says nothing of anyone's real practice."""
    return bool(
        audit.analysis and audit.analysis.has_today and audit.dataset.roles.baseline is None
    )


def _today(audit: Audit) -> str:
    return "under one cutoff for all" if _is_assumed(audit) else "today"


def _if_good(audit: Audit) -> str:
    """Who is worse off can turn on which way is good, so a guess at that is stated with it."""
    is_guessed = audit.dataset.roles.selected_is_good is None
    return audit.wording.fill(", if being {selected} is good for a person") if is_guessed else ""


def decision_item(audit: Audit) -> Item:
    """What is being decided, for a reader who has not seen the data."""
    wording, sentences = audit.wording, []
    if audit.recorded:
        sentences.append(basis_sentence(audit.recorded.record))
    elif analysis := audit.analysis:
        sentences.append(wording.fill("A score is used to pick out people who {positive}."))
        if analysis.has_today:
            scores = analysis.scored.distinct_scores()
            rule = rule_sentence(analysis.baseline.policy, "", wording, scores)
            stand_in = "No cutoff was named, so this stands in for today’s rule"
            sentences.append(f"{stand_in if _is_assumed(audit) else 'Today’s rule'}: {rule}.")
    if audit.measured:
        template = (
            "Someone is “{missed}” if they should have been {selected} and are not, and "
            "“{wrongly_flagged}” in the opposite case."
        )
        sentences.append(wording.fill(template))
    return Item("The decision", " ".join(sentences))


def burden_items(audit: Audit, burden: Burden | None) -> Iterator[Item]:
    if burden is None:
        return
    wording, pair = audit.wording, burden.pair
    worse, better = (wording.members(name) for name in (burden.worse, burden.better))
    own, theirs = map(words.percent, pair.shares if burden.is_harm else pair.shares[::-1])
    when = (
        f"in {burden.part.period}, "
        if burden.part.period
        else f"{_today(audit)}, "
        if _proposal(audit)
        else ""
    )
    rates = (
        f"{when}{own} of {worse}{whose_rate(pair.rate, wording)} are {fate(pair, wording)}, "
        f"against {theirs} of {better}."
    )
    if not burden.is_sure:
        nobody = "No group that is compared" if audit.set_aside else "Nobody"
        yield Item(
            "Who is treated worse", f"{nobody}, as far as these rows show. {capitalised(rates)}"
        )
        yield Item(
            "How sure", f"That is the clearest difference, and it could be chance.{_doubt(audit)}"
        )
        return
    sentences = [f"{capitalised(worse)}{_if_good(audit)}.", capitalised(rates)]
    if burden.excess is not None and burden.people is not None:
        sentences.append(
            f"That is about {words.number(burden.excess)} {'more' if burden.is_harm else 'fewer'} "
            f"of these {words.number(burden.people)} {wording.slots['people']} than if "
            "the rates were equal."
        )
    if not burden.is_harm and pair.rate != "selection_rate":
        sentences.append("That mistake is in a person’s favour, and they get it less often.")
    yield Item("Who is treated worse", " ".join(sentences))
    ends = words.points_range((max(pair.interval[0], 0), pair.interval[1]))
    sure = f"Chance does not explain it. The true difference is very likely {ends} in every 100."
    if shown_groups(burden)[0] != burden.worse:
        sure += " Other groups look worse off, but on too few people to be as sure."
    yield Item("How sure", sure + _doubt(audit))


def _doubt(audit: Audit) -> str:
    is_warned = any(f.blocks and f.code not in audit.settings.accepted for f in audit.findings)
    return " A warning about the measurement is still open." if is_warned else ""


def burden_chart(burden: Burden | None, wording: Wording) -> Chart | None:
    if burden is None:
        return None
    whose, groups = whose_rate(burden.pair.rate, wording), next(iter(burden.shares.values()))
    title = f"{capitalised(fate(burden.pair, wording))}, as a share of the people{whose}"
    title += f", in {burden.part.period}" if burden.part.period else ""
    if (shown := len(shown_groups(burden))) < len(groups):
        title += f" ({shown} of {len(groups)} groups)"
    return Chart(f"{title}, in each group.", partial(burden_figure, burden, title))


def proposal_items(audit: Audit, burden: Burden | None) -> Iterator[Item]:
    if (review := _proposal(audit)) is None:
        return
    yield Item("What is proposed", " ".join(filter(None, _proposed(review, burden))))
    yield Item("What that costs", " ".join(_costs(review)))


def _proposed(review: Review, burden: Burden | None) -> Iterator[str]:
    policy = review.analysis.chosen.policy
    kind = (
        "a rule for each group, in place of one for all"
        if policy.uses_group
        else "a new cutoff for all"
    )
    if policy.transforms_score:
        kind = "one cutoff for all, on a score that a short table of points adjusts"
    if policy.proxies:
        kind += f". It {uses_group_phrase(policy)}"
    yield f"“{review.analysis.settings.policy_name}”: {kind}."
    if burden and len(burden.shares) > 1:
        *_, after = burden.shares.values()
        own, theirs = (words.percent(after.get(name)) for name in (burden.worse, burden.better))
        yield f"Those two rates become {own} and {theirs}."
    if policy.has_lottery:
        yield f"At some scores, the decision is random. {lottery_sentence(review)}"


def _costs(review: Review) -> Iterator[str]:
    assert review.today is not None
    wording, before, after = review.wording, review.today, review.chosen
    yield mistakes_change(review)
    yield wording.fill(
        "{after} are {selected}, against {before} today.",
        after=words.percent(after.selection_rate),
        before=words.percent(before.selection_rate),
    )
    mistake = harm(wording.selected_is_good)
    losers = [
        name
        for name, group in after.groups.items()
        if (group.rate(mistake) or 0) - (before.groups[name].rate(mistake) or 0) > NOTICEABLE
    ]
    if losers:
        where = "every group" if len(losers) == len(after.groups) else listed_groups(losers, 3)
        shifts = (review.shifts[name] for name in losers)
        more = sum(s.missed if wording.selected_is_good else s.wrongly_flagged for s in shifts)
        how = MEASURES[mistake].named(wording)
        yield f"In {where}, about {words.number(more)} more are {how} than today."


def assumptions_item(audit: Audit) -> Item:
    settings, dataset, wording = audit.settings, audit.dataset, audit.wording
    is_good = {True: "is good", False: "is bad", None: "was taken to be good"}
    sentences = [
        wording.fill(
            "Being {selected} {worth} for a person.", worth=is_good[dataset.roles.selected_is_good]
        )
    ]
    if audit.measured:
        ratio = settings.max_rate_ratio
        sentences.append(
            f"The limits: two groups’ rates may differ by at most {100 * settings.margin:g} in 100"
            + (f", and neither may be over {ratio:g} times the other." if ratio else ".")
        )
    if minimum := settings.impact_settings.min_ratio:
        sentences.append(
            f"A group must be favoured at least {minimum:g} times as often as another."
        )
    if audit.analysis and audit.analysis.scored.scores.model:
        label = MODEL_LABELS[settings.inputs.training.model].lower()
        sentences.append(f"The score is from a model trained on this data ({label}).")
    if aside := audit.set_aside:
        sentences.append(f"The verdict leaves out {listed_groups(aside)}.")
    sentences += (
        f"It was accepted that {BLOCKING[code]}." for code in settings.accepted if code in BLOCKING
    )
    return Item("Assumed or accepted", " ".join(sentences))
