"""What an expression can be, beside Python's own constants, tuples, ranges and slices."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from types import EllipsisType
from typing import Final, TypeAlias, TypeGuard, TypeVar

from . import memory
from .marks import NO_MARKS, Constant, Mark, Marks
from .memory import MISSING, Missing
from .places import Doubt, Place, SourceFile

T = TypeVar("T")
CONSTANTS = (type(None), bool, int, float, str, bytes, range)
UNDEFINED = "?"  # the origin of a name that the code does not define


@dataclass(frozen=True)
class Test:
    """A comparison that cannot be told. As a mask, it picks some rows, and its opposite picks all others."""

    subject: str
    equals: str | None = None  # the key of what the subject is compared with, if the test is ==
    is_negated: bool = False

    def excludes(self, other: Test) -> bool:
        if self.subject != other.subject:
            return False
        if self.equals == other.equals:
            return self.is_negated != other.is_negated
        are_constants = all(each and each[0] in "'\"0123456789" for each in (self.equals, other.equals))
        return are_constants and not (self.is_negated or other.is_negated)


@dataclass(eq=False)
class Unknown:
    """Whatever is not followed. It matters only if it reaches the data, a seed or the training loop."""

    key: str  # how it was computed; conditions with equal keys are decided alike
    place: Place
    cells: Cells  # attributes that were set, and the rows that it is known to hold
    origin: str = ""  # the qualified name of the library call behind it
    kind: str = ""  # "optimizer", "model" and the like, where a library said so; "object" is just not None
    number: int = 0  # they are counted as they are made
    owner: Value = None  # with `name`: what it is an attribute of
    name: str = ""
    made_from: Value = None  # the first argument of the call that gave it, or else what that was called on
    operands: tuple[Value, ...] | None = None  # all that went into the expression that gave it
    may_copy: bool = False  # that call may give a row several times
    may_move: bool = False  # or drop or move some
    test: Test | None = None  # it is the outcome of a comparison
    parts: dict[Hashable, Unknown] = field(default_factory=dict)  # so that x["a"] is the same thing each time


@dataclass(frozen=True)
class Imported:
    """Something of a library, by its qualified name."""

    path: str


@dataclass(eq=False)
class Module:
    """One of the user's own."""

    file: SourceFile
    names: Cells
    starred: list[str] = field(default_factory=list)  # libraries of which it imports everything


HANDED = ("handed",)  # the cell of an unknown that says that data went into the call that made it
ROWS = ("rows",)  # the cell of an unknown that is an array
ITEMS = "items"
OPEN = object()  # the key, in a Mapping, that says that it may have other keys too


@dataclass(frozen=True, eq=False)
class Addition:
    """An append or an extend, where that stands for any number of items."""

    place: Place
    origin: Value  # the rows that the items come from, if that is known
    turn: object  # of the innermost loop over rows
    guards: tuple[object, ...]
    constant: Constant = None  # the item, if it is the same in each turn

    def is_made_with(self, other: Addition) -> bool:
        """Whether one row leads to both. The two arms of a branch have other guards."""
        in_one_branch = all(one is its for one, its in zip(self.guards, other.guards, strict=False))
        return self.turn is not None and self.turn is other.turn and in_one_branch


@dataclass(eq=False)
class Listing:
    """A list. Its one cell holds a tuple, or an Unknown."""

    cells: Cells
    additions: list[Addition] = field(default_factory=list)  # in any way, and in any turn

    @property
    def items(self) -> Stored:
        return self.cells[ITEMS]


@dataclass(eq=False)
class Mapping:
    """A dict. A key that only another way would add holds MISSING, with that way's marks."""

    cells: Cells


@dataclass(eq=False)
class Exit:
    """Where a return, break or continue leads, with the paths that have already left for it."""

    waiting: list[tuple[Snapshot, Stored, Marks, bool]] = field(default_factory=list)  # the flag: it is not taken
    may_be_taken: bool = False


@dataclass(eq=False)
class Frame:
    module: Module
    names: Cells
    parent: Frame | None = None
    function: Function | None = None
    elsewhere: dict[str, Cells] = field(default_factory=dict)  # names declared global or nonlocal
    returns: Exit | None = None
    loops: list[tuple[Exit, Exit]] = field(default_factory=list)  # where break and continue lead
    consumer: Consumer | None = None  # of a generator
    is_class: bool = False
    is_comprehension: bool = False

    def at(self, node: ast.expr | ast.stmt) -> Place:
        return Place(self.module.file, node)


@dataclass(eq=False)
class Function:
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    frame: Frame
    defaults: dict[str, Stored]
    binding: str = ""  # "staticmethod", "classmethod" or "property"
    owner: Class | None = None
    called: bool = False


@dataclass(eq=False)
class Class:
    place: Place
    name: str
    bases: list[Value]
    cells: Cells
    fields: list[str] = field(default_factory=list)  # its annotated names
    is_record: bool = False  # its constructor takes its fields
    has_instances: bool = False

    def lineage(self) -> Iterator[Value]:
        """Itself, then its bases: the user's classes and those of libraries."""
        yield self
        for base in self.bases:
            yield from base.lineage() if isinstance(base, Class) else [base]

    def library_bases(self) -> list[str]:
        found = (each for each in self.lineage() if not isinstance(each, Class))
        paths = [each.path if isinstance(each, Imported) else UNDEFINED for each in found]
        return [path for path in paths if path != "builtins.object"]


@dataclass(eq=False)
class Instance:
    of: Class
    cells: Cells
    place: Place
    arguments: tuple[tuple[int | str, Constant], ...] = ()  # the constants that it was made from


@dataclass(frozen=True)
class Bound:
    """A method of a value."""

    owner: Value
    method: Function | str


@dataclass(eq=False)
class Partial:
    callee: Stored
    args: list[Stored]
    kwargs: dict[str, Stored]


@dataclass(eq=False)
class Lazy:
    """A generator, or another iterable that does its work when it is read."""

    run: Callable[[Consumer], object]
    over: Stored = None  # what it wraps, where it is as long as that
    once: bool = True  # a second loop over it finds it empty
    spent: bool = False
    item: Stored = None  # what next gives, where one item stands for all
    drawn: Marks | None = None  # the marks of its items, once next has been called on it
    drawn_untaken: bool = False
    operands: tuple[Value, ...] | None = None  # as of an unknown


@dataclass(frozen=True)
class Super:
    instance: Value
    after: Class


class LibraryValue:
    """What a library keeps for the script. `tracked.py` adds how it answers attributes and calls."""

    decides_order = True  # whether two different ones can make for two different verdicts


class Kept:
    """What the reader itself keeps in a cell, such as the rows of an array, so that a branch can undo and merge it."""


@dataclass(frozen=True, eq=False)
class Marked:
    """A value as it is stored in a variable or passed as an argument, if it has marks."""

    value: Value
    marks: Marks


class Declined(Enum):
    DECLINED = "declined"


DECLINED: Final = Declined.DECLINED  # what a handler gives for a value that is none of its own

_OfPython: TypeAlias = Constant | complex | EllipsisType | slice | tuple["Stored", ...] | Listing | Mapping | Lazy
_OfTheScript: TypeAlias = Module | Function | Class | Instance | Bound | Partial | Super
_OfTheReader: TypeAlias = Unknown | Kept | Place | Doubt | Missing | Declined
Value: TypeAlias = _OfPython | _OfTheScript | Imported | LibraryValue | _OfTheReader
Stored: TypeAlias = Value | Marked
Cells: TypeAlias = memory.Cells[Stored]
Snapshot: TypeAlias = memory.Snapshot[Stored]
Consumer: TypeAlias = Callable[[Stored], object]


def with_marks(stored: Stored, marks: Iterable[Mark]) -> Stored:
    marks = frozenset(marks)
    if not marks:
        return stored
    return Marked(stored.value, stored.marks | marks) if isinstance(stored, Marked) else Marked(stored, marks)


def bare(stored: Stored) -> Value:
    return stored.value if isinstance(stored, Marked) else stored


def marks_of(stored: Stored) -> Marks:
    return stored.marks if isinstance(stored, Marked) else NO_MARKS


def inherited(of: Class, name: str, after: Class | None = None) -> Stored:
    classes = [each for each in of.lineage() if isinstance(each, Class)]
    classes = classes[classes.index(after) + 1 :] if after in classes else classes
    return next((each.cells[name] for each in classes if name in each.cells), MISSING)


def own_method(value: Value, name: str) -> Bound | None:
    """The method, if the user's class defines it."""
    found = bare(inherited(value.of, name)) if isinstance(value, Instance) else None
    return Bound(value, found) if isinstance(found, Function) else None


def is_whole(value: Stored) -> TypeGuard[int]:
    return isinstance(value, int) and not isinstance(value, bool)


def is_number(value: Stored) -> TypeGuard[int | float]:
    return isinstance(value, int | float)


def whole_in(stored: Stored) -> int | None:
    return value if is_whole(value := bare(stored)) else None


def items_in(stored: Stored) -> tuple[Stored, ...] | None:
    """Those of a tuple or a list, if they are known."""
    value = bare(stored)
    value = bare(value.items) if isinstance(value, Listing) else value
    return value if isinstance(value, tuple) else None


def origin_of(stored: Stored) -> str:
    return value.origin if isinstance(value := bare(stored), Unknown) else ""


def handed_doubt(value: Value) -> Doubt | None:
    """Of what came out of code that got the data, and is not followed."""
    found = value.cells.get(HANDED) if isinstance(value, Unknown) else None
    return found if isinstance(found, Doubt) else None


def key_of(stored: Stored) -> str:
    value = bare(stored)
    if isinstance(value, Unknown):
        return value.key
    if isinstance(value, Imported):
        return value.path
    if isinstance(value, Listing) and (names := items_in(value)) and all(isinstance(bare(each), str) for each in names):
        return f"[{','.join(map(key_of, names))}]"  # such as those of columns
    if isinstance(value, tuple):
        return f"({','.join(key_of(each) for each in value[:4] if not isinstance(bare(each), tuple))})"
    return repr(value)[:80] if isinstance(value, CONSTANTS) else type(value).__name__


def inside(stored: Stored, depth: int = 2) -> Iterator[Stored]:
    """The stored value, and those that it holds."""
    yield stored
    value = bare(stored)
    if depth and isinstance(value, tuple | Listing | Mapping | Instance):
        held = bare(value.items) if isinstance(value, Listing) else value
        if isinstance(held, Mapping | Instance):
            held = tuple(held.cells.values())
        for each in held[:60] if isinstance(held, tuple) else [held]:
            yield from inside(each, depth - 1)


def as_a(kind: type[T], value: Stored) -> T:
    """For a value whose kind the reader itself has made sure of."""
    assert isinstance(value, kind)
    return value
