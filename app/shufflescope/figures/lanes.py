"""What stands along a heatmap's columns: the places in a batch, the names of the lanes, and the workers' tags."""

from math import ceil

from ..core.fields import Json
from ..core.run import Run, Stream
from .grid import TAG_PIXELS, Grid
from .plot import axis

_NUMBER_PIXELS = 45


def place_title(run: Run, grid: Grid) -> str:
    return ("Place in the batch" if run.intent.batch_rows else "One row a step") + " (w: the worker)" * grid.tagged


def place_axis(run: Run, grid: Grid, domain: list[float]) -> Json:
    span = (grid.x[0] - 0.5, grid.x[1] + 0.5 + grid.tagged * TAG_PIXELS[0] / grid.cell[0])
    options: Json = {"domain": domain, "anchor": "y", "showgrid": False, "tickangle": 0}
    if len(run.streams) > 1 or grid.tagged:
        is_whole = len(run.streams) > 1 and grid.x == (1, grid.columns)
        ticks = _lane_ticks(run, grid) if is_whole else _place_ticks(run, grid)
        options |= {"tickmode": "array", "tickvals": list(ticks), "ticktext": list(ticks.values())}
    return axis("", span, **options)


def _lane_ticks(run: Run, grid: Grid) -> dict[float, str]:
    pixels = grid.cell[0] * (min(grid.widths) + grid.gap) * grid.lane_stride
    lanes = [lane for lane, _ in grid.lanes][:: ceil(22 / pixels)]
    widths = {lane: int(run.streams[lane].epochs[0].sizes.max(initial=1)) for lane in lanes}
    return {
        min(grid.starts[lane] + (widths[lane] + 1) / 2, grid.x[1]): _lane_name(run, run.streams[lane], pixels > 80)
        for lane in lanes
    }


def _place_ticks(run: Run, grid: Grid) -> dict[float, str]:
    """The numbers of the places in view. Where there are several lanes, each number has its lane's name."""
    ticks: dict[float, str] = {}
    for lane, places in grid.lanes:
        name = f"{_lane_name(run, run.streams[lane], False)}:" * (len(run.streams) > 1)
        for place in places[:: ceil((_NUMBER_PIXELS if name else 20) / (grid.cell[0] * grid.place_stride))].tolist():
            ticks[grid.starts[lane] + place + 1] = f"{name}{place + 1:,}"
    return ticks


def _lane_name(run: Run, stream: Stream, in_full: bool) -> str:
    if stream.name == "validation":
        return "validation" if in_full else "val"
    if len(run.train) == 1:
        return "train"
    return f"replica {stream.replica}" if in_full else f"r{stream.replica}"


def worker_tags(run: Run, index: int, grid: Grid) -> Json:
    """Beside each step in view, the worker that made it."""
    x, y, texts = [], [], []
    for lane, _ in grid.lanes:
        workers = run.streams[lane].epochs[index].workers
        end = min(grid.starts[lane] + grid.widths[lane], grid.x[1])
        room = TAG_PIXELS[0] / grid.cell[0]
        middle = end + 0.5 + (room if end == grid.x[1] else min(room, grid.gap)) / 2
        for step, worker in enumerate([] if workers is None else workers[grid.y[0] - 1 : grid.y[1]], start=grid.y[0]):
            x.append(middle)
            y.append(step)
            texts.append(f"w{worker}")
    trace = {"type": "scatter", "mode": "text", "name": "worker", "hoverinfo": "skip", "textfont": {"size": 10}}
    return trace | {"x": x, "y": y, "text": texts}
