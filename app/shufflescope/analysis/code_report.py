"""What /api/v1/import and `shufflescope check --json` answer for code. The reader fills it in."""

from pydantic import BaseModel, Field

from ..core.questions import Question, Verdict
from ..document import Document
from .report import Answered, Finding, Fix, Metrics

# Before a fix that has no diff.
NO_DIFF = "No safe change to your own lines is known."


class Note(BaseModel):
    file: str
    cell: int | None = Field(description="In a notebook. It counts from 1, as does the line within it.")
    line: int
    message: str


class UncheckedLine(Note):
    message: str = Field(description="The reason, and what would settle it.")
    reason: str
    questions: list[Question] = Field(description="Those that it leaves open.")


class CodeFix(Fix):
    diff: str | None = Field(description="A unified diff of the user's own file.")
    files: dict[str, str] = Field(default={}, description="The whole text of each changed file, by its name.")
    diff_of_cells: str | None = Field(
        default=None, description="In a notebook, the same change in the code of its cells."
    )


class CodeFinding(Finding):
    fix: CodeFix | None = None
    file: str
    cell: int | None
    line: int
    source: str = Field(description="The code of that line.")


class CodeVerdict(BaseModel):
    file: str
    verdict: Verdict
    questions: list[Answered]
    exact: bool = Field(description="Whether the script, run as it stands, gives the scenario's very order.")
    findings: list[CodeFinding]
    fix: CodeFix | None = Field(description="One fix for all problems, if there is one.")
    unchecked: list[UncheckedLine] = Field(description="What was not followed, and what needs the data.")
    record: str | None = Field(description="How to see the real order, where something was not followed.")
    notes: list[Note] = Field(description="What was assumed.")


class CodeReport(CodeVerdict):
    modelled: str | None
    steps_per_epoch: int | None
    metrics: Metrics


class Imported(CodeVerdict):
    scenario: Document | None = Field(description="Null where too little was followed for one.")
    notes: list[Note] = Field(description="Each call that is not modelled, result thrown away, and assumption.")
    pipelines: list[str] = Field(description="The names of all that were found.")
    pipeline: str = Field(description="The one that was taken.")
    needs_size: bool = Field(description="Whether the size of the data had to be assumed.")
