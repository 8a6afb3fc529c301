"""Timing whole processes from start to exit, and a command beside the least that it could take."""

import argparse
import compileall
import os
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).parents[1]


class Timed(NamedTuple):
    output: bytes
    seconds: float
    cpu: float
    megabytes: float


def timed(*arguments: str) -> Timed:
    """An ``evenodds`` command."""
    _compile()
    return _python("-m", "fairness", *arguments)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--repeats", type=int, default=3, help="medians are shown")
    parser.add_argument(
        "--pause",
        type=float,
        default=0,
        help="seconds before each process. A virtual machine can hand back idle memory, and "
        "without a pause only the floor starts soon enough to reuse what was just freed",
    )


def beside_floor(arguments: list[str], floor: str, code: str, options: argparse.Namespace) -> bytes:
    """Run a command and the ``floor``'s code in turn, print their medians, and give its output."""
    _compile()
    both = (["-m", "fairness", *arguments], ["-c", code])
    pairs = [[_python(*each, pause=options.pause) for each in both] for _ in range(options.repeats)]
    ours, least = (
        [median(figures) for figures in list(zip(*runs, strict=True))[1:]]
        for runs in zip(*pairs, strict=True)
    )
    print("| Process | Time (s) | CPU (s) | Peak memory (MB) |\n|---|--:|--:|--:|")
    for name, (seconds, cpu, megabytes) in {
        f"`evenodds {arguments[0]}`": ours,
        floor: least,
    }.items():
        print(f"| {name} | {seconds:.2f} | {cpu:.2f} | {megabytes:,.0f} |")
    ratios = " | ".join(f"{one / other:.2f}" for one, other in zip(ours, least, strict=True))
    print(f"| Ratio | {ratios} |", flush=True)
    return pairs[0][0].output


@cache
def _compile() -> None:
    """As pip does when it installs a package, and has done for Arrow."""
    compileall.compile_dir(ROOT / "fairness", quiet=1)


def _python(*arguments: str, pause: float = 0) -> Timed:
    time.sleep(pause)
    command, started = [sys.executable, *arguments], time.perf_counter()
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit(f"'python {' '.join(arguments)}' failed.")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Timed(output, seconds, usage.ru_utime + usage.ru_stime, megabytes)
