from dataclasses import replace

import pandas as pd
import pytest

from fairness.audit.review import cross_check, review_of, tuning_review
from fairness.policy.policy import Policy
from tests.review_cases import analysis_of, inputs_of, scored_table


def test_copies_of_a_person_narrow_no_interval_of_an_audit():
    table = scored_table(rows=500)
    once, often = (
        analysis_of(inputs_of(pd.concat([table] * times)), choice="baseline", audit=True)
        for times in (1, 6)
    )
    assert often.chosen.held_out.gap_interval == pytest.approx(once.chosen.held_out.gap_interval)
    by_region = [cross_check(analysis, "region")[1].gap_interval for analysis in (once, often)]
    assert by_region[1] == pytest.approx(by_region[0])


def test_a_gap_that_widens_on_the_held_out_rows_is_not_said_to_narrow():
    analysis = analysis_of(choice=Policy.from_cutoffs({"A": 0.8, "B": 0.5}))
    assert tuning_review(analysis).findings[1].message.startswith("On these rows")
    for gap in (0.0, 0.9):
        chosen = replace(analysis.chosen, held_out=replace(analysis.chosen.held_out, gap=gap))
        first, finding, *_ = review_of(replace(analysis, chosen=chosen)).findings
        assert (first.code, finding.code) == ("selects-far-fewer", "levelling-down")
        assert ("narrows" in finding.message) == (gap == 0)
