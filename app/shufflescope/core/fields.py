"""What every part of a scenario is made of: strict values, each with its help text and its control."""

import numbers
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, reduce
from operator import or_
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, GetJsonSchemaHandler, StrictBool, model_validator
from pydantic_core import CoreSchema

from .errors import fail_validation, quote, suggest

Json = dict[str, Any]
LARGEST = 2**53 - 1  # JavaScript holds no larger integer exactly


def _whole(value: object) -> object:
    """JSON has one kind of number, so 16e9 is a whole one. So are numpy's integers."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return int(value) if isinstance(value, numbers.Integral) and not isinstance(value, bool) else value


WHOLE = BeforeValidator(_whole)
Count = Annotated[int, Field(strict=True, ge=1, le=LARGEST), WHOLE]
Natural = Annotated[int, Field(strict=True, ge=0, le=LARGEST), WHOLE]
Seed = Annotated[int, Field(strict=True, ge=-LARGEST, le=LARGEST), WHOLE]
Flag = StrictBool
Weights = Annotated[list[Annotated[float, Field(strict=True, ge=0, le=1e15)]], Field(fail_fast=True)]


Needs = Mapping[str, tuple[object, ...]]  # the values that other fields must have, by paths such as "data.files"


@dataclass(frozen=True, eq=False)
class Control:
    """A field as people meet it: in the page, the OpenAPI schema and the reference docs."""

    label: str
    help: str
    slider: int | Literal["rows"] | None = None  # where the slider ends; "rows" follows the data
    initial: int | None = None  # what a newly added operator gets
    assumed: int | None = None  # what code that does not tell is taken to mean, if not `initial` or the default
    empty: str = ""  # what null means
    choice_labels: Mapping[str, str] = field(default_factory=dict)  # the words that the page shows for a value
    unit: Literal["", "bytes", "seed"] = ""
    more: bool = False  # waits behind "more"
    needs: Needs = field(default_factory=dict)  # while these are not met, the page sets its value aside
    variants: "Mapping[str, type[Model]]" = field(default_factory=dict)  # if it is one of several models, by their tags
    per_source: bool = False  # it holds `Weights`, one for each of the data's sources
    replaces: str = ""  # a flag beside it whose job it does, and which the page switches on when it is removed

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return {**handler(schema), "description": self.help}


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    card_title: ClassVar[str] = ""
    always_written: ClassVar[tuple[str, ...]] = ()  # fields that a document has even at their defaults
    first_fields: ClassVar[tuple[str, ...]] = ()  # shown before the others, which an inherited field otherwise is

    @classmethod
    def shown_fields(cls) -> list[str]:
        """The fields in the order of the page, the docs and exported code."""
        return list(dict.fromkeys([*cls.first_fields, *cls.model_fields]))

    @model_validator(mode="before")
    @classmethod
    def _known_fields(cls, document: object) -> object:
        for name in document if isinstance(document, dict) else ():
            if name not in cls.model_fields:
                shown = quote(name)
                fail_validation(
                    (shown.strip('"'),), f"There is no field {shown} here. {suggest(name, cls.model_fields)}"
                )
        return document


@cache
def controls_of(model: type[Model]) -> dict[str, Control]:
    """The control of each field that has one, in the order in which they are shown."""
    found = ((name, each) for name in model.shown_fields() for each in model.model_fields[name].metadata)
    return {name: each for name, each in found if isinstance(each, Control)}


M = TypeVar("M", bound=Model)


def by_tag(tag: str, *models: type[M]) -> dict[str, type[M]]:
    return {model.model_fields[tag].default: model for model in models}


def one_of(models: Iterable[type[Model]]) -> Any:
    """The union of the models, for a schema."""
    return reduce(or_, models)


def validate_tagged(document: object, tag: str, models: Mapping[str, type[M]], noun: str) -> M:
    """Pick the model by `tag`. Pydantic's own unions would put the tag into each error's location."""
    if isinstance(document, Model):
        document = document.model_dump(exclude_unset=True) | {tag: getattr(document, tag, None)}
    if not models:
        fail_validation((), f"There is no {noun} at all; remove this one.")
    if not isinstance(document, dict) or tag not in document:
        fail_validation((), f'A {noun} is an object with "{tag}", such as {{"{tag}": "{next(iter(models))}"}}.')
    name = document[tag]
    if not isinstance(name, str) or name not in models:
        fail_validation((tag,), f"There is no {noun} {quote(name)}. {suggest(name, models)}")
    return models[name].model_validate(document)
