"""The steps of "Now try", as a lesson's file has them and as the page lists them."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import BaseModel, Field, StrictStr

from ..core.fields import Model
from ..figures.view import FORMER_PANES

Text = Annotated[StrictStr, Field(min_length=1)]


class Step(Model):
    """One thing to try: what the student is told, what that means doing, and what must then hold."""

    say: Text
    do: list[Text] = Field(default_factory=list)
    claims: list[Text] = Field(default_factory=list)


class StepLook(BaseModel):
    """A pane to open, or else a button to press."""

    pane: str | None = None
    button: str | None = None


class ListedStep(BaseModel):
    text: str
    looks: list[StepLook]  # what its own button does; it leaves all changes to the student


def listed(steps: Iterable[Step], texts: Iterable[str]) -> list[ListedStep]:
    """Steps that share a sentence become one."""
    found: list[ListedStep] = []
    for step, text in zip(steps, texts, strict=True):
        looks = [look for action in step.do if (look := _look(action))]
        if found and _runs_on(found[-1].text, text):
            last = found.pop()
            text, looks = f"{last.text} {text}", last.looks + looks
        found.append(ListedStep(text=text, looks=looks))
    return found


def _runs_on(before: str, text: str) -> bool:
    is_ended = before.rstrip("\"'”’)").endswith((".", "?", "!"))
    return before.endswith((",", ";", ":")) or (text[:1].islower() and not is_ended)


def _look(action: str) -> StepLook | None:
    match action.split():
        case ["open", pane]:
            return StepLook(pane=FORMER_PANES.get(pane, pane))
        case ["press", *words]:
            return StepLook(button=" ".join(words))
    return None
