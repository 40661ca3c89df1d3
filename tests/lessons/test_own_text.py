"""How an instructor's text reaches the student: its steps, and its braces."""

import json

import pytest
from fastapi.testclient import TestClient

from shufflescope.lessons.library import load_library
from shufflescope.web.app import create_app

TEXTS = {"title": "T", "question": "Q", "choice": "A", "explanation": "E", "label": "L"}


def library_of(folder, steps=("Look.",), **texts):
    title, question, choice, explanation, label = map(json.dumps, (TEXTS | texts).values())
    (folder / "mine.toml").write_text(f"""
        title = {title}
        question = {question}
        choices = ["Yes", {choice}]
        answer = 1
        explanation = {explanation}
        now_try = [{", ".join(f"{{ say = {json.dumps(each)} }}" for each in steps)}]
        scenario.data.size = 12
        variants.other = {{ label = {label}, scenario.data.size = 8 }}
    """)
    return load_library(folder)


@pytest.mark.parametrize(
    ("steps", "listed"),
    [
        (["Pull it down,", "and up to {rows}.", "Undo."], ["Pull it down, and up to 12.", "Undo."]),
        (["By worker", "or by replica."], ["By worker or by replica."]),
        (["Add a cache", "Move it up"], ["Add a cache", "Move it up"]),
        (['Tick "all."', "shuffle now reads more."], ['Tick "all."', "shuffle now reads more."]),
    ],
)
def test_steps_that_share_a_sentence_are_listed_as_one(tmp_path, steps, listed):
    assert [step.text for step in library_of(tmp_path, steps).own[0].page.now_try] == listed


@pytest.mark.parametrize(
    ("texts", "slip"),
    [
        ({"question": "Of { rows } rows?"}, 'question: "{ rows }" is not filled in. Write {rows}.'),
        ({"explanation": "All {rows come, in {steps} steps."}, 'explanation: "{rows" lacks its other brace.'),
        ({"explanation": "All rows} come."}, 'explanation: "rows}" lacks its other brace.'),
        ({"choice": "{seen-gap}"}, 'choices[1]: "{seen-gap}" is not filled in. Write {seen_gap}.'),
        ({"steps": ["{other.rows:,}"]}, 'now_try[0].say: "{other.rows:,}" is not filled in. Write {other.rows}.'),
        ({"question": "{{rows}}"}, 'question: "{rows}" is not filled in.'),
        ({"title": "{rows} rows"}, 'title: "{rows}" is not filled in. Only the question'),
        ({"label": "{rows} rows"}, 'variants.other.label: "{rows}" is not filled in.'),
    ],
)
def test_broken_braces_are_reported_and_the_lesson_still_opens(tmp_path, texts, slip):
    library = library_of(tmp_path, **texts)
    assert [each[: len(slip) + 11] for each in library.slips] == [f"mine.toml: {slip}"]
    assert "For the author to mend" in TestClient(create_app(library=library)).get("/lessons/mine").text


def test_sets_and_dictionaries_are_plain_text(tmp_path):
    library = library_of(tmp_path, explanation='{1, 2}, {x, y}, {image: label} and {"a": {"b": {rows}}}')
    assert (library.slips, len(library.own)) == ([], 1)
