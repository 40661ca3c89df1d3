"""What `observe` read. It is judged in one way, whether it is at hand or was saved as a recording."""

from dataclasses import dataclass, replace

import numpy as np

from ...analysis.findings import Diagnosis
from ...analysis.findings.rule import Observation
from ...core.arrays import NO_INTS, Ints, splits_of
from ...core.data import Data
from ...core.items import Items
from ...core.labels import packed_labels
from ...core.meter import Meter
from ...core.questions import Doubt
from ...core.words import count
from ...document import Scenario
from ...recorder.shufflescope_recorder import frames
from ..logs import Log
from ..logs.agreement import ExaminedLog, compared
from ..logs.doubts import too_few_epochs
from ..logs.equal_rows import OTHER_FORM, OTHER_ROWS, hardly_come_again
from ..logs.run import logged_run
from ..logs.witness import Witness, Witnessed
from .model import Recording
from .reading import recording_error

_IDS, _ROWS = "observed ids", "observed rows"
_PROCESS = 1
_ADVICE = {  # what made the batches is not known
    "validation-leak": "Leave the validation rows out of training: split once, before any shuffle or oversampling.",
    "split-skew": "Shuffle the stored rows once, before any split.",
    "runs-dry": "Repeat the data, or ask for fewer steps.",
    "short-batch": "Leave out the last batch, or choose a batch size that leaves it more rows.",
    **dict.fromkeys(
        ["rows-missed", "rows-repeated", "duplicate-in-batch", "passes-mix"], "Give each row once in each pass."
    ),
    **dict.fromkeys(
        ["same-order", "same-batches", "not-shuffled", "weak-shuffle", "poor-class-mix", "class-drift"],
        "Shuffle all rows anew in each epoch, before they are batched.",
    ),
}


@dataclass(frozen=True)
class Observed:
    read: list[Items]  # each epoch, followed by its validation if there is any
    streams: int
    steps: int | None
    has_ids: bool  # otherwise the rows are numbered as they first came
    classes: Ints  # of all rows as they came, or of none
    names: list[int | str]  # of the classes
    forms: list[str]  # of the first batch of each reading; hashes can be compared only within one form
    is_varied: bool

    def judged(self, meter: Meter, labelled: Data | None = None, is_mixed: bool = False) -> Witnessed:
        log, steps = Log({("train", 0): self.read[:: self.streams]}, ""), self.steps
        if self.streams > 1:
            log.streams["validation", 0] = self.read[1 :: self.streams]
        doubts: list[Doubt] = []
        run = logged_run(log, labelled or self._data(doubts), meter, is_mixed)
        intent = replace(run.intent, shuffles=run.intent.shuffles or not self.has_ids, splits=self.streams > 1)
        run = replace(run, intent=intent, modelled="Batches, as observed", by_content=not self.has_ids)
        run = replace(run, steps=[steps] if run.steps_per_epoch else [None])
        judged = Diagnosis(Scenario(data=run.storage.data), meter, logged=run)
        doubts += [*too_few_epochs(judged.measures), *self._doubts_of_content()]
        witness = Witness(judged, advice=_ADVICE, is_varied=self.is_varied, doubts=doubts)
        if steps and not run.steps_per_epoch:
            witness.excuses["class-drift"] = "Only a part of the data was read in each epoch."
            dry = next((index for index, each in enumerate(run.train[0].epochs, 1) if each.steps < steps), None)
            witness.own["runs-dry"] = Observation(f"The data runs out in epoch {dry}.") if dry else None
        return Witnessed(run, witness)

    def _doubts_of_content(self) -> list[Doubt]:
        if self.has_ids or self.streams == 1:
            return []
        reasons = {
            OTHER_FORM: not set(self.forms[1::2]) <= set(self.forms[::2]),
            OTHER_ROWS: hardly_come_again([each.values for each in self.read[1::2]]),
        }
        return [Doubt(f"{why} So does a key.", frozenset(["apart"])) for why, holds in reasons.items() if holds][:1]

    def _data(self, doubts: list[Doubt]) -> Data | None:
        """The labels, if each row of the range of ids came, and always with the same one."""
        if not len(self.classes):
            return None
        ids = np.concatenate([each.values for each in self.read])
        rows, firsts, inverse = np.unique(ids, return_index=True, return_inverse=True)
        if (self.classes[firsts][inverse] != self.classes).any():
            why = "Some rows came with several labels, so the classes were not checked. Give each row one."
        elif int(rows[-1]) - int(rows[0]) + 1 != len(rows):
            why = "The ids have gaps, so the classes were not checked. Without key, they are."
        else:
            return Data(size=len(rows), start=int(rows[0]), labels=packed_labels(self.names, self.classes[firsts]))
        doubts.append(Doubt(why, frozenset(["mixed", "alike"])))
        return None

    def recording(self) -> bytes:
        """It holds the ids, and the classes as numbers."""
        parts, ends = [frames.FIRST_LINE], splits_of(np.array([len(each.values) for each in self.read]))
        for at, each in enumerate(self.read):
            sizes = np.diff(each.row_splits()).tolist()
            rows = each.values.astype(np.uint64).tolist()  # a negative id comes back as it was
            none = [0] * len(sizes)
            arrays: list[list[int]] = [sizes, none, none, rows, [], self.classes[ends[at] : ends[at + 1]].tolist()]
            batches = frames.OWNER.pack(at + 1) + b"".join(map(frames.array, arrays))
            parts += [*self._events(at), frames.frame(frames.BATCHES, _PROCESS, batches)]
        return b"".join([*parts, frames.event(0, "exit", status=0)])

    def _events(self, at: int) -> list[bytes]:
        role = "validation" if at % self.streams else "training"
        unknown = {"file": "", "line": 0, "name": "", "datasets": [], "rows": None, "checksum": 0, "samplers": []}
        plain = {"rank": 0, "replicas": 1, "batch_size": None, "drop_last": False, "replacement": False, "workers": 0}
        pipeline = {"source": _IDS if self.has_ids else _ROWS, "steps": self.steps}
        own = {"library": "observe", "version": "", "role": role, "pipeline": pipeline}
        return [
            frames.event(_PROCESS, "pass", number=at + 1, **own, **unknown, **plain),
            frames.event(_PROCESS, "end", number=at + 1, ended=True, stepped=False),
            *[frames.event(_PROCESS, "trained", number=at + 1)] * (role == "training"),
            frames.event(_PROCESS, "hashed", number=at + 1, cause=self.forms[at]),
            *[frames.event(_PROCESS, "varied", number=at + 1)] * self.is_varied,
        ]


def is_observed(start: bytes) -> bool:
    """By the start of a recording."""
    return b'"library":"observe"' in start


def observed_in(recording: Recording) -> Observed | None:
    passes = [each for process in recording.processes for each in process.passes.values()]
    pipelines = [each.start.pipeline for each in passes if each.start.library == "observe"]
    if not pipelines or not pipelines[0]:
        return None
    streams = len({each.start.role for each in passes})
    if recording.status is None or len(pipelines) != len(passes) or len(passes) % streams or not len(passes[0].rows):
        raise recording_error("This result of observe is cut off, or joined to another recording. Save it again.")
    classes = np.concatenate([each.classes for each in passes])
    names, classes = np.unique(classes, return_inverse=True)
    return Observed(
        [Items(each.rows, (splits_of(each.sizes),)) for each in passes],
        streams,
        pipelines[0].steps,
        pipelines[0].source == _IDS,
        classes if len(classes) == sum(len(each.rows) for each in passes) else NO_INTS,
        names.tolist(),
        [each.marks.get("hashed", "") for each in passes],
        "varied" in passes[0].marks,
    )


def examine_observed(
    observed: Observed, scenario: Scenario | None, labelled: Data | None, meter: Meter, is_mixed: bool
) -> ExaminedLog:
    if (epochs := len(observed.read) // observed.streams) > meter.limits.epochs:
        raise recording_error(f"Its {epochs:,} epochs are over the limit. Raise --max-epochs.")
    judged = observed.judged(meter, labelled if observed.has_ids else None, is_mixed)
    steps = sum(each.steps for each in judged.run.train[0].epochs)
    read = f"{judged.run.count_steps(steps, 'training')} in {count(epochs, 'epoch')}, as observed."
    is_unfit = labelled and judged.run.storage.data.labels != labelled.labels
    unfit = "The labels do not fit these rows, and are not used." if is_unfit else ""
    return replace(compared(judged, read, scenario, meter), unfit_labels=unfit)
