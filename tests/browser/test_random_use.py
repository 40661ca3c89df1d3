"""Whatever a visitor does, the page tells of one subject, and gives the API's verdict on it."""

import random

import pytest
from playwright.sync_api import expect

from shufflescope.frameworks import DEFAULT, FRAMEWORKS
from tests.browser.test_subjects import give_labels
from tests.browser.test_your_code import BROKEN_PAIRS, OWN_SAMPLER, UNSHUFFLED
from tests.support.page import batches_shown, choose_file, drop, in_address, operators, paste, settle, switch_to
from tests.support.recordings import REAL
from tests.support.scenarios import OPENING, epochs

NUMBERS = {"Rows": (4, 30), "Buffer size": (1, 30), "Batch size": (1, 6)}
LOG = "[3, 1, 0, 2]\n[7, 5, 4, 6]\n\n[3, 1, 0, 2]\n[7, 5, 4]\n"
LEAK = """import tensorflow as tf, keras
ds = tf.data.Dataset.range(24).shuffle(24, seed=1)
keras.Sequential().fit(ds.take(16).batch(4), validation_data=ds.skip(16).batch(4), epochs=3)
"""


def clicking(selector):
    def click(page, rng):
        found = page.locator(f"{selector}:not([aria-disabled=true], :disabled)").filter(visible=True).all()
        if found:
            rng.choice(found).click()

    return click


def type_a_number(page, rng):
    label, (least, most) = rng.choice(list(NUMBERS.items()))
    for box in page.get_by_label(f"{label} as a number", exact=True).filter(visible=True).all()[:1]:
        box.fill(str(rng.randint(least, most)))
        box.press("Enter")


def type_nonsense(page, rng):
    for box in page.get_by_label("Batch size as a number", exact=True).filter(visible=True).all()[:1]:
        box.fill(rng.choice(["0", "-3", "1.5"]))
        box.press("Enter")


def label_a_pipeline(page, rng):
    """Its address then holds the labels."""
    if not page.locator("#run-panel:visible, #listing:visible, body[data-state=refused]").count():
        give_labels(page, rng.randint(21, 30))


def switch(page, rng):
    if page.locator("#framework").is_visible():
        switch_to(page, rng.choice([each.label for each in FRAMEWORKS.values()]))


def go_back(page, rng):
    if page.evaluate("navigation.canGoBack"):
        page.go_back()
        page.wait_for_timeout(50)


def open_a_real_run(page, rng):
    is_log, known = rng.random() < 0.5, page.url
    drop(page, "run.log", LOG + f"[{rng.randrange(99)}]") if is_log else choose_file(page, REAL / "torchrun.recording")
    page.wait_for_url(lambda url: url != known)


def reload(page, rng):
    if "recording" not in page.url:  # only the tab holds one
        page.reload()


ACTIONS = [
    *[type_a_number, switch, clicking("#undo"), open_a_real_run] * 2,
    *[lambda page, rng: paste(page, rng.choice([UNSHUFFLED, OWN_SAMPLER, BROKEN_PAIRS, LEAK]))] * 3,
    *[clicking("#findings .primary")] * 3,
    clicking("#pipeline button:is([aria-label^=Move], [aria-label^=Remove])"),
    clicking(":is(#subject-close, #code-again)"),
    clicking("#redo"),
    clicking(":is(#edit-run, #from-run button)"),
    clicking("#theme"),
    type_nonsense,
    label_a_pipeline,
    reload,
    go_back,
]


def typed(page, path):
    return int(page.locator(f"[data-path='{path}']").get_by_role("spinbutton").input_value())


def check_the_cards(page, scenario):
    expect(page.locator("#framework")).to_have_value(scenario.get("framework", DEFAULT.name))
    assert operators(page) == [op["op"] for op in scenario["pipeline"]]
    for index, op in enumerate(scenario["pipeline"]):
        for field in op.keys() & {"buffer_size", "batch_size"}:
            assert typed(page, f"pipeline.{index}.{field}") == op[field]
    if scenario["data"]["size"] <= 30 and not page.locator("[data-question=apart]").count():
        as_lines = [[item if isinstance(item, list) else [item] for item in epoch] for epoch in epochs(scenario)]
        shown = batches_shown(page)  # wide batches leave room for fewer epochs
        assert shown == as_lines[: max(1, len(shown))]


def expected(page, client, answer, folder):
    """The kind of subject that the left column shows, and the public answer for just that."""
    if page.locator("#run-panel").is_visible():
        expect(page.locator(".card:visible")).to_have_count(0)
        if page.locator("#subject h2").text_content() != "Your log":
            return "recording", answer("check", REAL / "torchrun.recording")
        (log := folder / "run.log").write_text(page.evaluate("new URLSearchParams(location.hash.slice(1)).get('log')"))
        return "log", answer("check", "--logged", log)
    check_the_cards(page, scenario := in_address(page))
    if page.locator("#listing").is_visible() and not page.locator("#code-again").is_visible():
        code = "\n".join(page.locator("#listing div").all_text_contents()) + "\n"
        return "script", client.post("/api/v1/import", json={"code": code}).json()
    own = client.post("/api/v1/simulate?fixes=false", json=scenario).json()
    if "doubt=" in page.url:  # the cards lack a part of their script
        own["questions"] = [each | {"answer": "not-checked"} for each in own["questions"]]
    return "pipeline", own


@pytest.mark.full
@pytest.mark.parametrize(("seed", "met"), [(3, 3), (9, 3)])
def test_the_verdict_on_screen_is_the_apis_for_what_is_on_screen(visit, client, answer, tmp_path, seed, met):
    page, rng, kinds = visit(OPENING), random.Random(seed), set()
    chips = "all => all.map(({dataset}) => [dataset.question, dataset.answer])"
    for _ in range(30):
        rng.choice(ACTIONS)(page, rng)
        page.wait_for_selector("body:is([data-state=ready], [data-state=refused]):not(:has([aria-busy=true]))")
        if page.locator("body[data-state=refused]").count():
            expect(page.locator("#findings")).to_contain_text("Not checked")
            continue
        settle(page)
        kind, public = expected(page, client, answer, tmp_path)
        kinds.add(kind)
        shown = page.locator("#questions button").evaluate_all(chips)
        assert shown == [[each["question"], each["answer"]] for each in public["questions"]], kind
        is_sound = all(each["answer"] in ("yes", "noted") for each in public["questions"])
        assert is_sound or not page.locator("#findings .clear").count()
    assert len(kinds) >= met
