"""Batches as text."""

from collections.abc import Iterator

from ..core.run import Run, Stream


def stream_name(run: Run, stream: Stream) -> str:
    """Empty where there is only one stream."""
    parts = [f"replica {stream.replica}"] if len(run.train) > 1 else []
    return ", ".join([*parts, stream.name] if len(run.streams) > len(run.train) else parts)


def lines(run: Run, most_rows: int | None = None) -> Iterator[str]:
    """A heading for each epoch and a line for each step; with `most_rows`, only the start of each epoch."""
    for stream in run.streams:
        for index, epoch in enumerate(stream.epochs):
            yield ", ".join(filter(None, [f"Epoch {index + 1}", stream_name(run, stream)]))
            shown = epoch.steps if most_rows is None else int(epoch.splits.searchsorted(most_rows, "right")) - 1
            for item in epoch.items.slice(0, shown).shifted(run.storage.data.start).tolist():
                yield str(item).replace(",", "")
            if shown < epoch.steps:
                yield f"… and {run.count_steps(epoch.steps - shown, 'more')}"
            yield ""
