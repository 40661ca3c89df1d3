import pytest
from playwright.sync_api import expect

from tests.support import chromium
from tests.support.page import settle, with_plotly
from tests.support.scenarios import link
from tests.support.tabs import PATIENCE_MS, Tabs

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    with chromium.launch() as browser:
        yield browser


@pytest.fixture(scope="session")
def tabs(browser, url):
    return Tabs(browser, url)


@pytest.fixture
def visit(tabs, url):
    """Opens the page. A script error, a breach of the security policy or a request elsewhere fails the test.

    The options are those of a Playwright context. `cold=True` asks for a tab that has never loaded anything.
    `plotly=True` is for a test that reads what Plotly draws, or a sketch of it would stand in.
    """
    lent = []

    def visit(scenario=None, path="", state="ready", at=url, plotly=False, **options):
        lent.append(tabs.lend(at, f"{link(scenario) if scenario else ''}{path}", **options))
        if state:
            settle(lent[-1].page, state)
        return with_plotly(lent[-1].page) if plotly else lent[-1].page

    yield visit
    faults = [fault for tab in lent for fault in tab.faults]
    for tab in reversed(lent):  # so that the warmest is lent first again
        tabs.take_back(tab)
    assert not faults
