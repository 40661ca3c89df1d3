"""The rest of the standard library, and packages that only draw, log or decode."""

import sys

from ..python import own_data
from ..python.call import Call
from ..python.library import Library
from ..python.values import DECLINED, Class, Instance, Listing, Mapping, Partial, Unknown, Value, bare, items_in

_RUNS_CODE = {"multiprocessing", "threading", "concurrent", "queue", "subprocess", "runpy", "asyncio", "_thread"}
_LOOKS_ON = {
    *("numpy", "pandas", "scipy", "sklearn", "PIL", "cv2", "skimage", "imageio", "h5py", "yaml", "librosa"),
    *("matplotlib", "seaborn", "plotly", "tqdm", "rich", "loguru", "absl", "IPython", "termcolor", "tabulate"),
    *("wandb", "mlflow", "tensorboardX", "tensorboard", "comet_ml", "neptune", "clearml", "visdom", "evaluate"),
}
LIBRARY = Library(harmless=(set(sys.stdlib_module_names) - _RUNS_CODE) | _LOOKS_ON, usual={"itertools": "itertools"})


@LIBRARY.function("functools.partial")
def _partial(call: Call) -> Value:
    return Partial(call.stored(0), call.args[1:], call.kwargs) if call.spread is None else call.unknown(origin="")


@LIBRARY.function("copy.copy", "copy.deepcopy", "dataclasses.replace")
def _copy(call: Call) -> Value:
    script, value = call.script, call.get(0)
    if isinstance(value, Listing):
        return script.listing(value.items)
    if isinstance(value, Mapping):
        return script.mapping(value.cells)
    if isinstance(value, Instance):
        return Instance(
            value.of, script.memory.cells(value.cells | call.kwargs, optional=True), value.place, value.arguments
        )
    if isinstance(value, Unknown):
        copied = script.unknown(value.place, value.key, value.origin, value.kind)
        copied.cells.update(value.cells)
        copied.made_from = value
        return copied
    return value


@LIBRARY.function("types.SimpleNamespace", "argparse.Namespace")
def namespace(call: Call) -> Unknown:
    result = call.script.fresh(call.place, "argparse", "namespace" if call.spread is None else "object")
    result.cells.optional = True
    result.cells.update(call.kwargs)
    return result


@LIBRARY.function("dataclasses.field", "attr.ib", "attrs.field", "pydantic.Field")
def _field(call: Call) -> Value:
    if factory := call.get(None, "default_factory"):
        return call.script.use(call.invoke(factory))
    return call.get(None, "default") if call.has(None, "default") else call.unknown()


@LIBRARY.function("collections.namedtuple")
def _namedtuple(call: Call) -> Value:
    given = call.get(1, "field_names")
    names = given.replace(",", " ").split() if isinstance(given, str) else items_in(given)
    if names is None:
        return call.unknown()
    return Class(call.place, "namedtuple", [], call.script.memory.cells(), [str(bare(each)) for each in names], True)


@LIBRARY.function("typing.cast")
def _cast(call: Call) -> Value:
    return call.get(1)


@LIBRARY.constant("typing.TYPE_CHECKING")
def _type_checking(call: Call) -> bool:
    return False


@LIBRARY.method("__init__")
def _base_constructor(owner: Value, call: Call) -> Value:
    """super().__init__(...) of a library's class: the instance is what that class would have made."""
    if not isinstance(owner, Instance):
        return DECLINED
    for path in owner.of.library_bases():
        if handler := call.script.library.handler(path):
            call.name = path
            call.script.memory.set(owner.cells, own_data.BASE, call.script.capture(handler, call))
            return None
    return DECLINED if call.everything() else None
