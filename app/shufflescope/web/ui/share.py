"""What leaves the page: a link as a QR code, and the batches as CSV."""

import segno

from ...engine.meter import Meter
from ...exchange.table import batches_csv
from ...scenario.errors import ScenarioError
from ...scenario.limits import for_listing
from .asking import Asking

_LONGEST = 1_200  # characters; a denser code cannot be read off a projector


def qr(link: object, meter: Meter) -> object:
    """Its dark modules as an SVG path, and its width."""
    if not isinstance(link, str) or not link.isascii() or not 0 < len(link) <= _LONGEST:
        raise ScenarioError((), "This link is too long for a QR code that phones can read.")
    matrix = segno.make_qr(link, error="l").matrix
    path = "".join(f"M{x} {y}h1v1h-1z" for y, line in enumerate(matrix) for x, dark in enumerate(line) if dark)
    return {"path": path, "width": len(matrix)}


def csv(document: object, meter: Meter) -> object:
    meter.limits = for_listing(meter.limits)
    return batches_csv(Asking.parse(document).diagnose(meter).run)
