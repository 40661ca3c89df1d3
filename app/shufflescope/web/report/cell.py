"""The plots of a result, as a frame for the output of a notebook's cell."""

from html import escape

from ...analysis.findings import Diagnosis
from ..prepared import Prepared, PreparedState, PreparedSubject
from ..rendering import Config, workbench
from ..ui.subject import ViewRequest
from ..ui.view import view_of
from .preparing import fixed
from .single import inline

_SIZE, _HEIGHT = (860, 210), 560
_ALL_BUT_THE_PLOTS = "toolbar,data,pipeline,training,findings,tabbar"


def frame(diagnosis: Diagnosis) -> str:
    """It holds all that it needs, and so still shows when the notebook is opened again without a kernel."""
    view = view_of(diagnosis, None, ViewRequest.model_validate({"scenario": {"data": {"size": 1}}, "size": _SIZE}))
    state = PreparedState(scenario=None, views={_SIZE[0]: fixed(view.model_dump(mode="json"))}, answers={})
    subject = PreparedSubject(kind="log", name="a result", hide=_ALL_BUT_THE_PLOTS)
    prepared = Prepared(subject=subject, states=[state], panes=["displacement"], about="")
    page = workbench(Config(root="", prepared=prepared, examples=[]), inline=inline())
    style = f"width:100%;height:{_HEIGHT}px;border:0"
    return f'<iframe title="Plots" sandbox="allow-scripts" style="{style}" srcdoc="{escape(page)}"></iframe>'
