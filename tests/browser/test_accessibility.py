"""axe-core on every page, in both themes."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from fairness.app.sidebar import PAGES
from scripts.dashboard import settle
from scripts.gestures import choose_under_more, go_to


def faults(page, part, **options):
    if page.evaluate("!window.axe"):
        page.evaluate(Axe().axe_script)
    found = page.evaluate(
        "async ([part, options]) => (await axe.run(part ?? document, options)).violations",
        [part, {"resultTypes": ["violations"], **options}],
    )
    return [
        (violation["id"], node["html"][:150], node["failureSummary"][22:200])
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def faults_in_both_themes(page, part=None):
    """A theme changes only colours, so the second one needs only the rules about those."""
    found = faults(page, part)
    is_dark = page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
    page.emulate_media(color_scheme=(other := "light" if is_dark else "dark"))
    expect(page.locator(".stApp")).to_have_css("color-scheme", other)
    return found + faults(page, part, runOnly=["color-contrast", "link-in-text-block"])


def test_nothing_serious_on_any_page(page, server):
    page.emulate_media(color_scheme="light", reduced_motion="reduce")
    page.goto(server)
    page.get_by_text("Best fair policy", exact=True).click()
    choose_under_more(page, "Held-out figures")
    found = {}
    for name in PAGES:
        go_to(page, name)
        found[name] = faults_in_both_themes(page)
        for tab in page.get_by_role("tab").all()[1:]:
            tab.click()
            settle(page)
            found[name] += faults_in_both_themes(page, ".stTabs")
    assert found == {name: [] for name in PAGES}
