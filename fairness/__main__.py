"""The ``evenodds`` program, which ``python -m fairness`` also starts."""

import gc
import sys


def run() -> int:
    """Searching the libraries' objects for garbage would take a third of a short command."""
    gc.set_threshold(100_000)
    from fairness.cli.main import main

    status = main()
    gc.freeze()  # Python searches once more as it exits.
    return status


if __name__ == "__main__":
    sys.exit(run())
