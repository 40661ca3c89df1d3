"""The HTML pages. Their addresses are all relative, so the app works under any path."""

import threading
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pydantic import BaseModel

from .._version import __version__
from ..analysis.questions import ANSWER_WORDS, ASKED, Asked
from ..analysis.titles import FINDING_TITLES
from ..figures.plot import DARK
from ..figures.view import FORMER_PANES, PARTS, TABS, VIEW_FIELDS, ViewField
from ..files.labels.rows import SEPARATORS
from ..frameworks import DEFAULT, labels_in_words
from ..lessons.examples import Example, examples
from ..lessons.lesson import Lesson, LessonPage
from ..lessons.library import Library
from . import assets
from .palette import Palette, palette

router = APIRouter(include_in_schema=False)
_templates = Environment(
    loader=FileSystemLoader(assets.ROOT / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)

_templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}  # and unsorted: menus keep their order
_templates.globals["version"] = __version__
_running_a_lesson = threading.Lock()


def _render(template: str, root: str, **context: object) -> HTMLResponse:
    static = f"{root}static/{assets.version()}"
    page = _templates.get_template(template).render(root=root, static=static, **context)
    return HTMLResponse(page, headers={"Cache-Control": "no-cache"})


class Config(BaseModel):
    """What the page's scripts start from."""

    root: str
    embeddable: bool
    palette: Palette
    view_fields: dict[str, ViewField]
    former_panes: dict[str, str]
    questions: dict[str, Asked]
    answers: dict[str, str]  # in words
    examples: list[Example]
    finding_titles: dict[str, str]  # by code
    dark: dict[str, str]  # the colour that takes the place of each in dark mode
    lesson: LessonPage | None
    opens_a_file: bool


def _workbench(
    request: Request, root: str, lesson: LessonPage | None = None, following: Lesson | None = None
) -> HTMLResponse:
    config = Config(
        root=root,
        embeddable=request.app.state.settings.frame_ancestors not in ("'self'", "'none'"),
        palette=palette(),
        view_fields=VIEW_FIELDS,
        former_panes=FORMER_PANES,
        questions=ASKED,
        answers=ANSWER_WORDS,
        examples=examples(),
        finding_titles=FINDING_TITLES,
        dark=DARK,
        lesson=lesson,
        opens_a_file=not lesson and request.app.state.settings.opened is not None,
    )
    return _render(
        "page.html",
        root,
        config=config.model_dump(mode="json"),
        frameworks=labels_in_words(),
        sample_code=DEFAULT.sample_code,
        lesson=lesson,
        following=following,
        tabs=TABS,
        parts=PARTS,
        separators=SEPARATORS,
    )


@router.get("/")
async def home(request: Request) -> HTMLResponse:
    return _workbench(request, "./")


@router.get("/ui/opened")
def opened(request: Request) -> Response:
    """Only under this computer's own names, or a site could point one of its names here and read the file."""
    file = request.app.state.settings.opened
    if file is None or request.url.hostname not in ("127.0.0.1", "localhost"):
        return Response(status_code=404)
    return Response(file.model_dump_json(), media_type="application/json", headers={"Cache-Control": "no-store"})


@router.get("/docs")
def api_docs(request: Request) -> HTMLResponse:
    return _render("api.html", "./", openapi=request.app.openapi())


@router.get("/lessons")
async def lessons(request: Request) -> HTMLResponse:
    return _render("lessons.html", "./", library=request.app.state.library, missing=False)


@router.get("/lessons/{slug:path}")
def lesson(slug: str, request: Request) -> Response:
    library: Library = request.app.state.library
    root = "../" * (1 + slug.count("/"))
    if not slug or slug.endswith("/"):  # FastAPI's own redirect would lose a proxy's prefix
        return RedirectResponse(f"{root}lessons/{quote(slug)}".rstrip("/"))
    if found := library.find(slug):
        with _running_a_lesson:  # a class opens it all at once, and one run serves them all
            page = found[0].page
        return _workbench(request, root, page, found[1])
    listing = _render("lessons.html", root, library=library, missing=True)
    listing.status_code = 404
    return listing
