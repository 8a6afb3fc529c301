"""axe-core on every page, in both themes."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from fairness.app.sidebar import PAGES
from scripts.dashboard import settle
from scripts.gestures import choose_under_more, go_to


def faults(page):
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    return [
        (violation["id"], node["html"][:150], node["failureSummary"][22:200])
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_nothing_serious_on_any_page(page, server, theme):
    page.emulate_media(color_scheme=theme, reduced_motion="reduce")
    page.goto(server)
    page.get_by_text("Best fair policy", exact=True).click()
    choose_under_more(page, "Held-out figures")
    found = {}
    for name in PAGES:
        go_to(page, name)
        found[name] = faults(page)
        for tab in page.get_by_role("tab").all()[1:]:
            tab.click()
            settle(page)
            found[name] += faults(page)
    assert found == {name: [] for name in PAGES}
