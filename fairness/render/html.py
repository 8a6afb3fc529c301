"""HTML from templates and tables, with all text escaped."""

import jinja2
import pandas as pd
from markupsafe import Markup

from fairness.render.document import Chart, Exhibit, Heading, Item, Note


def table_html(frame: pd.DataFrame) -> str:
    """A table whose index gives each row's heading, and whose index name heads that column."""
    headed = frame.rename_axis(index=None, columns=str(frame.index.name or "Row"))
    with pd.option_context("display.max_colwidth", None):
        return headed.to_html(classes="eo-table", border=0, na_rep="")


def templates(package: str) -> jinja2.Environment:
    """A Jinja environment for a package's templates, which may extend this package's."""
    loaders = [jinja2.PackageLoader(each) for each in (package, "fairness.render")]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"allow_nan": False, "separators": (",", ":")}
    environment.filters["table"] = lambda frame: Markup(table_html(frame))
    for name, kind in {
        "heading": Heading,
        "note": Note,
        "item": Item,
        "chart": Chart,
        "exhibit": Exhibit,
        "table": pd.DataFrame,
    }.items():
        environment.tests[name] = lambda block, kind=kind: isinstance(block, kind)
    return environment
