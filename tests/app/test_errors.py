import re
from pathlib import Path

import fairness.app
from fairness.app.widgets.errors import CONTROLS, IN_SQL, ON_APPLY, with_control
from fairness.errors import InputError


def test_an_error_names_its_controls_and_where_they_are():
    error = InputError("No.", setting=("separator", "header_row"))
    assert with_control(error) == "No. See “Separator” or “Header row” on the Data page."
    assert with_control(error, ON_APPLY).endswith("“Header row” under “How the file is read”.")


def test_a_setting_with_no_control_there_adds_nothing():
    assert with_control(InputError("No.")) == "No."
    assert with_control(InputError("No.", setting="seed"), IN_SQL) == "No."


def test_every_control_and_place_that_is_named_exists():
    files = Path(fairness.app.__file__).parent.rglob("*.py")
    source = "".join(f.read_text(encoding="utf-8") for f in files if f.name != "errors.py")
    for place, controls in CONTROLS.items():
        for label in (*controls.values(), *re.findall("“(.*)”", place)):
            assert re.search('"' + re.escape(label).replace("…", ".*") + '("| \\()', source), label
