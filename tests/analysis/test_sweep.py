import json

import plotly.graph_objects as go
import pytest

from tests.support.scenarios import batch, op, problems, shuffle, sorted_classes, tf, torch

DATA = sorted_classes(4000, 40, row_bytes=1000, files=40)


def sweep(client, scenario, **more):
    """The last of the lines, each of which has one more plan."""
    lines = [json.loads(line) for line in client.post("/ui/sweep", json={"scenario": scenario, **more}).iter_lines()]
    assert [len(line["plans"]) for line in lines] == (list(range(1, lines[0]["total"] + 1)) or [0])
    return lines[-1]


def test_it_names_a_plan_that_is_sound_and_the_rival_that_does_not_fit(client):
    answer = sweep(client, tf(DATA, shuffle(50), batch(20), memory_budget=100_000))
    assert answer["verdict"].startswith("The cheapest adequate plan is pre-shuffled rows with a buffer of 20 (20 kB).")
    assert "over the budget" in answer["verdict"]
    best = answer["plans"][answer["best"]]["scenario"]
    assert not problems(best | {"data": best["data"] | {"labels": DATA["labels"]}})


def test_it_says_when_no_plan_fits(client):
    answer = sweep(client, tf(DATA, shuffle(50), batch(20), memory_budget=5_000))
    assert answer["best"] is None
    assert answer["verdict"].startswith("None of these plans")


@pytest.mark.parametrize(
    ("scenario", "title"),
    [
        (tf(sorted_classes(400, 10), shuffle(50), batch(20), replicas=8, epochs=1), "Replicas get the same rows"),
        (tf(sorted_classes(400, 10), shuffle(50), op("cache"), batch(20)), "The same order comes back"),
    ],
)
def test_a_plan_that_mixes_well_is_not_adequate_while_it_has_another_problem(client, scenario, title):
    answer = sweep(client, scenario)
    assert (answer["best"], answer["plans"][-1]["cells"][-1]) == (None, title)
    assert "Adequate" not in {plan["cells"][-1] for plan in answer["plans"]}
    assert answer["verdict"].startswith("No plan is adequate: those that mix well have another problem.")


def test_it_varies_the_cycle_length_and_adds_a_missing_shuffle(client):
    plots = sweep(client, tf(DATA, op("interleave", cycle_length=1), batch(20)))["plots"]
    assert set(plots) == {"Buffer size", "Cycle length"}
    mix = go.Figure(plots["Cycle length"]["swept_class_mix"]["figure"]).data[0]
    assert (mix.x[0], mix.x[-1]) == (1, 40)
    assert mix.y[0] < 0.3 < 0.8 < mix.y[-1]


def test_it_sizes_a_datapipes_buffer_and_explains_where_there_is_none(client):
    assert sweep(client, torch(DATA, op("shuffle"), dataset="datapipe", batch_size=20))["best"] is not None
    assert "no buffer to size" in sweep(client, torch(DATA))["verdict"]
    assert "classes" in sweep(client, tf(100))["verdict"]


@pytest.mark.parametrize("budget", [None, 100_000, 5_000])
def test_the_verdict_names_the_least_memory_that_the_table_calls_adequate(client, budget):
    files = [shuffle(40), op("interleave", cycle_length=1)]
    answer = sweep(client, tf(DATA, *files, shuffle(5), batch(20), memory_budget=budget))
    verdicts = {plan["cells"][0]: plan["cells"][-1] for plan in answer["plans"]}
    assert verdicts["Buffer size 5, pre-shuffled"] == "The buffer is under a batch"
    assert verdicts["Cycle length 40"] == ("Over the budget" if budget == 5_000 else "Adequate")
    adequate = [plan for plan in answer["plans"] if plan["cells"][-1] == "Adequate"]
    best = None if answer["best"] is None else answer["plans"][answer["best"]]["cells"][-2:]
    assert (bool(adequate), best) == ((False, None) if budget == 5_000 else (True, ["20 kB", "Adequate"]))


def test_it_plots_the_accuracy_that_the_training_tab_gives(client):
    scenario = tf(sorted_classes(400, 10), shuffle(50), batch(4))
    assert "swept_accuracy" not in sweep(client, scenario)["plots"]["Buffer size"]
    answer = sweep(client, scenario, train=True)
    stored, preshuffled, _ = go.Figure(answer["plots"]["Buffer size"]["swept_accuracy"]["figure"]).data
    assert stored.y[0] < 0.3 < 0.8 < min(stored.y[-1], preshuffled.y[0])
    own = next(plan["cells"] for plan in answer["plans"] if plan["cells"][0] == "Buffer size 50")
    result = client.post("/ui/training", json={"scenario": scenario}).json()["result"]
    assert result.startswith(f"This order trains to {own[answer['columns'].index('Accuracy')]}")
