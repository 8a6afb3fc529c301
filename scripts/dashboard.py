"""Starting the dashboard and a browser, for the tests, the benchmarks and the README's pictures."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, Playwright

APP = Path(__file__).parents[1] / "app.py"
START_SECONDS = 60


@dataclass(frozen=True)
class Server:
    url: str
    pid: int


@contextmanager
def serve(app: Path = APP, *, runner: str = "streamlit") -> Iterator[Server]:
    """A fresh dashboard on a free port, started by the module ``runner``."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    streamlit = ["run", str(app), "--server.address=127.0.0.1", f"--server.port={port}"]
    arguments = ["app", f"--port={port}"] if runner == "fairness" else streamlit
    command = [sys.executable, "-m", runner, *arguments]
    no_window = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=no_window) as process:
        try:
            _wait_for_port(port, process)
            yield Server(f"http://127.0.0.1:{port}", process.pid)
        finally:
            process.kill()


def find_chromium(*names: str) -> str | None:
    """The program that the CHROMIUM variable names, or else the first of these on PATH."""
    found = (shutil.which(os.environ.get("CHROMIUM", name)) for name in names)
    return next(filter(None, found), None)


def launch_chromium(playwright: Playwright) -> Browser:
    """The whole browser, as a visitor has it."""
    path = find_chromium("chromium")
    return playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


def settle(page: Page) -> None:
    """Wait until the page is drawn and Python has nothing more to send."""
    page.get_by_test_id("stMainBlockContainer").get_by_role("heading").first.wait_for()
    page.wait_for_timeout(250)
    page.locator('[data-test-script-state="notRunning"]').wait_for()


def _wait_for_port(port: int, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise RuntimeError("The dashboard did not start.")
