"""Each lesson's "now try", done with the page's own controls, arrives where the lesson's claims were checked."""

import json

import pytest
from playwright.sync_api import expect

from shufflescope import Scenario
from shufflescope.figures.view import FORMER_PANES
from shufflescope.lessons.library import load_library
from tests.support.page import PHONE, in_address, middle, open_pane, operators, pick, press, settle

# What each button that a lesson names must bring about.
AFTER_PRESSING = {
    "Play": ("#flow :is(.is-buffer, .is-sampler) .busy", 1),
    "All six orders": ("#sides > div", 6),
    "Try buffer sizes": ("#swept_class_mix .figure:has(.point)", 1),
}


def set_field(page, field, value):
    first, *rest = field.split(".")
    start = ["pipeline", str(operators(page).index(first))] if rest and first in operators(page) else [first]
    control = page.locator(f"[data-path='{'.'.join(start + rest)}']")
    if not control.is_visible():
        page.locator(".card", has=control).locator(".unfold").click()
    if control.locator("select").count():
        control.locator("select").select_option(value)
    elif value in ("true", "false"):
        control.get_by_role("checkbox").set_checked(json.loads(value))
    else:
        control.get_by_role("spinbutton").fill(value)
        page.keyboard.press("Enter")


def do(page, lesson, action):
    match action.split():
        case ["set", field, value]:
            set_field(page, field, value)
        case ["move", name, "above", other]:
            while operators(page).index(name) > operators(page).index(other):
                press(page, f"Move {name} up")
        case ["add", name]:
            pick(page, "add", name)
        case ["fix", code]:
            page.locator(f"[data-code={code}] .primary").click()
        case ["use", name]:
            press(page, lesson.source.variants[name].label)
        case ["open", tab]:
            open_pane(page, FORMER_PANES.get(tab, tab))
        case ["press", *words]:
            press(page, " ".join(words))
            selector, count = AFTER_PRESSING[" ".join(words)]
            expect(page.locator(selector)).to_have_count(count, timeout=30_000)
        case ["point", "at", what]:
            target = (
                page.locator("#batches .heatmap-label")
                .get_by_text(what, exact=True)
                .or_(page.locator(f"[data-code='{what}']"))
            )
            page.mouse.move(*middle(target.first))
            assert page.locator("#batches .ring").get_attribute("d").count("M") >= 3
        case _:
            pytest.fail(f"There is no way to do {action!r}")
    settle(page)


@pytest.mark.sample(1)
@pytest.mark.parametrize("lesson", load_library().builtin, ids=lambda lesson: lesson.slug)
def test_now_try(visit, lesson):
    page = visit(path=f"lessons/{lesson.slug}", plotly=True)
    page.locator("#predictions button").first.click()
    settle(page)
    assert lesson.source.now_try
    for step, (text, scenario) in zip(lesson.source.now_try, lesson.tried(lesson.runs()), strict=True):
        expect(page.locator("#now-try")).to_contain_text(text)
        for action in step.do:
            do(page, lesson, action)
        assert Scenario.model_validate(in_address(page) or lesson.source.scenario) == scenario


@pytest.mark.sample(1)
@pytest.mark.parametrize("slug", ["fair-order", "fresh-permutation", "shuffled-files"])
def test_on_a_phone_a_steps_own_button_opens_its_pane_and_presses(visit, slug):
    lesson = next(each for each in load_library().builtin if each.slug == slug)
    page = visit(path=f"lessons/{slug}#guess=1", **PHONE)
    expect(page.locator("#now-try ol > li")).to_have_count(len(lesson.page.now_try))
    pane, button = next(step.looks for step in lesson.page.now_try if step.looks)
    page.get_by_role("button", name="Show me").first.tap()
    selector, count = AFTER_PRESSING[button.button]
    expect(page.locator(selector)).to_have_count(count, timeout=30_000)
    expect(page.locator(f"#panel-{pane.pane}")).to_be_in_viewport(ratio=0.2)


def test_show_me_plays_only_once_the_film_has_come(visit):
    page, held = visit(path="lessons/buffer#guess=1", **PHONE), []
    page.route("**/ui/flow", lambda route: held.append(route))
    with page.expect_request("**/ui/flow"):
        page.get_by_role("button", name="Show me").tap()
    page.wait_for_timeout(200)  # a slow network
    held[0].continue_()
    expect(page.get_by_role("button", name="Pause")).to_be_in_viewport()
