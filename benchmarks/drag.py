"""How quickly the dashboard answers, in a real Chromium: python -m benchmarks.drag"""

import argparse
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import Locator, Page, sync_playwright

from scripts.dashboard import launch_chromium, serve, settle
from scripts.gestures import answered, centre, choose_under_more, go_to, hold

Row = tuple[str, str, str]

# The script's time runs from before the first listener to after the last. Asking for a size then
# forces the styles and the layout, which the browser would otherwise do before the next frame.
WATCH_MOVES = """() => {
  const seen = (window.seen = { script: [], withLayout: [], frames: [] });
  const stop = (window.stopWatching = new AbortController());
  let start;
  const options = { signal: stop.signal };
  addEventListener("pointermove", () => (start = performance.now()), { ...options, capture: true });
  addEventListener("pointermove", () => {
    seen.script.push(performance.now() - start);
    document.body.offsetHeight;
    seen.withLayout.push(performance.now() - start);
  }, options);
  requestAnimationFrame(function frame(now) {
    seen.frames.push(now);
    if (!stop.signal.aborted) requestAnimationFrame(frame);
  });
}"""
TIME_RELEASE = """() => {
  const figure = document.querySelector('[data-testid="held-out-accuracy"]');
  window.released = new Promise((resolve) => {
    addEventListener("pointerup", ({ timeStamp }) => {
      const shown = () =>
        figure.textContent.includes("%") && resolve(performance.now() - timeStamp);
      new MutationObserver(shown).observe(figure, { characterData: true, subtree: true });
    }, { once: true });
  });
}"""
TIME_CLICK = """(link, [name, drawn, isWhole]) => new Promise((resolve) => {
  const start = performance.now();
  link.click();
  requestAnimationFrame(function look() {
    const isDone = document.title.startsWith(name) && document.querySelector(drawn)
      && (!isWhole || document.querySelector('[data-test-script-state="notRunning"]'));
    if (isDone) resolve(performance.now() - start);
    else requestAnimationFrame(look);
  });
})"""
# What is there once a page is drawn, in an order in which the page before has no such thing.
DRAWN = {
    "Data": ".st-key-data-page table",
    "Diagnose": ".eo-segment",
    "Compare": "[class*=st-key-frontier] .point",
    "Learn": ".eo-root [role=slider]",
    "Review": ".stPlotlyChart .point",
    "Explore": ".eo-handle",
    "Apply": ".stPlotlyChart .point",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--groups", type=int, default=10, help="simulated groups to drag")
    parser.add_argument("--size", type=int, default=10_000, help="people in each group")
    parser.add_argument("--moves", type=int, default=300, help="pointer moves in each drag")
    parser.add_argument("--repeats", type=int, default=10, help="releases and page changes")
    options = parser.parse_args()
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(120_000)
        with serve() as server:
            page.goto(server.url)
            front_handle(page).wait_for()
            rows = page_rows(page, options.repeats)
            go_to(page, "Explore")
            choose_under_more(page, "Held-out figures")
            release = spread(
                [release_to_held_out(page, turn) for turn in range(options.repeats)], 0
            )
            rows.append(("Release to held-out figures", release, "400 ms"))
            page.goto(f"{server.url}?{population(options.groups, options.size)}")
            for move in ("Move each", "All together", "Shared point"):
                rows += drag_rows(page, move, options.groups, options.moves)
    print("| Measure | Median / 95th percentile | Target |\n|---|---|---|")
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))


def population(groups: int, size: int) -> str:
    people = [f"{size},0.3,{auc:.3f}" for auc in np.linspace(0.75, 0.9, groups)]
    return urlencode({"data": "simulated", "population": people}, doseq=True)


def front_handle(page: Page) -> Locator:
    return page.locator('.eo-handle[data-picked="true"]:not([inert]), .eo-shared:not([hidden])')


def spread(milliseconds: list[float], digits: int = 1) -> str:
    median, high = np.percentile(milliseconds, [50, 95])
    return f"{median:,.{digits}f} / {high:,.{digits}f} ms"


def page_rows(page: Page, repeats: int) -> list[Row]:
    """Tour the pages. The first tour also loads each page's code, so it is given apart."""
    first, *later = ({name: change_page(page, name) for name in DRAWN} for _ in range(repeats + 1))
    return [
        (
            f"Page change to {name} (first time: {first[name]:,.0f} ms)",
            spread([tour[name] for tour in later], digits=0),
            "400 ms",
        )
        for name in DRAWN
    ]


def change_page(page: Page, name: str, part: str = "") -> float:
    """Milliseconds from the click until the whole page is drawn, or only this part of it."""
    settle(page)
    link = page.get_by_test_id("stSidebar").get_by_role("link", name=name)
    return float(link.evaluate(TIME_CLICK, [name, part or DRAWN[name], not part]))


def release_to_held_out(page: Page, turn: int) -> float:
    settle(page)
    hold(front_handle(page), 0, 30 if turn % 2 else -30)
    page.evaluate(TIME_RELEASE)
    page.mouse.up()
    return float(page.evaluate("window.released"))


def drag_rows(page: Page, move: str, groups: int, moves: int) -> list[Row]:
    """Swing a handle to and fro, one move a frame, which is as often as a browser reports them."""
    choose_under_more(page, move)
    settle(page)
    hold(front_handle(page), 1, -1)
    x, y = centre(front_handle(page))
    page.evaluate(WATCH_MOVES)
    for turn in range(max(moves // 50, 1)):
        swing = 0 if turn % 2 else 90
        page.mouse.move(x + swing, y - swing, steps=50)
    seen = page.evaluate("() => (stopWatching.abort(), seen)")
    page.mouse.up()
    answered(page)
    name = f"{move}, {groups} groups"
    return [
        (f"{name}: script per pointer move", spread(seen["script"]), "2 ms"),
        (f"{name}: with styles and layout", spread(seen["withLayout"]), ""),
        (f"{name}: frames a second", f"{1000 / np.diff(seen['frames']).mean():.0f} (mean)", "60"),
    ]


if __name__ == "__main__":
    main()
