"""Made-up people, for the lessons that need few of them and for the sandbox."""

import numpy as np

from fairness.analysis.settings import Inputs
from fairness.board.board import Board
from fairness.core.curves.counts import build_curves
from fairness.data.dataset import Dataset
from fairness.data.load import load_dataset, preset_roles
from fairness.data.source import Simulated
from fairness.wording import Wording

SOURCE = "Simulated screening test"
WORDING = Wording("are ill", "are well")


def simulated_inputs(source: Simulated) -> Inputs:
    return Inputs(source, preset_roles(source))


def simulated_people(source: Simulated) -> Dataset:
    inputs = simulated_inputs(source)
    return load_dataset(source, inputs.reading, inputs.roles)


def simulated_board(source: Simulated, *, digits: int) -> Board:
    """The curves of all the people, with nobody held out and scores short enough to read."""
    people = simulated_people(source)
    score = np.asarray(people.score).round(digits)
    return Board(build_curves(people.outcome, score, people.group, people.groups), WORDING)
