"""Joins the page's ES modules into one file. Fetching a hundred took most of the time to the first plot.

It knows only the forms that the page uses: named imports, and `export` before a declaration. Others are an error.
"""

import posixpath
import re
from collections.abc import Mapping

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(.+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function\*?|function\*?|const|class) ([\w$]+))", re.MULTILINE)


def bundle(entry: str, sources: Mapping[str, bytes]) -> bytes:
    """One module that runs `entry`. Its default export has each module's exports, by its name."""
    parts: dict[str, str] = {}
    _add(entry, sources, parts, importers=())
    return "\n".join(["const modules = {};", *parts.values(), "export default modules;"]).encode()


def _add(name: str, sources: Mapping[str, bytes], parts: dict[str, str], importers: tuple[str, ...]) -> None:
    if name in importers:
        raise ValueError(f"These import each other in a circle: {', '.join(importers)}")
    if name in parts:
        return

    def imported(found: re.Match[str]) -> str:
        other = posixpath.normpath(posixpath.join(posixpath.dirname(name), found[2]))
        _add(other, sources, parts, (*importers, name))
        return f'const {found[1].replace(" as ", ": ")} = modules["{other}"];'

    text = _IMPORT.sub(imported, sources[name].decode())
    exported = ", ".join(each for _, each in _EXPORT.findall(text))
    text = _EXPORT.sub(r"\1", text)
    if left := re.search(r"^(import|export) .*", text, re.MULTILINE):
        raise ValueError(f"{name} cannot be bundled: {left[0]}")
    parts[name] = f'modules["{name}"] = (() => {{\n{text}return {{{exported}}};\n}})();'
