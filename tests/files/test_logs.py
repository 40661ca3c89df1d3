import json

import numpy as np
import pytest

from shufflescope import Scenario, ScenarioError
from shufflescope._result import order_of
from shufflescope.core.limits import Limits
from shufflescope.core.meter import Meter
from shufflescope.files import batches_text
from shufflescope.files.logs import read_log
from shufflescope.files.logs.agreement import examine_log
from shufflescope.files.logs.packed import pack_log, unpack_log
from tests.support.scenarios import (
    OPENING,
    OPENING_EPOCHS,
    THIRTEEN,
    batch,
    epochs,
    op,
    repeat,
    run,
    shuffle,
    tf,
    torch,
)


def printed(show, of=OPENING_EPOCHS, heading=""):
    return "\n".join(f"{heading.format(number)}\n" + "\n".join(map(show, epoch)) for number, epoch in enumerate(of))


def examine(log, scenario=None):
    return examine_log(
        read_log(log, Meter(Limits())), scenario and Scenario.model_validate(scenario), None, Meter(Limits())
    )


LOGS = {
    "lists": printed(str),
    "numpy": printed(lambda step: str(np.array(step)), heading="Epoch {}/3"),
    "wrapped": printed(lambda step: np.array2string(np.array(step, float), max_line_width=9), heading="--- epoch ---"),
    "numpy scalars": printed(lambda step: str(list(np.array(step)))),
    "torch": printed(lambda step: f"tensor({step}, device='cuda:0', dtype=torch.int32)").replace("\n", "\r\n"),
    "ids and labels": printed(lambda step: f"[tensor({step}), tensor({[0] * len(step)})]"),
    "tf": printed(lambda step: f"tf.Tensor({np.array(step)}, shape=({len(step)},), dtype=int64)"),
    "tf repr": printed(lambda step: f"<tf.Tensor: shape=({len(step)},), dtype=int64, numpy={np.array(step)!r}>"),
    "amid other output": printed(lambda step: f"[12:00:01] [INFO] step 7: {step}\nloss 0.25", heading="Epoch {}"),
    "epoch on every line": "\n".join(
        f"epoch={i} batch={step}" for i, epoch in enumerate(OPENING_EPOCHS) for step in epoch
    ),
    "summaries after": "".join(
        "".join(f"{step}\n" for step in epoch) + f"Epoch {i} done\n" for i, epoch in enumerate(OPENING_EPOCHS)
    ),
    "whole epochs": "\n\n".join(map(str, OPENING_EPOCHS)),
    "order": json.dumps(order_of(run(OPENING)).model_dump()),
}


@pytest.mark.parametrize("log", LOGS.values(), ids=LOGS)
def test_batches_as_scripts_print_them(log):
    assert [epoch.tolist() for epoch in read_log(log, Meter(Limits())).streams["train", 0]] == OPENING_EPOCHS


@pytest.mark.parametrize(
    "text",
    ["[1 2]\n\n[70000 -3]", f"[{2**53 - 1} {1 - 2**53}]", "Epoch 1, replica 1\n4\n5\nEpoch 1\nEpoch 2\n[6]"],
)
def test_a_packed_log_holds_the_same_steps(text):
    def steps(log):
        return {
            key: [(each.values.tolist(), each.row_splits().tolist()) for each in own]
            for key, own in log.streams.items()
        }

    log = read_log(text, Meter(Limits()))
    assert steps(unpack_log(pack_log(log), Meter(Limits()))) == steps(log)


@pytest.mark.parametrize("part", ["steps", "sizes", "ids"])
@pytest.mark.parametrize(
    "damage", [{"data": ""}, {"data": "AAAAAAAAAAAAAAAA"}, {"data": "?"}, {"low": 2**53 - 1, "data": "/w=="}]
)
def test_a_damaged_packed_log_is_refused(part, damage):
    packed = pack_log(read_log(LOGS["lists"], Meter(Limits())))
    with pytest.raises(ScenarioError, match="damaged"):
        unpack_log(packed.model_copy(update={part: getattr(packed, part).model_copy(update=damage)}), Meter(Limits()))


def test_what_order_prints_agrees_with_its_own_scenario():
    scenario = tf(20, shuffle(20), op("split", train=16), op("shard"), batch(4), replicas=2)
    log = examine("\n".join(batches_text.lines(run(scenario)._diagnosis.run)), scenario)
    assert log.agrees, log.agreement


def test_it_says_at_which_step_they_first_part():
    log = examine(LOGS["lists"].replace("[12, 1, 3, 11]", "[1, 12, 3, 11]"), OPENING)
    assert log.agrees is False
    assert log.agreement == "They first part at epoch 2, batch 2: the log has [1 12 3 11], the scenario [12 1 3 11]."


@pytest.mark.parametrize(
    ("scenario", "problems"),
    [
        (OPENING, ["short-batch"]),
        (tf(THIRTEEN, shuffle(13), repeat(), batch(4)), []),
        (tf(24, shuffle(24), repeat(2), batch(4)), []),
        (tf(24, batch(4)), []),
        (tf(24, shuffle(24), op("cache"), batch(4)), ["same-order"]),
        (tf(24, batch(4), shuffle(6)), ["same-batches"]),
        (torch(24, dataset="iterable", num_workers=2, batch_size=4), ["rows-repeated", "same-order"]),
    ],
)
def test_findings_that_rows_alone_can_show(scenario, problems):
    assert examine(printed(str, epochs(scenario))).diagnosis.problems == problems


@pytest.mark.parametrize(
    ("log", "words"),
    [
        ("[1 2]\n" + str(np.arange(5000)), 'Line 2 was shortened with "..."'),
        ("tensor([0.25, 0.5])", "not an id"),
        ("[1 2\n3", "line 1 is never closed"),
        ("loss 0.5", "No batches"),
        # These three would take hours if any pattern were quadratic.
        ("1" * 999_000 + "-", "No batches"),
        ("[" + "1" * 3_000_000 + "-]", "No batches"),
        (f"[{'word' * 4}]" * 500_000, "No batches"),
        ("[" * 9, "more than 8 deep"),
        ("[1]\n" * 300_001, "may have up to"),
        ('{"streams": 3}', "not what /order gives"),
    ],
    ids=lambda value: value[:16],
)
def test_refusals(log, words):
    with pytest.raises(ScenarioError, match=words):
        examine(log)


def test_a_log_has_the_same_limit_on_passes_as_a_scenario(client):
    packed = client.post("/ui/log", content=b"[" + b"1 " * 20_001 + b"]").json()["packed"]
    reply = client.post("/ui/view", json={"scenario": OPENING, "packed_log": packed})
    assert "the same ids 20,001 times" in reply.json()["detail"][0]["msg"]


@pytest.mark.parametrize(
    "form", ["[{}]", "[1 2]\n[3, {}]", "tensor([1])\ntensor([3, -{}])", "1 2\n3 {}", "ids: [1]\nids: [{}]"]
)
@pytest.mark.parametrize("digits", [17, 25, 9000])
def test_a_number_too_large_for_an_id_is_refused_with_its_line(client, form, digits):
    reply = client.post("/ui/log", content=form.format("7" * digits))
    assert reply.status_code == 422
    assert f"Line {form.count(chr(10)) + 1} has a number of {digits:,} digits" in reply.json()["detail"][0]["msg"]


@pytest.mark.parametrize("form", ["Epoch {}", "[rank{}]: up", "seed: [{}]", "{}", "Validation {}", "{}it [00:01]"])
def test_a_long_number_in_other_output_changes_nothing(form):
    log = read_log(f"{form.format('7' * 9000)}\n[1 2]", Meter(Limits()))
    assert log.streams["train", 0][0].tolist() == [[1, 2]]
