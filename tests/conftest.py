import gc
import os
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Hypothesis also draws on the literals of the modules that are imported, so a test can get other
# examples alone than in the whole suite. The printed blob replays a failure in either.
settings.register_profile(
    "repeatable",
    derandomize=True,
    print_blob=True,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")

# Test workers run side by side, where each library's own threads only fight over the cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# As the command and the dashboard do: see fairness/runtime.py.
gc.set_threshold(100_000)

ROOT = Path(__file__).parents[1]


def pytest_collection_finish():
    """The libraries and the tests stay to the end, so no collection needs to scan them."""
    gc.freeze()


@pytest.fixture(scope="session")
def components_found_once():
    """Otherwise each ``AppTest`` reads the metadata of every installed package."""
    from streamlit.components.v2 import manifest_scanner

    with pytest.MonkeyPatch.context() as patch:
        scan = cache(manifest_scanner.scan_component_manifests)
        patch.setattr(manifest_scanner, "scan_component_manifests", scan)
        yield


@pytest.fixture
def open_page(monkeypatch, components_found_once):
    """Runs a page without a browser, from default or given settings."""
    from streamlit.testing.v1 import AppTest
    from streamlit.testing.v1.element_tree import WidgetList

    from fairness.app.session.state import Visit

    def by_name(widgets, key):
        """Finds a widget by its key, ignoring the serial number in a key such as `margin--3`."""
        return {str(widget.key).rsplit("--", 1)[0]: widget for widget in widgets}[key]

    monkeypatch.setattr(WidgetList, "__call__", by_name)

    def run(name="Explore", settings=None):
        app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=180)
        if settings is not None:
            app.session_state["visit"] = Visit.of(settings)
        for key in ("data-more", "data-groups", "diagnosed-all"):  # AppTest cannot click these open
            app.session_state[key] = True
        if name != "Explore":
            app.switch_page(f"pages/{name}.py")
        app.run()
        assert not app.exception
        return app

    return run
