"""What a tf.data Dataset is made of, read from its operators without running them."""

from __future__ import annotations

import re
import sys
import weakref
from collections.abc import Iterator
from typing import Any

from . import content
from .kinds import attributes
from .sites import Site, is_called_from, site_of_caller

_MOST_OPERATORS = 64
_OTHER_NAMES = {"parallel_map": "map", "parallel_batch": "batch", "padded_batch": "batch", "map_and_batch": "batch"}
_NUMBERS = ("_buffer_size", "_batch_size", "_count", "_num_shards")
_RANDOM = re.compile("(State(less|ful))?(Random(?!Dataset)|Truncated|Multinomial|SampleDistorted|Uniform|Standard)")
_GIVE_ROWS, _MAY_BATCH = {"tensor_slice", "range", "unbatch"}, {"group_by_window", "flat_map", "rebatch"}
_NO_WORK = ("Placeholder", "Identity", "NoOp")
_MOST_CONSTANT_BYTES = 1000
_sites: weakref.WeakKeyDictionary[Any, Site] = weakref.WeakKeyDictionary()
_made_by_keras: weakref.WeakSet[Any] = weakref.WeakSet()


def note_site(dataset: Any) -> None:
    _sites[dataset] = site_of_caller()[0]
    if is_called_from("keras.src.utils.") and not is_called_from("keras.src.utils.traceback_utils."):
        _made_by_keras.add(dataset)


def site_of(dataset: Any) -> Site:
    return _sites.get(dataset) or site_of_caller()[0]


def _inputs(dataset: Any) -> list[Any]:
    """Those that bring rows, and not the one that chooses among them."""
    return list(attributes(dataset).get("_data_inputs") or dataset._inputs())


def _all_of(dataset: Any) -> list[Any]:
    found = [dataset]
    for each in found:
        found += [one for one in _inputs(each) if not any(one is other for other in found)]
    return found


def _chain(dataset: Any) -> list[Any]:
    """From the source to it, along the first input of each join."""
    chain = [dataset]
    while inputs := _inputs(chain[-1]):
        chain.append(inputs[0])
    return chain[::-1]


def _name(dataset: Any) -> str:
    words = re.findall("[A-Z][a-z]+", type(dataset).__name__.replace("Dataset", ""))
    name = "_".join(words).lower()
    return _OTHER_NAMES.get(name, name)


def _number(tensor: Any) -> int | None:
    return max(-2, int(tensor.numpy())) if hasattr(tensor, "numpy") else None


def _size(dataset: Any) -> int | None:
    return next((_number(own) for name in _NUMBERS if (own := attributes(dataset).get(name)) is not None), None)


def _seeds(dataset: Any) -> list[int] | None:
    """The global one and its own. TensorFlow has (0, 0) for none."""
    seeds = [_number(attributes(dataset).get(name)) or 0 for name in ("_seed", "_seed2")]
    return seeds if any(seeds) and min(seeds) >= 0 else None


def _nodes(dataset: Any) -> Iterator[Any]:
    """Of the function that it applies to each row, and of all that this calls."""
    if function := attributes(dataset).get("_map_func"):
        graph = function.function.graph
        yield from (each.node_def for each in graph.get_operations())
        for inner in graph._functions.values():
            yield from inner.cached_definition.node_def


def _work(node: Any) -> list[Any]:
    constant = node.attr["value"].tensor if node.op == "Const" else None
    return [node.op, constant.SerializeToString() if constant and constant.ByteSize() < _MOST_CONSTANT_BYTES else b""]


class Pipeline:
    def __init__(self, dataset: Any) -> None:
        self._chain = _chain(dataset)
        self._names = list(map(_name, self._chain))
        self.site = site_of(dataset)
        nodes = [(each, node) for each in _all_of(dataset) for node in _nodes(each)]
        work = [_work(node) for each, node in nodes if _name(each) == "map" and node.op not in _NO_WORK]
        self._maps = content.hash_of(work) % 2**32 if work else 0
        self.random = next((node.op for _, node in nodes if _RANDOM.match(node.op)), "")
        self.repeats = "repeat" in self._names
        batches = [each for each, name in zip(self._chain, self._names) if name in ("batch", "unbatch")]
        last = batches[-1] if batches and _name(batches[-1]) == "batch" else None
        self.batch_size = None if last is None else _size(last)
        self.drop_last = bool(_number(attributes(last).get("_drop_remainder")))
        names = set(self._names)
        self.has_single_rows = last is None and bool(names & _GIVE_ROWS) and not names & _MAY_BATCH

    def described(self) -> dict[str, Any]:
        """`model.Pipeline` says what these are."""
        operators = [
            {
                "op": name,
                "size": _size(each),
                "drop_remainder": bool(_number(attributes(each).get("_drop_remainder"))),
                "reshuffles": attributes(each).get("_reshuffle_each_iteration") is not False,
                "seeds": _seeds(each),
                "by_keras": each in _made_by_keras,
                "file": site_of(each).file,
                "line": site_of(each).line,
            }
            for each, name in zip(self._chain, self._names)
        ]
        return {"source": "Dataset", "operators": operators[-_MOST_OPERATORS:], "maps": self._maps}

    def rows_in_a_pass(self) -> int:
        """Before its repeat. It is 0 where TensorFlow cannot tell."""
        if not self.repeats or not sys.modules["tensorflow"].executing_eagerly():
            return 0
        once = self._chain[: self._names.index("repeat")]
        rows = max(0, int(once[-1].cardinality()))
        for each in once:
            rows *= (_size(each) or 0) if _name(each) == "batch" else 1
        return rows
