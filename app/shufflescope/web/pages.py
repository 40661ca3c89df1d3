"""The HTML pages. Their addresses are all relative, so the app works under any path."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..engine import MODELLED
from ..figures.plot import DARK
from ..lessons import examples
from ..scenario.controls import palette
from . import assets

router = APIRouter(include_in_schema=False)
_templates = Environment(
    loader=FileSystemLoader(assets.ROOT / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _render(template: str, root: str, **context: object) -> HTMLResponse:
    static = f"{root}static/{assets.version()}"
    page = _templates.get_template(template).render(root=root, static=static, sheets=assets.names(".css"), **context)
    return HTMLResponse(page, headers={"Cache-Control": "no-cache"})


@router.get("/")
async def home() -> HTMLResponse:
    config = {"palette": palette(), "examples": examples(), "modelled": MODELLED, "dark": DARK}
    return _render("page.html", "./", config=config, modules=assets.names(".js"))
