"""A scenario as Grain code."""

from collections.abc import Sequence

from ...core.data import Data
from ...core.operator import Stages, Trait, any_has
from ...core.scenario import BaseScenario, Restart, enabled
from ...core.sources import joined
from ...core.write import call, id_range, indent, preshuffled_ids, program
from ..data_split.engine import draws_globally
from ..data_split.write_code import split_code
from .model import GrainMix, GrainOperator

_IMPORTS = ["import grain", "import numpy as np", "import torch"]
_SOURCE = "grain.MapDataset.source({})"
_DECODE = ["def decode(row):", "    return row  # stands for the real work"]
_READ = [
    "def open_iterator(ds):",
    "    options = grain.ReadOptions(num_threads=0, prefetch_buffer_size=0)  # threads would change no order",
    "    return iter(ds.to_iter_dataset(options))",
    "",
    "",
    "def read(iterator, steps=None):",
    "    return [np.asarray(item).tolist() for item in itertools.islice(iterator, steps)]",
]


def _calls(stages: Stages) -> str:
    return "".join(op.write_call() for _, op in stages if isinstance(op, GrainOperator))


def _validates(data: Data) -> bool:
    return bool(data.split and data.split.positions(data.size)[1])


def _pipeline(scenario: BaseScenario) -> list[str]:
    """The lines that make `ds` of `rows`, or of `sources`, which has the rows of each."""
    data, stages = scenario.data, enabled(scenario)
    if data.split:
        code, size = split_code(data.split, data.size), data.split.validation_batch_size
        seeds = draws_globally(scenario) and scenario.global_seed is not None
        validation = f"validation = {_SOURCE.format(f'rows[{code.validation}]')}" + f".batch({size})" * bool(size)
        return [
            *[call("torch.manual_seed", scenario.global_seed)] * seeds,
            *code.lines,
            f"ds = {_SOURCE.format(f'rows[{code.train}]')}{_calls(stages)}",
            *[validation] * _validates(data),
        ]
    if not data.sources:
        return [f"ds = {_SOURCE.format('rows')}{_calls(stages)}"]
    if not (parts := joined(data, stages)):
        each = f"parts = [{_SOURCE.format('rows')} for rows in sources]"
        return [each, f"ds = grain.MapDataset.concatenate(parts){_calls(stages)}"]
    assert isinstance(parts.join, GrainMix)
    own = [_calls(each) for each in parts.branches]
    lines = [f"parts = [{_SOURCE.format('rows')}{own[0]} for rows in sources]"]
    if len(set(own)) > 1:
        lines = ["parts = [", *(f"    {_SOURCE.format(f'sources[{at}]')}{each}," for at, each in enumerate(own)), "]"]
    return [*lines, f"ds = {call('grain.MapDataset.mix', 'parts', weights=parts.join.weights)}{_calls(parts.after)}"]


def snippet(scenario: BaseScenario) -> list[str]:
    restores = scenario.restart is not None and scenario.restart.restore == "state"
    return [*_pipeline(scenario), *["iterator = iter(ds)", "iterator.set_state(saved)  # from get_state()"] * restores]


def _ids(data: Data) -> str:
    return call("range", *id_range(data)) if data.preshuffle_seed is None else preshuffled_ids(data)


def _stored(data: Data) -> list[str]:
    if not data.sources:
        return [f"rows = np.array({_ids(data)})" if data.split else f"rows = {_ids(data)}"]
    lines = ["sources = [", *(f"    {_ids(data.of_source(at))}," for at in range(len(data.sources))), "]"]
    return lines + ["rows = np.concatenate(sources)"] * (data.split is not None)


def _restart(restart: Restart, has_steps: bool, built: str) -> list[str]:
    """The part of the loop in which the job dies, and a new one goes on."""
    delivered = f"{restart.epoch} * steps + {restart.step}" if has_steps else restart.step
    restoring = {
        "epoch": [],
        "skip": [f"read(iterator, {delivered})  # thrown away"],
        "state": ["iterator.set_state(json.loads(saved))"],
    }
    dying = [
        f"batches = read(iterator, {restart.step})",
        *["saved = json.dumps(iterator.get_state())"] * (restart.restore == "state"),
        "# The job dies here, and starts afresh.",
        built,
        "iterator = open_iterator(ds)",
        *restoring[restart.restore],
    ]
    return ["batches = []", f"if epoch == {restart.epoch}:", *indent(dying)]


def script(scenario: BaseScenario, steps: Sequence[int | None], exact: bool) -> list[str]:
    has_steps, validates, restart = steps[0] is not None, _validates(scenario.data), scenario.restart
    made = "ds, validation" if validates else "ds"
    built, opened = f"{made} = build(rank)", ["iterator = open_iterator(ds)"]
    left = None if not has_steps else "steps - len(batches)" if restart else "steps"
    epoch = [
        *opened * (not has_steps),
        *(_restart(restart, has_steps, built) if restart else ()),
        f'epochs["train"].append({"batches + " * bool(restart)}{call("read", "iterator", left)})',
        *['epochs["validation"].append(read(open_iterator(validation)))'] * validates,
    ]
    body = [
        built,
        'epochs = {"train": [], "validation": []}' if validates else 'epochs = {"train": []}',
        *[f"steps = {steps[0] if len(set(steps)) == 1 else f'{list(steps)}[rank]'}", *opened] * has_steps,
        "for epoch in range(EPOCHS):",
        *indent(epoch),
        "return epochs",
    ]
    build = ["def build(rank):", *indent([*_stored(scenario.data), *_pipeline(scenario), f"return {made}"])]
    return program(scenario, body, exact, _IMPORTS, [*[_DECODE] * any_has(enabled(scenario), Trait.MAPS), build, _READ])
