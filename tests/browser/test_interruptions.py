"""Changing one's mind mid-training, reloading and going back."""

from playwright.sync_api import expect

from fairness.io.bundled import BUNDLED
from scripts.gestures import answered, go_to, pick


def test_a_choice_made_mid_training_wins_and_no_earlier_number_stays(page, server):
    page.goto(server)
    answered(page)
    accuracy = page.get_by_test_id("live-accuracy")

    pick(page, "Model", "Gradient boosting")
    page.get_by_role("progressbar").wait_for()
    assert not accuracy.is_visible()
    pick(page, "Dataset", BUNDLED["compas"].title)
    page.get_by_role("slider", name="Caucasian: cutoff on the histogram").wait_for()
    assert "earn" not in page.get_by_test_id("stMain").inner_text()

    go_to(page, "Review")
    page.go_back()
    page.get_by_role("slider", name="Caucasian: cutoff on the histogram").wait_for()
    compas = accuracy.text_content()
    page.reload()
    expect(accuracy).to_have_text(compas, timeout=60_000)
    expect(page.get_by_test_id("stException")).to_have_count(0)
