"""The HTML pages. Their addresses are all relative, so the app works under any path."""

import threading
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from ..lessons.lesson import Lesson, LessonPage
from ..lessons.library import Library
from .rendering import Config, render, workbench

router = APIRouter(include_in_schema=False)
_running_a_lesson = threading.Lock()


def _answer(page: str) -> HTMLResponse:
    return HTMLResponse(page, headers={"Cache-Control": "no-cache"})


def _render(template: str, root: str, **context: object) -> HTMLResponse:
    return _answer(render(template, root, **context))


def _workbench(
    request: Request, root: str, lesson: LessonPage | None = None, following: Lesson | None = None
) -> HTMLResponse:
    settings = request.app.state.settings
    embeddable = settings.frame_ancestors not in ("'self'", "'none'")
    config = Config(root=root, embeddable=embeddable, lesson=lesson, opens_a_file=bool(settings.opened and not lesson))
    return _answer(workbench(config, following))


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
