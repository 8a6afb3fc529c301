"""Starting Streamlit on our app, from a checkout or from an installed wheel."""

import socket
from importlib import import_module
from pathlib import Path
from threading import Timer

from streamlit.web import cli

from fairness.errors import InputError

_PACKAGE = Path(__file__).parents[1]
# Warming up waits this long, since it would slow the server's start.
_HEAD_START_SECONDS = 0.5
_EVERY_INTERFACE = ("0.0.0.0", "::")


def launch(address: str, port: int | None) -> None:
    """Serve the dashboard until interrupted."""
    _check_free(address, port)
    installed = _PACKAGE / "_app" / "app.py"
    script = installed if installed.exists() else _PACKAGE.parent / "app.py"
    options = [f"--server.address={address}"] + ([f"--server.port={port}"] if port else [])
    if address in _EVERY_INTERFACE:
        # Without a name to print, Streamlit asks an outside service for this computer's address.
        options.append(f"--browser.serverAddress={socket.gethostname()}")
    warming = Timer(_HEAD_START_SECONDS, _warm_up)
    warming.daemon = True
    warming.start()
    cli.main(["run", str(script), *options], prog_name="evenodds", standalone_mode=False)


def _warm_up() -> None:
    """Load the first page's code and data while the browser opens."""
    from fairness.app.session.cache import start_scoring
    from fairness.audit.settings import Inputs

    start_scoring(Inputs.bundled())
    import_module("fairness.app.pages.explore")


def _check_free(address: str, port: int | None) -> None:
    if port is not None and not 0 < port < 2**16:
        raise InputError(f"The port is {port}. Give a --port from 1 to 65535 that is free.")
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        socket.create_server((address, port or 0), family=family).close()
    except (OSError, TypeError) as error:
        raise InputError(
            f"The dashboard cannot listen there: {error}. Give an --address of this computer, "
            "and a --port from 1 to 65535 that is free."
        ) from error
