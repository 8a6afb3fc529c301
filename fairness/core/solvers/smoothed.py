"""The search for adjustments, with each decision blurred into a chance so that it has a slope."""

from dataclasses import dataclass

import numpy as np
import scipy

from fairness.core.arrays import Codes, Floats

STEPS = 40
# No adjustment is larger than this, in log-odds. Beyond it the search meets a steep wall.
LARGEST, _WALL = 2.0, 0.01


@dataclass(frozen=True, eq=False)
class Blurred:
    """Rows, and how some moves change their adjusted scores.

    ``members`` says which bins a row is in, and ``spread`` which bins a move shifts. The first bin
    holds everyone, so the first move is the cutoff's. A row counts for ``share`` of its ``cell``,
    and varies ``repeats`` times as much as an independent person of that weight would.
    """

    log_odds: Floats
    members: "scipy.sparse.csr_array"
    spread: Floats
    cell: Codes
    share: Floats
    repeats: Floats
    cells: int

    def chances(self, moves: Floats, blur: float) -> Floats:
        adjusted = self.log_odds + self.members @ (self.spread @ moves)
        chances: Floats = 0.5 + 0.5 * np.tanh(adjusted * (0.5 / blur))
        return chances

    def rates(self, chances: Floats) -> Floats:
        """The share of each cell that is selected."""
        return np.bincount(self.cell, self.share * chances, self.cells).astype(float)

    def pulls(self, chances: Floats, blur: float, worth: Floats) -> Floats:
        """How ``worth @ rates`` changes with each row's adjusted score."""
        return (worth / blur)[self.cell] * self.share * chances * (1 - chances)

    def by_move(self, values: Floats) -> Floats:
        """The total over the rows that each move shifts."""
        totals: Floats = (values @ self.members) @ self.spread
        return totals


@dataclass(frozen=True, eq=False)
class Pressure:
    """An augmented Lagrangian for ``terms @ rates <= bounds``, whose prices have a ceiling."""

    terms: Floats
    bounds: Floats
    prices: Floats
    stiffness: Floats
    ceilings: Floats

    def at(self, rates: Floats) -> tuple[float, Floats]:
        """The penalty, and the price of each bound, which is the penalty's slope."""
        wanted = self.prices + self.stiffness * (self.terms @ rates - self.bounds)
        prices = wanted.clip(0, self.ceilings)
        return float(np.sum(prices * (wanted - prices / 2) / self.stiffness)), prices


def descend(
    rows: Blurred, moves: Floats, *, blur: float, cost: Floats, pressure: Pressure, toll: Floats
) -> Floats:
    """Lower ``cost @ rates + penalty + toll @ abs(moves)``, from these moves on.

    Each move is a rise less a fall, both 0 or more, so that the toll holds most at exactly 0.
    """
    reach = rows.by_move(rows.share)
    unit = 1 / np.sqrt(np.maximum(reach / reach[0], 1e-2))
    tolls = np.tile(toll * unit, 2)

    def joined(parts: Floats) -> Floats:
        moves: Floats = unit * (parts[: len(unit)] - parts[len(unit) :])
        return moves

    def objective(parts: Floats) -> tuple[float, Floats]:
        chances = rows.chances(joined(parts), blur)
        rates = rows.rates(chances)
        penalty, prices = pressure.at(rates)
        amounts = rows.spread[1:] @ joined(parts)
        beyond = amounts - amounts.clip(-LARGEST, LARGEST)
        slope = rows.by_move(rows.pulls(chances, blur, cost + prices @ pressure.terms))
        slope = unit * (slope + 2 * _WALL * beyond @ rows.spread[1:])
        value = cost @ rates + penalty + _WALL * beyond @ beyond + tolls @ parts
        return value, tolls + np.concatenate([slope, -slope])

    start = np.concatenate([moves / unit, -moves / unit]).clip(0)
    found = scipy.optimize.minimize(
        objective,
        start,
        jac=True,
        method="L-BFGS-B",
        bounds=[(0, None)] * len(start),
        options={"maxiter": STEPS, "maxfun": 2 * STEPS, "ftol": 1e-8},
    )
    return joined(found.x)
