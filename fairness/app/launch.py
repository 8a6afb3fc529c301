"""Starting Streamlit on our app, from a checkout or from an installed wheel."""

import socket
from pathlib import Path

from streamlit.web import cli

from fairness.errors import InputError

_PACKAGE = Path(__file__).parents[1]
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
    cli.main(["run", str(script), *options], prog_name="evenodds", standalone_mode=False)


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
