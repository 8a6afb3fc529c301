"""Take the tutorial's screenshots by following its steps: python -m scripts.record_tutorial"""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from scripts.dashboard import launch_chromium, serve, settle
from scripts.gestures import answer, answered, download, go_to

ROOT = Path(__file__).parents[1]
TYPED = {
    "Positives are people who…": "repay",
    "Negatives are people who…": "default",
    "Cutoff in use today": "0.5",
}


def shoot(page: Page, name: str) -> None:
    """Save the window as a PNG with a palette, to keep the file small."""
    page.mouse.move(0, 0)
    page.wait_for_timeout(2000)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    small = picture.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE)
    small.save(ROOT / "docs" / "images" / f"{name}.png", optimize=True)


def main() -> None:
    with sync_playwright() as playwright, serve() as server, TemporaryDirectory() as folder:
        viewport = {"width": 1366, "height": 768}
        page = launch_chromium(playwright).new_page(viewport=viewport, reduced_motion="reduce")
        page.set_default_timeout(120_000)

        page.goto(f"{server.url}/Data")
        settle(page)
        page.locator("input[type=file]").set_input_files(ROOT / "examples" / "loans.csv")
        page.get_by_text("loans.csv has 6,000 rows").wait_for()
        settle(page)
        answer(page, "Being selected is", "Good")
        shoot(page, "data")
        page.get_by_text("Wording, baseline, ID, counts, weights and the split").click()
        for label, text in TYPED.items():
            page.get_by_label(label).and_(page.locator("input")).fill(text)
            page.keyboard.press("Enter")
            settle(page)
        page.get_by_role("button", name="Confirm", exact=True).click()
        page.get_by_text("loans.csv is open").wait_for()

        go_to(page, "Explore")
        answered(page)
        shoot(page, "explore")

        go_to(page, "Diagnose")
        page.locator(".js-plotly-plot .xtick").first.wait_for()
        shoot(page, "diagnose")

        go_to(page, "Compare")
        answer(page, "May the decision use the group?", "No")
        answer(page, "Must the number selected stay as it is?", "Yes")
        page.get_by_text("hours ·").click()
        page.get_by_role("button", name="Use this policy").wait_for()
        settle(page)
        shoot(page, "compare")
        page.get_by_role("button", name="Use this policy").click()
        settle(page)

        go_to(page, "Review")
        report = Path(folder, "report.html")
        report.write_bytes(download(page, "Download report").read_bytes())
        page.goto(report.as_uri())
        shoot(page, "report")


if __name__ == "__main__":
    main()
