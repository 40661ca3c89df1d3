"""A framework with no buffer and no reader, in the page."""

from playwright.sync_api import expect

from tests.support.page import batches_shown, in_address, open_pane, operators, press, settle, switch_to
from tests.support.scenarios import OPENING, epochs


def test_switching_keeps_the_rows_and_there_is_no_buffer_to_size(visit):
    page = visit(OPENING)
    switch_to(page, "Grain")
    assert operators(page) == ["shuffle", "batch", "repeat"]
    assert batches_shown(page) == epochs(in_address(page))
    expect(page.get_by_label("Buffer size", exact=True)).to_have_count(0)
    press(page, "Fix: Repeat before batching")
    settle(page)
    assert operators(page) == ["shuffle", "repeat", "batch"]
    open_pane(page, "sweep")
    press(page, "Try buffer sizes")
    expect(page.get_by_text("has no buffer to size")).to_be_visible()
