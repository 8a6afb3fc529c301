"""Write the generated parts of docs/ from the code: python -m scripts.write_reference

In a page, such a part lies between ``<!--generated:NAME-->`` and ``<!--end-->``, where NAME is one
of the functions in ``PARTS``. The policy file's JSON Schema is generated whole.
"""

import argparse
import inspect
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import fairness
from fairness.audit.formats import link
from fairness.audit.formats.saved_schema import SavedAnalysis
from fairness.cli.main import _parser
from fairness.deploy.model_file import load_model, model_scores
from fairness.findings import BLOCKING
from fairness.io import limits
from fairness.policy.schema import json_schema

DOCS = Path(__file__).parents[1] / "docs"
PART = re.compile(r"(<!--generated:(\w+)-->\n).*?(<!--end-->)", re.DOTALL)
REPEATED = "; can be repeated"


def names(items: Iterable[str]) -> str:
    return ", ".join(f"`{item}`" for item in items)


def sentence(text: str) -> str:
    """A help string or the first paragraph of a docstring, as a line of Markdown."""
    text = " ".join(text.split("\n\n")[0].split())
    text = re.sub(r":\w+:`", "`", text).replace("``", "`")
    return text[0].upper() + text[1:].removesuffix(".") + "."


def subcommands() -> Any:
    return next(each for each in _parser("")._actions if each.dest == argparse.SUPPRESS)


def commands() -> Iterator[str]:
    yield from ("| Command | What it does |", "|---|---|")
    for command in subcommands()._choices_actions:
        needs = subcommands().choices[command.dest]._get_positional_actions()
        usage = " ".join(["evenodds", command.dest, *(each.metavar for each in needs)])
        yield f"| `{usage}` | {sentence(command.help)} |"


def flag_line(flag: argparse.Action) -> str:
    value = flag.metavar or ("{" + ",".join(flag.choices) + "}" if flag.choices else "")
    value = " ".join(value) if isinstance(value, tuple) else value or flag.dest.upper()
    usage = flag.option_strings[0] + ("" if flag.nargs == 0 else f" {value}")
    more = " ..." if REPEATED in flag.help else ""
    return f"- `{usage}{more}`: {sentence(flag.help.replace(REPEATED, '') % vars(flag))}"


def flags(*wanted: str, headings: bool) -> Iterator[str]:
    """Each flag of these commands once, marked with those that take it unless all of them do."""
    takers, sections = defaultdict(list), defaultdict(list)
    for command in wanted:
        for group in subcommands().choices[command]._action_groups:
            for flag in group._group_actions:
                if flag.option_strings and flag.dest != "help" and flag.help != argparse.SUPPRESS:
                    line = flag_line(flag)
                    if line not in takers:
                        sections[group.title if headings else ""].append(line)
                    takers[line].append(command)
    for title, lines in sections.items():
        shared = [name for name in wanted if any(name in takers[line] for line in lines)]
        if title:
            yield f"\n### {title[0].upper()}{title[1:]}\n"
            if len(shared) < len(wanted):
                yield f"For {names(shared)}.\n"
        for line in lines:
            yield line if takers[line] == shared else f"{line} ({names(takers[line])})"


def analysis_flags() -> Iterator[str]:
    return flags("fit", "audit", "diagnose", "compare", headings=True)


def other_flags() -> Iterator[str]:
    """``apply`` also takes the flags for reading a file, which are listed already."""
    reading = {line for line in analysis_flags() if line.startswith("- ")}
    lines = flags("apply", "sql", "counts", "app", headings=False)
    return (line for line in lines if line.removesuffix(" (`apply`)") not in reading)


def call(name: str, function: Any) -> str:
    signature = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    shown = inspect.Signature([p for p in bare if p.name != "self"])
    return f"- `{name}{shown}`  \n  {sentence(inspect.getdoc(function))}"


def methods(owner: type) -> Iterator[str]:
    for name in vars(owner):
        member = getattr(owner, name)
        if not name.startswith(("_", "set_")) and inspect.isroutine(member):
            yield call(name, member)


def functions() -> Iterator[str]:
    public = (getattr(fairness, name) for name in fairness.__all__)
    for function in [*filter(inspect.isfunction, public), load_model, model_scores]:
        yield call(function.__name__, function)


def estimator() -> Iterator[str]:
    yield call("FairThresholdClassifier", fairness.FairThresholdClassifier)
    yield from methods(fairness.FairThresholdClassifier)


def blocking() -> Iterator[str]:
    return (f"- `{code}`: {words}." for code, words in sorted(BLOCKING.items()))


def size_limits() -> Iterator[str]:
    yield from ("| Limit | At most |", "|---|--:|")
    for what, size in {
        "A file, also once unpacked": limits.MAX_BYTES,
        "A JSON array": limits.MAX_JSON_ARRAY_BYTES,
        "A line of text": limits.MAX_LINE_BYTES,
    }.items():
        yield f"| {what} | {size // 2**20} MB |"
    for what, count in {
        "Rows": limits.MAX_ROWS,
        "Rows to train a model on": limits.MAX_TRAINING_ROWS,
        "Columns": limits.MAX_COLUMNS,
        "Cells": limits.MAX_CELLS,
        "Cells in an Excel sheet": limits.MAX_SHEET_CELLS,
    }.items():
        yield f"| {what} | {count:,} |"


def policy_fields() -> Iterator[str]:
    """The fields that play no part in a decision. The page explains the others."""
    models = json_schema()["$defs"]
    for name in ("Goal", "Origin", "Basis"):
        model = models[name]
        purpose = model["description"].split(". ")[0]
        yield f"- `{name.lower()}`: {purpose}. It has {names(model['properties'])}."


PARTS = {
    **{part.__name__: part for part in (commands, analysis_flags, other_flags, functions)},
    **{part.__name__: part for part in (estimator, blocking, size_limits, policy_fields)},
    "policy_methods": lambda: methods(fairness.Policy),
    "result_methods": lambda: methods(fairness.AnalysisResult),
    "analysis_fields": lambda: [names(SavedAnalysis.model_fields) + "."],
    "link_keys": lambda: [names(sorted(link.KEYS)) + "."],
}


def generated_files() -> dict[Path, str]:
    """What each file with a generated part should hold."""

    def fill(part: re.Match[str]) -> str:
        return part[1] + "\n" + "\n".join(PARTS[part[2]]()).strip() + "\n\n" + part[3]

    pages = {path: path.read_text(encoding="utf-8") for path in sorted(DOCS.glob("*.md"))}
    files = {path: PART.sub(fill, text) for path, text in pages.items() if PART.search(text)}
    return files | {DOCS / "policy.schema.json": json.dumps(json_schema(), indent=2) + "\n"}


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")
