"""A notebook's two boards in Chromium. A stand-in plays anywidget's model, as its spec has it."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from fairness import analyse
from fairness.render.words import percent
from scripts.gestures import drag

HOSTILE = '"><img src=data:, onerror=document.title=1>'
MOUNT = """async (state) => {
  const listeners = [];
  const model = {
    get: (name) => state[name],
    send: (commit) => (window.commit = commit),
    on: (event, listener) => listeners.push(listener),
  };
  window.answer = (data) => ((state._data = data), listeners.forEach((listener) => listener()));
  const address = URL.createObjectURL(new Blob([state._esm], { type: "text/javascript" }));
  (await import(address)).default.render({ model, el: document.body });
}"""


@pytest.fixture(scope="module")
def analysis():
    rows = range(2000)
    people = pd.DataFrame(
        {
            "group": [HOSTILE if row % 2 else "Town" for row in rows],
            "repaid": [row * 7919 % 2000 < row for row in rows],
            "score": [row / 2000 for row in rows],
        }
    )
    return analyse(people, outcome="repaid", group="group", score="score", cutoff=0.5)


def test_a_drag_on_the_widget_comes_back_to_python(page, analysis):
    board = analysis.board()
    page.route("**/*", lambda to: to.fulfill(body="<!doctype html>", content_type="text/html"))
    page.goto("http://127.0.0.1:8000/")  # answered above, so no socket is opened
    page.evaluate(MOUNT, board.get_state())
    handle = page.locator(".eo-layer").get_by_role("slider", name=HOSTILE)
    drag(handle, 60, -40)
    board._handle_custom_msg(page.wait_for_function("window.commit").json_value(), [])
    page.evaluate("data => answer(data)", board.get_state("_data")["_data"])

    expect(page.locator(".eo-root")).to_have_attribute("data-settled", "true")
    [(cutoff, _)] = board.policy.rule_of(HOSTILE).steps
    assert float(handle.get_attribute("aria-valuenow")) == cutoff < 0.5
    accuracy = analysis.judge(board.policy).held_out.accuracy
    expect(page.get_by_test_id("live-accuracy")).to_have_text(percent(accuracy))
    expect(page.locator("img")).to_have_count(0)


def test_the_board_without_a_widget_drags_inside_its_frame(page, analysis):
    page.set_content(analysis.board(live=False)._repr_html_())
    frame = page.frame_locator("iframe")
    accuracy, before = frame.get_by_test_id("live-accuracy"), percent(analysis.held_out.accuracy)
    expect(accuracy).to_have_text(before, timeout=60_000)
    drag(frame.locator(".eo-layer").get_by_role("slider", name=HOSTILE), 150, -60)
    expect(accuracy).not_to_have_text(before)
    assert page.locator("img").count() == frame.locator("img").count() == 0
