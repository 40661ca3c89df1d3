"""Braces in a lesson's text that were meant as a figure, and will not be filled in."""

import re
from collections.abc import Iterator

from ..core.errors import Loc, ScenarioError, quote, suggest
from .facts import FACTS
from .runs import FIGURE

_PAIR = re.compile(r"\{([^{}]*)\}")
_STRAY = re.compile(r"\{ ?[\w.-]*|[\w.-]* ?\}")
# Such as "seen gap" or "accuracy:.0%", and unlike a set or a dictionary.
_LIKE_A_NAME = re.compile(r"\s*[A-Za-z_][\w.\s-]*+([:!]\S+\s*)?")


def broken_braces(text: str, loc: Loc, takes_figures: bool = True) -> Iterator[ScenarioError]:
    if takes_figures:
        text = FIGURE.sub(r"\1", text)
    while pairs := list(_PAIR.finditer(text)):
        for pair in (each for each in pairs if _LIKE_A_NAME.fullmatch(each[1])):
            how = _how_to_write(pair[1]) if takes_figures else "Only the question, choices, explanation and steps are."
            yield ScenarioError(loc, f"{quote(pair[0])} is not filled in. {how}")
        text = _PAIR.sub("", text)
    for stray in _STRAY.findall(text):
        yield ScenarioError(loc, f"{quote(stray)} lacks its other brace.")


def _how_to_write(meant: str) -> str:
    name = re.sub(r"[\s-]+", "_", re.split("[:!]", meant)[0].strip())
    fact = name.rpartition(".")[2]
    return f"Write {{{name}}}." if fact in FACTS else suggest(fact, FACTS)
