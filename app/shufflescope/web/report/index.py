"""The answers of all scripts in a folder, as one page without scripts of its own."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ...analysis.code_report import NO_DIFF
from ...analysis.questions import ANSWER_WORDS, ASKED
from ...core.fields import Json
from ...core.words import count
from ..rendering import render
from .code import without_flags
from .single import inline

_GRAVEST_FIRST = {"problems": "with problems", "unknown": "unknown", "sound": "sound"}
_CHANGES = {"+": "added", "-": "removed"}


def index(folder: str, files: list[Json], unread: list[str], flags: Sequence[str] | None) -> str:
    """`files` are as `check --json` prints them from within the folder."""
    verdicts = Counter(each["verdict"] for each in files)
    counts = ", ".join(f"{verdicts[verdict]:,} {words}" for verdict, words in _GRAVEST_FIRST.items())
    arising = {each["question"] for file in files for each in file["questions"]}
    return render(
        "index.html",
        "",
        inline=inline(with_script=False),
        name=folder,
        summary=f"{count(len(files), 'file')} with a pipeline: {counts}."
        + f" {count(len(unread), 'more file')} could not be read." * bool(unread),
        files=sorted(files, key=lambda each: list(_GRAVEST_FIRST).index(each["verdict"])),
        unread=unread,
        questions=[each for each in ASKED if each in arising],
        asked=ASKED,
        words=ANSWER_WORDS,
        place=_place,
        lines_of=_lines_of,
        no_diff=NO_DIFF,
        flags=flags,
        without_flags=without_flags,
    )


def _place(spot: Json) -> str:
    return f"{spot['file']}, " + (f"cell {spot['cell']}, " if spot["cell"] else "") + f"line {spot['line']}"


def _lines_of(diff: str) -> Iterator[tuple[str, str]]:
    """Each with its class. The names of a file are the two lines before its first "@@"."""
    lines = diff.replace("\r", "").removesuffix("\n").split("\n")
    starts = {at for at, line in enumerate(lines) if line.startswith("@@") and lines[at - 1].startswith("+++ ")}
    for at, line in enumerate(lines):
        is_heading = line.startswith("@@") or starts & {at + 1, at + 2}
        yield "hint" if is_heading else _CHANGES.get(line[:1], ""), line
