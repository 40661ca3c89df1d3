"""Walks through a visit and its inputs, one request at a time. All that a cursor keeps is how far it has got."""

from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from ...core.trace import Visit
from . import words
from .ledger import Ledger
from .parts import Box, Holding, Lane, Move, SourceLane, source_of
from .sources import joins_sources, taken_apart
from .stage import Setting, Stage
from .words import Parcel

_HOLDERS = ("source", "open", "buffer", "sampler", "picker", "batch", "unbatch")
_ONE_BY_ONE, _BEFORE_A_RUSH = 16, 5  # of more arrivals in a row than the first, only the second are shown singly


class Cursor:
    def __init__(self, visit: Visit, setting: Setting, stage: Stage) -> None:
        if (
            visit.station.role == "source"
            and stage.storage.data.sources
            and not source_of(setting.lane)
            and stage.join < 0
        ):
            visit = taken_apart(visit, stage.storage, setting.of_files)
        self.visit, self.stage, self.role = visit, stage, visit.station.role
        self._joins_sources = joins_sources(visit, stage.storage)
        self.setting = setting
        self.inside = replace(  # that of its arrivals
            setting, of_files=setting.of_files or self.role == "open", later=setting.later | {visit.station.operator}
        )
        self.ledger = Ledger(visit, stage.storage, stage.meter)
        self._drawn = stage.most_sources if self._joins_sources else stage.most_lanes
        lanes = [self._lane(index) for index in range(len(visit.lanes))[: self._drawn]]
        self.boxes = [stage.box(visit.station, lane) for lane in (lanes if self.role == "deal" else [setting.lane])]
        self.box = self.boxes[0]
        self.given = self.taken = 0
        self.finished = False
        self.known: tuple[tuple[int, int, bool], Holding] | None = None  # what it held when it was last looked at
        opened = visit.inputs[: 1 if self.ledger.turns is None else len(lanes) or None]
        self.inputs = {index: self._open(index) for index in range(len(opened))}

    @property
    def holds(self) -> bool:
        """Whether items set out from here, rather than pass through."""
        return self.role in _HOLDERS or not self.visit.inputs

    @property
    def _is_at_its_end(self) -> bool:
        return self.visit.ended and not self.finished and self.given == self.ledger.length

    def give(self) -> Generator[Move, None, Parcel]:
        """The moves up to its next output, and then that output."""
        needs = self.ledger.needs(self.given)
        if self.holds:
            yield from self._take_until(needs)
            parcel = Parcel(self.stage.item(self.ledger.outputs, self.given, self.setting), [self.box], self._origin())
        else:
            yield from self._take_until(needs - 1)
            parcel = yield from self._take()
            self._pass_through(parcel)
        self.given += 1
        return parcel

    def finish(self) -> Iterator[Move]:
        """The moves of the request that finds its end."""
        if not self._is_at_its_end:
            return
        yield from self._take_until(self.ledger.total + 1)
        self.finished = True
        if self.role == "batch" and (left := self.taken - self.ledger.batched(self.given)) > 0:
            yield Move("note", words.spilled(self.box, left, self._noun()), [self.box])

    def seek(self, given: int) -> None:
        """Leaps ahead to where it has handed on so many items."""
        if given > self.given:
            self.given = given
            self._leap_until(self.ledger.needs(given - 1))

    def alive(self) -> Iterator["Cursor"]:
        yield self
        for cursor, _ in self.inputs.values():
            yield from cursor.alive()

    def _lane(self, index: int) -> Lane:
        name = self.visit.lanes[index]
        return (*self.setting.lane, SourceLane(name) if self._joins_sources else name)

    def _open(self, index: int) -> tuple["Cursor", list[Box]]:
        """The cursor of an input, and the boxes on the way from it."""
        visit = self.visit.inputs[index]
        setting = replace(self.inside, first_pass=self.inside.first_pass + visit.first_pass)
        if self.visit.lanes and self.role != "deal":
            setting = replace(setting, lane=self._lane(index), worker=setting.worker if self._joins_sources else index)
        return Cursor(visit, setting, self.stage), self.stage.between(visit.station, self.visit.station, setting)

    def _input_of(self, arrival: int) -> int:
        turns = self.ledger.turns
        return int(self.ledger.starts.searchsorted(arrival, "right") - 1 if turns is None else turns[arrival])

    def _take(self) -> Generator[Move, None, Parcel]:
        index = self._input_of(self.taken)
        if index not in self.inputs and self.ledger.turns is not None:  # its lane is not drawn
            parcel = Parcel(self.stage.item(self.ledger.arrivals, self.taken, self.inside), [], "")
        else:
            if index not in self.inputs:
                yield from self._finish_inputs()
                self.inputs = {index: self._open(index)}
                yield Move("again", words.again(self.box, self._pass_begun()), [self.box])
            cursor, way = self.inputs[index]
            parcel = yield from cursor.give()
            parcel.route += way
        self.taken += 1
        return parcel

    def _take_until(self, needs: int) -> Iterator[Move]:
        stop = min(needs, self.ledger.total)
        wanted = stop - self.taken
        singly = wanted if wanted <= _ONE_BY_ONE else _BEFORE_A_RUSH
        if wanted > 2 and (self.role == "filter" or (self.role != "batch" and self._reads_plainly())):
            singly = 0
        for _ in range(singly):
            parcel = yield from self._take()
            gathered = self.taken - self.ledger.batched(self.given) if self.role == "batch" else 0
            sentence = words.arrival(parcel, self.box, gathered, self.stage)
            yield Move("move", sentence, [*parcel.route, self.box], parcel.item)
        if (count := stop - self.taken) > 0:
            before = list(self.inputs)
            self._seek_inputs(stop)
            sentence = words.rush(self.box, count, self._noun(), singly > 0, before != list(self.inputs))
            yield Move("rush", sentence, [*self._way_in(), self.box])
        if needs > self.ledger.total:
            yield from self._finish_inputs()

    def _finish_inputs(self) -> Iterator[Move]:
        for cursor, _ in self.inputs.values():
            yield from cursor.finish()

    def _leap_until(self, needs: int) -> None:
        """What `_take_until` does, without its moves."""
        self._seek_inputs(min(needs, self.ledger.total))
        for cursor, _ in self.inputs.values() if needs > self.ledger.total else ():
            if cursor._is_at_its_end:
                cursor._leap_until(cursor.ledger.total + 1)
                cursor.finished = True

    def _seek_inputs(self, taken: int) -> None:
        if taken <= self.taken:
            return
        self.taken = taken
        if self.ledger.turns is not None:
            counts = np.bincount(self.ledger.turns[:taken], minlength=len(self.visit.inputs))
            for index, (cursor, _) in self.inputs.items():
                cursor.seek(int(counts[index]))
            return
        if (index := self._input_of(taken - 1)) not in self.inputs:
            self.inputs = {index: self._open(index)}
        self.inputs[index][0].seek(taken - int(self.ledger.starts[index]))

    def _way_in(self) -> list[Box]:
        """From the nearest box that items set out from."""
        for cursor, way in self.inputs.values():
            return [*([] if cursor.holds else cursor._way_in()), cursor.box, *way]
        return []

    def _reads_plainly(self) -> bool:
        """Whether nothing is to be seen upstream but items that are read."""
        return all(each.role in ("source", "pass", "cache", "repeat") for each in self.alive() if each is not self)

    def _pass_through(self, parcel: Parcel) -> None:
        if not self.visit.lanes or self.visit.turns is None:
            parcel.route.append(self.box)
            return
        turn = int(self.visit.turns[self.given])
        name = self.visit.lanes[turn]
        way = f"from {name}" if self._joins_sources else f"through {name.lower()}"
        parcel.through.append(way + " (not drawn)" * (turn >= self._drawn))
        parcel.route += self.boxes[turn : turn + 1] if self.role == "deal" else self.boxes

    def _pass_begun(self) -> int | None:
        ((cursor, _),) = self.inputs.values()
        return cursor.setting.first_pass + 1 if cursor.visit.first_pass else None

    def _noun(self) -> tuple[str, str]:
        return self.stage.noun(self.ledger.arrivals, self.inside)

    def _origin(self) -> str:
        if self.role == "open":
            file = int(self.ledger.arrivals.values[self.ledger.picks[self.given]]) % self.stage.stride
            return f"is read from {self.stage.file_noun} {file}"
        gone = self.ledger.batched(self.given) if self.role == "batch" else self.given * (self.role != "picker")
        return words.origin(self.visit.station, self.taken - gone, self._noun())
