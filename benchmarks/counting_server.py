"""Streamlit's own command, noting each dataset that it scores in the file that BUILDS names."""

import os
from pathlib import Path
from typing import Any

from streamlit.web import cli

from fairness.audit import scored_data

build_scored_data = scored_data.build_scored_data


def noted(inputs: Any, *args: Any, **options: Any) -> scored_data.ScoredData:
    with Path(os.environ["BUILDS"]).open("a", encoding="utf-8") as builds:
        print(inputs.source.name, inputs.roles.groups, inputs.training.model, file=builds)
    return build_scored_data(inputs, *args, **options)


if __name__ == "__main__":
    scored_data.build_scored_data = noted
    cli.main()
