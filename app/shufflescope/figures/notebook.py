"""Figures and findings outside the page, where nothing else draws their titles and keys."""

from html import escape
from typing import Any

from ..analysis.findings import Diagnosis
from ..analysis.plain import HEADINGS, plain_measures
from ..analysis.questions import ANSWER_WORDS, ASKED
from ..analysis.verdict import Assessment
from .plot import Plot

SIZE = (900, 300)


def standalone(plot: Plot) -> Any:
    import plotly.graph_objects as go  # slow to import, and the server never needs it

    figure = go.Figure(plot.figure)
    if plot.across:
        axes = list(figure.select_xaxes())
        axes[len(axes) // 2].title.text = plot.across
    unlisted = [entry.label for entry in plot.key]
    for trace in figure.data:
        trace.showlegend = trace.name in unlisted
        unlisted = [label for label in unlisted if label != trace.name]
    about = " ".join([plot.how, plot.reduced]) if plot.figure else plot.summary
    return figure.update_layout(
        title={"text": plot.title, "subtitle": {"text": about}},
        showlegend=True,
        legend={"orientation": "h", "y": 0, "yref": "container", "yanchor": "bottom"},
        margin={"t": 90, "b": 80},
        width=SIZE[0],
        height=SIZE[1] + 130,
    )


def findings_html(diagnosis: Diagnosis, assessment: Assessment) -> str:
    def line(cells: tuple[str, ...], tag: str) -> str:
        return "<tr>" + "".join(f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in cells) + "</tr>"

    run = diagnosis.run
    items = ["<b>No problems found.</b>"] * (assessment.verdict == "sound")
    items += [f"<b>Unknown:</b> {escape(each.message)}" for each in assessment.unchecked]
    for rule, observed in diagnosis.observations.items():
        kind = "Problem" if observed.problem else "Note"
        items.append(f"<b>{kind}:</b> {escape(observed.message)}<br><small>{escape(diagnosis.why(rule))}</small>")
    table = line(HEADINGS, "th") + "".join(line(cells, "td") for cells in plain_measures(diagnosis.measures))
    answers = line(("Question", "Answer", "Evidence"), "th") + "".join(
        line((ASKED[each.question].words, ANSWER_WORDS[each.answer], each.message), "td")
        for each in assessment.questions
    )
    order = "One possible order" if run.unrepeatable else "The exact order"
    return (
        f"<p>{order} of "
        f"{escape(run.modelled)}.</p><ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"
        f"<table>{answers}</table><table>{table}</table>"
    )
