"""From text as people paste it to a syntax tree, with every line keeping its number."""

import ast
import re
import sys
import textwrap
import warnings
from collections.abc import Iterator

from ...core.errors import ScenarioError

MAX_CHARACTERS = 300_000
MAX_DEPTH = 100

_PROMPT = re.compile(r"\s*(?:>>>|\.\.\.:?|In \[[\d ]*\]:)(?: |$)")
_FIRST_PROMPT = re.compile(r"\s*(?:>>>|In \[[\d ]*\]:)")
_MAGIC = re.compile(r"(\s*)(?:%%?[a-zA-Z]|![a-zA-Z./]|\?\w|```|Out ?\[\d+\]:|\$ \w|[\w.]+\?\??$|\w+ *= *[!%]\w)")
_NEWER_SYNTAX = re.compile(r"""\bf(["'])[^"']*\{[^}]*(\1|$)|^\s*(type|def|class) \w+\[|^\s*type \w+ =""")
_TIMED = re.compile(r"(\s*)%time +(.*)")
_RUNS_A_FILE = re.compile(r"(\s*)%(run|load|store) ")
_LOOKALIKES = str.maketrans({"\xa0": " ", "\u200b": "", "\ufeff": "", "\f": ""})


def code_error(message: str) -> ScenarioError:
    return ScenarioError(("code",), message)


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise code_error(
            f"The code has {characters:,} characters, and the limit is {MAX_CHARACTERS:,}. "
            "Give only the part with the pipeline."
        )


def parse(code: str) -> tuple[ast.Module, str]:
    """The tree, and the text that it was parsed from: without prompts, magics and the indent of the whole."""
    check_length(len(code))
    lines = re.split(r"\r\n|\r|\n", code.translate(_LOOKALIKES))
    failure: SyntaxError | None = None
    for attempt in _readings(lines):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return _shallow(ast.parse(attempt)), attempt
        except SyntaxError as error:
            if failure is None or (error.lineno or 0) > (failure.lineno or 0):
                failure = error  # the reading that got furthest is the likeliest
        except (RecursionError, MemoryError):
            raise _too_deep() from None
        except ScenarioError:
            raise
        except ValueError:
            raise code_error("This is not Python source text: it has null bytes or broken characters.") from None
    assert failure
    raise code_error(f"Line {failure.lineno or 1} {_what_is_wrong(failure, lines)}")


def _what_is_wrong(failure: SyntaxError, lines: list[str]) -> str:
    line = "".join(lines[(failure.lineno or 1) - 1 :][:1])
    if sys.version_info < (3, 12) and ("f-string" in failure.msg or _NEWER_SYNTAX.search(line)):
        return (
            f"is not valid in Python 3.11, which reads it: {failure.msg[:120]}. If it is written for 3.12 or later, "
            "run Shufflescope on that version, or give the f-string's inner quotes another kind."
        )
    return f"is not valid Python: {failure.msg[:120]}. Mend it, or give the whole statement."


def _readings(lines: list[str]) -> Iterator[str]:
    """Plain code first, so that nothing valid is ever mistaken for a prompt or a magic."""
    yield "\n".join(lines)
    readings = [lines]
    if any(_FIRST_PROMPT.match(line) for line in lines):  # from a console: lines without a prompt are output
        lines = [line[prompt.end() :] if (prompt := _PROMPT.match(line)) else "" for line in lines]
    lines = [_without_magic(line).expandtabs(4) for line in lines]
    first = next((index for index, line in enumerate(lines) if line.strip()), 0)
    # A selection often starts at the first word of an indented block, and so loses only that line's indent.
    rest = textwrap.dedent("\n".join(lines[first + 1 :])).split("\n")
    readings += [lines, [*lines[:first], lines[first].lstrip(), *rest]]
    texts = [textwrap.dedent("\n".join(each)) for each in readings]
    flat = "\n".join(line.strip() for line in lines)
    yield from dict.fromkeys(texts if re.search(r":\s*(#.*)?$", flat, re.M) else [*texts, flat])


def unread(why: str) -> str:
    """A statement that stands for code which is not read, and so leaves every question open."""
    return f"exec(unread={why!r})"


def _without_magic(line: str) -> str:
    if runs := _RUNS_A_FILE.match(line):
        return runs[1] + unread(f"The code behind this %{runs[2]} is not followed, and it may change anything.")
    if timed := _TIMED.match(line):
        return timed[1] + timed[2]
    if magic := _MAGIC.match(line):
        return f"{magic[1]}pass"
    return line


def _too_deep() -> ScenarioError:
    return code_error(f"The code nests more than {MAX_DEPTH} levels deep, which is the limit. Split long expressions.")


def _shallow(tree: ast.Module) -> ast.Module:
    level: list[ast.AST] = [tree]
    for _ in range(2 * MAX_DEPTH):  # a call in a chain takes two levels
        level = [child for node in level for child in ast.iter_child_nodes(node)]
        if not level:
            return tree
    raise _too_deep()
