"""The measures in plain words, beside what a full shuffle would give."""

from ..core.words import amount, size_text
from .measures import Measures

PlainMeasure = tuple[str, str, str, str]  # as HEADINGS names them
HEADINGS = ("Measure", "This pipeline", "A full shuffle", "What it means")


def plain_measures(measures: Measures) -> list[PlainMeasure]:
    lines = []
    if measures.mean_displacement is not None:
        rows = max(len(epoch.distinct) for stream in measures.run.train for epoch in stream.epochs)
        rows = max(
            rows, -(-measures.training_rows // len(measures.run.train)) * (measures.run.steps_per_epoch is not None)
        )
        full = f"about {amount((rows - 1 / rows) / 3)}"
        meaning = "How many places a row lands from where it started. Far is not the same as well mixed."
        meaning += " Here epoch 1 stands in for the stored order." * measures.run.by_content
        lines.append(("Mean displacement", amount(measures.mean_displacement), full, meaning))
    if measures.class_mix is not None:
        found, expected = measures.classes_per_batch(measures.chance)
        meaning = f"How varied a batch is. The ratio, {measures.class_mix:.2f}, is the class mix; under 0.8 is poor."
        meaning += " Here a full shuffle draws by the sources' weights." * bool(measures.run.intent.mixture)
        lines.append(("Classes in a batch", amount(found), amount(expected), meaning))
    if measures.class_drift is not None:
        meaning = "The share of rows that must move, so that no class comes early or late. Over 0.15 is too much."
        lines.append(("Class drift", f"{measures.class_drift:.2f}", "0", meaning))
    if measures.epoch_correlation is not None:
        meaning = "How alike the last two orders are: 1 is the same, 0 unrelated. On few rows, luck moves it a lot."
        lines.append(("Epoch correlation", f"{measures.epoch_correlation:.2f}", "about 0", meaning))
    if measures.buffer_bytes is not None:
        data = measures.run.storage.data
        full = f"{size_text(data.size * data.row_bytes)} in a buffer" if data.row_bytes else "all the data"
        meaning = "What buffers and caches hold, over all replicas and workers. The framework needs more on top."
        lines.append(("Memory", f"at least {size_text(measures.buffer_bytes)}", full, meaning))
    return lines
