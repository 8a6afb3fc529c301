"""A class on one fresh server, then one visitor's many uploads: python -m benchmarks.classroom"""

import argparse
import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread

import psutil
from playwright.sync_api import Browser, Page, expect, sync_playwright

from benchmarks.large_files import write_scored
from scripts.dashboard import launch_chromium, serve, settle
from scripts.gestures import answered, go_to

MODELS = ("logistic", "forest", "boosting")
TOUR = ("Data", "Diagnose", "Compare", "Review", "Apply", "Explore")
PATIENCE_MS = 600_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--uploads", type=int, default=50)
    parser.add_argument("--rows", type=int, default=200_000, help="in each upload")
    options = parser.parse_args()
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = launch_chromium(playwright)
        rows = hold_class(browser, options.visitors, Path(folder))
        rows |= upload_many(browser, options.uploads, options.rows, Path(folder))
    print("| Measure | Result |\n|---|---|")
    print("\n".join(f"| {name} | {result} |" for name, result in rows.items()))


def hold_class(browser: Browser, visitors: int, folder: Path) -> dict[str, str]:
    """All open one of the three models, type a cutoff of their own, tour the pages and return."""
    builds = folder / "builds.txt"
    os.environ["BUILDS"] = str(builds)
    pages = [new_page(browser) for _ in range(visitors)]
    cutoffs = [f"{0.2 + index / (2 * visitors):.4g}" for index in range(visitors)]
    with serve(runner="benchmarks.counting_server") as server, watched(server.pid) as megabytes:
        for index, page in enumerate(pages):
            model = MODELS[index % len(MODELS)]
            page.goto(f"{server.url}?data=adult&model={model}", wait_until="commit")
        for page, cutoff in zip(pages, cutoffs, strict=True):
            page.get_by_label("Female: type a cutoff").fill(cutoff)
            page.keyboard.press("Enter")
        for page in pages:
            answered(page)
        errors = sum(tour(pages, name) for name in TOUR)
        kept = [page.get_by_label("Female: type a cutoff").input_value() for page in pages]
    for page in pages:
        page.context.close()
    trained = Counter(builds.read_text(encoding="utf-8").splitlines())
    return {
        f"{visitors} visitors: errors shown": str(errors),
        "Visitors who kept their own cutoff": str(sum(map(str.__eq__, kept, cutoffs))),
        "Models asked for, and trainings": f"{len(trained)} and {trained.total()}",
        "Server's peak memory": f"{max(megabytes):,.0f} MB",
    }


def tour(pages: list[Page], name: str) -> int:
    """Send everyone to a page before waiting for anyone, and count the errors that they see."""
    for page in pages:
        page.get_by_test_id("stSidebar").get_by_role("link", name=name).dispatch_event("click")
    for page in pages:
        expect(page).to_have_title(f"{name} · Even Odds")
        settle(page)
    shown = '[data-testid="stException"], [data-testid="stAlertContentError"]'
    return sum(page.locator(shown).count() for page in pages)


def upload_many(browser: Browser, uploads: int, rows: int, folder: Path) -> dict[str, str]:
    """Each file has one row more than the last, and is taken as far as Explore."""
    path, page, after = folder / "scored.csv", new_page(browser), []
    write_scored(path, rows)
    with serve() as server:
        page.goto(f"{server.url}/Data")
        for number in range(1, uploads + 1):
            with path.open("a", encoding="utf-8") as file:
                print(f"{rows + number},Male,1,0.5", file=file)
            settle(page)
            page.locator("input[type=file]").set_input_files(path)
            page.get_by_text(f"{rows + number:,} rows").first.wait_for()
            page.get_by_role("button", name="Confirm", exact=True).click()
            page.get_by_role("columnheader", name="AUC").wait_for()
            go_to(page, "Explore")
            answered(page)
            go_to(page, "Data")
            after.append(resident(server.pid))
    tenths = [f"{after[index]:,.0f}" for index in range(9, uploads, 10)]
    return {f"Memory after every tenth upload of {rows:,} rows": f"{', '.join(tenths)} MB"}


def new_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
    page.set_default_timeout(PATIENCE_MS)
    return page


def resident(pid: int) -> float:
    return psutil.Process(pid).memory_info().rss / 2**20


@contextmanager
def watched(pid: int) -> Iterator[list[float]]:
    """A process's resident megabytes, twenty times a second."""
    samples, done = [], Event()

    def sample() -> None:
        while not done.wait(0.05):
            samples.append(resident(pid))

    watcher = Thread(target=sample)
    watcher.start()
    try:
        yield samples
    finally:
        done.set()
        watcher.join()


if __name__ == "__main__":
    main()
