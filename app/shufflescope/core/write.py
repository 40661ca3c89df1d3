"""Pieces of Python that the scripts of all frameworks share. Only numbers and our own names go into code."""

import re
from collections.abc import Collection, Iterable, Sequence

from .data import Data
from .operator import Operator
from .scenario import BaseScenario
from .split import Window

_WIDTH = 88
_STANDARD = [
    *(f"import {name}" for name in ("itertools", "json", "os", "pickle", "sys", "tempfile")),
    "from concurrent.futures import ProcessPoolExecutor",
]


def call(name: str, *args: object, **keywords: object) -> str:
    """The text of a call, without the arguments that are None."""
    named = (f"{key}={value}" for key, value in keywords.items() if value is not None)
    return f"{name}({', '.join([*(str(arg) for arg in args if arg is not None), *named])})"


def method(op: Operator, by_name: Collection[str] = ()) -> str:
    """An operator as a call: its first field by position, unless `by_name` has it, and the others by name."""
    arguments = op.model_dump(exclude_defaults=True, exclude={"sources"})
    first = next(iter(op.argument_names()), "")
    return call(op.op, None if first in by_name else arguments.pop(first, None), **arguments)


def cuts(window: Window) -> list[str]:
    return [call(name, count) for name, count in window.cuts]


def chain(target: str, start: str, calls: list[str], wrap: bool = True) -> list[str]:
    """`target = start.a().b()`, with a call on each line if that is too long."""
    line = f"{target} = {'.'.join([start, *calls])}"
    if len(line) <= _WIDTH - 4 or not calls or not wrap:
        return [] if line == f"{target} = {target}" else [line]
    return [f"{target} = (", f"    {start}.{calls[0]}", *(f"    .{each}" for each in calls[1:]), ")"]


def indent(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines]


def id_range(data: Data) -> tuple[int, ...]:
    return (data.start, data.start + data.size) if data.start else (data.size,)


def preshuffled_ids(data: Data) -> str:
    permutation = f"np.random.RandomState({data.preshuffle_seed}).permutation({data.size})"
    return f"{permutation} + {data.start}" if data.start else permutation


def program(
    scenario: BaseScenario,
    body: list[str],
    exact: bool,
    imports: Sequence[str],
    before: Sequence[list[str]] = (),
    launch: Sequence[str] = ("results = [run(rank) for rank in range(REPLICAS)]",),
) -> list[str]:
    """A script around the body of `run(rank)`, which returns each stream's epochs by name."""
    main = [
        *launch,
        "streams = [",
        '    {"name": name, "replica": rank, "epochs": epochs}',
        "    for rank, result in enumerate(results)",
        "    for name, epochs in result.items()",
        "]",
        'if "--json" in sys.argv:',
        f'    print(json.dumps({{"exact": {exact}, "streams": streams}}))',
        "else:",
        "    for stream in streams:",
        '        for number, batches in enumerate(stream["epochs"], start=1):',
        """            print(f"Epoch {number}, replica {stream['replica']}, {stream['name']}", *batches, sep="\\n")""",
    ]
    blocks = [*before, ["def run(rank):", *indent(body)], ['if __name__ == "__main__":', *indent(main)]]
    code = [line for block in blocks for line in ["", "", *block]]
    about = '"""Prints the batches of each epoch; with --json, as JSON."""'
    return [
        about,
        "",
        *_imports(_STANDARD, "\n".join(code)),
        "",
        *_imports(imports, "\n".join(code)),
        "",
        f"EPOCHS = {scenario.epochs}",
        f"REPLICAS = {scenario.replicas}",
        *code,
    ]


def _imports(candidates: Sequence[str], code: str) -> list[str]:
    """The import lines, each with only the names that the code uses."""
    used, lines = set(re.findall(r"(?<![\w.])\w+", code)), []
    for candidate in candidates:
        start, keyword, names = candidate.partition("import ")
        if kept := [name for name in names.split(", ") if name.split()[-1] in used]:
            lines.append(start + keyword + ", ".join(kept))
    return lines
