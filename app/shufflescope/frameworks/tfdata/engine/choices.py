"""Which source each request of sample_from_datasets goes to: one stateless_multinomial for each."""

import ctypes
import math
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from .philox import Words

Turns = NDArray[np.int8]
Floats = NDArray[np.float32]

_VECTOR = 8  # floats that TensorFlow's build takes at once
# log(1 + x) is about x * P(x) / Q(x).
_P = (0.18256296349849254, 1.0, 1.0)
_Q = (0.049616247954120038, 0.59923249590823520, 1.5, 1.0)


def bounds_of(weights: Sequence[float]) -> NDArray[np.float64]:
    """The running sum of the weights, after their way through a float32 logarithm. Its last bit can move a choice."""
    narrow = np.array(weights, np.float32)
    whole = len(narrow) // _VECTOR * _VECTOR
    logits = np.array([*_vector_log(narrow[:whole]), *map(_logf(), narrow[whole:].tolist())], np.float32)
    return np.cumsum(np.exp(logits.astype(np.float64) - float(logits.max())))


def sampled(words: Words, bounds: NDArray[np.float64], count: int) -> Turns:
    targets = words.doubles(count) * bounds[-1]
    turns = np.zeros(count, np.int8)
    for bound in bounds[:-1]:
        turns += targets >= bound
    return turns


def _vector_log(values: Floats) -> Floats:
    fraction, exponent = np.frexp(values)
    small = fraction < np.float32(math.sqrt(0.5))
    x = fraction - np.float32(1) + fraction * small
    p, q = (np.polyval(np.array(each, np.float32), x) for each in (_P, _Q))
    logs: Floats = (exponent - small).astype(np.float32) * np.float32(math.log(2)) + x * p / q
    return logs


@cache
def _logf() -> Callable[[float], float]:
    """The C library's, which TensorFlow calls for the rest. It rounds one value in a hundred the other way."""
    try:
        logf = ctypes.CDLL(None).logf
    except (AttributeError, OSError, TypeError):  # Windows
        return math.log
    logf.argtypes, logf.restype = [ctypes.c_float], ctypes.c_float
    return logf
