import numpy as np
import pytest
import segno
from playwright.sync_api import expect

from shufflescope.lessons.library import load_library
from tests.support.page import LAPTOP, PHONE, PROJECTOR, batches_shown, operators, press, settle, traces, unpack
from tests.support.scenarios import OPENING, OPENING_EPOCHS

LESSONS = load_library().builtin


@pytest.mark.full
def test_walking_the_lessons_on_a_phone(visit, sample):
    page, lessons = visit(path="lessons", state=None, **PHONE), sample.either(LESSONS[-3:], LESSONS)
    page.get_by_role("link", name=lessons[0].source.title).tap()
    for lesson in lessons:
        expect(page.locator("#lesson-title")).to_have_text(lesson.source.title)
        settle(page)
        for hidden in ("#answer", "#batches", "#findings"):
            expect(page.locator(hidden)).to_be_hidden()
        page.locator("#predictions button").nth(lesson.source.answer - 1).tap()
        expect(page.locator("#verdict")).to_contain_text("Right")
        expect(page.locator("#verdict")).to_be_in_viewport(ratio=0.99)
        expect(page.locator("#answer")).to_contain_text(lesson.page.explanation)
        expect(page.locator("#batches .stage")).to_be_in_viewport(ratio=0.99)
        settle(page)
        assert traces(page, "batches")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.locator("#answer a").tap()
    expect(page.get_by_role("heading", name="Lessons")).to_be_visible()


@pytest.mark.full
@pytest.mark.parametrize(("screen", "view", "least"), [(LAPTOP, "", 230), (PROJECTOR, "#present=1&tab=steps", 150)])
def test_an_answered_lesson_leaves_the_plots_their_room(visit, sample, screen, view, least):
    page = visit(path=f"lessons/{LESSONS[0].slug}{view}", **screen)
    for lesson in sample.either(LESSONS[:2], LESSONS):
        expect(page.locator("#lesson-title")).to_have_text(lesson.source.title)
        settle(page)
        page.locator("#predictions button").first.click()
        for part in ("#explanation", "#now-try", "#next-lesson", "#upper", "#lower"):
            expect(page.locator(part), f"{part} of {lesson.slug}").to_be_in_viewport(ratio=0.99)
        expect(page.locator(":is(#pipeline, #loader) h2").first).to_be_in_viewport()
        assert page.locator("#batches .stage").bounding_box()["height"] > least, lesson.slug
        page.locator("#next-lesson").click()


def test_a_lesson_stays_above_the_plots_where_a_link_hides_the_cards(visit):
    page = visit(path="lessons/set-epoch#guess=1&hide=data,pipeline,training")
    assert page.locator("#lesson").bounding_box()["width"] == page.locator("#upper").bounding_box()["width"]


def test_a_wrong_prediction_a_variant_and_a_reload(visit):
    page = visit(path="lessons/set-epoch")
    press(page, "PyTorch raises an error")
    expect(page.locator("#verdict")).to_contain_text("Not quite")
    press(page, "With set_epoch")
    page.reload()
    expect(page.locator("#findings")).to_contain_text("No problems found")


@pytest.mark.full
def test_a_shared_link_has_its_qr_code_and_hides_what_was_chosen(visit):
    page = visit()
    press(page, "Share")
    page.get_by_label("In large type").check()
    with page.expect_response(lambda reply: "hide" in (reply.request.post_data or "")):
        page.get_by_label("the findings", exact=True).check()
    link = page.locator("#link").text_content()
    modules = sum(map(sum, segno.make_qr(link, error="l").matrix))
    page.wait_for_function(
        "count => document.querySelector('#qr path').getAttribute('d').split('M').length - 1 === count", arg=modules
    )
    other = visit(path="#" + link.partition("#")[2])
    expect(other.locator("#findings")).to_be_hidden()
    expect(other.locator("body")).to_have_css("font-size", "18.2px")
    assert batches_shown(other) == OPENING_EPOCHS


def test_embed_mode_fits_a_frame(visit):
    page = visit(OPENING, "&embed=1&hide=data,pipeline,training", viewport={"width": 640, "height": 600})
    expect(page.locator(".top")).to_be_hidden()
    expect(page.locator("#batches")).to_be_in_viewport(ratio=1)
    assert "embed" not in page.get_by_role("link", name="Open in Shufflescope").get_attribute("href")


def test_a_guess_is_final(visit):
    page = visit(path="lessons/set-epoch")
    press(page, "PyTorch raises an error")
    for _ in range(2):
        expect(page.locator("#predictions")).to_be_hidden()
        expect(page.locator("#verdict")).to_contain_text("Not quite")
        page.evaluate("location.hash && history.back()")
        page.wait_for_url("**/set-epoch")


@pytest.mark.full
def test_an_edited_lesson_says_so_also_when_shared(visit):
    page = visit(path="lessons/batch-of-one")
    expect(page.locator("#restore")).to_be_hidden()
    press(page, "Remove shuffle")
    press(page, "Share")
    other = visit(path="lessons/" + page.locator("#link").text_content().partition("/lessons/")[2])
    press(other, "Edited. Restore")
    assert operators(other) == ["shuffle", "batch", "repeat"]
    expect(other.locator("#restore")).to_be_hidden()


def test_how_the_page_is_set_up_lasts_through_next(visit):
    first = next(index for index, lesson in enumerate(LESSONS[1:]) if "tab" in lesson.source.view)
    page = visit(path=f"lessons/{LESSONS[first].slug}#present=1&embed=1&hide=data&guess=1", **PROJECTOR)
    page.locator("#next-lesson").click()
    expect(page.locator("#lesson-title")).to_have_text(LESSONS[first + 1].source.title)
    expect(page.locator("html")).to_contain_class("present embed")
    expect(page.locator("#data")).to_be_hidden()
    expect(page.locator("#answer")).to_be_hidden()
    expect(page.locator(".views")).to_have_attribute("data-tab", LESSONS[first + 1].source.view["tab"])


@pytest.mark.full
def test_presenter_view_lasts_through_the_list_of_lessons_and_back(visit):
    page = visit(OPENING, "&present=1", **PROJECTOR)
    for name in ("Lessons", LESSONS[-1].source.title, "Lessons", "Open the workbench", "Lessons", "Shufflescope"):
        with page.expect_navigation():
            page.get_by_role("link", name=name, exact=True).click()
        expect(page.locator("html")).to_contain_class("present")


def test_an_embedded_lesson_stays_embedded_through_all_lessons(visit):
    page = visit(path=f"lessons/{LESSONS[-1].slug}#embed=1&guess=1")
    for name in ("All lessons", LESSONS[0].source.title):
        with page.expect_navigation():
            page.get_by_role("link", name=name, exact=True).click()
        expect(page.locator("html")).to_contain_class("embed")


def test_the_lesson_on_workers_looks_mixed_once_fixed(visit):
    def colours_in_a_batch():
        return np.mean([len(set(line)) for line in unpack(traces(page, "batches")[0]["z"])])

    page = visit(path="lessons/a-buffer-each")
    press(page, "One")
    assert colours_in_a_batch() == 1
    page.locator("[data-code=poor-class-mix] .primary").first.click()
    settle(page)
    assert colours_in_a_batch() > 3


def test_a_typed_presenter_address_keeps_the_lessons_own_tab(visit):
    tabs = [
        visit(path=f"lessons/buffer{typed}").locator("[role=tab][aria-selected=true]") for typed in ("", "#present=1")
    ]
    assert tabs[1].text_content() == tabs[0].text_content() != "Movement"
