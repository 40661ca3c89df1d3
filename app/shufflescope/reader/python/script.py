"""One reading of a script, in one way: its state, and all that is learnt on the way."""

import ast
import zlib
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ...core.questions import Question
from .library import Library
from .marks import ASSUMED, RANK_KEY, WORLD, Choice, Constant, Mark, Marks, Way, branched_on, choices_in, uses
from .memory import MISSING, Content, Memory
from .places import Doubt, Fault, Place, Remark, SourceFile, doubt_of
from .reads import Event, Guard, Read, Turn
from .values import (
    CONSTANTS,
    ITEMS,
    Exit,
    Frame,
    Function,
    Instance,
    Kept,
    LibraryValue,
    Listing,
    Mapping,
    Marked,
    Module,
    Stored,
    Unknown,
    Value,
    bare,
    is_whole,
    marks_of,
    with_marks,
)

ASSUMED_REPLICAS = 2


class Finder(Protocol):
    def __call__(self, name: str, importer: SourceFile, level: int) -> SourceFile | None:
        """The user's own module of this name, if there is one."""


@dataclass(frozen=True)
class Interpreter:
    """Python's constructs nest in each other. The modules that follow them meet here, and so need no circle."""

    evaluate: Callable[["Script", Frame, ast.expr], Value]
    execute: Callable[["Script", Frame, ast.stmt], None]
    call: Callable[..., Stored]  # takes a Call, and what is called
    rows_of_instance: Callable[["Script", Instance, Place], Kept]


@dataclass(frozen=True)
class Given:
    """What a reading starts from, beside the code."""

    interpreter: Interpreter
    library: Library
    find: Finder
    tick: Callable[[], None]  # hears of each step, and may end the reading by raising
    size: int  # of data whose size the code does not give
    size_is_known: bool = False
    arguments: Sequence[str] | None = None  # the script's own command line


class Jump(Exception):
    def __init__(self, to: Exit, value: Stored = None) -> None:
        self.to, self.value = to, value


class Raised(Exception):
    """The script raises an exception, or exits."""

    def __init__(self, name: str = "") -> None:
        self.name = name


@dataclass(frozen=True)
class Group(Kept):
    """The processes that train together."""

    size: int
    place: Place
    assumed: bool
    since: int  # the serial number before which all processes share what was drawn


class Script:
    def __init__(self, given: Given, way: Way) -> None:
        self.given, self.library, self.way = given, given.library, way
        self.memory = Memory[Stored]()
        self.world = self.memory.cells(widens=False, optional=True)  # what libraries keep: seeds, the process group
        self.modules: dict[SourceFile, Module] = {}
        self.stack: list[Function] = []
        self.functions: list[Function] = []
        self.at: tuple[Frame, ast.stmt] | None = None  # the statement that is being followed
        self.catchers: list[Callable[[str], bool]] = []  # of each open `try`: whether it goes on after an exception
        self.unknowns = 0  # that were made
        self.draws = 0  # calls of next
        self.widening = False  # the turn at hand stands for any number of turns
        self.looping_at: tuple[Frame | None, Place, Marks] | None = None  # the loop that is reading a wrapper
        self._serial = 0

        self.marks: set[Mark] = set()  # of the expression that is being worked out
        self.operands: list[Value] = []  # the values of its parts so far
        self.guards: tuple[Guard, ...] = ()
        self.choices: dict[str, Choice] = {}
        self.demanded: dict[str, None] = {}  # open choices that reach the data, in the order in which they did
        self.branched: set[str] = set()
        self.unviable: set[str] = set()  # choices whose default ends the script

        self.turns: tuple[Turn, ...] = ()
        self.reads: list[Read] = []
        self.open_reads: list[Read] = []  # the loops over rows or batches that the statement at hand is in
        self.feeds: dict[LibraryValue, Marks] = {}  # in the order in which they were made
        self.makes_feeds = False  # in any way
        self.names: dict[int, tuple[Value, str]] = {}  # the first name of each feed or dataset, by its id
        self.discarded: list[tuple[Value, Place]] = []  # new feeds and shuffled copies that nothing keeps
        self.stray_training: list[tuple[Place, Marks, bool]] = []  # the flag: it is in a loop
        self.learners: list[Read] = []  # the reads that have reached a gradient, and may still be open
        self.scored: dict[Kept, Place] = {}  # rows that a model is given without a loader
        self.events: list[Event] = []
        self.unmodelled: list[Doubt] = []  # pipelines of other libraries, and datasets that are handed to them
        self.notes: list[Remark] = []
        self.doubts: list[Doubt] = []  # that hold whatever is trained on
        self.faults: list[Fault] = []
        self.required_flags: list[str] = []  # that were not given
        self.risks: dict[Place, str] = {}
        self.least_size = 0  # that the code's own numbers call for
        self.exact_size = 0  # that they add up to, where the code would fail on any other

    # Code.

    def evaluate(self, frame: Frame, node: ast.expr) -> Value:
        return node.value if isinstance(node, ast.Constant) else self.given.interpreter.evaluate(self, frame, node)

    def stored(self, frame: Frame, node: ast.expr) -> Stored:
        """The value with its own marks, which do not pass to the expression around it."""
        return node.value if isinstance(node, ast.Constant) else self.capture(self.evaluate, frame, node)

    def run(self, frame: Frame, body: list[ast.stmt]) -> None:
        for node in body:
            self.given.tick()
            self.at = frame, node
            self.capture(self.given.interpreter.execute, self, frame, node)

    def bind(self, frame: Frame, name: str, stored: Stored) -> None:
        self.memory.set(frame.elsewhere.get(name, frame.names), name, stored)

    # Values and their marks.

    def use(self, stored: Stored) -> Value:
        """The value itself. Its marks pass to the expression that is being worked out."""
        if isinstance(stored, Marked):
            self.marks |= stored.marks
            return stored.value
        return stored

    def capture(self, work: Callable[..., Stored], *args: object) -> Stored:
        """The result with the marks of all that went into it, ready to be stored."""
        outer, self.marks = self.marks, set()
        try:
            return with_marks(work(*args), self.marks)
        finally:
            self.marks = outer

    def serial(self) -> int:
        self._serial += 1
        return self._serial

    def unknown(self, place: Place, key: str = "", origin: str = "", kind: str = "") -> Unknown:
        key, self.unknowns = key or place.key, self.unknowns + 1
        short = key if len(key) < 100 else f"{key[:60]}#{zlib.crc32(key.encode(errors='replace'))}"
        return Unknown(short, place, self.memory.cells(), origin, kind, self.unknowns)

    def fresh(self, place: Place, origin: str = "", kind: str = "") -> Unknown:
        """An unknown that differs from all before it."""
        return self.unknown(place, f"{place.key}@{self.serial()}", origin, kind)

    def listing(self, items: Stored) -> Listing:
        return Listing(self.memory.cells({ITEMS: items}))

    def mapping(self, content: Content[Stored] = ()) -> Mapping:
        return Mapping(self.memory.cells(content, optional=True))

    def part(self, owner: Unknown, key: Hashable, place: Place, name: str = "") -> Unknown:
        if key not in owner.parts:
            found = self.unknown(place, f"{owner.key}.{key}", owner.origin)
            found.cells.born = owner.cells.born  # it was there all along
            found.owner, found.name = owner, name
            owner.parts[key] = found
        return owner.parts[key]

    def entries(self, mapping: Mapping) -> dict[Constant, Stored]:
        """Those that are known."""
        self.marks.update(*(marks_of(each) for each in mapping.cells.values() if bare(each) is MISSING))
        return {
            key: each for key, each in mapping.cells.items() if isinstance(key, CONSTANTS) and bare(each) is not MISSING
        }

    def name(self, stored: Stored, name: str) -> None:
        if isinstance(value := bare(stored), LibraryValue | Instance | Unknown):
            self.names.setdefault(id(value), (value, name))

    def name_of(self, value: Value) -> str:
        return self.names.get(id(value), (None, ""))[1]

    def is_caught(self, exception: str) -> bool:
        return any(catches(exception) for catches in self.catchers)

    # Choices.

    def choose(self, choice: Choice) -> Constant:
        """The value that the choice has in this way."""
        choice = self.choices.setdefault(choice.key, choice)
        self.marks.add(uses(choice.key))
        return self.way.get(choice.key, choice.default)

    def demand(self, marks: Iterable[Mark]) -> None:
        """Ask for the script to be read in the other ways of the branches behind these marks."""
        self.demanded |= dict.fromkeys(sorted(key for key in choices_in(marks, "branch") if key not in self.way))

    def demand_replicas(self, stored: Stored) -> None:
        """This is a number of replicas, so see what happens where there are several."""
        for key in choices_in(marks_of(stored), "uses"):
            if self.choices[key].counts_replicas:
                self.branched.add(key)
                self.demand([branched_on(key)])

    def is_opaque(self, marks: Marks) -> bool:
        """Whether a condition that cannot be told is among these."""
        return any(self.choices[key].kind == "opaque" for key in choices_in(marks, "branch"))

    @property
    def is_untaken(self) -> bool:
        return not all(guard.taken for guard in self.guards)

    @property
    def guard_marks(self) -> Marks:
        return frozenset().union(*(guard.marks for guard in self.guards))

    # What is assumed.

    def note(self, place: Place, message: str) -> None:
        if not self.is_untaken:
            self.notes.append(Remark(place, message))

    def doubt(self, place: Place, message: str, *questions: Question) -> None:
        self.report(doubt_of(place, message, *questions))

    def may_fail(self, place: Place, why: str) -> None:
        """The code here is not known to run. That is no fault of the order, but a fix must not bring it about."""
        if not self.is_untaken:
            self.risks[place] = why

    def report(self, found: Doubt | Fault) -> None:
        self.demand(self.guard_marks)
        if self.is_untaken:
            return
        if isinstance(found, Doubt):
            self.doubts.append(found)
        else:
            self.faults.append(found)

    def needs_rows(self, stored: Stored) -> None:
        """The code cuts at this number, so data of unknown size is larger."""
        if is_whole(count := bare(stored)) and ASSUMED not in marks_of(stored):
            self.least_size = max(self.least_size, count)

    def kept(self, key: Hashable) -> Value:
        """What a library keeps for the process, or None."""
        value = self.use(self.world.get(key))
        return None if value is MISSING else value

    def group(self) -> Group | None:
        group = self.kept("group")
        return group if isinstance(group, Group) else None

    def peek_group(self) -> Group | None:
        """Without the marks of the branches that led to it."""
        group = bare(self.world.get("group"))
        return group if isinstance(group, Group) else None

    def rank(self) -> int:
        words: dict[Constant, str] = {0: "on the first replica", 1: "on the other replicas"}
        return 1 if self.choose(Choice(RANK_KEY, "environment", 0, [1], words)) else 0

    def replicas(self) -> int:
        self.marks.add(WORLD)
        group = self.group()
        return group.size if group else ASSUMED_REPLICAS

    def in_group(self, place: Place) -> None:
        """The code asks for something that only one of several processes has."""
        if not self.peek_group():
            self.join_group(place)

    def join_group(self, place: Place, size: Stored = None, spawned: bool = False) -> None:
        """From here on the script is one of several processes. Those that are spawned share what it has made so far."""
        count, marks, before = bare(size), marks_of(size), self.peek_group()
        is_told = is_whole(count) and count > 0 and WORLD not in marks
        settled = count if is_whole(count) and is_told and (count > 1 or not choices_in(marks, "uses", "branch")) else 0
        if settled or not before:
            since = self.serial() if spawned else before.since if before else 0
            self.memory.set(self.world, "group", Group(settled or ASSUMED_REPLICAS, place, not settled, since))

    def happens(self, kind: str, place: Place) -> None:
        self.events.append(Event(kind, place, self.turns))

    def happened(self, kind: str) -> list[Event]:
        return [event for event in self.events if event.kind == kind]

    def may_draw(self, place: Place, generators: Iterable[str] = ("torch", "numpy", "python", "tensorflow")) -> None:
        """Something here may draw from the global generators, so what they give next cannot be told."""
        for name in generators:
            if ("seed", name) not in self.world:
                continue
            self.happens(f"may draw from {name}", place)
            if bare(self.world.get(("unknown_draw", name))) in (None, MISSING):
                self.memory.set(self.world, ("unknown_draw", name), place)

    # Reads.

    @property
    def learning(self) -> list[Read]:
        self.learners = [read for read in self.learners if read.is_open]
        return self.learners

    @property
    def looping_marks(self) -> Marks:
        return self.looping_at[2] if self.looping_at else frozenset()
