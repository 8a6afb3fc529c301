"""The ``evenodds`` program, which ``python -m fairness`` also starts."""

import sys

from fairness.runtime import collect_seldom, set_libraries_aside


def run() -> int:
    collect_seldom()
    from fairness.cli.main import main

    status = main()
    set_libraries_aside()  # shortens the garbage collection that Python runs at exit
    return status


if __name__ == "__main__":
    sys.exit(run())
