"""Flow's films, held against the orders that the real frameworks gave."""

from collections import Counter
from dataclasses import asdict

import pytest

from shufflescope import Limits, Scenario
from shufflescope.analysis.flow.ledger import Ledger
from shufflescope.core.meter import Meter
from shufflescope.core.options import RunOptions
from shufflescope.core.storage import Storage
from shufflescope.core.trace import Trace
from shufflescope.frameworks import FRAMEWORKS
from shufflescope.frameworks.tfdata.engine import start_process
from shufflescope.frameworks.tfdata.engine.build import build
from shufflescope.frameworks.tfdata.model import running_stages
from tests.frameworks.compare import our_order
from tests.frameworks.real import outcome
from tests.frameworks.suites import recorded, suites_of
from tests.support.flow import answer_of, film_of, held, ids_of, played, station_of
from tests.support.scenarios import (
    OPENING,
    OPENING_EPOCHS,
    batch,
    engineers_case,
    measured,
    op,
    repeat,
    run,
    shuffle,
    sorted_classes,
    streamed,
    take,
    tf,
    torch,
)


def runnable(framework):
    return [case for suite in suites_of(framework) for case in recorded(suite) if "error" not in case[1]]


def loop_of(film, box):
    lane = film.boxes[box].lane_name.lower()
    replica = int(lane.split(",")[0].split()[1]) if lane.startswith("replica") else 0
    return "validation" if "validation" in lane else "train", replica


def flat(step):
    return [row for each in step for row in flat(each)] if isinstance(step, list) else [step]


def unbroken(scenario):
    """What Flow shows of a scenario with a restart."""
    streams = measured(scenario).run.unbroken.streams if scenario.get("restart") else []
    start = scenario["data"].get("start", 0)
    return {(each.name, each.replica): [one.items.shifted(start).tolist() for one in each.epochs] for each in streams}


def check_deliveries(film, expected):
    """Each loop's box holds the last steps of the order. Returns the steps that were seen."""
    seen = set()
    for frame in film.frames:
        for content in (each for each in frame.changes if station_of(film, each.box).role == "loop"):
            loop = loop_of(film, content.box)
            for step, item in enumerate(content.slots, start=content.total - len(content.slots)):
                ids, rows = ids_of(film, item), flat(expected[loop][frame.epoch][step])
                assert (ids, len(ids) + film.items[item].more) == (rows[: len(ids)], len(rows))
                seen.add((*loop, frame.epoch, step))
    return seen


def check_moves(film):
    """What travels was where it set out from, and is where it goes. No row comes from nowhere."""

    def has(content, item):
        items = [each for each in content.slots if each >= 0]
        is_whole = content.total == len(items) and not any(film.items[each].more for each in items)
        return not is_whole or not Counter(ids_of(film, item)) - Counter(
            i for each in items for i in ids_of(film, each)
        )

    for frame, before, after in played(film):
        stations = [film.boxes[box].station for box in frame.route]
        assert stations == sorted(set(stations))
        if frame.item is None or "not drawn" in frame.sentence:
            continue
        assert has(before[frame.route[0]], frame.item), frame
        assert station_of(film, frame.route[-1]).role == "open" or has(after[frame.route[-1]], frame.item)


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_what_flows_out_is_the_real_frameworks_order(framework, sample):
    """Window after window, to the end, or through the last step of long runs. The sample has cases of each operator."""
    cases, operators = runnable(framework), FRAMEWORKS[framework].operators
    if not sample.is_full:
        uses = {name: [case for case in cases if f"'op': '{name}'" in str(case[0])] for name in operators}
        cases = sample.of(cases, 8) + [case for each in uses.values() for case in sample.of(each, 2)]
    at_work = set()
    for scenario, real in cases:
        order = our_order(scenario)
        assert outcome(order) == real
        expected = unbroken(scenario) or {(each["name"], each["replica"]): each["epochs"] for each in order["streams"]}
        seen, place, is_long = set(), {}, len(str(expected)) > 2_000
        while place is not None:
            film = film_of(scenario, **place)
            seen |= check_deliveries(film, expected)
            check_moves(film)
            at_work |= {station_of(film, box).name for frame in film.frames for box in frame.route}
            place = film.next and asdict(film.next)
            if is_long and place:
                is_first = film.start.epoch == film.start.step == 0
                place = {"epoch": film.epochs, "step": 10**9} if is_first else None
        names = Counter(each["op"] for each in scenario.get("pipeline", []) if each.get("enabled", True))
        assert "sources" in film.note or not names - Counter(each.name for each in film.stations), scenario
        drawn = {loop_of(film, index) for index in range(len(film.boxes)) if station_of(film, index).role == "loop"}
        assert (drawn == set(expected)) == ("replica" not in film.note)
        steps = {
            (*loop, at, step) for loop in drawn for at, each in enumerate(expected[loop]) for step in range(len(each))
        }
        assert seen == steps or (is_long and seen), scenario
    assert at_work >= set(operators)


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_a_window_starts_with_what_playing_up_to_it_leaves(framework, sample):
    def contents(film, boxes):
        return sorted(
            (
                station_of(film, box).name,
                film.boxes[box].lane_name,
                each.total,
                sorted(ids_of(film, i) for i in each.slots if i >= 0),
            )
            for box, each in boxes.items()
            if each.total and station_of(film, box).role != "picker"
        )

    compared = 0
    for scenario, _ in sample.of(runnable(framework)[::4], 15):
        whole = film_of(scenario)
        steps = min(
            len(stream.epochs[0].tolist())
            for stream in run(scenario | {"restart": None}).streams
            if stream.name == "train"
        )
        for frame, before, _ in played(whole):
            if frame.epoch == 0 and 0 < frame.step == steps // 2:
                window = film_of(scenario, step=frame.step)
                assert contents(window, next(played(window))[2]) == contents(whole, before), scenario
                compared += 1
                break
    assert compared > 4


def test_what_an_output_needs_is_what_single_requests_pull(sample):
    """The engine pulls many items at once. Asked for one at a time, each station must have read just as much."""
    compared = 0
    for document, _ in sample.of([case for case in recorded("tf-full") if "error" not in case[1]], 25):
        scenario, meter = Scenario.model_validate(document), Meter(Limits())
        storage = Storage(scenario.data, meter)
        for stop in range(1, len(running_stages(scenario)) + 1):
            process = start_process(scenario, storage, meter, 0, RunOptions(trace=Trace(range(1), range(1))))
            dataset = build(running_stages(scenario)[:stop], process)
            singly, pulled = dataset.open(), []
            while len(pulled) < 30 and len(singly.pull(1)):
                pulled.append(sum(each.length for each in singly.visit.inputs))
            process = start_process(scenario, storage, meter, 0, RunOptions(trace=Trace(range(1), range(1))))
            at_once = build(running_stages(scenario)[:stop], process).open()
            at_once.pull(len(pulled))
            ledger = Ledger(at_once.visit, storage, meter)
            assert [min(ledger.needs(at), ledger.total) for at in range(len(pulled))] == pulled, document
            compared += len(pulled)
    assert compared > 500


def test_the_opening_example_in_words():
    film = film_of(OPENING)
    assert [each.name for each in film.stations] == ["Data", "shuffle", "batch", "repeat", "Training loop"]
    assert [ids_of(film, each.item) for each in film.frames if each.kind == "deliver"] == [
        each for epoch in OPENING_EPOCHS for each in epoch
    ]
    said = [each.sentence for each in film.frames]
    assert said[1:3] == [
        "The buffer takes in 13 rows before it draws.",
        "Row 9 is drawn from the buffer's 13 rows and joins the batch (1 of 4).",
    ]
    assert said[18:21] == [
        "The batch [1] is left short, since its input has ended, and reaches training as batch 4.",
        "Epoch 2 begins. The loop reads on from where it stopped, and nothing is reset.",
        "The input has run out, and starts over: pass 2 through the data begins.",
    ]


@pytest.mark.parametrize(
    ("document", "sizes"),
    [
        (tf(12, shuffle(4)), [4, 4, 4, 4]),
        (torch(12, op("shuffle", buffer_size=4), dataset="datapipe"), [5, 5, 5, 5]),
        (streamed("huggingface", {"size": 12}, shuffle(4)), [4, 3, 4, 3]),
        (
            streamed("webdataset", {"size": 12}, op("tarfile_to_samples"), op("detshuffle", bufsize=4, initial=2)),
            [2, 3, 4, 4],
        ),
    ],
)
def test_a_buffer_fills_as_its_library_does(document, sizes):
    film = film_of(document)
    draws = [(frame.route[0], before) for frame, before, _ in played(film) if frame.item is not None]
    assert [before[box].total for box, before in draws if station_of(film, box).role == "buffer"][:4] == sizes


@pytest.mark.parametrize(
    ("document", "name", "rows"),
    [
        (tf(9, op("skip", count=4), epochs=1), "skip", [0, 1, 2, 3]),
        (tf(6, op("shard", num_shards=3, index=1), epochs=1), "shard", [0, 2, 3, 5]),
        (tf(10, batch(4, drop_remainder=True), epochs=1), "batch", [8, 9]),
        (torch(10, epochs=1, batch_size=4, drop_last=True), "DataLoader", [8, 9]),
    ],
)
def test_dropped_rows_are_seen_to_leave(document, name, rows):
    film = film_of(document)
    *_, (_, _, end) = played(film)
    assert held(film, {box: each for box, each in end.items() if each.dropped}, name) == [[row] for row in rows]


def test_a_large_buffer_still_holds_rows_when_the_run_stops():
    film = film_of(tf(500, shuffle(100), take(2), epochs=1))
    *_, (_, _, end) = played(film)
    assert [each.total for box, each in end.items() if station_of(film, box).name == "shuffle"] == [99]


def test_a_large_sampler_shows_no_row_that_it_has_handed_out():
    """Its newest row is the last stored one, which this seed draws early."""
    film, drawn = film_of(torch(60, epochs=1, batch_size=4, shuffle=True, seed=1)), []
    for frame, _, after in played(film):
        drawn += [ids_of(film, frame.item)] if frame.kind == "move" else []
        assert not [row for row in held(film, after, "Sampler") if row in drawn]
    assert [59] in drawn[:8]


def test_a_cache_replays_without_its_input():
    film = film_of(tf(5, shuffle(5), op("cache"), epochs=2))
    origins = {(each.epoch, station_of(film, each.route[0]).name) for each in film.frames if each.kind == "deliver"}
    assert origins == {(0, "shuffle"), (1, "cache")}


LARGE = {
    "a buffer on replicas": tf(10**6, op("shard"), shuffle(10**4), batch(256), replicas=8, epochs=2),
    "files": engineers_case(16, 10**4),
    "a sampler": torch(10**6, replicas=8, epochs=1, batch_size=256, num_workers=8, sampler={"kind": "distributed"}),
    "shards": streamed(
        "huggingface", {"size": 10**6, "files": 64}, shuffle(10**4), epochs=1, batch_size=256, num_workers=8
    ),
    "a full buffer": tf(10**6, shuffle(10**6), batch(256), epochs=1),
    "many operators": tf(10**5, batch(64), *[shuffle(9)] * 48, replicas=4, epochs=1),
}


@pytest.mark.sample(2)
@pytest.mark.parametrize("name", LARGE)
def test_a_window_of_a_large_run_has_its_real_rows_and_stays_small(name):
    document = LARGE[name]
    last = document["replicas"] - 1 if "replicas" in document else 0
    answer = answer_of(document, epoch=99, step=300, replica=max(0, last - 1))
    assert len(answer.model_dump_json()) <= 250_000
    expected = {("train", index): each.epochs for index, each in enumerate(run(document).streams)}
    expected = {loop: [each.tolist() for each in epochs] for loop, epochs in expected.items()}
    assert ("train", max(0, last - 1), document["epochs"] - 1, 300) in check_deliveries(answer.film, expected)
    check_moves(answer.film)


def test_lanes_that_are_not_drawn_are_named():
    film = film_of(torch(64, op("shard"), replicas=3, dataset="iterable", num_workers=5, batch_size=2))
    assert film.note == "Drawn here: 2 of 3 replicas, 2 of 5 workers."
    assert sum("through worker 4 (not drawn)" in each.sentence for each in film.frames) > 1


def test_data_too_large_for_memory_flows_as_far_as_it_is_read():
    film = film_of(tf(10**12, take(5), repeat(2), epochs=1))
    assert [each.total for each in film.frames[0].changes if each.total] == [10**12]


@pytest.mark.parametrize("colour", ["id", "class", "pass", "file"])
def test_rows_have_the_colours_of_the_heatmaps(client, colour):
    document = tf(sorted_classes(10, 2, files=2), repeat(2), batch(5))
    film = film_of(document, colour=colour)
    scale = client.post("/ui/view", json={"scenario": document, "colour": colour}).json()["plots"]["batches"]
    scale = scale["figure"]["layout"]["coloraxis"]["colorscale"]
    fills = dict(zip(zip(film.chips.ids, film.chips.passes, strict=True), film.chips.fills, strict=True))
    if colour == "id":  # the middle of a row's part of the scale
        assert (len(set(fills.values())), fills[0, 1]) == (10, "#461364")
    else:
        assert [fills[0, 1], fills[9, 2]] == [scale[0][1], scale[-1][1]]


@pytest.mark.parametrize("body", [{"step": -1}, {"epoch": "x"}, {"scenario": {"data": {}}}])
def test_a_bad_request_is_refused(client, body):
    assert client.post("/ui/flow", json={"scenario": OPENING} | body).status_code == 422
