"""A scenario as tf.data code."""

from collections.abc import Sequence

from ...core.data import Data
from ...core.operator import Operator, Stages, Trait, any_has
from ...core.scenario import BaseScenario, enabled
from ...core.sources import Joined, joined
from ...core.write import call, chain, cuts, id_range, indent, preshuffled_ids, program
from ..data_split.engine import draws_globally
from ..data_split.write_code import split_code
from . import write_restart
from .model import DatasetOperator, Interleave, Map, Split

_IMPORTS = ["import time", "import keras", "import numpy as np", "import tensorflow as tf", "import torch"]
_DECODE = [
    "def decode(row):",
    "    return row + 0  # stands for the real work; TensorFlow would remove a bare `return row`",
]
_RECORDER = [
    "class Recorder(keras.Model):",
    '    """Learns nothing, and notes each batch that fit hands it."""',
    "",
    "    def train_step(self, batch):",
    '        self.note("train", batch)',
    "        return {}",
    "",
    "    def test_step(self, batch):",
    '        self.note("validation", batch)',
    "        return {}",
]


def _seeding(scenario: BaseScenario) -> list[str]:
    seeders = ["tf.random.set_seed", *["torch.manual_seed"] * draws_globally(scenario)]
    return [] if scenario.global_seed is None else [call(each, scenario.global_seed) for each in seeders]


def _has(scenario: BaseScenario, kind: type[Operator]) -> bool:
    return any(isinstance(op, kind) for _, op in enabled(scenario))


def _validates(scenario: BaseScenario) -> bool:
    data = scenario.data
    if data.split:
        return bool(data.split.positions(data.size)[1])
    return any(isinstance(op, Split) and op.validation != 0 for _, op in enabled(scenario))


def _batching(size: int | None) -> list[str]:
    return [call("batch", size)] if size else []


def _splitting(scenario: BaseScenario) -> list[str]:
    """The lines that make `ds` and `validation` out of the stored `rows`."""
    split, source = scenario.data.split, "tf.data.Dataset.from_tensor_slices(rows[{}])"
    if split is None:
        return []
    code = split_code(split, scenario.data.size)
    validation = chain("validation", source.format(code.validation), _batching(split.validation_batch_size), False)
    return [*code.lines, f"ds = {source.format(code.train)}", *(validation if code.validation else [])]


def _pipeline(scenario: BaseScenario, wrap: bool = True) -> list[str]:
    parts = joined(scenario.data, stages := enabled(scenario))
    ops = [op for _, op in (parts.after if parts else stages) if isinstance(op, DatasetOperator)]
    lines: list[str] = []
    calls: list[str] = []
    for place, op in enumerate(ops):
        if not isinstance(op, Split):
            calls.append(op.write_call())
            continue
        if op.validation != 0:
            reading = [each.write_call() for each in ops[place:] if isinstance(each, Interleave)]
            validation = [*cuts(op.windows.validation), *reading, *_batching(op.validation_batch_size)]
            lines, calls = [*chain("ds", "ds", calls, wrap), *chain("validation", "ds", validation, wrap)], []
        calls += cuts(op.windows.train)
    return [*lines, *chain("ds", "ds", calls, wrap)]


def _fit(scenario: BaseScenario, epochs: object, steps: object, **more: object) -> str:
    validation = "validation" if _validates(scenario) else None
    return call("model.fit", "ds", epochs=epochs, steps_per_epoch=steps, validation_data=validation, **more)


def snippet(scenario: BaseScenario) -> list[str]:
    lines = _pipeline(scenario, wrap=False) or ["ds"]
    if parts := joined(scenario.data, enabled(scenario)):
        joining = _short_join(parts)
    else:
        joining = ["ds = functools.reduce(tf.data.Dataset.concatenate, sources)"] * bool(scenario.data.sources)
    if scenario.data.split or joining:
        lines = _pipeline(scenario, wrap=False)
    elif len(lines) == 1:
        lines = [lines[0].removeprefix("ds = ")]
    if scenario.loop == "fit":
        lines = [*_pipeline(scenario, wrap=False), _fit(scenario, scenario.epochs, scenario.steps_per_epoch)]
    return [*_seeding(scenario), *(_splitting(scenario) or joining), *lines, *write_restart.snippet(scenario)]


def _calls(stages: Stages) -> list[str]:
    return [op.write_call() for _, op in stages if isinstance(op, DatasetOperator)]


def _join(parts: Joined) -> str:
    return f"ds = tf.data.Dataset.{_calls([(parts.place, parts.join)])[0]}"


def _short_join(parts: Joined) -> list[str]:
    """Sources go by their numbers, since their names are the user's text."""
    calls = [_calls(each) for each in parts.branches]
    if all(each == calls[0] for each in calls):
        lines = [f"sources = [each.{'.'.join(calls[0])} for each in sources]"] * bool(calls[0])
    else:
        lines = [line for at, own in enumerate(calls) for line in chain(f"sources[{at}]", f"sources[{at}]", own, False)]
    return [*lines, _join(parts)]


def _ids(data: Data) -> str:
    return call("np.arange", *id_range(data)) if data.preshuffle_seed is None else preshuffled_ids(data)


def _rows(data: Data) -> str:
    if data.preshuffle_seed is None:
        return call("tf.data.Dataset.range", *id_range(data))
    return f"tf.data.Dataset.from_tensor_slices({preshuffled_ids(data)})"


def _files(sources: list[Data]) -> list[str]:
    cuts = [f"np.array_split({_ids(each)}, {each.files})" for each in sources]
    return [
        f"files = {cuts[0]}",
        *(f"files += {each}" for each in cuts[1:]),
        "files = tf.RaggedTensor.from_row_lengths(np.concatenate(files), [len(file) for file in files])",
        "",
        "def read_file(number):",
        "    return tf.data.Dataset.from_tensor_slices(files[number])",
        "",
    ]


def _source(scenario: BaseScenario) -> list[str]:
    data = scenario.data
    sources = [data.of_source(index) for index in range(len(data.sources))] if data.sources else [data]
    files = _files(sources) if _has(scenario, Interleave) else []
    if data.split:
        stored = f"np.concatenate([{', '.join(map(_ids, sources))}])" if data.sources else _ids(data)
        return [f"rows = {stored}", *_splitting(scenario)]
    if parts := joined(data, enabled(scenario)):
        return [*files, *_branches(sources, parts), _join(parts)]
    if files:
        return [*files, f"ds = tf.data.Dataset.range({data.file_count})"]
    return [f"ds = {_rows(sources[0])}", *(f"ds = ds.concatenate({_rows(each)})" for each in sources[1:])]


def _branches(sources: list[Data], parts: Joined) -> list[str]:
    lines, first = [], 0
    for data, stages in zip(sources, parts.branches, strict=True):
        files = call("tf.data.Dataset.range", first, first := first + data.files)
        lines.append(".".join([files if any_has(stages, Trait.READS_FILES) else _rows(data), *_calls(stages)]) + ",")
    return ["sources = [", *indent(lines), "]"]


def _for_loop(scenario: BaseScenario, steps: object) -> list[str]:
    items = "ds" if steps is None else f"itertools.islice(iterator, {steps})"
    epoch = [f'epochs["train"].append([item.numpy().tolist() for item in {items}])']
    if _validates(scenario):
        epoch.append('epochs["validation"].append([item.numpy().tolist() for item in validation])')
    return [*([] if steps is None else ["iterator = iter(ds)"]), "for _ in range(EPOCHS):", *indent(epoch)]


def _fit_loop(scenario: BaseScenario, steps: object) -> list[str]:
    return [
        "",
        "def start_epoch(epoch, logs):",
        "    for stream in epochs.values():",
        "        stream.append([])",
        "",
        "model = Recorder()",
        "model.note = lambda name, batch: epochs[name][-1].append(batch.numpy().tolist())",
        "model.compile(run_eagerly=True)",
        "callbacks = [keras.callbacks.LambdaCallback(on_epoch_begin=start_epoch)]",
        _fit(scenario, "EPOCHS", steps, callbacks="callbacks", verbose=0),
    ]


def script(scenario: BaseScenario, steps: Sequence[int | None], exact: bool) -> list[str]:
    own_steps = steps[0] if len(set(steps)) == 1 else f"{list(steps)}[rank]"
    streams = '{"train": [], "validation": []}' if _validates(scenario) else '{"train": []}'
    building = [*_seeding(scenario), *_source(scenario), *_pipeline(scenario)]
    before = [_DECODE] * _has(scenario, Map) + [_RECORDER] * (scenario.loop == "fit")
    if scenario.restart:
        blocks, loop = write_restart.script(scenario, building, own_steps, _validates(scenario))
        return program(scenario, [f"epochs = {streams}", *loop, "return epochs"], exact, _IMPORTS, before + blocks)
    loop = (_fit_loop if scenario.loop == "fit" else _for_loop)(scenario, own_steps)
    body = [*building, "", f"epochs = {streams}", *loop, "return epochs"]
    return program(scenario, body, exact, _IMPORTS, before)
