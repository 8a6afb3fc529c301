"""Code to copy, which runs a downloaded policy on a file of new people."""

import shlex

from fairness.analysis.formats.command import POLICY_FILE as POLICY_FILE
from fairness.core.policy import Policy
from fairness.deploy.columns import Columns, score_column

MODEL_FILE, PEOPLE_FILE, DECISIONS_FILE = "model.evenodds", "people.csv", "decisions.csv"


def command_snippet(policy: Policy, person: str) -> str:
    """The ``evenodds apply`` command for a policy. ``person`` names the ID column."""
    command = ["evenodds", "apply", POLICY_FILE, PEOPLE_FILE]
    if score_column(policy, Columns()) is None:
        command += ["--model-file", MODEL_FILE]
    if policy.has_lottery:
        command += ["--id", person]
    return shlex.join([*command, "--output", DECISIONS_FILE])


def python_snippet(policy: Policy, person: str) -> str:
    """The ``apply_policy`` call for a policy. ``person`` names the ID column."""
    arguments = [repr(POLICY_FILE), repr(PEOPLE_FILE)]
    if score_column(policy, Columns()) is None:
        arguments.append(f"model={MODEL_FILE!r}")
    if policy.has_lottery:
        arguments.append(f"id={person!r}")
    lines = [
        "from fairness import apply_policy",
        "",
        "# The file is read as the command reads it. A data frame will do too.",
        f"people = apply_policy({', '.join(arguments)})",
        "print(people['decision'].value_counts())",
    ]
    return "\n".join(lines)
