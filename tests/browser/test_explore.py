"""The Explore page as a first-time visitor meets it, on Adult."""

import pytest
from playwright.sync_api import expect

from scripts.dashboard import serve
from scripts.gestures import answered, choose_under_more, drag, hold


@pytest.fixture
def explore(page, server):
    page.goto(server)
    curve_handle(page).wait_for()
    answered(page)
    return page


def curve_handle(page):
    return page.get_by_role("slider", name="Female: cutoff on the ROC curve")


def bottom(element):
    box = element.bounding_box()
    return box["y"] + box["height"]


def test_the_first_screen_holds_everything_and_stays_still_during_a_drag(explore):
    heading = explore.get_by_role("heading", level=1)
    expect(heading).to_contain_text(
        "A model picks out people who earn >50K (being picked is good). "
        "Equalized odds asks that every group be missed "
        "and wrongly flagged equally often. Women fare worse: those who earn >50K are"
    )
    expect(heading).to_contain_text("missed 47% of the time, men 40%.")
    expect(explore.get_by_text("ROC curves: drag")).to_be_visible()
    expect(explore.get_by_text("Gap: missed")).to_be_visible()
    assert bottom(explore.locator(".eo-root")) <= 768
    assert explore.locator(".eo-groups").evaluate("e => e.scrollHeight <= e.clientHeight + 1")

    chart = explore.locator(".eo-chart").bounding_box()
    hold(curve_handle(explore), 300, -200)
    expect(heading).to_contain_text("Men fare worse: those who earn >50K are missed")
    assert explore.locator(".eo-chart").bounding_box() == chart


def test_held_out_figures_wait_behind_the_switch_and_are_never_stale(explore):
    held_out = explore.get_by_test_id("held-out-accuracy")
    expect(held_out).to_have_text("")
    choose_under_more(explore, "Held-out figures")
    expect(held_out).to_contain_text("%")
    before = held_out.text_content()

    hold(curve_handle(explore), 100, -150)
    assert "%" not in "".join(explore.locator(".eo-held").all_text_contents())
    explore.mouse.up()
    expect(held_out).to_contain_text("%")
    assert held_out.text_content() != before


def test_a_drag_outlives_a_change_of_page_and_a_preset_replaces_it(explore):
    accuracy = explore.get_by_test_id("live-accuracy")
    today = accuracy.text_content()
    drag(curve_handle(explore), 100, -150)
    answered(explore)
    cutoff = curve_handle(explore).get_attribute("aria-valuenow")

    explore.get_by_role("link", name="Apply").click()
    expect(accuracy).to_have_count(0)
    explore.get_by_role("link", name="Explore").click()
    expect(curve_handle(explore)).to_have_attribute("aria-valuenow", cutoff)
    drag(curve_handle(explore), -40, 40)
    answered(explore)
    expect(curve_handle(explore)).not_to_have_attribute("aria-valuenow", cutoff)

    explore.get_by_text("Best fair policy", exact=True).click()
    expect(explore.get_by_test_id("live-gap")).to_have_text("0.0 points")
    expect(explore.locator(".eo-rule").first).to_contain_text("by lottery")
    explore.get_by_text("One cutoff", exact=True).click()
    expect(accuracy).to_have_text(today)


def test_a_warning_shows_on_the_first_screen_without_moving_the_chart(explore):
    chart = explore.locator(".eo-chart").bounding_box()
    choose_under_more(explore, "All together")
    explore.get_by_text("all follow").wait_for()
    curve_handle(explore).press("Home")
    warning = explore.get_by_text("This policy selects nobody")
    warning.wait_for()
    assert bottom(warning) <= 768
    assert explore.locator(".eo-chart").bounding_box() == chart


def test_a_deep_link_to_a_fresh_server_leads_to_a_chart_that_drags(new_visitor):
    page = new_visitor(animated=True)
    with serve() as fresh:
        page.goto(f"{fresh.url}/Data?data=compas")
        page.get_by_role("link", name="Explore").first.click()
        line = page.get_by_role("slider", name="Caucasian: cutoff on the histogram")
        expect(line).to_have_attribute("aria-valuenow", "5", timeout=60_000)
        # The widest gap is to a group of 13, which is too few to make the headline.
        expect(page.get_by_role("heading", level=1)).not_to_contain_text("Native American")
        drag(line, 35, 0)
        answered(page)
        expect(line).to_have_attribute("aria-valuenow", "7")


def test_the_price_is_on_the_first_screen_and_follows_a_drag(explore):
    price, line = explore.locator(".eo-price"), explore.locator(".eo-track").first.bounding_box()
    explore.get_by_text("Best fair policy", exact=True).click()
    expect(price).to_contain_text("A lottery decides for 19% of women and 1% of men.")
    expect(price.locator(".eo-warns")).to_have_count(0)
    explore.get_by_text("Select as many as today", exact=True).click()
    expect(price).to_contain_text("levelling down")
    assert price.evaluate("e => e.scrollHeight <= e.clientHeight")
    assert explore.locator(".eo-track").first.bounding_box() == line

    hold(curve_handle(explore), 0, -120)
    expect(price).to_have_attribute("aria-busy", "true")
    explore.mouse.up()
    expect(price).not_to_contain_text("lottery")


def test_arrow_keys_go_through_the_crossings_and_only_enter_adopts_one(explore):
    accuracy, focused = explore.get_by_test_id("live-accuracy"), explore.locator(":focus")
    today = accuracy.text_content()
    explore.get_by_text("Chart", exact=True).focus()
    for _ in range(4):
        explore.keyboard.press("ArrowDown")
    expect(focused).to_have_text(explore.locator(".eo-crossing").nth(1).text_content())
    wanted = focused.locator("b").text_content().removeprefix("Accuracy ")
    answered(explore)
    expect(accuracy).to_have_text(today)
    explore.keyboard.press("Enter")
    expect(accuracy).to_have_text(wanted)
    expect(focused).to_have_text("Chart")
