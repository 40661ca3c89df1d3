"""Flow: a window of a run, replayed from the engine's trace as moves of items between boxes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...core.meter import CALL, Meter
from ...core.options import RunOptions
from ...core.run import Stream
from ...core.scenario import BaseScenario, enabled
from ...core.storage import Storage
from ...core.trace import LAST, Delivery, Station, Trace
from ...frameworks import execute, framework_of
from . import words
from .cursor import Cursor
from .holdings import holding
from .parts import TRAINING, VALIDATION, Box, Holding, Item, Lane, Move
from .sources import joins_sources
from .stage import Setting, Stage

_LANES = 4  # for training; validation has one more
_SMALL = 200  # rows. A window of more has only one epoch, and two replicas, whose boxes then have room.
_EPOCHS = 4
_ROWS_IN_A_BOX, _ROWS_IN_ALL = 48, 1_500
_LOOP = Station(
    LAST + 1, "Training loop", "loop", "What the loop has got so far in this epoch: the lines of its heatmap."
)


@dataclass(frozen=True)
class Place:
    """Where a window starts. All count from 0, and validation's steps follow those of training."""

    epoch: int = 0
    step: int = 0
    replica: int = 0  # the first that is drawn


class _Loop:
    """One loop that reads the pipeline, in one epoch."""

    def __init__(self, stream: Stream, lane: Lane, stage: Stage) -> None:
        self.stream, self._stage = stream, stage
        self.box = Box(_LOOP, lane)
        self.cursor: Cursor
        self._delivery: Delivery | None = None

    def begin(self, epoch: int, delivery: Delivery) -> None:
        stage, setting = self._stage, Setting(self.box.lane)
        self.goes_on = delivery.start > 0
        if not (self.goes_on and self._delivery and self._delivery.visit is delivery.visit):
            self.cursor = Cursor(delivery.visit, setting, stage)
        self._way = stage.between(delivery.visit.station, _LOOP, self.cursor.inside)
        stage.box(*self.box)
        self._delivery, self._start, self.steps = delivery, delivery.start, delivery.stop - delivery.start
        self._workers = self.stream.epochs[epoch].workers
        self.done, self._held = 0, Holding()
        self.seek(0)

    def seek(self, step: int) -> None:
        self.done = max(self.done, min(step, self.steps))
        self.cursor.seek(self._start + self.done)

    def step(self) -> Iterator[Move]:
        parcel = yield from self.cursor.give()
        sentence = words.delivery(parcel, self.box.lane, self.done, self._stage)
        self.done += 1
        yield Move("deliver", sentence, [*parcel.route, *self._way, self.box], parcel.item)

    def holding(self) -> Holding:
        if self._held.total != self.done:
            room = self._stage.room_for(self.cursor.ledger.outputs)
            self._held = Holding([self._item(step) for step in range(self.done)[-room:]], self.done)
        return self._held

    def _item(self, step: int) -> Item:
        item = self._stage.item(self.cursor.ledger.outputs, self._start + step, self.cursor.setting)
        return item if self._workers is None else item._replace(worker=int(self._workers[step]))


class Replay:
    def __init__(self, scenario: BaseScenario, asked: Place, meter: Meter) -> None:
        """Runs the scenario. A place beyond the run's end is moved back into it."""
        self._epochs, epoch = scenario.epochs, min(asked.epoch, scenario.epochs - 1)
        first = min(asked.replica, scenario.replicas - 1)
        replicas, epochs = (_LANES, _EPOCHS) if scenario.data.size <= _SMALL else (2, 1)
        self._trace = Trace(range(scenario.replicas)[first:][:replicas], range(scenario.epochs)[epoch:][:epochs])
        self.run = run = execute(scenario, meter, RunOptions(trace=self._trace, dies=False))

        self.restart = scenario.restart  # which is left out
        sources = min(len(scenario.data.parts), _LANES)
        copies = _LANES // sources
        self.workers = _inner_lanes(self._trace.deliveries[first, epoch, False], run.storage)
        self.drawn_workers = min(self.workers, max(1, copies // min(2, len(self._trace.replicas))))
        self.replicas = self._trace.replicas[: copies // max(1, self.drawn_workers)]
        stages = enabled(scenario)
        boxes = (len(self.replicas) * max(1, self.drawn_workers) + bool(run.validation)) * (len(stages) + 5)
        boxes *= sources
        noun = framework_of(scenario).file_word
        rows = max(4, min(_ROWS_IN_A_BOX, _ROWS_IN_ALL // boxes))
        self.stage = Stage(run.storage, meter, stages, noun, self.drawn_workers, sources, rows)

        streams = [run.train[replica] for replica in self.replicas] + run.validation[first : first + 1]
        self._loops = [_Loop(stream, self._lane(stream), self.stage) for stream in streams]
        self._begin(epoch)
        self.steps = self._training_steps  # in the window's first epoch
        self.start = Place(epoch, max(0, min(asked.step, self._all_steps - 1)), first)
        self.epoch, self.step = epoch, self.start.step
        self.next: Place | None = None  # where the window stopped, if the run goes on

    def moves(self, is_full: Callable[[], bool]) -> Iterator[Move]:
        """Once `is_full`, it leaps to the end of the step and stops."""
        self._seek(self.step)
        yield Move("begin", self._opening())
        while True:
            for move in self._one_step():
                yield move
                if is_full() and move.kind != "deliver":
                    self._seek(self.step + 1)
                    yield Move("note", "The rest of this step goes in the same way.")
                    break
            self.step += 1
            ends_epoch = self.step >= self._all_steps
            following = Place(self.epoch + ends_epoch, 0 if ends_epoch else self.step, self.start.replica)
            if following.epoch == self._epochs:
                return
            if is_full() or following.epoch not in self._trace.epochs:
                self.next = following
                return
            if ends_epoch:
                self.epoch, self.step = following.epoch, 0
                self._begin(self.epoch)
                yield Move("begin", self._opening())

    def holdings(self) -> dict[Box, Holding]:
        """What lies in each box after the last move."""
        found = {loop.box: loop.holding() for loop in self._loops}
        for cursor in (each for loop in self._loops for each in loop.cursor.alive()):
            self.stage.meter.charge(CALL / 5)
            held = holding(cursor)
            if (other := found.get(cursor.box)) and other.total:  # a buffer may read several copies of its input
                items = [*other.items, *held.items]
                room = self.stage.most_rows // max(1, *(len(item.keys) for item in items))
                held = Holding(items[: max(2, room)], other.total + held.total, other.dropped)
            found[cursor.box] = held
        return found

    def _lane(self, stream: Stream) -> Lane:
        replica: Lane = (f"Replica {stream.replica}",) * (len(self.run.train) > 1)
        return replica + (TRAINING if stream.name == "train" else VALIDATION,) * bool(self.run.validation)

    def _begin(self, epoch: int) -> None:
        for loop in self._loops:
            loop.begin(epoch, self._trace.deliveries[loop.stream.replica, epoch, loop.stream.name != "train"])
        self._training_steps = max(loop.steps for loop in self._loops if loop.stream.name == "train")
        self._all_steps = self._training_steps + sum(loop.steps for loop in self._loops if loop.stream.name != "train")

    def _own_step(self, loop: _Loop, step: int) -> int:
        return step if loop.stream.name == "train" else step - self._training_steps

    def _seek(self, step: int) -> None:
        for loop in self._loops:
            loop.seek(self._own_step(loop, step))

    def _one_step(self) -> Iterator[Move]:
        """Real replicas work at the same time. Here they take turns, so that each move can be followed."""
        for loop in self._loops:
            if 0 <= self._own_step(loop, self.step) < loop.steps:
                yield from loop.step()
            if loop.done == loop.steps and self._own_step(loop, self.step + 1) >= 0:
                yield from loop.cursor.finish()

    def _opening(self) -> str:
        epoch = f"Epoch {self.epoch + 1:,}"
        if self.step >= self._training_steps > 0:
            return f"{epoch} has been trained on, and validation is under way."
        if self.step:
            noun = "batch" if self._loops[0].cursor.ledger.outputs.splits else "step"
            return f"{epoch} is under way: this is where the rows are before {noun} {self.step + 1:,}."
        if not self._training_steps:
            return f"{epoch} begins, but nothing will reach training in it."
        if self._loops[0].goes_on:
            return f"{epoch} begins. The loop reads on from where it stopped, and nothing is reset."
        return f"{epoch} begins: the loop reads the pipeline from its start."


def _inner_lanes(delivery: Delivery, storage: Storage) -> int:
    """Among how many workers one replica's pipeline parts."""
    visit = delivery.visit
    while visit.inputs and not visit.lanes:
        visit = visit.inputs[0]
    return 0 if joins_sources(visit, storage) else len(visit.lanes)
