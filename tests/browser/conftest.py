"""A real server and a real Chromium. Without a browser these tests skip, except in CI."""

import os
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.dashboard import find_chromium, serve

TIMEOUT_MS = 60_000
# No test is timed, so a check waits for the page as long as a click does.
expect.set_options(timeout=TIMEOUT_MS)

# Tabs on one site share a process, which keeps the code of Streamlit and Plotly compiled.
# Optimised code is lost with its tab, too soon to repay the compiler's time.
FLAGS = [
    "--disable-quic",
    "--process-per-site",
    "--js-flags=--no-flush-bytecode --no-maglev --no-turbofan",
]
# With no GPU, drawing the frames of a pulse or a fade costs as much as all the rest of a visit.
NO_ANIMATION = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`*, .eo-knob::before {
    animation: none !important;
    transition: none !important;
  }`);
  document.adoptedStyleSheets.push(sheet);
}"""


def new_context(browser, *, animated=False, **options):
    context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options})
    context.set_default_timeout(TIMEOUT_MS)
    if not animated:
        context.add_init_script(NO_ANIMATION)
    return context


@contextmanager
def watched(context):
    """No page of the context may reach outside, or meet a script error."""
    outside, errors = [], []

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:")):
            outside.append(request.url)

    def note_error(error):
        errors.append(str(error.error))

    context.on("request", note_request)
    context.on("weberror", note_error)
    yield context
    context.remove_listener("request", note_request)
    context.remove_listener("weberror", note_error)
    assert outside == []
    assert errors == []


@pytest.fixture(scope="session")
def browser():
    if (program := find_chromium("chromium-headless-shell", "chromium")) is None:
        reason = "No Chromium: put chromium on PATH, or its path in the CHROMIUM variable."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture(scope="session")
def server(browser):
    """The address of a dashboard that all tests share."""
    with serve() as running:
        yield running.url


@pytest.fixture(scope="session")
def shared_context(browser, server):
    """Its first tab stays open, so that the site's process lasts from test to test."""
    context = new_context(browser)
    context.new_page().goto(f"{server}/_stcore/health")
    return context


@pytest.fixture
def page(shared_context):
    """A blank tab with no cookies or storage. Only cached files and code outlast a test."""
    with watched(shared_context):
        yield shared_context.new_page()
        for tab in shared_context.pages[1:]:
            tab.close()
        shared_context.set_storage_state({"cookies": [], "origins": []})


@pytest.fixture
def new_visitor(browser):
    """Opens a blank tab for another visitor, who shares nothing and so loads everything anew."""
    with ExitStack() as stack:

        def open_page(**options):
            context = stack.enter_context(watched(new_context(browser, **options)))
            return stack.enter_context(context).new_page()

        yield open_page
