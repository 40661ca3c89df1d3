"""Pieces of Python that the scripts of all frameworks share. Only numbers and our own names go into code."""

from collections.abc import Iterable

from ...scenario.data import Data

_WIDTH = 88


def call(name: str, *args: object, **keywords: object) -> str:
    """Arguments that are None are left out."""
    named = (f"{key}={value}" for key, value in keywords.items() if value is not None)
    return f"{name}({', '.join([*(str(arg) for arg in args if arg is not None), *named])})"


def chain(target: str, start: str, calls: list[str]) -> list[str]:
    """`target = start.a().b()`, with a call on each line if that is too long."""
    line = f"{target} = {'.'.join([start, *calls])}"
    if len(line) <= _WIDTH - 4 or not calls:
        return [] if line == f"{target} = {target}" else [line]
    return [f"{target} = (", f"    {start}.{calls[0]}", *(f"    .{each}" for each in calls[1:]), ")"]


def indent(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines]


def id_range(data: Data) -> tuple[int, ...]:
    return (data.start, data.start + data.size) if data.start else (data.size,)


def preshuffled_ids(data: Data) -> str:
    permutation = f"np.random.RandomState({data.preshuffle_seed}).permutation({data.size})"
    return f"{permutation} + {data.start}" if data.start else permutation


def main(exact: bool) -> list[str]:
    """Print what `run` returns: for people, or with --json as /api/v1/order does."""
    return [
        'if __name__ == "__main__":',
        '    streams = [{"name": "train", "replica": 0, "epochs": run()}]',
        '    if "--json" in sys.argv:',
        f'        print(json.dumps({{"exact": {exact}, "streams": streams}}))',
        "    else:",
        '        for number, batches in enumerate(streams[0]["epochs"], start=1):',
        '            print(f"Epoch {number}", *batches, sep="\\n")',
    ]
