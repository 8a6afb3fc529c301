"""Every term, explained once. Help texts, lessons and the report all read from here."""

from html import escape

from fairness.wording import Wording

# Both the terms and their meanings are templates for ``Wording.fill``.
_TEMPLATES = {
    "Outcome": "What really happened to a person, such as repaying a loan or having a condition.",
    "Group": "People who share a value, such as a sex or a race, and whose rates are compared.",
    "Score": "A model's number for one person: how likely it thinks they are to have the outcome.",
    "Cutoff": (
        "The score from which a person is {selected}. People with equal scores move together."
    ),
    "{Selected}": "Picked out by the policy, whether for something good (a loan) or bad (a check).",
    "{Missed}": (
        "Of the people who have the outcome, the share {not_selected}: the false negative rate. "
        "The rest of them are the true positive rate."
    ),
    "{Wrongly_flagged}": (
        "Of the people who do not have the outcome, the share {selected}: the false positive rate."
    ),
    "True positive rate": "Of the people who have the outcome, the share {selected}: {not_missed}.",
    "False positive rate": "Another name for the share {wrongly_flagged}.",
    "Sensitivity": "The true positive rate, as doctors call it.",
    "Accuracy": "The share of all people for whom the decision matches the outcome.",
    "Precision": "Of the people {selected}, the share who have the outcome.",
    "Base rate": "The share of a group who have the outcome.",
    "ROC curve": (
        "A group's true positive rate against its false positive rate, at every cutoff. "
        "Nearer the top left corner is better."
    ),
    "AUC": "The area under a ROC curve: 0.5 for a coin toss, 1 for a perfect ranking.",
    "Crossing": "A point where two groups' ROC curves meet, so that both can have the same rates.",
    "Shared region": "The pairs of rates that every group can reach, if need be by a lottery.",
    "Convex hull": "The points that a lottery between a group's cutoffs can reach.",
    "Group-specific threshold": "A cutoff that applies to one group alone.",
    "Scorecard": "A short table of points that adjusts each score, so that one cutoff will do.",
    "Disparate learning process": "Using the group to fit a policy, but not to decide.",
    "Fairness through unawareness": "Hiding the group from the model, which ensures no equal rate.",
    "Proxy": "A column that gives the group away, as a job title can give away a sex.",
    "Policy": "For each group, the chance of being {selected} at each score.",
    "Lottery": (
        "A band of scores in which people are {selected} by chance. It lets a group reach rates "
        "that no plain cutoff gives."
    ),
    "Criterion": "Which rates must be the same in every group.",
    "Equalized odds": "Every group is {missed} equally often, and {wrongly_flagged} equally often.",
    "Separation": "Another name for equalized odds.",
    "Predictive parity": "Precision is the same in every group.",
    "Equal opportunity": "Every group is {missed} equally often.",
    "Predictive equality": "Every group is {wrongly_flagged} equally often.",
    "Demographic parity": "The same share of every group is {selected}, whatever the outcomes.",
    "Gap": (
        "The highest group's rate minus the lowest group's, in percentage points, for whichever "
        "of the criterion's rates differs most."
    ),
    "Tolerance": "The gap to aim for: the largest that the policy may have on the tuning rows.",
    "Cost": "What the mistakes cost per person, with a price on each miss and each wrong flag.",
    "Selection rate": "The share of people who are {selected}. As a goal it is met exactly or, "
    "without a lottery, as nearly as tied scores allow.",
    "No worse off": "On the tuning rows, no group suffers the mistake that harms it more often "
    "than under today’s cutoff. The gap then closes by helping, never by levelling down.",
    "Levelling down": "Closing a gap by serving one group worse, and none better.",
    "Capacity": "The largest share of all people who may be {selected}.",
    "Frontier": "For each gap that might be allowed, the least that the mistakes can cost.",
    "Tuning rows": "The rows on which the policy is chosen, by the solver or by hand.",
    "Held-out rows": (
        "Rows that neither the model nor the policy has seen. They only judge: each policy that "
        "you try on them makes the final verdict more optimistic."
    ),
    "Margin": "The largest gap that you would accept on new people.",
    "Rate ratio": (
        "How many times as often one group has a rate as another, at the most. It catches small "
        "rates, such as 1% and 7%, that are close in points."
    ),
    "Verdict": (
        "Within, if the 95% intervals show that every limit is met; exceeds, if they show that one "
        "is broken; otherwise undecided."
    ),
    "Sampling error": "How far a figure is off only because these people were drawn, not others.",
    "Standard error": "The usual size of the sampling error. Four times the people halve it.",
    "Confidence interval": "A range, here a 95% one, that holds the true figure 19 times in 20.",
    "Impact ratio": (
        "A group's rate of the favourable decision over the best-treated group's. Under four "
        "fifths is a common screen for a closer look, not a legal finding."
    ),
    "Calibration": "Whether people with the same score have the outcome equally often.",
    "Seed": "A number that fixes chance: the same seed gives the same split, model and draws.",
    "Draw": "A number from 0 to 1 fixed by a person's ID. A draw below their chance selects them.",
}
_BY_TERM = {Wording().fill(term): (term, meaning) for term, meaning in _TEMPLATES.items()}


def definition(term: str, wording: Wording) -> tuple[str, str]:
    """A term of ``GLOSSARY`` and its meaning, both in the user's words.

    >>> definition("Precision", Wording(selected="hired"))
    ('Precision', 'Of the people hired, the share who have the outcome.')
    """
    name, meaning = _BY_TERM[term]
    return wording.fill(name), wording.fill(meaning)


GLOSSARY = dict(definition(term, Wording()) for term in _BY_TERM)


def glossary_html() -> str:
    """Every term in alphabetical order, as a description list."""
    entries = (
        f"<div><dt>{escape(term)}.</dt> <dd>{escape(GLOSSARY[term])}</dd></div>"
        for term in sorted(GLOSSARY, key=str.lower)
    )
    return f'<dl class="eo-glossary">{"".join(entries)}</dl>'
