"""A beam search for segments with many mistakes. It proves nothing: it only proposes."""

from collections.abc import Sequence
from itertools import accumulate, islice, pairwise

import numpy as np
import scipy
from numpy.typing import ArrayLike

from fairness.arrays import Codes, Flags, Floats
from fairness.audit.diagnosis.column import FEWEST, Column, Condition
from fairness.metrics.sample import Sample

MOST_CONDITIONS = 3
MOST_OF_A_MISTAKE = 3

Where = tuple[Condition, ...]
# Places in the list of conditions, in rising order, and the evidence for each such segment.
Places = tuple[int, ...]
Scored = dict[Places, float]

_TURNS, _WORDINGS = 4, 10
_BEAM, _NARROWEST_BEAM, _CHILDREN, _POLISHED = 40, 3, 8, 4
# On a large table the beam narrows, so that a step reads about this many cells.
_CELLS_IN_A_STEP = 6_000_000
# Each condition must earn its place: it costs this much evidence or, if that is more, this share.
_COST, _COST_AS_SHARE = 4.0, 0.12
# "Is not" is harder to read than "is", and counts as this much more of a condition.
_NEGATION = 0.25
# Noise often reaches the first, and seldom the second.
_WORTH_A_TEST, _WORTH_GOING_ON = 2.0, 12.0
# The evidence that one condition can gain or lose by luck.
_NOISE = 8.0
_LEAST_NARROWING = 0.1
_LARGEST_SHARE = 2 / 3
_MOST_OVERLAP = 0.5


def far_above(others: ArrayLike) -> Floats:
    """How much higher than everyone else's a rate must be: by half, within 2 and 15 points.

    >>> far_above([0.01, 0.1, 0.7]).tolist()
    [0.02, 0.05, 0.15]
    """
    return np.asarray(np.clip(np.divide(others, 2), 0.02, 0.15))


def propose(cases: Sample, mistake: str, columns: Sequence[Column]) -> list[list[Where]]:
    """Segments in turn, each sought among the people whom those before it leave out.

    Half the people seldom pin a segment down, so each comes in a few wordings, the best first.
    """
    cases = cases.open_to(mistake)
    if cases.people < 2 * FEWEST:
        return []
    search, proposed = _Search(cases, mistake, columns), list[list[Where]]()
    taken = np.zeros(len(cases), dtype=bool)
    for _ in range(_TURNS):
        if not (best := search.best_among(~taken)):
            break
        if alone := [places for places in best if search.stands_alone(places, taken)]:
            proposed.append([tuple(search.spans[at].condition for at in each) for each in alone])
        if len(proposed) == MOST_OF_A_MISTAKE or search.worth(best[0]) < _WORTH_GOING_ON:
            break
        taken |= search.members(best[0])
    return proposed


class _Search:
    """All columns' bins lie end to end, so that one count serves every condition."""

    def __init__(self, cases: Sample, mistake: str, columns: Sequence[Column]) -> None:
        # Weights that add up to the effective number of people keep the evidence to scale.
        self.weight = cases.weights * (cases.confusion.size(mistake) / cases.weights.sum())
        self.wrong = self.weight * cases.chance_of(mistake)
        self.codes = [column.codes[cases.rows] for column in columns]
        self.offsets = list(accumulate((column.size for column in columns), initial=0))
        self.spans = [span for column in columns for span in column.spans.values()]
        self.column = np.repeat(np.arange(len(columns)), [len(c.spans) for c in columns])
        offset = np.array(self.offsets)[self.column]
        self.start = offset + [span.start for span in self.spans]
        self.stop = offset + [span.stop for span in self.spans]
        self.negated = np.array([span.condition.op == "!=" for span in self.spans])
        # Neighbouring cuts of one column say nearly the same, and would fill the beam.
        kinds = (c[:2] if c.op in ("<=", ">") else c for c, _, _ in self.spans)
        first: dict[object, int] = {}
        self.family = np.array([first.setdefault(kind, at) for at, kind in enumerate(kinds)])

    def best_among(self, rows: Flags) -> list[Places]:
        """The few worthiest segments of these rows, if any is worth a test."""
        self.open = rows
        self.totals = self.weight[self.open].sum(), self.wrong[self.open].sum()
        self.found: Scored = {}
        beam: Scored = {(): 0.0}
        for _ in range(MOST_CONDITIONS):
            beam = self._step(beam)
        self._polish()
        return list(islice(filter(self._is_plain, self._ranked()), _WORDINGS))

    def worth(self, places: Places) -> float:
        evidence = self.found[places]
        length = len(places) + _NEGATION * sum(self.negated[place] for place in places)
        return float(evidence - length * max(_COST, _COST_AS_SHARE * evidence))

    def stands_alone(self, places: Places, taken: Flags) -> bool:
        """Whether its mistakes are mostly new ones, and it stands out among everyone too."""
        inside, weight, wrong = self.members(places), self.weight, self.wrong
        if wrong[inside & taken].sum() > _MOST_OVERLAP * wrong[inside].sum():
            return False
        rate, others = (wrong[side].sum() / weight[side].sum() for side in (inside, ~inside))
        return bool(rate - others >= far_above(others))

    def members(self, places: Places) -> Flags:
        inside = np.ones(len(self.weight), dtype=bool)
        for place in places:
            inside &= self.spans[place].holds(self.codes[self.column[place]])
        return inside

    def _step(self, beam: Scored) -> Scored:
        children: Scored = {}
        seen, cells = set[frozenset[int]](), 0
        hopeless = max(beam.values(), default=0) / 4 - _NOISE
        for parent in sorted(beam, key=beam.__getitem__, reverse=True):
            is_enough = cells > _CELLS_IN_A_STEP or beam[parent] < hopeless
            if len(seen) >= (_NARROWEST_BEAM if is_enough else _BEAM):
                break
            if (families := frozenset(self.family[list(parent)].tolist())) not in seen:
                seen.add(families)
                rows = self._open_rows(parent)
                cells += len(rows) * len(self.codes)
                children |= self._extend(parent, rows)
        return children

    def _polish(self) -> None:
        """A cut that was chosen first may not be the best one beside those chosen later."""
        best = self._ranked()[:_POLISHED]
        self._step({rest: self.worth(p) for p in reversed(best) for rest in _without_one(p)})

    def _extend(self, parent: Places, rows: Codes) -> Scored:
        """The best children to go on from. The best that could be reported are noted too."""
        people, wrong = self._tally(rows)
        everyone, all_wrong = self.totals
        narrower = people < (1 - 1e-9) * self.weight[rows].sum()
        usable = np.flatnonzero((people >= FEWEST) & (everyone - people >= FEWEST) & narrower)
        if not len(usable):
            return {}
        people, wrong = people[usable], wrong[usable]
        rate, others = wrong / people, (all_wrong - wrong) / (everyone - people)
        evidence = np.sign(rate - others) * (
            people * _deviance(rate, all_wrong / everyone)
            + (everyone - people) * _deviance(others, all_wrong / everyone)
        )

        def best(among: Flags, most: int) -> Scored:
            order = np.flatnonzero(among)[np.argsort(-evidence[among], kind="stable")]
            firsts = np.sort(np.unique(self.family[usable[order]], return_index=True)[1])
            chosen = order[firsts[:most]]
            children = (tuple(sorted((*parent, place))) for place in usable[chosen].tolist())
            return dict(zip(children, evidence[chosen].tolist(), strict=True))

        most = _CHILDREN if parent else _BEAM
        is_far = rate - others >= far_above(others)
        self.found |= best(is_far & (people <= _LARGEST_SHARE * everyone), most)
        return best(evidence > 0, most)

    def _tally(self, rows: Codes) -> Floats:
        """The people, and then the mistakes, among those of these rows that meet each condition."""
        amounts = np.array([self.weight[rows], self.wrong[rows]])
        below = np.zeros((2, 1 + self.offsets[-1]))
        for codes, (start, stop) in zip(self.codes, pairwise(self.offsets), strict=True):
            theirs = codes.take(rows).astype(np.intp)
            for sums, amount in zip(below, amounts, strict=True):
                sums[1 + start : 1 + stop] = np.bincount(theirs, amount, stop - start)
        below = below.cumsum(axis=1)
        inside = below.take(self.stop, axis=1) - below.take(self.start, axis=1)
        return np.asarray(
            np.where(self.negated, amounts.sum(axis=1, keepdims=True) - inside, inside)
        )

    def _is_plain(self, places: Places) -> bool:
        """Whether each condition leaves out enough people to be worth reading."""
        people = self.members(places).sum() / (1 - _LEAST_NARROWING)
        return all(self.members(rest).sum() >= people for rest in _without_one(places))

    def _ranked(self) -> list[Places]:
        worthy = (places for places in self.found if self.worth(places) >= _WORTH_A_TEST)
        return sorted(worthy, key=self.worth, reverse=True)

    def _open_rows(self, places: Places) -> Codes:
        return np.flatnonzero(self.members(places) & self.open)


def _without_one(places: Places) -> list[Places]:
    return [(*places[:at], *places[at + 1 :]) for at in range(len(places)) if len(places) > 1]


def _deviance(rate: Floats, usual: float) -> Floats:
    """Twice the log-likelihood that a person gains from their own rate over the usual one."""
    rate, usual = np.clip(rate, 0, 1), min(max(usual, 1e-12), 1 - 1e-12)
    return np.asarray(
        2 * (scipy.special.rel_entr(rate, usual) + scipy.special.rel_entr(1 - rate, 1 - usual))
    )
