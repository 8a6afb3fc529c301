import socket

import pytest

from fairness.app import launch
from fairness.cli.main import main


@pytest.fixture
def started(monkeypatch):
    """The arguments that Streamlit would have been started with."""
    arguments = []
    monkeypatch.setattr(launch.cli, "main", lambda given, **_: arguments.extend(given))
    return arguments


def test_with_no_command_the_dashboard_listens_on_this_computer_only(started):
    assert main([]) == 0
    assert started[1].endswith("app.py")
    assert started[2:] == ["--server.address=127.0.0.1"]


def test_on_every_interface_it_is_named_so_that_no_outside_service_is_asked(started, monkeypatch):
    monkeypatch.setattr(launch, "_check_free", lambda address, port: None)
    assert main(["--address", "0.0.0.0"]) == 0
    assert f"--browser.serverAddress={socket.gethostname()}" in started


def test_a_port_that_is_taken_or_impossible_gets_a_message(started, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for port in (taken.getsockname()[1], 70000, -1):
            assert main(["--port", str(port)]) == 2
            assert "a --port from 1 to 65535 that is free" in capsys.readouterr().err
    assert started == []
