"""What a page holds in place of a server: the answers that the engine gave beforehand."""

from typing import Literal

from pydantic import BaseModel

from ..core.fields import Json


class PreparedState(BaseModel):
    scenario: Json | None  # None for a real run
    views: dict[int, Json]  # by the width of the heatmaps
    answers: Json  # by route


class PreparedSubject(BaseModel):
    kind: Literal["pipeline", "script", "log", "recording"]
    name: str
    text: str = ""  # of a script
    is_excerpt: bool = False  # the text is not all of the file, so no fixed copy of it is offered
    hide: str | None = None  # as in a link


class Prepared(BaseModel):
    subject: PreparedSubject | None  # None in a lesson
    states: list[PreparedState]  # the first is shown first
    readings: Json = {}  # of a script and of its fixed versions, by their text
    panes: list[str]
    about: str  # what it holds of the user's, and what it leaves out
