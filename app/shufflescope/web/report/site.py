"""The lessons as files that any host can serve, under any path."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from ..._version import __version__
from ...core.edit import changed
from ...core.errors import ScenarioError
from ...core.limits import Limits
from ...core.meter import Meter
from ...document import Scenario, to_document
from ...figures.view import FORMER_PANES
from ...lessons.actions import carry_out
from ...lessons.lesson import Lesson
from ...lessons.library import Library
from ...lessons.runs import diagnose
from .. import assets
from ..prepared import Prepared
from ..rendering import Config, render, workbench
from .preparing import Preparer, first_look

_WORK = 15_000_000  # of each lesson, for what no step needs
_OWN_REQUESTS = ("seeds", "training", "sweep", "compare")
_LISTINGS = ("index.html", "lessons.html")
_ABOUT = f"Made by Shufflescope {__version__}. It has no engine, and shows what was worked out beforehand."


def pages_of(library: Library) -> list[str]:
    """The names of the site's files, but for those in a folder that is named after their own hash."""
    return [*_LISTINGS, *map(_page_of, (*library.builtin, *library.own))]


def _page_of(lesson: Lesson) -> str:
    return f"lessons/{lesson.slug}.html"


def files_of_site(library: Library, begins: Callable[[int, str], None]) -> Iterator[tuple[str, bytes]]:
    """`begins` is told the number and the title of each lesson."""
    for name in (assets.SCRIPT, assets.PLAIN_SCRIPT, assets.PLOTLY, "all.css", "icon.svg"):
        yield f"static/{assets.version()}/{name}", assets.content(name)
    listing = render("lessons.html", "./", library=library, missing=False, suffix=".html").encode()
    yield from ((name, listing) for name in _LISTINGS)
    for number, lesson in enumerate((*library.builtin, *library.own), 1):
        begins(number, lesson.source.title)
        config = Config(root="../", lesson=lesson.page, prepared=_prepared(lesson), examples=[])
        following = (library.find(lesson.slug) or (lesson, None))[1]
        yield _page_of(lesson), workbench(config, following, suffix=".html").encode()


def _prepared(lesson: Lesson) -> Prepared:
    source, looks = lesson.source, [look for step in lesson.page.now_try for look in step.looks]
    own = FORMER_PANES.get(tab := source.view.get("tab", "displacement"), tab)
    panes = list(dict.fromkeys(["displacement", "flow", own, *(look.pane for look in looks if look.pane)]))
    look = {name: value for name, value in source.view.items() if name in ("colour", "picture")}
    preparer = Preparer(Meter(Limits()), _WORK, panes, look | first_look(source.scenario))
    routes = [each for each in panes if each in _OWN_REQUESTS]
    for scenario in (source.scenario, *(each.scenario for each in source.variants.values())):
        preparer.add(to_document(scenario), [each for each in routes if each != "sweep"])
    for scenario, action in _on_the_way(lesson):
        # A sweep takes seconds, so only those that a step asks for are made.
        preparer.add(to_document(scenario), [each for each in routes if each != "sweep" or action.startswith("press")])
    for document in preparer.restarts(source.scenario):  # a step may say to drag the mark, and so names no one place
        with suppress(ScenarioError):
            preparer.add(document)
    preparer.add_variations(source.scenario)
    return Prepared(subject=None, states=preparer.states, panes=panes, about=_ABOUT)


def _on_the_way(lesson: Lesson) -> Iterator[tuple[Scenario, str]]:
    """The scenario after each action of "Now try", and those that its arrows pass as an operator moves up."""
    scenario, variants = lesson.source.scenario, {name: each.scenario for name, each in lesson.source.variants.items()}
    for action in (action for step in lesson.source.now_try for action in step.do):
        before, scenario = scenario, carry_out(action, diagnose(scenario, ()), variants)
        if action.startswith("move"):
            ops, names = list(before.pipeline), [op.op for op in before.pipeline]
            for place in range(names.index(action.split()[1]), names.index(action.split()[-1]) + 1, -1):
                ops[place - 1 : place + 1] = ops[place], ops[place - 1]
                yield changed(before, pipeline=list(ops)), action
        yield scenario, action
