"""Links, files, and what happens when either or the server fails."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.page import batches_shown, choose_file, enter, operators, press, settle, switch_to
from tests.support.scenarios import OPENING, OPENING_EPOCHS, link, op, shuffle, tf
from tests.support.server import live_server


@pytest.mark.full
def test_reload_back_and_a_pasted_link_give_the_same_picture(visit):
    page = visit()
    press(page, "Move repeat up")
    moved = batches_shown(page)
    press(page, "pass")
    pasted = visit(path="#" + page.url.partition("#")[2])
    page.reload()
    settle(page)
    for each in (page, pasted):
        assert batches_shown(each) == moved
        expect(each.get_by_role("button", name="pass", exact=True)).to_have_attribute("aria-pressed", "true")
    page.go_back()
    page.go_back()
    expect(page.locator("#pipeline h2")).to_have_text(["shuffle", "batch", "repeat"])
    settle(page)
    assert batches_shown(page) == OPENING_EPOCHS


def saved_and_opened(page, other, state="ready"):
    with page.expect_download() as download:
        page.locator("#save").dispatch_event("click")
    with other.expect_response("**/ui/view"):
        choose_file(other, download.value.path())
    settle(other, state)
    return download.value.path()


@pytest.mark.full  # three tabs, and the next test also saves and opens
def test_a_saved_file_opens_again_with_its_view_and_every_frameworks_pipeline(visit, client):
    page, other = visit(), visit(OPENING, "&tab=text")
    for name in ("Move repeat up", "PyTorch", "pass", "Two epochs"):
        (switch_to if name == "PyTorch" else press)(page, name)
    file = saved_and_opened(page, other)
    assert batches_shown(other) == batches_shown(page)
    expect(other.locator("#batches .how")).to_contain_text("the pass")
    expect(other.get_by_text("Does the order change?")).to_be_visible()
    assert client.post("/api/v1/order", content=file.read_bytes()).json()["streams"][0]["epochs"] == batches_shown(page)
    press(page, "Share")
    for each in (other, visit(path="#" + page.locator("#link").text_content().partition("#")[2])):
        switch_to(each, "tf.data")
        assert operators(each) == ["shuffle", "repeat", "batch"]


@pytest.mark.full
def test_a_saved_wrong_value_opens_as_a_wrong_value(visit):
    page, other = visit(), visit()
    enter(page, "Batch size as a number", 0, "refused")
    saved_and_opened(page, other, "refused")
    expect(other.locator("[data-path='pipeline.1.batch_size']")).to_contain_text("must be at least 1, not 0")


def test_a_faulty_file_changes_nothing(visit):
    page = visit()
    file = {"name": "<b>.json", "mimeType": "application/json", "buffer": json.dumps(tf(5, op("shufle"))).encode()}
    choose_file(page, file)
    expect(page.locator("#notice")).to_contain_text("<b>.json was not opened")
    assert operators(page) == ["shuffle", "batch", "repeat"]


@pytest.mark.sample(1)
@pytest.mark.parametrize("damaged", [link(tf(5))[:-9], "#s=%E0%A4%A", "#s=null", link(tf(5, op("constructor")))])
def test_a_damaged_link_gets_a_message_and_a_working_page(visit, damaged):
    page = visit(path=damaged)
    expect(page.locator("#notice")).to_contain_text("link is damaged")
    assert batches_shown(page) == OPENING_EPOCHS


def test_a_link_with_a_wrong_value_can_be_mended_in_place(visit):
    page = visit(tf(3, shuffle(0)), state="refused")
    enter(page, "Buffer size as a number", 1)
    assert batches_shown(page)[0] == [[0], [1], [2]]


def test_the_page_retries_when_the_server_is_busy(visit):
    page = visit()
    page.route("**/ui/view", lambda route: route.fulfill(status=503, headers={"Retry-After": "1"}), times=1)
    press(page, "Remove shuffle")
    assert batches_shown(page)[0][0] == [1, 2, 3, 4]
    expect(page.locator("#notice")).to_be_hidden()


@pytest.mark.full
def test_the_page_outlives_its_server(visit):
    with live_server() as (url, _):
        page = visit(at=url)
    page.get_by_role("button", name="Remove shuffle").click()
    expect(page.locator("#notice")).to_contain_text("does not answer")
    assert batches_shown(page) == OPENING_EPOCHS
    with live_server(port=url.rpartition(":")[2]):
        settle(page)
        assert batches_shown(page)[0][0] == [1, 2, 3, 4]
        expect(page.locator("#notice")).to_be_hidden()


@pytest.mark.full
def test_a_value_that_is_still_being_typed_is_in_the_address(visit):
    page = visit(OPENING)
    for text in ("2", "25"):
        with page.expect_response("**/ui/view"):
            page.get_by_label("Rows as a number").fill(text)
        page.wait_for_url(f"**%22size%22%3A{text}%2C*")
    page.keyboard.press("Enter")
    page.go_back()  # all that typing is one step
    expect(page.get_by_label("Rows as a number")).to_have_value("13")
