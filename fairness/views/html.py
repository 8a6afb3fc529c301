"""The templates of every HTML page: their text is escaped, and their JSON compact."""

import jinja2


def templates(package: str) -> jinja2.Environment:
    """Those of a package, which may also use the ones beside this file."""
    loaders = [jinja2.PackageLoader(each) for each in (package, "fairness.views")]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"allow_nan": False, "separators": (",", ":")}
    return environment
