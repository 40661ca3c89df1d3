import json
from urllib.parse import unquote

import plotly.graph_objects as go
import pytest

from shufflescope import Scenario
from tests.support.scenarios import OPENING, OPENING_EPOCHS, run


def test_a_result_shows_its_findings():
    assert "3 of 12 batches have a single row" in run(OPENING)._repr_html_()


def test_it_hands_out_plotly_figures():
    result = run(OPENING)
    assert list(result.heatmaps("pass").data[0].customdata[0]) == OPENING_EPOCHS[0][0]
    assert all(
        isinstance(result.displacement(name), go.Figure) for name in (None, "displacement", "epochs", "histogram")
    )
    with pytest.raises(ValueError, match="id, pass"):
        result.heatmaps("class")


def test_its_link_holds_the_scenario():
    server, _, fragment = run(OPENING).link("https://example.org/scope/").partition("#s=")
    assert server == "https://example.org/scope/"
    assert Scenario.model_validate(json.loads(unquote(fragment))) == Scenario.model_validate(OPENING)
