"""A call, as the code that knows its library sees it."""

import ast
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from . import branches
from .marks import ASSUMED, RANK
from .memory import MISSING
from .places import Place
from .script import Script
from .values import (
    Frame,
    Instance,
    Listing,
    Stored,
    Unknown,
    Value,
    bare,
    inside,
    is_whole,
    key_of,
    marks_of,
    with_marks,
)


@dataclass(eq=False)
class Call:
    script: Script
    place: Place
    name: str  # the qualified one
    args: list[Stored] = field(default_factory=list)
    kwargs: dict[str, Stored] = field(default_factory=dict)
    spread: Value = None  # a *args or **kwargs that cannot be told, and so may hold any argument
    frame: Frame | None = None
    positions: tuple[str, ...] = ()  # the names of the arguments that may come by position, once `takes` has told

    @property
    def last_name(self) -> str:
        return self.name.rpartition(".")[2]

    def takes(self, signature: str) -> None:
        """The arguments that are modelled, or known to leave the order alone. Any other that is given is a doubt.

        Those before "|" may come by position, and "*" in a name stands for any letters.
        """
        positional, _, named = (each.split() for each in signature.partition("|"))
        self.positions = tuple(positional)
        if len(self.args) > len(positional):
            self.script.doubt(self.place, f"So many arguments of {self.last_name} by position are not modelled.")
        for name, stored in self.kwargs.items():
            if not any(fnmatchcase(name, each) for each in (*positional, *named)):
                self.script.demand(marks_of(stored))
                if bare(stored) not in (None, MISSING):
                    self.script.doubt(self.place, f"What {name} does in {self.last_name} is not modelled.")

    def stored(self, position: int | None, name: str = "", default: Stored = None) -> Stored:
        """An argument with its marks, which do not pass to the result."""
        position = self.positions.index(name) if name in self.positions else position
        if position is not None and position < len(self.args):
            return self.args[position]
        if name in self.kwargs:
            stored = self.kwargs[name]
            return with_marks(default, marks_of(stored)) if bare(stored) is MISSING else stored
        if self.spread is not None:
            return self.script.unknown(self.place, f"{key_of(self.spread)}[{name}]")
        return default

    def get(self, position: int | None, name: str = "", default: Stored = None) -> Value:
        return self.script.use(self.stored(position, name, default))

    def has(self, position: int | None, name: str = "") -> bool:
        return self.get(position, name, MISSING) is not MISSING

    def flag(self, position: int | None, name: str, default: bool) -> bool:
        """An argument that decides something, and so is a branch."""
        truth, marks = branches.decide(self.script, self.stored(position, name, default), self.place_of(position, name))
        self.script.marks |= marks
        return truth

    def whole(self, position: int | None, name: str, default: int | None, assume: int) -> tuple[int | None, bool]:
        """A count, and whether it had to be assumed."""
        stored = self.stored(position, name, default)
        value = bare(stored)
        self.script.marks |= marks_of(stored) - {RANK}
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if value is None or is_whole(value):
            return value, ASSUMED in marks_of(stored)
        self.script.note(self.place, f"The {name} of {self.last_name} cannot be told; {assume:,} is assumed.")
        return assume, True

    def place_of(self, position: int | None, name: str) -> Place:
        node = self.place.node
        if isinstance(node, ast.Call):
            named = next((each.value for each in node.keywords if each.arg == name), None)
            given = node.args[position] if position is not None and position < len(node.args) else named
            return Place(self.place.file, given or node)
        return self.place

    def everything(self) -> list[Stored]:
        return [*self.args, *(each for each in self.kwargs.values() if bare(each) is not MISSING)]

    def unknown(self, kind: str = "", origin: str | None = None) -> Unknown:
        """A result that cannot be told, with the marks of all arguments."""
        for argument in self.everything():
            for each in inside(argument, 0 if isinstance(bare(argument), Instance) else 1):
                self.script.use(each)
        key = f"{self.name}({','.join(map(key_of, self.everything()))})"
        result = self.script.unknown(self.place, key, self.name if origin is None else origin, kind)
        first = map(bare, self.everything()[:1])
        result.made_from = next((each for each in first if isinstance(each, Unknown | Listing)), None)
        return result

    def to(self, callee: Value) -> Value:
        """Makes this call."""
        return self.script.use(self.script.given.interpreter.call(self, callee))

    def invoke(self, callee: Stored, *args: Stored, **kwargs: Stored) -> Stored:
        """For a library that calls back into the user's code. The result keeps its marks."""
        result = self.script.capture(self.with_arguments(*args, **kwargs).to, bare(callee))
        return with_marks(result, marks_of(callee))

    def with_arguments(self, *args: Stored, **kwargs: Stored) -> "Call":
        return Call(self.script, self.place, self.name, list(args), kwargs, None, self.frame)
