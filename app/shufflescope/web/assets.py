"""Static files and Plotly's script: compressed once, and cached for good under an address that has their version."""

import gzip
import hashlib
import mimetypes
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response

from .bundle import bundle

router = APIRouter(include_in_schema=False)

_PACKAGE = Path(__file__).parents[1]
# A wheel has them inside the package, a checkout at its root.
ROOT = _PACKAGE if (_PACKAGE / "static").is_dir() else _PACKAGE.parents[1]
PLOTLY, SCRIPT, PLAIN_SCRIPT = "plotly.min.js", "all.js", "plain.js"
_COMPILE_AHEAD = b"//# allFunctionsCalledOnLoad\n"  # Chromium then does so on another thread than the page's


@cache
def _files() -> dict[str, bytes]:
    static = ROOT / "static"
    files = {path.relative_to(static).as_posix(): path.read_bytes() for path in sorted(static.rglob("*.*"))}
    files["all.css"] = b"\n".join(content for name, content in files.items() if name.endswith(".css"))  # one request
    files |= {SCRIPT: bundle("js/main.js", files), PLAIN_SCRIPT: bundle("js/plain-page.js", files)}
    plotly = Path(str(distribution("plotly").locate_file(f"plotly/package_data/{PLOTLY}")))
    return files | {PLOTLY: _COMPILE_AHEAD + plotly.read_bytes()}


@cache
def version() -> str:
    return hashlib.sha256(b"".join(_files().values())).hexdigest()[:12]


def content(name: str) -> bytes:
    return _files()[name]


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(_files()[name], compresslevel=6, mtime=0)


@router.get("/static/{asked}/{name:path}")
async def static(asked: str, name: str, request: Request) -> Response:
    if name not in _files():
        raise HTTPException(404)
    # During an upgrade another instance may have named the version; then the file must not stick.
    # Not "public", which would let a shared cache hand it out past a sign-in.
    caching = "max-age=31536000, immutable" if asked == version() else "no-store"
    headers = {"Cache-Control": caching, "Vary": "Accept-Encoding"}
    kind = "text/javascript" if name.endswith(".js") else mimetypes.guess_type(name)[0]
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(compressed(name), media_type=kind, headers=headers | {"Content-Encoding": "gzip"})
    return Response(_files()[name], media_type=kind, headers=headers)
