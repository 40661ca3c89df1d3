"""Recordings of real launchers, in format 1, and files that are no good."""

import json
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflescope import Limits, ScenarioError
from shufflescope.analysis.verdict import assess
from shufflescope.core.meter import Meter
from shufflescope.files.recordings import examine_recording
from shufflescope.files.recordings.reading import frames_of
from shufflescope.recorder.shufflescope_recorder import frames
from tests.recordings.real import RUNS
from tests.support.recordings import REAL, TORCHRUN_SCENARIO, problems

TORCHRUN = (REAL / "torchrun.recording").read_bytes()


@pytest.mark.parametrize("name", RUNS)
def test_a_real_run_gives_what_its_steps_were_fed(answer, name):
    file, truth = REAL / f"{name}.recording", json.loads((REAL / f"{name}.json").read_text())
    assert [each["epochs"] for each in answer("order", file)["streams"] if each["name"] == "train"] == truth["fed"]
    report = answer("check", file)
    assert (problems(report), report["unchecked"]) == (truth["problems"], [])


def test_a_scenario_beside_it_agrees_or_parts_at_the_first_difference(answer, tmp_path):
    (beside := tmp_path / "s.json").write_text(json.dumps(TORCHRUN_SCENARIO))
    assert answer("check", REAL / "spawn.recording", beside)["agrees"] is True
    assert "epoch 2, batch 1" in answer("order", beside, REAL / "torchrun.recording")["agreement"]


def of_processes(data, keep):
    processes = sorted({process for _, process, _ in frames_of(data)} - {0})
    own = (frames.frame(*each) for each in frames_of(data) if each[1] == processes[keep])
    return frames.FIRST_LINE + b"".join(own) + frames.event(0, "exit", status=0)


def test_one_machine_alone_is_unknown_and_all_can_be_joined():
    parts = [of_processes((REAL / "spawn.recording").read_bytes(), each) for each in (0, 1)]
    verdicts = [
        assess(examine_recording(each, None, Meter(Limits())).diagnosis).verdict for each in (*parts, b"".join(parts))
    ]
    assert verdicts == ["unknown", "unknown", "sound"]


@pytest.mark.parametrize(
    ("data", "flags", "said"),
    [
        (b"PK\x03\x04", [], "not a recording"),
        (b"", [], "not a recording"),
        (b"shufflescope recording 3\n", [], "format 3"),
        (TORCHRUN[:400] + b"!" + TORCHRUN[401:], [], "damaged at byte"),
        (TORCHRUN.replace(b"\n", b"\r\n"), [], "as a binary file"),
        (TORCHRUN, ["--max-rows", "100"], "--max-rows"),
    ],
    ids=["foreign", "empty", "newer", "damaged", "copied as text", "oversized"],
)
def test_refusals_name_the_cause(answer, tmp_path, data, flags, said):
    (tmp_path / "run.recording").write_bytes(data)
    assert said in answer("check", tmp_path / "run.recording", *flags)


def cuts(data):
    """Before, inside and at the last byte of each frame. Other cuts give the same frames as one of these."""
    ends = accumulate((frames.HEAD.size + len(each[2]) for each in frames_of(data)), initial=len(frames.FIRST_LINE))
    return sorted({*range(1, 40), *(end + step for end in ends for step in (-1, 0, 5, 20))} & {*range(len(data))})


@pytest.mark.parametrize("name", ["torchrun", "lightning", "trainer"])
def test_a_cut_recording_gives_what_it_holds_and_is_never_sound(name):
    data, truth = (REAL / f"{name}.recording").read_bytes(), json.loads((REAL / f"{name}.json").read_text())
    opened, refusals = 0, set()
    for end in cuts(data):
        try:
            found = examine_recording(data[:end], None, Meter(Limits())).diagnosis
        except ScenarioError as refusal:
            refusals.add(str(refusal))
            continue
        opened += 1
        assert assess(found).verdict != "sound"
        assert {rule.code for rule, each in found.observations.items() if each.problem} <= {*truth["problems"]}
        for stream in found.run.train:
            assert stream.epochs[0].rows.tolist() == [row for batch in truth["fed"][stream.replica][0] for row in batch]
    assert opened > 10
    assert ["cut off before its first batch" in each for each in refusals] == [True]


@given(st.data())
def test_any_change_to_a_frame_is_read_or_refused(data):
    own = [(kind, process, bytes(payload)) for kind, process, payload in frames_of(TORCHRUN)]
    index = data.draw(st.integers(0, len(own) - 1))
    kind, process, payload = own[index]
    at = data.draw(st.integers(0, len(payload) - 1))
    changed = payload[:at] + data.draw(st.sampled_from([b"0", b"9", b"99", b"\0", b"\xff"])) + payload[at + 1 :]
    own[index : index + 1] = data.draw(st.sampled_from([[], [(kind, process, changed)], [own[index]] * 2]))
    try:
        found = examine_recording(frames.FIRST_LINE + b"".join(frames.frame(*e) for e in own), None, Meter(Limits()))
        assert assess(found.diagnosis).verdict in ("problems", "sound", "unknown")
    except ScenarioError as refusal:
        assert "recording" in str(refusal)  # noqa: PT017
