"""Tells rows apart by their content, whichever library's arrays hold them."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from .journal import KEY
from .kinds import PLAIN, attributes, is_a, members

MOST_NUMBERS = 4096  # of one array in one row; an image is sampled evenly
# Without a key, whoever has the recording could try out likely rows until a hash matches.
_KEY = hashlib.blake2b(os.fsencode(os.environ.get(KEY, "")) or os.urandom(32)).digest()
_KEYED = hashlib.blake2b(digest_size=8, key=_KEY)


def _is_stored_array(value: Any) -> bool:
    return is_a(value, "torch.Tensor", "numpy.ndarray", "numpy.generic")


def _is_array(value: Any) -> bool:
    """Any library's. Only for what a loader has delivered, since a lazy array may compute as it is read."""
    converts = hasattr(type(value), "__array__") or hasattr(type(value), "numpy")
    return converts and hasattr(value, "shape")


def _length_of(column: Any) -> int | None:
    return len(column) if isinstance(column, (list, tuple)) else next(iter(getattr(column, "shape", ())), None)


def _bytes_of(array: Any) -> bytes:
    if is_a(array, "torch.Tensor"):  # as doubles, since numpy lacks some of its types
        array = array.detach().to_dense().reshape(-1)
        array = array[:: -(-len(array) // MOST_NUMBERS) or 1].cpu()
        return (array.double() if array.is_floating_point() else array).numpy().tobytes()  # type: ignore[no-any-return]
    array = array.numpy() if hasattr(array, "numpy") else array
    if not hasattr(array, "__array__"):
        return repr(array).encode(errors="replace")
    flat = array.__array__().reshape(-1)
    flat = flat[:: -(-len(flat) // MOST_NUMBERS) or 1]
    if flat.dtype.kind == "O":
        return b"\0".join(_pieces(flat.tolist(), is_delivered=False))
    return repr(flat.tolist()).encode(errors="replace") if flat.dtype.kind in "SU" else bytes(flat.tobytes())


def _pieces(value: Any, is_delivered: bool, depth: int = 6) -> Iterator[bytes]:
    if type(value) in PLAIN:
        yield repr(value).encode(errors="replace")
    elif _is_array(value) if is_delivered else _is_stored_array(value):
        yield _bytes_of(value)
    elif issubclass(type(value), PLAIN) or is_a(value, "pathlib.PurePath", "datetime.date", "decimal.Decimal"):
        yield str(value).encode(errors="replace")
    elif depth:
        for each in members(value) or attributes(value).values():
            yield from _pieces(each, is_delivered, depth - 1)


def hash_of(value: Any, is_delivered: bool = True) -> int:
    """63 bits."""
    digest = hashlib.blake2b(b"\0".join(_pieces(value, is_delivered)), digest_size=8, key=_KEY).digest()
    return int.from_bytes(digest, "little") >> 1


def hash_of_pieces(pieces: Iterable[bytes]) -> int:
    digest = _KEYED.copy()
    for each in pieces:
        digest.update(b"%d:" % len(each))
        digest.update(each)
    return int.from_bytes(digest.digest(), "little") >> 1


def _columns(batch: Any, depth: int = 6) -> Iterator[Any]:
    """A collated batch is a nest of arrays, and of lists of texts, each with an entry for each row."""
    if _is_array(batch) or (isinstance(batch, (list, tuple)) and all(isinstance(each, PLAIN) for each in batch)):
        yield batch
    elif depth and isinstance(batch, (list, tuple, Mapping)):
        for each in batch.values() if isinstance(batch, Mapping) else batch:
            yield from _columns(each, depth - 1)
    else:
        yield None


def rows_in(batch: Any) -> int | None:
    """None unless all of its arrays are equally long."""
    lengths = set(map(_length_of, _columns(batch)))
    return lengths.pop() if len(lengths) == 1 else None


def hashes(batch: Any) -> list[int]:
    """One for each row."""
    columns = [each for each in _columns(batch) if _length_of(each) is not None]
    if isinstance(batch, list) and rows_in(batch) is None:
        return list(map(hash_of, batch))  # rows that were not collated
    if not columns:
        return [hash_of(batch)]
    rows = _length_of(columns[0]) or 0
    columns = [
        each.numpy() if hasattr(each, "numpy") and not is_a(each, "torch.Tensor") else each
        for each in columns
        if _length_of(each) == rows
    ]
    return [hash_of([each[index] for each in columns]) for index in range(rows)]
