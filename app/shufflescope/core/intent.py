"""What a scenario asked for, as far as the delivered rows alone cannot tell."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import ceil, inf

from .data import Data
from .operator import HUGE, Flow, Stages, Trait, any_has
from .scenario import BaseScenario
from .sources import Joined, joined


@dataclass(frozen=True)
class Reason:
    """Why something is so, in words, and the place of the operator behind it."""

    text: str
    operator: int | None = None


@dataclass(frozen=True)
class Buffer:
    size: int  # in items; all that reach it, for a shuffle that has no buffer
    rows_per_item: int  # those of a batch or a file, where it shuffles these
    of_files: bool
    spans_passes: bool = False  # a repeat comes before it


@dataclass(frozen=True)
class Mixture:
    """What a join or a sampler is asked to make of several sources."""

    shares: tuple[float, ...]
    by: Reason  # its name, and its place if it is an operator
    ends_with_first: bool = False  # source that runs out
    leaves_rows: bool = False  # by the sources' sizes it ends while some have rows left, and no take ends it sooner
    measures_epochs: bool = False  # no steps_per_epoch is set, so an endless pipeline's follow from the join
    cut_elsewhere: bool = False  # an operator leaves out more than a remainder
    item_rows: int = 1  # the most rows that it takes at one draw
    shuffled_after: bool = False
    repeated_after: bool = False
    reshuffled: tuple[int, ...] = ()  # the sources that are shuffled and repeated by themselves


@dataclass(frozen=True)
class Intent:
    batch_rows: int | None = None  # rows in a full step; None without batching
    early_bound: int | None = None  # no row can come more than this many places early
    shuffles: bool = False
    buffers: tuple[Buffer, ...] = ()  # of all that reorders rows or files; a sampler has none
    mixture: Mixture | None = None  # None where the sources, if there are several, are only concatenated
    omits: Reason | None = None  # a setting that leaves rows out on purpose
    repeats: str | None = None  # a sampler's setting that delivers rows more than once on purpose
    replacement: bool = False  # rows are drawn independently
    balances: bool = False  # classes are meant to come equally often
    pads: bool = False  # a sampler fills up the replicas' shares with rows of others
    shards: bool = False  # each replica is meant to get its own share
    splits: bool = False  # only a part of the rows is meant for training
    buffer_bytes: dict[int, int] | None = None  # by operator, over all replicas and workers
    holds_unsized_rows: bool = False  # a buffer or a cache has rows whose bytes are not given
    workers: int = 0  # of each replica, where some may get no shard
    shards_for_all_workers: int | None = None  # set only if there are fewer
    endless_epoch: bool = False
    ignored_shuffle: Reason | None = None
    # By the code of a finding: a sentence on the framework's part in it, which is told if the run shows that finding.
    causes: Mapping[str, str] = field(default_factory=dict)
    # The same at length, for whoever asks why: how this pipeline brings it about.
    explanations: Mapping[str, str] = field(default_factory=dict)

    @property
    def join(self) -> Mixture | None:
        """The mixture, if an operator makes it. Passes then count for each source."""
        return self.mixture if self.mixture and self.mixture.by.operator is not None else None


def intent_of_pipeline(
    scenario: BaseScenario, stages: Stages, workers: int = 1, rows_read: int = 0, shares: int = 1
) -> Intent:
    """What follows from the operators' traits. A framework adds what its loop or its loader asks for.

    `rows_read` is what one replica delivered. It stands in for the size of a cache whose input never ends.
    `shares` is into how many the rows are divided before the first operator.
    """
    data, parts = scenario.data, joined(scenario.data, stages)
    walk = _Walk(scenario, workers, rows_read, shares)
    if parts:
        own = [walk.through(walk.start(data.of_source(at), each), each) for at, each in enumerate(parts.branches)]
        flow = replace(own[0], data=data).with_rows(parts.join.rows_of([each.rows for each in own]))
        flow = walk.through(flow, parts.after)
        mixture = replace(_mixture(parts, own, walk.losing), measures_epochs=scenario.steps_per_epoch is None)
    else:
        flow, mixture = walk.through(walk.start(data, stages), stages), None
    buffers, losing = [walk.buffers[index] for index in sorted(walk.buffers)], walk.losing

    by_replica = max(sum(op.shards_by_replica for _, op in way) for way in _ways(parts, stages))
    omits = next((Reason(op.omits, index) for index, op in stages if op.omits), None)
    if losing:  # others could leave rows out, but do not here
        omits = Reason(" and ".join(dict.fromkeys(each.text for each in losing)), losing[0].operator)
    early = sum((each.size - 1) * each.rows_per_item for each in buffers)
    starts_in_order = data.in_stored_order and not any_has(stages, Trait.READS_FILES) and workers == 1 and not parts
    return Intent(
        batch_rows=flow.rows_per_item if flow.batch_sizes else None,
        early_bound=early
        if starts_in_order and all(scenario.pipeline[at].has_buffer() for at in walk.buffers)
        else None,
        shuffles=any_has(stages, Trait.SHUFFLES),
        buffers=tuple(buffers),
        mixture=mixture,
        omits=omits if by_replica < 2 else None,  # sharding twice loses rows, whatever else does
        shards=by_replica > 0,
        splits=data.split is not None or any_has(stages, Trait.SPLITS),
        buffer_bytes=walk.held if walk.sized else None,
        holds_unsized_rows=walk.unsized,
    )


def _mixture(parts: Joined, own: list[Flow], losing: list[Reason]) -> Mixture:
    join, rows, loses = parts.join, [each.rows for each in own], {each.operator for each in losing}
    taken = any(at in loses and op.stops_early and not op.has(Trait.SPLITS) for at, op in parts.after)
    return Mixture(
        join.shares(len(own)),
        Reason(join.op, parts.place),
        join.ends_with_first,
        leaves_rows=join.ends_with_first and not taken and join.rows_of(rows) + 1 < sum(rows),
        cut_elsewhere=any(op.omits and op.has(Trait.DROPS_ROWS) for way in _ways(parts, []) for _, op in way),
        item_rows=max(each.rows_per_item for each in own),
        shuffled_after=any_has(parts.after, Trait.SHUFFLES),
        repeated_after=any_has(parts.after, Trait.REPEATS),
        reshuffled=tuple(
            at for at, way in enumerate(parts.branches) if any_has(way, Trait.SHUFFLES) and any_has(way, Trait.REPEATS)
        ),
    )


def _ways(parts: Joined | None, stages: Stages) -> list[Stages]:
    """The operators that the rows of each source pass."""
    return [[*branch, *parts.after] for branch in parts.branches] if parts else [stages]


class _Walk:
    """Follows what flows through the operators, and notes what each holds or loses."""

    def __init__(self, scenario: BaseScenario, workers: int, rows_read: int, shares: int) -> None:
        self._scenario, self._workers, self._rows_read, self._shares = scenario, workers, rows_read, shares
        self.sized, self.unsized = bool(scenario.data.row_bytes), False
        self.buffers: dict[int, Buffer] = {}
        self.held: dict[int, int] = {}
        self.losing: list[Reason] = []

    def start(self, data: Data, stages: Stages) -> Flow:
        of_files = any_has(stages, Trait.READS_FILES)
        rows, row_bytes = (data.file_count, 0) if of_files else (data.train_size / self._shares, data.row_bytes or 0)
        return Flow(data, self._scenario.replicas, self._workers, rows, row_bytes, of_files)

    def through(self, flow: Flow, stages: Stages) -> Flow:
        for index, op in stages:
            if op.has(Trait.SHUFFLES):
                rows_per_item = -(-flow.data.size // flow.data.file_count) if flow.of_files else flow.rows_per_item
                repeated = any(other.has(Trait.REPEATS) for earlier, other in stages if earlier < index)
                size = op.size if op.has_buffer() else max(1, ceil(min(flow.rows, HUGE) / flow.rows_per_item))
                if index not in self.buffers or size >= self.buffers[index].size:  # that of the largest source
                    self.buffers[index] = Buffer(size, rows_per_item, flow.of_files, repeated)
                if op.has_buffer():
                    self._hold(index, min(size * flow.rows_per_item, flow.rows, HUGE), flow)
            elif op.has(Trait.CACHES):
                self._hold(index, flow.rows if flow.rows < inf else self._rows_read, flow)
            before, flow = flow, op.flow_after(flow)
            if op.omits and (flow.rows < before.rows or (flow.rows < inf and flow.rows % flow.rows_per_item)):
                self.losing.append(Reason(op.omits, index))
            self.sized |= flow.row_bytes > 0
        return flow

    def _hold(self, index: int, rows: float, flow: Flow) -> None:
        copies = flow.replicas * flow.workers  # every copy of the pipeline has its own buffers
        self.held[index] = self.held.get(index, 0) + round(rows * flow.row_bytes * copies)
        self.unsized |= not flow.of_files and not flow.row_bytes
