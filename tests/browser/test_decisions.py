"""From a file of decisions to a signed report, and back from its saved analysis."""

from playwright.sync_api import expect

from scripts.dashboard import settle
from scripts.gestures import download, go_to, pick

ROWS = {"F,Offer": 300, "F,Reject": 700, "M,Offer": 500, "M,Reject": 500, ",Offer": 7}
TEXT = "sex,decision\n" + "".join(f"{row}\n" * people for row, people in ROWS.items())


def test_a_record_is_audited_signed_saved_and_reopened(page, server):
    page.goto(f"{server}/Data")
    settle(page)
    file = {"name": "hiring.csv", "mimeType": "text/csv", "buffer": TEXT.encode()}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("Choose the selected one")).to_be_visible()
    pick(page, "Selected value", "Offer")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Confirm", exact=True).click()
    page.get_by_text("hiring.csv is open").wait_for()
    go_to(page, "Review")
    minimum = page.get_by_role("spinbutton", name="Minimum ratio")
    minimum.fill("0.8")
    minimum.press("Enter")
    expect(page.get_by_text("Below the minimum")).to_be_visible()
    page.get_by_role("button", name="Title and notes").click()
    page.get_by_text("Who prepared and approved it").click()
    page.get_by_label("Prepared by").fill("Internal audit")
    page.get_by_role("button", name="Done").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    report = download(page, "Download report").read_text(encoding="utf-8")
    assert "Below the minimum" in report and "<dd>Internal audit</dd>" in report
    saved = download(page, "Save analysis")
    page.get_by_role("button", name="More limits").click()
    pick(page, "Reference for", "F")
    expect(page.get_by_role("cell", name="1.67", exact=True)).to_be_visible()
    expect(
        page.get_by_text("the reference group is itself below the minimum").first
    ).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Reopen an analysis").click()
    page.get_by_role("dialog").locator("input[type=file]").set_input_files(saved)
    expect(page.get_by_text("0.60 times as often")).to_be_visible()
