"""The answers of all scripts in a folder, as one page without scripts of its own."""

from collections import Counter

from ...analysis.questions import ANSWER_WORDS, ASKED
from ...core.fields import Json
from ...core.words import count
from ..rendering import render
from .single import inline

_GRAVEST_FIRST = {"problems": "with problems", "unknown": "unknown", "sound": "sound"}


def index(name: str, files: list[Json], refusals: list[str]) -> str:
    """`files` are as `check --json` prints them."""
    verdicts = Counter(each["verdict"] for each in files)
    counts = ", ".join(f"{verdicts[verdict]:,} {words}" for verdict, words in _GRAVEST_FIRST.items())
    arising = {each["question"] for file in files for each in file["questions"]}
    return render(
        "index.html",
        "",
        inline=inline(with_script=False),
        name=name,
        summary=f"{count(len(files), 'file')} with a pipeline: {counts}.",
        files=sorted(files, key=lambda each: list(_GRAVEST_FIRST).index(each["verdict"])),
        refusals=refusals,
        questions=[each for each in ASKED if each in arising],
        asked=ASKED,
        words=ANSWER_WORDS,
        place=_place,
    )


def _place(spot: Json) -> str:
    return f"{spot['file']}, " + (f"cell {spot['cell']}, " if spot["cell"] else "") + f"line {spot['line']}"
