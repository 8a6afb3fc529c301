import numpy as np
import pandas as pd
import pytest

from fairness.audit.audit import audit_record
from fairness.audit.settings import Inputs, Settings
from fairness.io.load import read_table
from fairness.io.record import build_record
from fairness.io.roles import Roles
from fairness.io.source import File
from fairness.render.periods import time_sentences


def sentence(hired_in_second_quarter):
    """Fifty women and fifty men in each of two quarters, of whom half are hired, but for these."""
    hired = np.concatenate([np.arange(50) < n for n in (25, 25, hired_in_second_quarter, 25)])
    sex, day = np.repeat(["F", "M"] * 2, 50), np.repeat(["2025-02-01", "2025-05-01"], 100)
    table = pd.DataFrame({"hired": hired, "sex": sex, "day": day}).to_csv(index=False)
    roles = Roles("", ("sex",), decision="hired", date="day", every="quarter")
    inputs = Inputs(File.from_bytes("hires.csv", table.encode()), roles)
    record = build_record(read_table(inputs.source, inputs.reading), roles)
    return time_sentences(audit_record(Settings(inputs), record).timeline)[0]


@pytest.mark.parametrize(
    ("hired", "said"),
    [
        (18, "in no quarter do the groups differ by more than chance could explain"),
        (3, "more than chance in 2025-Q2, with an impact ratio as low as 0.12 in 2025-Q2"),
    ],
)
def test_a_low_ratio_leads_only_where_chance_cannot_explain_it(hired, said):
    assert said in sentence(hired)
