"""See the exact order that a training pipeline gives.

The names in `__all__` are the whole public API. Every submodule is private and may change.
"""

from ._result import simulate
from ._version import __version__
from .scenario.document import Scenario
from .scenario.errors import ScenarioError
from .scenario.limits import Limits

__all__ = ["Limits", "Scenario", "ScenarioError", "__version__", "simulate"]
