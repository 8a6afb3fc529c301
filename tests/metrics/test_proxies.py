import numpy as np
import pandas as pd
import pytest

from fairness.io.bundled import BUNDLED
from fairness.io.dataset import column_reveals
from fairness.io.files.reading import ReadOptions
from fairness.io.load import load_dataset
from fairness.io.source import Bundled
from fairness.metrics.proxies import looks_protected, reveals_group


def test_adult_columns_reveal_sex_as_published():
    adult = load_dataset(Bundled("adult"), ReadOptions(), BUNDLED["adult"].roles)
    found = [column_reveals(adult, c) for c in ("marital-status", "occupation", "relationship")]
    assert found == pytest.approx([0.76, 0.75, 0.86], abs=0.01)


def test_noise_reveals_nothing_however_many_values_it_has():
    random = np.random.default_rng(0)
    group = random.integers(2, size=4000)
    for cells in (random.integers(2000, size=4000).astype(str), random.normal(size=4000)):
        assert reveals_group(pd.Series(cells), group) < 0.53


def test_a_value_of_ones_own_reveals_nothing_about_other_people():
    person = np.repeat(np.arange(500), 8)
    cells, group = pd.Series(person).map("p{}".format), person % 2
    assert reveals_group(cells, group) > 0.95
    assert reveals_group(cells, group, person=person) == 0.5


def test_the_best_revealed_of_several_groups_counts_and_numbers_need_not_rise_with_it():
    random = np.random.default_rng(0)
    group = random.integers(3, size=6000)
    middling = np.where(group == 2, 0, random.choice([-5, 5], 6000)) + random.normal(size=6000)
    assert reveals_group(pd.Series(middling), group) > 0.98


@pytest.mark.parametrize("name", ["age", "native-country", "DateOfBirth", "is_pregnant"])
def test_protected_names(name):
    assert looks_protected(name)
    assert not any(map(looks_protected, ["mortgage", "usage", "trace", "hours-per-week"]))
