"""The models, described for the page and the reference docs."""

from dataclasses import asdict
from inspect import cleandoc
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from . import tfdata
from .data import Data, Labels
from .document import Scenario
from .fields import Control, Model


def describe(model: type[Model]) -> dict[str, Any]:
    controls = (_control(name, field) for name, field in model.model_fields.items())
    return {"help": cleandoc(model.__doc__ or ""), "controls": [control for control in controls if control]}


def palette() -> dict[str, Any]:
    return {
        "scenario": describe(Scenario),
        "data": describe(Data),
        "labels": describe(Labels),
        "operators": {"tf.data": {name: describe(model) for name, model in tfdata.OPERATORS.items()}},
    }


def _control(name: str, field: FieldInfo) -> dict[str, Any] | None:
    control = next((each for each in field.metadata if isinstance(each, Control)), None)
    if control is None:
        return None
    choices = list(get_args(field.annotation)) if get_origin(field.annotation) is Literal else []
    return {
        **asdict(control),
        "name": name,
        "kind": "choice" if choices else "flag" if field.annotation is bool else "number",
        "choices": choices,
        "required": field.is_required(),
        "default": None if field.is_required() else field.default,
    }
