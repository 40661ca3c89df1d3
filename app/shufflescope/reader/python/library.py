"""What is known of libraries. A call is looked up by its qualified name, never by a bare method name."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from .values import Value

Handler = Callable[..., Value]  # takes a Call
MethodHandler = Callable[..., Value]  # takes a value and a Call, and gives DECLINED unless the value is its own
H = TypeVar("H", bound=Handler)


@dataclass
class Library:
    functions: dict[str, Handler] = field(default_factory=dict)  # "a.b.*" stands for all others beneath a.b
    constants: dict[str, Handler] = field(default_factory=dict)
    methods: dict[str, list[MethodHandler]] = field(default_factory=dict)  # of values that are not followed
    aliases: dict[str, str] = field(default_factory=dict)  # other spellings of a qualified name
    usual: dict[str, str] = field(default_factory=dict)  # what a name means in a snippet that does not import it
    harmless: set[str] = field(default_factory=set)  # packages that neither reorder nor train on what they are given
    copying: set[str] = field(default_factory=set)  # their functions and methods that may give a row several times
    reordering: set[str] = field(default_factory=set)  # those that may drop or move rows
    side_by_side: set[str] = field(default_factory=set)  # those that take a list of arrays as columns
    models: set[str] = field(default_factory=set)  # base classes whose constructor and call need no following

    def function(self, *paths: str) -> Callable[[H], H]:
        def register(handler: H) -> H:
            self.functions.update(dict.fromkeys(paths, handler))
            return handler

        return register

    def constant(self, *paths: str) -> Callable[[H], H]:
        def register(handler: H) -> H:
            self.constants.update(dict.fromkeys(paths, handler))
            return handler

        return register

    def method(self, *names: str) -> Callable[[H], H]:
        def register(handler: H) -> H:
            for name in names:
                self.methods.setdefault(name, []).append(handler)
            return handler

        return register

    def handler(self, path: str) -> Handler | None:
        found = self.functions.get(path)
        while not found and "." in path:
            path = path.rpartition(".")[0]
            found = self.functions.get(f"{path}.*")
        return found

    @cached_property
    def roots(self) -> set[str]:
        """The packages that are known, and so are not looked for among the user's files."""
        return {path.partition(".")[0] for path in (*self.functions, *self.aliases)} - {"datasets"}

    def is_harmless(self, path: str) -> bool:
        parts = path.split(".")
        return any(".".join(parts[:end]) in self.harmless for end in (1, 2, 3))


def merged(*libraries: Library) -> Library:
    whole = Library()
    for each in libraries:
        whole.functions |= each.functions
        whole.constants |= each.constants
        whole.aliases |= each.aliases
        whole.usual |= each.usual
        whole.harmless |= each.harmless
        whole.copying |= each.copying
        whole.reordering |= each.reordering
        whole.side_by_side |= each.side_by_side
        whole.models |= each.models
        for name, handlers in each.methods.items():
            whole.methods.setdefault(name, []).extend(handlers)
    return whole
