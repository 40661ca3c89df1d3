import re
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from shufflescope import simulate
from shufflescope.lessons.examples import examples
from shufflescope.lessons.library import BUILTIN, load_library
from shufflescope.lessons.slips import slips
from shufflescope.web.app import create_app

LESSONS = load_library().builtin
SAMPLE = (BUILTIN / "02-batch-of-one.toml").read_text()


def steps_of(lesson):
    return [step.text for step in lesson.page.now_try]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.slug)
def test_its_claims_hold_and_its_numbers_are_filled_in(lesson):
    assert lesson.source.claims
    assert not slips(lesson.source)
    assert {bool(step.do) for step in lesson.source.now_try} == {True}
    assert "{" not in "".join([lesson.page.question, lesson.page.explanation, *steps_of(lesson)])
    assert all(re.fullmatch(r"[A-Z].*[.?]", text) for text in steps_of(lesson))


def is_green_once_fixed(scenario):
    result = simulate(scenario)
    return (simulate(result.fix.scenario) if result.fix else result).verdict == "sound"


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.slug)
def test_it_ends_green_once_fixed(lesson):
    *_, (_, last) = lesson.tried(lesson.runs())
    assert is_green_once_fixed(last)
    assert is_green_once_fixed(lesson.source.scenario) or lesson.slug == "buffer"  # it starts on a small buffer


def test_the_opening_example_ends_green_once_fixed():
    assert simulate(examples()[0].scenario).verdict == "problems"
    assert is_green_once_fixed(examples()[0].scenario)


def test_numbers_follow_the_run(tmp_path):
    larger = SAMPLE.replace("size = 13, start", "size = 21, start").replace("distinct == 12", "distinct == 20")
    (tmp_path / "mine.toml").write_text(larger)
    assert "in batch 6 of every epoch" in load_library(tmp_path).own[0].page.explanation


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("size = 13, start", "size = 14, start", 'claims[0]: "smallest_batch == 1" does not hold: smallest_batch is 2'),
        ("{steps}", "{step}", 'explanation: There is no figure "step". Did you mean "steps"?'),
        ("{steps}", "{class_drift}", "explanation: class_drift has no value"),
        ("answer = 2", "answer = 7", "answer: answer must be the number of a choice"),
        ("batch_size = 4", "batch_size = 0", "scenario.pipeline[1].batch_size: batch_size must be at least 1"),
        ("size = 13, start", "size = 1_000_000_000, start", "scenario.pipeline: This pipeline"),
        ("now_try", "now_tyr", 'now_tyr: There is no field "now_tyr"'),
        ("distinct == 12", "distinct == 13", 'now_try[0].claims[1]: "distinct == 13" does not hold'),
        (
            'repeat above batch"',
            'repeat above bach"',
            'now_try[1].do[1]: There is no operator "bach" here. Did you mean',
        ),
        ("drop_remainder true", "drop_remainder 3", "now_try[0].do[0]: drop_remainder must be true or false"),
        ("set batch.drop_remainder true", "tick it", 'now_try[0].do[0]: "tick it" is no action'),
        ("title = ", "title ", "It is not valid TOML"),
    ],
)
def test_a_faulty_lesson_is_reported_with_its_file_and_field(tmp_path, old, new, fault):
    (tmp_path / "bad.toml").write_text(SAMPLE.replace(old, new))
    (tmp_path / "good.toml").write_text(SAMPLE, encoding="utf-8-sig")
    library = load_library(tmp_path)
    assert library.faults[0].startswith(f"bad.toml: {fault}")
    assert [lesson.slug for lesson in library.own] == ["good"]


def test_own_lessons_are_served_and_their_text_stays_text(tmp_path):
    (tmp_path / "1 Größe.toml").write_text(SAMPLE.replace("Shuffle, batch, repeat", "</script><b>"), encoding="utf-8")
    client = TestClient(create_app(library=load_library(tmp_path)))
    for path in ("/lessons", "/lessons/größe"):
        page = client.get(path).raise_for_status().text
        assert "&lt;/script&gt;&lt;b&gt;" in page
        assert "<b>" not in page


def test_a_wrong_address_lists_the_lessons(client):
    assert client.get("/lessons/").url.path == "/lessons"
    reply = client.get("/lessons/nothing")
    assert reply.status_code == 404
    assert "What a buffer does" in reply.text


def test_the_lesson_files_of_format_1_open_as_they_did():
    library = load_library(Path(__file__).parents[1] / "fixtures" / "format-1" / "lessons")
    assert library.faults == []
    assert steps_of(library.own[0]) == ["Pull the buffer slider, up to 12."]


@pytest.mark.parametrize(
    ("line", "slip"),
    [
        ('view = { tab = "flwo" }', 'view.tab: There is no tab "flwo". Did you mean "flow"?'),
        ('view = { hide = "data,cod" }', 'view.hide: There is no part "cod". Did you mean "code"?'),
        (
            'claims = ["problems lacks same_order"]',
            'claims[0]: There is no finding "same_order". Did you mean "same-order"?',
        ),
    ],
)
def test_a_name_that_means_nothing_is_reported_and_the_lesson_still_opens(tmp_path, line, slip):
    (tmp_path / "mine.toml").write_text(line + "\n" + re.sub(r"^(view|claims) = .*\n", "", SAMPLE, flags=re.M))
    library = load_library(tmp_path)
    assert (library.slips, len(library.own)) == ([f"mine.toml: {slip}"], 1)
    assert "To mend: mine.toml" in TestClient(create_app(library=library)).get("/lessons").text


def test_files_are_listed_as_people_count(tmp_path):
    for name in ("10-c", "3-b", "02-a"):
        (tmp_path / f"{name}.toml").write_text(SAMPLE)
    assert [lesson.slug for lesson in load_library(tmp_path).own] == ["a", "b", "c"]


def test_the_figures_of_a_mixture_are_those_of_its_findings():
    lesson = next(each for each in LESSONS if each.slug == "mixture")
    for text, scenario in lesson.tried(lesson.runs()):
        figure = re.findall(r"[\d.]+(?:%| times| of the \d+ rows)", text)[-1]
        assert figure in simulate(scenario).findings[0].message
