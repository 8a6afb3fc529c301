"""What the commands that analyse a table share: their flags and their outputs."""

import argparse
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tqdm import tqdm

from fairness.audit.audit import Audit
from fairness.audit.formats import options
from fairness.audit.formats.options import OPTIONS, named_source, read_options
from fairness.audit.formats.result_json import audit_to_dict
from fairness.audit.settings import Settings, SignOff
from fairness.cli.flags import DECISIONS, add_data_flags, add_setting_flags, flag_texts, given
from fairness.deploy.files import check_output, load_policy, write_whole
from fairness.errors import InputError
from fairness.io.roles import read_cutoff
from fairness.metrics.impact_ratios import ImpactSettings
from fairness.models.scores import Progress
from fairness.policy.goal import Goal
from fairness.setting import declared


def add_flags(parser: argparse.ArgumentParser, *, solving: bool) -> Any:
    """Add the shared flags, and return the output group for a command's own."""
    choice, goal, ratios, output = add_data_flags(
        parser,
        "policy (one of)",
        "goal and limits",
        "impact ratios and the reference group",
        "output",
        hidden=DECISIONS if solving else (),
    )
    policy = add_policy_flags(choice)
    for setting in declared(Goal, Settings):
        if solving or not setting.solving:
            add_setting_flags(policy if setting.name == "method" else goal, [setting])
    add_setting_flags(ratios, declared(ImpactSettings))
    add_setting_flags(parser.add_argument_group("the report's sign-off"), declared(SignOff))
    add_json_flag(output)
    output.add_argument("--report", type=Path, metavar="FILE", help="write the report (HTML)")
    output.add_argument(
        "--board", type=Path, metavar="FILE", help="write the draggable chart, to send (HTML)"
    )
    output.add_argument("--title", default="", metavar="TEXT", help="the report's or chart's title")
    output.add_argument("--notes", default="", metavar="TEXT", help="the reviewer's notes")
    return output


def add_policy_flags(section: Any) -> Any:
    policy = section.add_mutually_exclusive_group()
    policy.add_argument("--cutoff", type=read_cutoff, metavar="X", help="one cutoff for everyone")
    policy.add_argument("--policy", type=Path, metavar="FILE", help="a saved policy")
    return policy


def add_json_flag(section: Any) -> None:
    section.add_argument("--json", action="store_true", help="print JSON instead of a summary")


def check_outputs(args: argparse.Namespace, *others: Path | None) -> None:
    """Refuse an output that cannot be written, before the work rather than after it."""
    if SignOff(**given(args, SignOff)) and args.report is None:
        raise InputError("The sign-off goes into the report, so write one.", setting="report")
    outputs = [path for path in (args.report, args.board, *others) if path is not None]
    for path in outputs:
        check_output(path, inputs=filter(None, (args.data, args.policy)))
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise InputError("Two outputs name the same file. Give each a file of its own.")


def read_settings(args: argparse.Namespace) -> Settings:
    """The settings that the flags give. A saved policy supplies what they leave out."""
    policy = load_policy(args.policy) if args.policy else None
    return read_options(named_source(args.data), flag_texts(args, OPTIONS), policy, args.cutoff)


def asks_for_model(args: argparse.Namespace) -> bool:
    return options.asks_for_model(flag_texts(args, OPTIONS))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Shown only if standard error is a terminal."""
    layout = "{desc} {percentage:3.0f}% {bar}"
    with tqdm(desc="Reading", total=1.0, bar_format=layout, leave=False, disable=None) as bar:

        def progress(share: float, doing: str) -> None:
            bar.n = share
            bar.set_description_str(doing)

        yield progress


def show(audit: Audit, args: argparse.Namespace) -> None:
    """Write the files that were asked for, then print the result."""
    if args.report:
        from fairness.report.render import render_report

        sign_off = SignOff(**given(args, SignOff))
        report = render_report(audit, title=args.title, notes=args.notes, sign_off=sign_off)
        write_whole(args.report, report)
    if args.board and audit.analysis:
        from fairness.board.sendable import board_html

        write_whole(args.board, board_html(audit.analysis, title=args.title))
    if args.json:
        print(as_json(audit_to_dict(audit)))
    else:
        from fairness.render.sections import audit_document
        from fairness.render.terminal import terminal_text

        print(terminal_text(audit_document(audit, "terminal")))


def as_json(result: dict[str, Any]) -> str:
    return json.dumps(result, indent=2, allow_nan=False)
