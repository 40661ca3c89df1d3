"""Bad input, told as where it is, what is wrong and what would work."""

import difflib
import json
from collections.abc import Iterable
from typing import NoReturn, TypedDict

from pydantic import ValidationError
from pydantic_core import ErrorDetails, InitErrorDetails, PydanticCustomError

Loc = tuple[str | int, ...]
_MAX_ERRORS = 20


class Detail(TypedDict):
    loc: list[str | int]
    msg: str


class ScenarioError(ValueError):
    """A scenario that cannot run. `detail` lists each cause as {"loc": [...], "msg": "..."}."""

    def __init__(self, loc: Loc, msg: str, *more: Detail) -> None:
        super().__init__(loc, msg, *more)
        self.detail: list[Detail] = [{"loc": list(loc), "msg": msg}, *more]

    def __str__(self) -> str:
        return "\n".join(f"{path(each['loc'])}: {each['msg']}" if each["loc"] else each["msg"] for each in self.detail)


def path(loc: Iterable[str | int]) -> str:
    """["pipeline", 0, "seed"] as pipeline[0].seed."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in loc).lstrip(".")


def quote(value: object) -> str:
    """A user's value, short and safe to print."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    if isinstance(value, int) and abs(value) >= 10**30:
        return "a number of over 30 digits"
    text = json.dumps(value[:60] if isinstance(value, str) else value, ensure_ascii=False, default=repr)
    text = text.encode(errors="backslashreplace").decode()
    return text if len(text) <= 42 else f"{text[:40]}…"


def suggest(word: object, choices: Iterable[str]) -> str:
    names = list(choices)
    close = difflib.get_close_matches(word[:60], names, n=1) if isinstance(word, str) else []
    return f'Did you mean "{close[0]}"?' if close else f"Use one of: {', '.join(names)}."


def fail_validation(loc: Loc, msg: str) -> NoReturn:
    """Fail a pydantic validator at `loc`, counted from the value being validated."""
    error = PydanticCustomError("refused", "{msg}", {"msg": msg})
    raise ValidationError.from_exception_data("Scenario", [InitErrorDetails(type=error, loc=loc, input=None)])


def explain(error: ValidationError) -> ScenarioError:
    first, *more = (_detail(each) for each in error.errors(include_url=False)[:_MAX_ERRORS])
    return ScenarioError(tuple(first["loc"]), first["msg"], *more)


_WANTED = {
    "int_type": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false",
    "string_type": "text",
    "list_type": "a list",
    "model_type": "an object",
    "model_attributes_type": "an object",
    "dict_type": "an object",
    "greater_than_equal": "at least {ge:,}",
    "less_than_equal": "at most {le:,}",
    "literal_error": "{expected}",
}


def _detail(error: ErrorDetails) -> Detail:
    loc = list(error["loc"])
    name = next((part for part in reversed(loc) if isinstance(part, str)), "The scenario")
    if error["type"] == "missing":
        return {"loc": loc, "msg": f"{name} is required; add it."}
    if wanted := _WANTED.get(error["type"]):
        wanted = wanted.format_map(error.get("ctx", {})).replace("'", '"')
        return {"loc": loc, "msg": f"{name} must be {wanted}, not {quote(error['input'])}."}
    return {"loc": loc, "msg": error["msg"]}
