"""The board's JavaScript as one text, for hosts that cannot serve its folder.

A page opened from disk may import no module, so each becomes a function that returns its exports.
"""

import json
import re
from pathlib import Path

# The module that a host page imports. Its whole folder must be served.
ENTRY = Path(__file__).with_name("web") / "main.js"

_IMPORT = re.compile(r'^import (?:\* as (\w+)|(\w+)|(\{[^}]*\})) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) (\w+))", re.MULTILINE)
_DEFAULT = re.compile(r"^export default ", re.MULTILINE)
_STYLES = ENTRY.with_name("styles.js").resolve()


def board_module(entry: Path = ENTRY) -> str:
    """One module with the exports of ``entry``, all that it imports, and the board's styles.

    If ``entry`` exports nothing, the text is a classic script as well. Plotly must be loaded
    first, unless the host gives ``showBoard`` its address.
    """
    modules: dict[Path, str] = {}
    last = _link(entry.resolve(), modules)
    body = "\n".join(['(() => {\n"use strict";', *modules.values(), f"return {last};\n}})();\n"])
    source = entry.read_text(encoding="utf-8")
    if _DEFAULT.search(source):
        return f"const {{ default: entry }} = {body}export default entry;\n"
    names = ", ".join(name for _, name in _EXPORT.findall(source))
    return f"export const {{ {names} }} = {body}" if names else body


def _link(path: Path, modules: dict[Path, str]) -> str:
    """Add a module after those that it imports, and give the name that holds its exports."""

    def imported(match: re.Match[str]) -> str:
        whole, default, some, address = match.groups()
        names = whole or (some or f"{{ default: {default} }}").replace(" as ", ": ")
        return f"const {names} = {_link((path.parent / address).resolve(), modules)};"

    if path not in modules:
        source = _IMPORT.sub(imported, _source(path))
        names = [name for _, name in _EXPORT.findall(source)]
        source, has_default = _DEFAULT.subn("const byDefault = ", _EXPORT.sub(r"\1", source))
        if has_default:
            names.append("default: byDefault")
        exports = ", ".join(names)
        modules[path] = (
            f"const module{len(modules)} = (() => {{\n{source};\nreturn {{ {exports} }};\n}})();"
        )
    return f"module{list(modules).index(path)}"


def _source(path: Path) -> str:
    """A module's text. styles.js, which links the CSS files, becomes code that inlines them."""
    source = path.read_text(encoding="utf-8")
    if path != _STYLES:
        return source
    sheets = re.findall(r'"(\w+\.css)"', source)
    css = "".join(path.with_name(sheet).read_text(encoding="utf-8") for sheet in sheets)
    return (
        'const style = document.head.appendChild(document.createElement("style"));\n'
        f"style.textContent = {json.dumps(css)};\n"
        "export const styled = Promise.resolve();"
    )
