"""Prints the JSON Schema of all that the server sends to the page. `make lint` turns it into the page's types."""

import json
from typing import get_args, get_type_hints

from pydantic import create_model
from pydantic.json_schema import GenerateJsonSchema

from shufflescope.figures.view import View
from shufflescope.web import jobs
from shufflescope.web.opened import Opened
from shufflescope.web.refusals import Refusal
from shufflescope.web.rendering import Config
from shufflescope.web.report.job import report
from shufflescope.web.ui import JOBS

ROUTES = {f"ui/{name}": job for name, job in JOBS.items()} | {
    "ui/report": report,
    "api/v1/import": jobs.import_,
    "api/v1/simulate": jobs.simulate,
    "api/v1/export": jobs.export,
}


class ForTypeScript(GenerateJsonSchema):
    def field_title_should_be_set(self, schema):
        return False  # each title would become a type of its own

    def field_is_required(self, field, total):
        return True  # an answer has all of its fields, also at their defaults

    def tuple_schema(self, schema):
        found = super().tuple_schema(schema)  # json2ts does not know prefixItems
        return {"type": "array", "items": {"anyOf": found["prefixItems"]}} if "prefixItems" in found else found


def answer_of(job):
    returned = get_type_hints(job)["return"]
    return next(iter(get_args(returned)), returned)  # a job that answers in parts names its model first


def loosened(schema):
    """The page edits scenarios and Plotly's figures freely, and has types of its own for them."""
    if schema.get("title") == "Scenario":
        return {"tsType": "Scenario"}
    return {"tsType": "Json"} if schema.get("additionalProperties") is True else schema


def schema():
    answers = create_model("Answers", **{route: (answer_of(job), ...) for route, job in ROUTES.items()})
    server = create_model("Server", answers=answers, config=Config, refusal=Refusal, opened=Opened, view=View)
    whole = server.model_json_schema(mode="serialization", schema_generator=ForTypeScript)
    for name in ("View", "ZoomWindow"):  # the page writes these itself, and leaves out what is not set
        view = whole["$defs"][name]
        view |= {"required": [], "properties": {key: each["anyOf"][0] for key, each in view["properties"].items()}}
    return json.loads(json.dumps(whole), object_hook=loosened)


if __name__ == "__main__":
    print(json.dumps(schema()))
