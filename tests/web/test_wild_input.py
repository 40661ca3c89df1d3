"""Whatever is posted, there is no 500 and no hang. FUZZ=20 runs twenty times as many, with fresh seeds."""

import os
import random

import pytest
import schemathesis
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from shufflescope import Limits
from shufflescope.frameworks import FRAMEWORKS
from shufflescope.web.app import create_app
from shufflescope.web.settings import Settings
from tests.frameworks.pytorch import random_scenarios as random_pytorch
from tests.frameworks.tfdata import random_scenarios as random_tfdata

TIMES = int(os.environ.get("FUZZ", "1"))
# A low work limit keeps runaway pipelines brief, and in this process, where an exception fails the test.
APP = create_app(Settings(Limits(work=900_000)))
EXTREMES = [
    0,
    1,
    2,
    -1,
    255,
    1000,
    10**6,
    2**30,
    2**31,
    10**12,
    2**53 - 1,
    2**53,
    -(2**53) + 1,
    0.5,
    None,
    True,
    "1",
    [],
    {},
]


def fuzzed(examples):
    return settings(max_examples=examples * TIMES, derandomize=TIMES == 1, suppress_health_check=list(HealthCheck))


@pytest.mark.sample(1)
@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
@pytest.mark.parametrize("route", ["order", "simulate", "export", "import"])
def test_the_openapi_schema(route, mode):
    operation = schemathesis.openapi.from_asgi("/openapi.json", APP)[f"/api/v1/{route}"]["POST"]

    @fuzzed(20)
    @given(operation.as_strategy(generation_mode=mode))
    def holds(case):
        checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
        case.call_and_validate(base_url="http://testserver", checks=checks)

    holds()


def numbers_in(document):
    for key, value in document.items() if isinstance(document, dict) else enumerate(document):
        if isinstance(value, dict | list):
            yield from numbers_in(value)
        elif not isinstance(value, str | bool):
            yield document, key


def wild(rng):
    document = rng.choice([random_tfdata.full, random_tfdata.keras, random_pytorch.loader])(rng)
    document["data"] |= {"row_bytes": 100, "labels": document["data"].get("labels", {"classes": 3})}
    document["memory_budget"] = 1000
    for holder, key in rng.sample(list(numbers_in(document)), rng.randint(0, 3)):
        holder[key] = rng.choice(EXTREMES[: 11 if rng.random() < 0.8 else None])
    return document


def try_on_every_route(seed):
    rng, client = random.Random(seed), TestClient(APP)
    scenario, span = wild(rng), [rng.choice([-5, 0, 1.5, 3, 40, 1e12]) for _ in range(2)]
    view = {
        "scenario": scenario,
        "tab": rng.choice(["seen", "classes", "text", "measures"]),
        "picture": rng.choice(["positions", "displacement", "epochs"]),
        "colour": rng.choice(["id", "class", "pass", "file", "worker"]),
        "size": [rng.choice([0, 300, 1000, 20_000]) for _ in range(2)],
        "epoch": rng.choice([0, -1, 10**9]),
        "zoom": rng.choice([{}, {name: {"x": span, "y": span} for name in ("batches", "displacement")}]),
    }
    bodies = {
        **dict.fromkeys(["api/v1/order", "api/v1/simulate", "api/v1/export"], scenario),
        **dict.fromkeys(["ui/view", "ui/csv"], view),
        "ui/flow": view | {"step": rng.choice([0, 2, 10**30]), "replica": rng.choice([0, 10**9])},
        "ui/compare": view | {"pinned": rng.choice([None, wild(rng)])},
        "ui/switch": view | {"framework": rng.choice(list(FRAMEWORKS))},
        **dict.fromkeys(["ui/sweep", "ui/fixes"] if seed % 8 == 0 else [], view),  # each takes many runs
        **dict.fromkeys(["ui/training"] + ["ui/seeds"] * (seed % 16 == 1), view),
    }
    for route, body in bodies.items():
        reply = client.post(f"/{route}", json=body)
        assert reply.status_code in (200, 422), (route, body)
        assert reply.status_code == 200 or reply.json()["detail"][0]["msg"]


def test_wild_scenarios_on_every_route(sample):
    fuzzed(sample.either(40, 250))(given(st.integers(0, 10**9))(try_on_every_route))()
