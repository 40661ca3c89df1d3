"""Libraries that build pipelines of their own, which are named as not followed."""

from ..python.call import Call
from ..python.library import Handler, Library
from ..python.places import Doubt
from ..python.unfollowed import unfollowed
from ..python.values import HANDED, Value

LIBRARY = Library()
_NAMES = {
    "grain": "Grain",
    "litdata": "LitData",
    "ffcv": "FFCV",
    "nvidia.dali": "DALI",
    "ray.data": "Ray Data",
    "petastorm": "Petastorm",
    "torchdata": "this part of TorchData",
}


def not_modelled(message: str) -> Handler:
    def handle(call: Call) -> Value:
        result, why = (
            unfollowed(call, f"unmodelled {call.name}"),
            Doubt(call.place, message.format(call.last_name)),
        )
        result.cells[HANDED] = why
        call.script.unmodelled.append(why)
        return result

    return handle


for _root, _name in _NAMES.items():
    LIBRARY.function(f"{_root}.*")(not_modelled(f"Code that uses {_name} is not followed."))
