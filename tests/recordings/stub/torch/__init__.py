"""Just enough of torch for the recorder to hook into. Its orders are its own: the scripts print what they were fed."""

from . import optim, utils
from .serialization import load, save

__all__ = ["load", "optim", "save", "utils"]
__version__ = "0.0+stub"
