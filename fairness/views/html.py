"""The templates of every HTML page: their text is escaped, and their JSON compact."""

import jinja2
import pandas as pd
from markupsafe import Markup

from fairness.views.section import Chart, Exhibit, Heading, Item, Note
from fairness.views.tables.html import table_html


def templates(package: str) -> jinja2.Environment:
    """A Jinja environment for a package's templates, which may extend this package's."""
    loaders = [jinja2.PackageLoader(each) for each in (package, "fairness.views")]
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
