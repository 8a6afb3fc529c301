"""``evenodds lessons``: the course as static pages."""

import argparse
from functools import cache
from pathlib import Path
from typing import Any

from fairness.audit.scored_data import ScoredData, build_scored_data
from fairness.audit.settings import Inputs
from fairness.cli.analysing import progress_bar
from fairness.deploy.files import write_together
from fairness.errors import InputError
from fairness.io.load import load_dataset


def add_command(commands: Any) -> None:
    parser = commands.add_parser(
        "lessons",
        help="write the lessons as pages that need no server",
        description="Write the lessons as static pages, which work from disk or from any web host. "
        "FOLDER/index.html is the first.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="made if it does not exist")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from fairness.lessons.site import FILES, SCRIPT, site_files

    folder: Path = args.folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the folder {folder}: {error.strerror}. Name another."
        ) from error
    taken = [name for name in FILES if (folder / name).exists()]
    if taken and SCRIPT not in taken:
        raise InputError(
            f"{folder} has its own {taken[0]}, which the lessons would replace. Name another."
        )
    with progress_bar() as progress:

        @cache
        def scored_for(inputs: Inputs) -> ScoredData:
            dataset = load_dataset(inputs.source, inputs.reading, inputs.roles)
            return build_scored_data(inputs, dataset, progress=progress)

        files = site_files(scored_for)
    write_together({folder / name: text for name, text in files.items()})
    print(f"Wrote the lessons. Open {folder / 'index.html'}, or put the folder on any web host.")
    return 0
