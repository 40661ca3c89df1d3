"""The scenario: one document for the page, links, files, the HTTP API, the command line and Python.

Its shared fields are in core. What it admits beyond them comes from the registry of frameworks.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    Field,
    GetPydanticSchema,
    PlainValidator,
    SerializeAsAny,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import core_schema

from .core.errors import explain, fail_validation, quote
from .core.fields import Control, Json, Model, one_of, validate_tagged
from .core.operator import Operator, Trait
from .core.scenario import LOOP_FIELDS, BaseScenario, enabled
from .core.sources import check_sources
from .frameworks import DEFAULT, FRAMEWORKS, framework_of
from .frameworks.interface import Framework

VERSION = 1
_MAX_OPERATORS = 200  # whatever the limits, since each operator calls the next
_OPERATORS = [model for each in FRAMEWORKS.values() for model in each.operators.values()]
_LOADERS = [each.loader for each in FRAMEWORKS.values() if each.loader]

if TYPE_CHECKING:
    FrameworkName = str
else:
    FrameworkName = Literal[tuple(FRAMEWORKS)]


def _framework(info: ValidationInfo) -> Framework:
    """The default stands in for a name that was refused, so that the other fields still get their errors."""
    return FRAMEWORKS.get(info.data.get("framework", ""), DEFAULT)


def _operator(document: object, info: ValidationInfo) -> Operator:
    framework = _framework(info)
    return validate_tagged(document, "op", framework.operators, f"{framework.label} operator")


def _loader(document: object, info: ValidationInfo) -> Model:
    return (_framework(info).loader or _LOADERS[0]).model_validate(document)


AnyOperator = Annotated[
    Operator, PlainValidator(_operator, json_schema_input_type=one_of(_OPERATORS)), SerializeAsAny()
]
AnyLoader = Annotated[Model, PlainValidator(_loader, json_schema_input_type=one_of(_LOADERS)), SerializeAsAny()]


class Scenario(BaseScenario):
    """A whole experiment: the data, the pipeline, and the loop that reads it."""

    framework: Annotated[FrameworkName, Control("Framework", "Whose order to give.")] = DEFAULT.name
    pipeline: list[AnyOperator] = Field(default_factory=list, description="Operators, first to last.", fail_fast=True)
    loader: AnyLoader | None = None
    view: Json | None = Field(None, exclude=True, repr=False, description="How the page showed it. It has no effect.")

    @field_validator("view")
    @classmethod
    def _leave_the_view_to_the_page(cls, view: Json | None) -> None:
        return None

    @field_validator("version", mode="before")
    @classmethod
    def _known_version(cls, version: object) -> object:
        if version != VERSION or isinstance(version, bool):
            fail_validation(
                (), f"This Shufflescope reads format version {VERSION}, not {quote(version)}; a newer one may."
            )
        return version

    @field_validator("pipeline", mode="before")
    @classmethod
    def _not_too_long(cls, pipeline: object) -> object:
        if isinstance(pipeline, list) and len(pipeline) > _MAX_OPERATORS:
            fail_validation((), f"{len(pipeline):,} operators are far over the limit; use fewer.")
        return pipeline

    @model_validator(mode="after")
    def _fits_its_framework(self) -> Self:
        framework = framework_of(self)
        if not framework.loader and self.loader and self.loader != type(self.loader)():
            names = " or ".join(quote(each.name) for each in FRAMEWORKS.values() if each.loader)
            fail_validation(("loader",), f"{framework.label} has no loader; remove it, or set framework to {names}.")
        for name in LOOP_FIELDS:
            if name not in framework.loop_fields and getattr(self, name) != Scenario.model_fields[name].default:
                labels = " and ".join(each.label for each in FRAMEWORKS.values() if name in each.loop_fields)
                why = f"{name} is for {labels} only; remove it. A {framework.label} epoch reads its data to the end."
                fail_validation((name,), why)
        stages = enabled(self)
        for index, op in stages:
            if op.only_once and any(other.op == op.op for earlier, other in stages if earlier < index):
                fail_validation(("pipeline", index), f"A pipeline can have only one {op.op}; remove this one.")
        check_sources(self)
        framework.check(self)
        return self

    @model_validator(mode="after")
    def _dies_within_its_epochs(self) -> Self:
        if self.restart and not (framework := framework_of(self)).resume:
            fail_validation(("restart",), f"A restart is not modelled for {framework.label}; remove it.")
        if self.restart and self.restart.epoch >= self.epochs:
            why = f"The job is over after {self.epochs:,} epochs; use at most {self.epochs - 1:,}, or more epochs."
            fail_validation(("restart", "epoch"), why)
        return self

    @model_validator(mode="after")
    def _fits_its_split(self) -> Self:
        if self.data.split is None:
            return self
        if (framework := framework_of(self)).reads_shards:
            why = f"data.split cuts rows, and {framework.label} reads whole shards; remove the data's split."
            fail_validation(("data", "split"), why)
        self.data.split.check_replicas(self.replicas)
        for index, op in enabled(self):
            if op.has(Trait.SPLITS):
                fail_validation(("pipeline", index), f"The data is split already; remove this {op.op}, or data.split.")
            if op.has(Trait.READS_FILES):
                why = f"data.split cuts rows, and {op.op} reads whole files; split in the pipeline instead."
                fail_validation(("pipeline", index), why)
        return self


def from_document(document: object) -> Scenario:
    try:
        return Scenario.model_validate(document)
    except ValidationError as error:
        raise explain(error) from None


def to_document(model: Model) -> Json:
    """A scenario, or a part of one, as JSON without what is left at its default."""
    document: Json = {}
    for name, declared in type(model).model_fields.items():
        value = getattr(model, name)
        if isinstance(value, Model):
            document[name] = to_document(value)
        elif isinstance(value, list) and value and isinstance(value[0], Model):
            document[name] = [to_document(each) for each in value]
        elif name in model.always_written or value != declared.default:
            document[name] = list(value) if isinstance(value, list) else value  # callers edit the document
    return document


def in_an_answer(write: Callable[[Scenario], Json]) -> GetPydanticSchema:
    """Marks a field that holds a scenario, which `write` turns into JSON.

    web/api.py points its schema at Scenario's.
    """
    writing = core_schema.plain_serializer_function_ser_schema(write)
    schema = core_schema.no_info_plain_validator_function(Scenario.model_validate, serialization=writing)
    return GetPydanticSchema(lambda source, handler: schema.copy(), lambda schema, handler: {"title": "Scenario"})


if TYPE_CHECKING:
    Document = Scenario
else:  # FastAPI would otherwise look inside, and describe all of Scenario's models a second time
    Document = Annotated[Any, in_an_answer(to_document)]
