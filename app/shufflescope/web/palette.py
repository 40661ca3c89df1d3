"""The models, described for the page's cards and for the reference docs. The page knows a framework only from here."""

from functools import cache
from inspect import cleandoc
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

from ..core.data import Data, Source
from ..core.fields import Control, Flag, Model, Needs, controls_of
from ..core.labels import Labels
from ..core.operator import Operator, Trait
from ..core.scenario import LOOP_FIELDS, Restart
from ..core.split import DataSplit
from ..document import Scenario
from ..frameworks import DEFAULT, FRAMEWORKS
from ..frameworks.interface import Framework


class ControlSpec(BaseModel):
    """A `Control`, with what its field adds."""

    name: str
    kind: Literal["number", "flag", "choice", "variant", "weights"]
    label: str
    help: str
    slider: int | Literal["rows"] | None
    initial: bool | int | None
    empty: str
    unit: Literal["", "bytes", "seed"]
    more: bool
    choices: list[Any]
    choice_labels: dict[str, str]
    required: bool
    default: Any
    needs: Needs
    variants: dict[str, "CardSpec"]
    replaces: str


class CardSpec(BaseModel):
    title: str
    help: str
    tag: str  # the field that says which of several models it is
    controls: list[ControlSpec]


class OperatorSpec(CardSpec):
    before: list[str]  # a new one goes in before the first of these
    needs: Needs
    reads_files: bool
    batches_by: str | None  # the field with its batch size, if it batches
    unbatches: bool
    joins: bool


class FrameworkSpec(BaseModel):
    label: str
    modelled: str
    operators: dict[str, OperatorSpec]
    loader: CardSpec | None
    loop: list[ControlSpec]  # the scenario's own fields that apply
    reads_shards: bool


class Palette(BaseModel):
    data: CardSpec
    labels: CardSpec
    split: CardSpec
    source: CardSpec
    restart: CardSpec
    frameworks: dict[str, FrameworkSpec]
    default: str


@cache
def palette() -> Palette:
    frameworks = {name: _framework(each) for name, each in FRAMEWORKS.items()}
    return Palette(
        data=describe(Data),
        labels=describe(Labels),
        split=describe(DataSplit),
        source=describe(Source),
        restart=describe(Restart),
        frameworks=frameworks,
        default=DEFAULT.name,
    )


def describe(model: type[Model]) -> CardSpec:
    controls = [_control(model, name, control) for name, control in controls_of(model).items()]
    tag = next(iter(model.always_written), "")
    return CardSpec(title=model.card_title, help=cleandoc(model.__doc__ or ""), tag=tag, controls=controls)


def _framework(framework: Framework) -> FrameworkSpec:
    hidden = {*Scenario.always_written, *LOOP_FIELDS} - {*framework.loop_fields}
    loop = [control for control in describe(Scenario).controls if control.name not in hidden]
    for control in loop:
        control.more &= control.name not in framework.prominent_fields
    return FrameworkSpec(
        label=framework.label,
        modelled=framework.modelled,
        operators={name: _operator(model, framework) for name, model in framework.operators.items()},
        loader=describe(framework.loader) if framework.loader else None,
        loop=loop,
        reads_shards=framework.reads_shards,
    )


def _operator(model: type[Operator], framework: Framework) -> OperatorSpec:
    before = [name for name, other in framework.operators.items() if other.has(model.goes_before)]
    return OperatorSpec(
        **dict(describe(model)),
        before=before,
        needs=model.needs,
        reads_files=model.has(Trait.READS_FILES),
        batches_by=model.size_field if model.has(Trait.BATCHES) else None,
        joins=model.has(Trait.JOINS),
        unbatches=model.has(Trait.UNBATCHES),
    )


def _control(model: type[Model], name: str, control: Control) -> ControlSpec:
    declared = model.model_fields[name]
    choices = list(get_args(declared.annotation)) if get_origin(declared.annotation) is Literal else []
    if declared.annotation == Flag | None:
        choices = [None, True, False]
    kind = (
        "variant" if control.variants else "choice" if choices else "flag" if declared.annotation is bool else "number"
    )
    described = {
        "name": name,
        "kind": "weights" if control.per_source else kind,
        "choices": choices,
        "required": declared.is_required(),
        "default": None if declared.is_required() else declared.default,
        "variants": {tag: describe(each) for tag, each in control.variants.items()},
    }
    return ControlSpec.model_validate(vars(control) | described)
