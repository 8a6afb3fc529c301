"""A cold start beside bare Streamlit's, and a first visit to Compare: python -m benchmarks.start"""

import argparse
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks.drag import change_page
from scripts.dashboard import APP, launch_chromium, serve

# What is started, by which module, and what shows that its chart is there.
STARTS = {
    "Bare Streamlit, one chart": (Path(__file__).with_name("bare_app.py"), "streamlit", ".point"),
    "`evenodds`": (APP, "fairness", ".eo-handle"),
    "`streamlit run app.py`": (APP, "streamlit", ".eo-handle"),
}
ANSWER = "Compare, to its answer"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=7)
    repeats = parser.parse_args().repeats
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        # In turns, since a machine's speed drifts. The first turn only warms the disk's cache.
        _, *turns = (
            {name: start(browser, *how) for name, how in STARTS.items()} for _ in range(repeats + 1)
        )
    floor = [turn[next(iter(STARTS))][0] for turn in turns]
    print("| Start | Median | Range | Times the floor |\n|---|--:|--:|--:|")
    for name in STARTS:
        seconds = [turn[name][0] for turn in turns]
        print(f"| {name} | {spread(seconds)} | {np.median(np.divide(seconds, floor)):.2f} |")
    answers = [answer for turn in turns for _, answer in turn.values() if answer]
    print(f"| {ANSWER} | {spread(answers)} | |")


def start(browser: Browser, app: Path, runner: str, drawn: str) -> tuple[float, float | None]:
    """Seconds from starting the process, with an empty browser cache, and then to Compare's."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as visitor:
        page, began = visitor.new_page(), time.perf_counter()
        with serve(app, runner=runner) as server:
            page.goto(server.url)
            page.wait_for_function("drawn => document.querySelector(drawn)", arg=drawn)
            seconds = time.perf_counter() - began
            if app != APP:
                return seconds, None
            return seconds, change_page(page, "Compare", ".st-key-best button") / 1000


def spread(seconds: list[float]) -> str:
    return f"{np.median(seconds):.2f} s | {min(seconds):.2f} to {max(seconds):.2f} s"


if __name__ == "__main__":
    main()
