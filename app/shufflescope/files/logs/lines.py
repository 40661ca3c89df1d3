"""A log's lines, each cut into its words and its bracketed lists of numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...core.errors import ScenarioError

MAX_DEPTH = 8
_MAX_WORDS = 300  # characters of a line's prose that are looked at

# Possessive, so that a long run of digits that turns out to be no number is given up at once, not split in every way.
_NUMBER = re.compile(r"-?\d++\.?+\d*+(?:e[+-]?\d++)?+|-?inf|nan")
_TOKEN = re.compile(rf"[\[\]]|\.\.\.|…|(?:{_NUMBER.pattern})(?![\w/:%-])|[^\s,()\[\]>]+")
_PLAIN_LIST = re.compile(r"\[(?:\d{1,15}+(?!\d)[ ,]*+)++\]")
# What frameworks print around the numbers.
_TRIMMINGS = re.compile(
    r"\x1b\[[\d;]*+[A-Za-z]|shape=\([\d, ]*+\)|dtype=[\w.]+|device='[\w:]+'|numpy=|grad_fn=<\w+>|requires_grad=\w+"
    r"|\b(?:np|numpy)\.(?:u?int|float)\d+(?=\()"
)
_WRAPPERS = re.compile(r"<?tf\.Tensor:?|\b(?:np\.|numpy\.|torch\.)?(?:array|Array|tensor)(?=\()")
_RANK = re.compile(r"\s*+\[(?:rank|default) ?(\d{1,4})\]:?", re.I)  # a launcher's prefix
_LOGGER = re.compile(r"[^\n]{0,80}?\b(?:INFO|DEBUG|WARNING)\b\]?(?::[\w.]+:)?")
_LIBRARY_MESSAGE = re.compile(r"\.cc:\d+[\])]|\[\[\{\{node ")
_BAR = re.compile(r"(?:\d{1,3}%\|[^|]{0,300}\| *+(\d++)/\d++|\b(\d++)it) \[[\d:]++[^\]]{0,300}\]")  # tqdm's
_COUNTERS = re.compile(r"(epoch\W{0,3})\[ *+(\d++)[/\d ]*+\](?: ?\[[\d/ ]++\])?", re.I)  # Epoch: [0][3/50]


def log_error(message: str) -> ScenarioError:
    return ScenarioError(("log",), message)


@dataclass(slots=True)
class Array:
    name: str  # the word before it
    items: list[Any]  # ids, or lists of them
    fraction: str = ""  # its first number that is no id
    is_shortened: bool = False
    digits: int = 0  # of a whole number that is too large for an id


@dataclass(slots=True)
class Line:
    """One line, or several that a bracket holds together."""

    number: int
    last: int
    words: str = ""  # outside the brackets
    arrays: list[Array] = field(default_factory=list)
    wrappers: int = 0  # how often "tensor" or the like stands in it
    rank: int | None = None
    is_bare: bool = False  # its array had no brackets
    is_blank: bool = False
    has_bar: bool = False
    is_finished: bool = False  # its bar is


def split_lines(text: str) -> list[str]:
    """As an editor numbers them: a progress bar's carriage returns end no line."""
    return text.replace("\r\n", "\n").split("\n") if "\n" in text else text.split("\r")


def lines_of(text: str) -> Iterator[Line]:
    raws = split_lines(_TRIMMINGS.sub("", text))
    brackets = _Brackets()
    for number, raw in enumerate(raws, start=1):
        if not brackets.stack and _PLAIN_LIST.fullmatch(raw):  # most lines of most logs
            yield Line(number, number, arrays=[Array("", list(map(int, raw[1:-1].replace(",", " ").split())))])
            continue
        if _LIBRARY_MESSAGE.search(raw):
            yield Line(number, number)
            continue
        line = brackets.line if brackets.stack else Line(number, number)
        line.last = number
        if prefix := _RANK.match(raw):
            line.rank, raw = int(prefix[1]), raw[prefix.end() :]
        if not brackets.stack and not raw.strip():
            # In pasted text, the carriage return before each update of a bar has become a line end.
            bar = _BAR.search(raws[number]) if number < len(raws) and "\r" not in raws[number] else None
            line.is_blank = not (bar and (bar[1] or bar[2]) != "0")
        else:
            brackets.read(_without_trimmings(raw, line), line)
        if not brackets.stack:
            yield line
    if brackets.stack:
        raise brackets.never_closed()


def _without_trimmings(raw: str, line: Line) -> str:
    if bars := list(_BAR.finditer(raw)):  # what stands before a bar is its title
        line.has_bar, line.is_finished = True, bars[-1][0].startswith("100%")
        raw = f"{raw[: bars[0].start()]} {raw[bars[-1].end() :]}"
    elif (logger := _LOGGER.match(raw)) and not re.search(r"epoch|rank|\[[\d, ]+\]", logger[0], re.I):
        raw = raw[logger.end() :].lstrip(" :-|")
    raw, wrappers = _WRAPPERS.subn(" ", _COUNTERS.sub(r"\1\2 ", raw))
    line.wrappers += wrappers
    return raw


@dataclass
class _Brackets:
    """Follows brackets from line to line, since numpy and torch wrap long arrays."""

    line: Line = field(default_factory=lambda: Line(1, 1))
    array: Array = field(default_factory=lambda: Array("", []))
    stack: list[list[Any]] = field(default_factory=list)

    def never_closed(self) -> ScenarioError:
        return log_error(f"The bracket on line {self.line.number:,} is never closed. Give whole batches.")

    def read(self, raw: str, line: Line) -> None:
        self.line, tokens, name = line, _TOKEN.findall(raw), ""
        if not self.stack and tokens and all(map(_is_numeric, tokens)) and re.search(r"\d", raw):
            line.is_bare, tokens = True, ["[", *tokens, "]"]
        wrapped = bool(self.stack and self.stack[-1])
        for token in tokens:
            if token == "[":
                if not self.stack:
                    self.array, wrapped = Array(name, []), False
                self.stack.append([])
                if len(self.stack) > MAX_DEPTH:
                    raise log_error(
                        f"Line {line.last:,} nests brackets more than {MAX_DEPTH} deep, which is the limit."
                    )
            elif token == "]" and self.stack:
                self._close()
                name = ""
            elif self.stack and _is_numeric(token):
                self._add(token)
            elif self.stack and wrapped and not self.array.fraction:
                raise self.never_closed()
            elif token != "]":  # prose, also in brackets such as [INFO] or [1/10]
                self.stack.clear()
                name = token if token.strip(":=") else name
                line.words += f" {token[:_MAX_WORDS]}" if len(line.words) < _MAX_WORDS else ""

    def _close(self) -> None:
        closed = self.stack.pop()
        if self.stack:
            self.stack[-1].append(closed)
        else:
            self.array.items = closed
            self.line.arrays.append(self.array)

    def _add(self, token: str) -> None:
        if len(token) < 16 and token.isdecimal():  # nearly always
            self.stack[-1].append(int(token))
        elif token in ("...", "…"):
            self.array.is_shortened = True
        elif len(token) < 30 and (value := float(token)).is_integer() and abs(value) < 2**53:
            self.stack[-1].append(int(value))
        elif token.lstrip("-").isdecimal():
            self.array.digits = len(token.lstrip("-"))
            self.stack[-1].append(0)  # so that the list still counts as a batch, and is refused as one
        else:
            self.array.fraction = self.array.fraction or token


def _is_numeric(token: str) -> bool:
    return token.isdecimal() or token in ("...", "…") or bool(_NUMBER.fullmatch(token))
