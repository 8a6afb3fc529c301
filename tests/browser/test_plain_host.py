"""The board on a bare page, with no Streamlit."""

from pathlib import Path
from urllib.parse import urlparse

import plotly
from playwright.sync_api import expect

from fairness.board.board import USUAL_ELEMENTS, Board
from fairness.board.bundle import ENTRY
from fairness.board.chart_data import chart_data
from fairness.board.edits import Exchange
from fairness.metrics.evaluation import evaluate_curves
from fairness.policy.policy import Policy
from fairness.policy.rules import ThresholdRule
from fairness.render.words import percent
from fairness.wording import Wording
from tests.samples import simulate

SHOW = """async (data) => {
  const { showBoard } = await import("/main.js");
  await showBoard(document.body, data, (commit) => (window.commit = commit));
}"""


def serve_file(route):
    name = urlparse(route.request.url).path[1:]
    if not name:
        route.fulfill(body="<!doctype html><body>", content_type="text/html")
    elif name == "plotly.min.js":
        route.fulfill(path=Path(plotly.__file__).with_name("package_data") / name)
    else:
        route.fulfill(path=ENTRY.with_name(name))


def test_an_element_data_and_a_way_to_send_edits_are_all_that_a_host_gives(page):
    board, exchange = Board(simulate(600).curves(), Wording("repay", "default")), Exchange()
    today = Policy(everyone=ThresholdRule.at(0.5))
    layout = {"show": sorted(USUAL_ELEMENTS), "scripts": [], "height": "32rem"}
    host = {"key": "board", "plotly": "/plotly.min.js", "layout": layout, "extras": []}
    page.route("**/*", serve_file)
    page.goto("http://127.0.0.1:8000/")  # every request is answered above, so no socket is opened
    page.evaluate(SHOW, host | exchange.data(board, today))

    page.locator(".eo-layer").get_by_role("slider").first.press("PageUp")
    commit = page.wait_for_function("window.commit").json_value()
    policy = exchange.receive(commit, board.curves, chart_data(board))
    assert policy.uses_group
    page.evaluate(SHOW, host | exchange.data(board, policy))
    expect(page.locator(".eo-root")).to_have_attribute("data-settled", "true")
    accuracy = evaluate_curves(policy, board.curves, board.goal).accuracy
    expect(page.get_by_test_id("live-accuracy")).to_have_text(percent(accuracy))
