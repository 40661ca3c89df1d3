"""What /api/v1/order and /api/v1/simulate answer. The command line prints the same models."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, PrivateAttr, SkipValidation, WithJsonSchema

from ..core.arrays import Ints
from ..core.concerned import Concerned
from ..core.questions import QUESTIONS, Answer, Doubt, Question, Verdict
from ..document import Document

_MOST_IDS = 1_000


class Metrics(BaseModel):
    """Each is null where it has no meaning."""

    mean_displacement: float | None = Field(description="How many places a row moves, on average.")
    class_mix: float | None = Field(description="Distinct classes in a batch, relative to a uniform shuffle.")
    class_drift: float | None = Field(description="How far class shares stray during an epoch, beyond chance.")
    epoch_correlation: float | None = Field(description="Rank correlation of the last two epochs' orders.")
    buffer_bytes: int | None = Field(description="The least memory that shuffle buffers and caches need.")


class Fix(BaseModel):
    label: str
    scenario: Document
    uncovers: list[str] = Field(default=[], description="The problems that then appear, where no fix avoids them.")


class FindingRows(BaseModel):
    """The rows that a finding is about."""

    what: str = Field(description='What they have in common, such as "missing from epoch 2".')
    total: int = Field(description="How many there are.")
    ids: list[int] = Field(description=f"In ascending order. If there are over {_MOST_IDS:,}, only the first so many.")
    caveat: str | None = Field(description="Why a real run's ids may be others, or mean something else.")
    _concerned: Concerned = PrivateAttr()

    @classmethod
    def of(cls, concerned: Concerned, caveat: str | None) -> Self:
        rows = cls(what=concerned.what, total=concerned.total, ids=concerned.ids(_MOST_IDS).tolist(), caveat=caveat)
        rows._concerned = concerned
        return rows

    def lowest(self, most: int) -> Ints:
        """So many ids, also beyond those that are listed."""
        return self._concerned.ids(most)


class Finding(BaseModel):
    code: str
    severity: Literal["problem", "note"]
    message: str
    why: str
    rows: FindingRows | None = Field(default=None, description="Null unless it is about particular rows.")
    fix: Fix | None = None
    no_fix: str | None = Field(default=None, description="Why a search for a fix gave none.")


class Answered(BaseModel):
    question: Question
    answer: Answer
    message: str


class Unchecked(BaseModel):
    message: str = Field(description="What is not known, and what would settle it.")
    questions: list[Question] = Field(description="Those that it leaves open.")
    file: str | None = Field(description="For a recording, where the loader was made.")
    line: int | None

    @classmethod
    def of(cls, doubt: Doubt) -> Self:
        questions = [each for each in QUESTIONS if each in doubt.questions]
        return cls(message=doubt.message, questions=questions, file=doubt.file or None, line=doubt.line or None)


class Report(BaseModel):
    verdict: Verdict = Field(description="It follows from the answers to the questions.")
    questions: list[Answered] = Field(description="Those that arise, each with its answer.")
    unchecked: list[Unchecked] = Field(description='What would settle each "not-checked" and "needs-data".')
    exact: bool = Field(description="Whether the real framework gives this very order on every run.")
    modelled: str = Field(description="The framework and version.")
    steps_per_epoch: int | None
    findings: list[Finding]
    fix: Fix | None = Field(default=None, description="One fix for all problems, if there is one.")
    metrics: Metrics


# Millions of ids, straight from the engine: to validate them, or to match each against a union, would take seconds.
_Epochs = Annotated[
    SkipValidation[list[Any]],
    WithJsonSchema(
        {
            "type": "array",
            "items": {"type": "array", "items": {"anyOf": [{"type": "integer"}, {"type": "array", "items": {}}]}},
        }
    ),
]


class StreamOrder(BaseModel):
    name: Literal["train", "validation"]
    replica: int
    epochs: _Epochs = Field(description="An item is an id, or a list of items for a batch.")


class Order(BaseModel):
    exact: bool
    streams: list[StreamOrder]
