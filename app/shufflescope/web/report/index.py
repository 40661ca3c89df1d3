"""The answers of all scripts in a folder, as one page without scripts of its own."""

import os
from collections import Counter
from pathlib import Path

from ...analysis.questions import ANSWER_WORDS, ASKED
from ...core.fields import Json
from ...core.words import count
from ..rendering import render
from .single import inline

_GRAVEST_FIRST = {"problems": "with problems", "unknown": "unknown", "sound": "sound"}


def index(folder: str, files: list[Json], refusals: list[str]) -> str:
    """`files` are as `check --json` prints them."""
    verdicts = Counter(each["verdict"] for each in files)
    counts = ", ".join(f"{verdicts[verdict]:,} {words}" for verdict, words in _GRAVEST_FIRST.items())
    arising = {each["question"] for file in files for each in file["questions"]}
    return render(
        "index.html",
        "",
        inline=inline(with_script=False),
        name=Path(folder).resolve().name,
        short=lambda file: os.path.relpath(file, folder),
        summary=f"{count(len(files), 'file')} with a pipeline: {counts}.",
        files=sorted(files, key=lambda each: list(_GRAVEST_FIRST).index(each["verdict"])),
        refusals=refusals,
        questions=[each for each in ASKED if each in arising],
        asked=ASKED,
        words=ANSWER_WORDS,
        place=_place,
    )


def _place(spot: Json) -> str:
    return f"{Path(spot['file']).name}, " + (f"cell {spot['cell']}, " if spot["cell"] else "") + f"line {spot['line']}"
