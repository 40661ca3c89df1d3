"""The verdict on a script or a notebook. Its code is parsed and followed, never run."""

from .answers import imported, not_read, notes_of, report_of_code
from .follower import Request
from .settling import how_to_see_it
from .sources import Project, check_syntax, load, may_have_a_pipeline
from .verdict import Checked, NoPipeline, check

__all__ = [
    "Checked",
    "NoPipeline",
    "Project",
    "Request",
    "check",
    "check_syntax",
    "how_to_see_it",
    "imported",
    "load",
    "may_have_a_pipeline",
    "not_read",
    "notes_of",
    "report_of_code",
]
