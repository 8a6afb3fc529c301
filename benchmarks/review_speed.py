"""How long the Review page takes to draw in Chromium, and the report to build, on Adult.

python -m benchmarks.review_speed [--repeats 5]
"""

import argparse
import time
from collections.abc import Callable
from statistics import median

from playwright.sync_api import Page, sync_playwright

from scripts.dashboard import launch_chromium, serve, settle

GROUPINGS = {"Sex": 2, "Race": 5, "Race and sex": 10}


def seconds(action: Callable[[], None]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def group_by(page: Page, label: str) -> None:
    page.get_by_role("combobox", name="Group by").click()
    page.get_by_role("option", name=label, exact=True).click()
    settle(page)


def time_page(page: Page) -> float:
    """From a click on another page until the open tab's chart is drawn and Python has finished."""
    page.get_by_role("link", name="Compare").click()
    page.get_by_role("heading", name="What are my options?").wait_for()
    settle(page)
    link = page.get_by_role("link", name="Review")

    def open_review() -> None:
        link.click()
        page.wait_for_function(
            """() => document.querySelector('[data-test-script-state="notRunning"]')
                && document.querySelector(".stTabs .stPlotlyChart .point")"""
        )

    return seconds(open_review)


def time_report(page: Page) -> float:
    """From the click until the file is on disk."""
    settle(page)

    def download() -> None:
        with page.expect_download() as pending:
            page.get_by_role("button", name="Download report").click()
        pending.value.path()

    return seconds(download)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    print("| Groups | Page, median (s) | Page, slowest | Report, median (s) | Report, slowest |")
    print("|---|---|---|---|---|")
    with serve() as server, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(120_000)
        page.goto(f"{server.url}/Review")
        page.get_by_role("button", name="Review the best fair policy").click()
        settle(page)
        for label, groups in GROUPINGS.items():
            group_by(page, label)
            pages = [time_page(page) for _ in range(repeats)]
            reports = [time_report(page) for _ in range(repeats)]
            cells = [f"{of(times):.2f}" for times in (pages, reports) for of in (median, max)]
            print(f"| {groups} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
