"""From a dated upload to its periods on Review."""

from playwright.sync_api import expect

from scripts.dashboard import settle
from scripts.gestures import download, go_to, pick

# Read day first, these are January, April and July. Month first, they are all in January.
DATES = ("01/01/2025", "01/04/2025", "01/07/2025")


def dated_table():
    lines = ["decided,sex,outcome,score"]
    for when in DATES:
        for n in range(2000):
            sex, outcome = ("Female", "Male")[n % 2], n // 2 % 2
            mistaken = n // 4 % 10 < (6 if (when, sex, outcome) == (DATES[-1], "Female", 1) else 1)
            lines.append(f"{when},{sex},{outcome},{0.8 if outcome != mistaken else 0.2}")
    return "\n".join(lines).encode()


def test_the_order_of_the_dates_is_asked_for_and_review_follows_them(page, server):
    page.goto(f"{server}/Data")
    settle(page)
    file = {"name": "dated.csv", "mimeType": "text/csv", "buffer": dated_table()}
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_text("dated.csv has").wait_for()
    settle(page)
    pick(page, "Date column", "decided")
    expect(page.get_by_text("could be 1 April 2025 or 4 January 2025")).to_be_visible()
    page.get_by_text("Day first", exact=True).click()
    expect(page.get_by_text("The dates run from 1 January 2025 to 1 July 2025.")).to_be_visible()
    settle(page)
    pick(page, "Follow it every", "Month")
    settle(page)
    page.get_by_role("button", name="Confirm", exact=True).click()
    page.get_by_text("The latest rows are held out, those from 1 July 2025 on").wait_for()
    go_to(page, "Review")
    said = "over the 10 points accepted in the latest month judged, 2025-07"
    expect(page.get_by_text(said)).to_be_visible()
    expect(page.get_by_role("row", name="2025-07").first).to_contain_text("Female: 60% missed")
    saved = download(page, "Save analysis").read_bytes()
    assert b'"date_order": "day-first"' in saved
