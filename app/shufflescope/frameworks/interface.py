"""What the rest of the app needs of a framework. Each framework's __init__.py fills in one `Framework`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core.editor import PipelineEditor, Remedy
from ..core.fields import LARGEST, Json, Model
from ..core.intent import Intent, Reason
from ..core.meter import Meter
from ..core.operator import Operator
from ..core.options import RunOptions
from ..core.run import Run, Stream
from ..core.scenario import BaseScenario

SEED = 42  # of a shuffle that the app adds
Steps = Sequence[int | None]  # each replica's steps per epoch; None where an epoch reads to the end


@dataclass(frozen=True)
class Summary:
    """What a pipeline does, in terms that every framework has. Switching framework goes through this."""

    size: int
    replicas: int
    batch_size: int | None
    shuffles: bool
    seed: int | None
    splits: bool = False  # `size` then counts the rows for training. Only one that reads shards must cut them itself
    shares: tuple[float, ...] | None = None  # of the sources, where a join or a sampler mixes them


@dataclass(frozen=True, kw_only=True)
class Framework:
    name: str  # in the scenario's `framework` field
    label: str  # in the page and in messages
    modelled: str  # the library and the version whose order it gives
    examples: Path  # of its entries in the Examples menu
    sample_code: str = ""  # one line that its reader takes; empty if its code is not read

    # The model.
    operators: Mapping[str, type[Operator]]
    loader: type[Model] | None = None  # of the scenario's `loader` field, if it has one
    loop_fields: tuple[str, ...] = ()  # those of `steps_per_epoch` and `loop` that it models
    prominent_fields: tuple[str, ...] = ()  # fields of the scenario that the page does not fold away
    reads_shards: bool = False  # it streams `data.files` as whole shards, which `data.split` cannot cut
    check: Callable[[BaseScenario], None] = lambda scenario: None  # fails validation where the real one would refuse

    # The engine.
    # `execute` gives the exact order. It tells the meter of each pass and each delivered epoch (`count_pass`,
    # `deliver`), and reports its pulls to `options.trace` if there is one, for Flow (see core/trace.py).
    execute: Callable[[BaseScenario, Meter, RunOptions], Run]
    # `execute` gives the job that never dies. For a scenario with a restart, `resume` then gets that run, and gives the
    # streams of the new process: from the restart's epoch on, and of that epoch only the steps after the restart.
    resume: Callable[[BaseScenario, Meter, RunOptions, Run], list[Stream]] | None = None
    # For exporting a scenario that is too large to run: its steps, and why its order is not repeatable, if it is not.
    outline: Callable[[BaseScenario, Meter], tuple[Steps, Reason | None]]
    intent: Callable[[BaseScenario], Intent]  # usually `intent_of_pipeline`, plus what the loader asks for

    # Changes to a pipeline.
    remedies: Mapping[str, Remedy]  # by the code of a finding
    from_summary: Callable[[Summary], Json]  # the fields of its usual way to do the same
    # For the sweep; None if there can be no buffer.
    new_shuffle: Callable[[BaseScenario, int], Operator | None] = lambda scenario, size: None
    largest_buffer: int = LARGEST
    basic_operators: Callable[[Summary], list[Operator]] | None = None  # shuffle, batch and repeat, in any order

    # Code out.
    snippet: Callable[[BaseScenario], list[str]]  # the lines that matter, for the page
    script: Callable[[BaseScenario, Steps, bool], list[str]]  # a whole script; the flag says whether it is exact

    @property
    def file_word(self) -> str:
        return "shard" if self.reads_shards else "file"

    def editor(self, scenario: BaseScenario) -> PipelineEditor:
        return PipelineEditor(scenario, self.largest_buffer, self.loader() if self.loader else None)
