"""Names and braces in a lesson that mean nothing. It loads all the same, and its author is told."""

import re
from collections.abc import Iterator, Sequence

from ..analysis.findings import RULES
from ..core.errors import Loc, ScenarioError, quote, suggest
from ..figures.colours import COLOURS
from ..figures.displacement import PICTURES
from ..figures.view import FORMER_PANES, FORMER_PARTS, PANES, PARTS
from .lesson import LessonFile

_VIEW = {"tab": ("tab", PANES), "colour": ("colour", COLOURS), "picture": ("picture", PICTURES)}
_FORMER = {"tab": list(FORMER_PANES), "part": FORMER_PARTS}


def _names(source: LessonFile) -> Iterator[tuple[Loc, str, str, Sequence[str]]]:
    """Where a name stands, the name, what it should be, and the names that there are."""
    for field, text in source.view.items():
        noun, known = _VIEW.get(field, ("part", list(PARTS)))
        yield from ((("view", field), name, noun, known) for name in text.split(",") if name)
    claims: dict[Loc, list[str]] = {("claims",): source.claims}
    claims |= {("now_try", index, "claims"): step.claims for index, step in enumerate(source.now_try)}
    for loc, some in claims.items():
        for index, claim in enumerate(some):
            if found := re.search(r"problems\s+(?:has|lacks)\s+(\S+)", claim):
                yield (*loc, index), found[1], "finding", [rule.code for rule in RULES]


def slips(source: LessonFile) -> list[ScenarioError]:
    unknown = [
        ScenarioError(loc, f"There is no {noun} {quote(name)}. {suggest(name, known)}")
        for loc, name, noun, known in _names(source)
        if name not in known and name not in _FORMER.get(noun, ())
    ]
    return [*unknown, *source.broken_braces()]
