"""Attributes and items: getting them, and setting them."""

from typing import TypeGuard

from . import in_place, indexing, modules, rows, scoring
from .call import Call
from .memory import MISSING
from .places import Place
from .script import Raised, Script
from .tracked import Tracked
from .values import (
    CONSTANTS,
    DECLINED,
    ITEMS,
    OPEN,
    ROWS,
    Bound,
    Class,
    Function,
    Imported,
    Instance,
    Lazy,
    Listing,
    Mapping,
    Module,
    Stored,
    Super,
    Unknown,
    Value,
    bare,
    inherited,
    is_whole,
    key_of,
    marks_of,
    origin_of,
    own_method,
    with_marks,
)

_CONTENT = ("data", "samples", "imgs", "indices", "tensors")  # to set one of these gives a dataset other rows


def attribute(script: Script, owner: Value, name: str, place: Place) -> Value:
    if isinstance(owner, Imported):
        return modules.member(script, owner, name, place)
    if isinstance(owner, Module):
        return modules.of_module(script, owner, name, place)
    if isinstance(owner, Tracked):
        return owner.attribute(script, name, place)
    if isinstance(owner, Unknown | Instance | Class) and name in owner.cells:
        found = script.use(owner.cells[name])
        if found is not MISSING:
            return _bound(script, found, owner, place) if isinstance(owner, Class) else found
    if isinstance(owner, Unknown) and name == "__dict__":
        return Mapping(owner.cells)
    if isinstance(owner, Unknown):
        found = indexing.attribute(script, owner, name, place)
        return script.part(owner, name, place, name) if found is DECLINED else found
    if isinstance(owner, Instance | Class | Super):
        return _of_class(script, owner, name, place)
    if isinstance(owner, Mapping) and name in owner.cells and not hasattr(dict, name):  # a dict with dotted access
        return item(script, owner, name, place)
    if isinstance(owner, Listing | Mapping | str | tuple | Lazy):
        return Bound(owner, name)
    found = script.unknown(place, f"{key_of(owner)}.{name}")
    found.owner, found.name = owner, name
    return found


def is_known_to_have(owner: Value, name: str) -> bool:
    if isinstance(owner, Tracked):
        return owner.has(name) is not False
    if isinstance(owner, Instance) and inherited(owner.of, name) is not MISSING:
        return True
    return (
        name in owner.cells if isinstance(owner, Unknown | Instance | Class) else isinstance(owner, Imported | Module)
    )


def _of_class(script: Script, owner: Instance | Class | Super, name: str, place: Place) -> Value:
    subject = owner.instance if isinstance(owner, Super) else owner
    of = subject.of if isinstance(subject, Instance) else subject
    if not isinstance(of, Class):
        return script.unknown(place)
    found = script.use(inherited(of, name, owner.after if isinstance(owner, Super) else None))
    if found is not MISSING:
        return _bound(script, found, subject, place)
    if name in ("__dict__", "__class__"):
        return Mapping(subject.cells) if name == "__dict__" and isinstance(subject, Instance | Class) else of
    if (fallback := own_method(owner, "__getattr__")) and not of.library_bases():
        return Call(script, place, name, [name]).to(fallback)
    found = script.unknown(place, f"{of.name}.{name}", next(iter(of.library_bases()), ""))
    found.owner, found.name = subject, name
    return found


def _bound(script: Script, found: Value, subject: Value, place: Place) -> Value:
    if not isinstance(found, Function) or found.binding == "staticmethod":
        return found
    if found.binding == "classmethod":
        return Bound(subject.of if isinstance(subject, Instance) else subject, found)
    if not isinstance(subject, Instance):
        return found
    return Call(script, place, "").to(Bound(subject, found)) if found.binding else Bound(subject, found)


def set_attribute(script: Script, owner: Value, name: str, stored: Stored, place: Place) -> None:
    if isinstance(owner, Tracked):
        owner.store(script, name, stored, place)
    elif isinstance(owner, Module):
        script.memory.set(owner.names, name, stored)
    elif isinstance(owner, Unknown | Instance | Class | Mapping):
        if isinstance(owner, Unknown) and owner.kind == "dataset" and name in _CONTENT:
            script.memory.set(owner.cells, ROWS, rows.picked(script, rows.rows_of(script, owner, place), None, place))
        script.memory.set(owner.cells, name, stored)


def item(script: Script, owner: Value, key: Value, place: Place) -> Value:
    if isinstance(owner, Tracked):
        return owner.item(script, key, place)
    if isinstance(owner, Imported):
        getter = script.library.functions.get(f"{owner.path}.__getitem__")
        return getter(Call(script, place, owner.path, [key])) if getter else owner  # as in Dataset[int]
    if isinstance(owner, Mapping):
        return _entry(script, owner, key, place)
    if isinstance(owner, Listing):
        found = item(script, script.use(owner.items), key, place)
        return script.listing(found) if isinstance(key, slice) else found
    if isinstance(owner, tuple | str | range) and _is_plain(key):
        try:
            return script.use(owner[key])
        except (IndexError, ValueError):
            _raise_if_tried(script, "IndexError")
    if getter_method := own_method(owner, "__getitem__"):
        if not own_method(owner, "__len__") or isinstance(key, str):  # a dataset's rows need no following
            return Call(script, place, "", [key]).to(getter_method)
    elif isinstance(owner, Instance) and isinstance(key, str) and key in owner.cells:
        return script.use(owner.cells[key])
    if isinstance(owner, Unknown) and isinstance(key, str) and key in owner.cells:
        return script.use(owner.cells[key])
    found = indexing.item(script, owner, key, place)
    if found is not DECLINED:
        return found
    if isinstance(owner, Unknown) and isinstance(key, str | int):
        return script.part(owner, key, place)
    return _one_of(script, owner, key, place)


def _is_plain(key: Value) -> TypeGuard[int | slice]:
    if isinstance(key, slice):
        return all(each is None or is_whole(each) for each in (key.start, key.stop, key.step))
    return isinstance(key, int)


def _raise_if_tried(script: Script, name: str) -> None:
    """Outside a `try`, a failure more likely means that something was missed here than that the script fails."""
    if script.catchers:
        script.demand(script.marks if script.is_caught(name) else ())
        raise Raised(name)


def _entry(script: Script, owner: Mapping, key: Value, place: Place) -> Value:
    if isinstance(key, CONSTANTS):
        found = script.use(owner.cells.get(key, MISSING))
        if found is not MISSING:
            return found
        if isinstance(rest := bare(owner.cells.get(OPEN)), Unknown):
            return script.part(rest, key, place)
        _raise_if_tried(script, "KeyError")
    return _one_of(script, owner, key, place)


def _one_of(script: Script, owner: Value, key: Value, place: Place) -> Unknown:
    return script.unknown(place, f"{key_of(owner)}[{key_of(key)}]", origin_of(owner))


def set_item(script: Script, owner: Value, key: Value, stored: Stored, place: Place) -> None:
    is_dict = isinstance(owner, Mapping)
    if isinstance(owner, Tracked):
        owner.store(script, key, stored, place)
    elif isinstance(owner, Mapping | Unknown | Instance) and isinstance(key, CONSTANTS if is_dict else str):
        if isinstance(owner, Unknown) and owner.origin.startswith("pandas"):
            scoring.compare(script, owner, stored, place, is_a_score=False)
        script.memory.set(owner.cells, key, stored)
    elif isinstance(key, slice) and (stored is MISSING or key == slice(None)) and isinstance(owner, Unknown):
        in_place.lose_track(script, owner, place)
        in_place.write_into(script, owner, stored)
    elif isinstance(owner, Unknown) and not rows.holds_rows(script, key):  # a mask only mends values
        in_place.write_into(script, owner, stored)
    elif isinstance(owner, Mapping):
        forget(script, owner, place)
    elif isinstance(owner, Listing):
        items = bare(owner.items)
        if isinstance(items, tuple) and is_whole(key) and -len(items) <= key < len(items):
            changed = (*items[:key], stored, *items[key:][1:])
            script.memory.set(owner.cells, ITEMS, with_marks(changed, marks_of(owner.items)))
        else:
            forget(script, owner, place)


def forget(script: Script, container: Listing | Mapping, place: Place) -> None:
    """It was changed in a way that is not followed."""
    if isinstance(container, Listing):
        script.memory.set(container.cells, ITEMS, script.fresh(place))
        return
    for key in [*container.cells, OPEN]:
        script.memory.set(container.cells, key, script.fresh(place))


def length(script: Script, value: Value, place: Place) -> Value:
    if isinstance(value, Tracked):
        return value.length(script, place)
    if isinstance(value, Listing):
        return length(script, script.use(value.items), place)
    if isinstance(value, Lazy) and value.over is not None:
        return length(script, script.use(value.over), place)
    if isinstance(value, Mapping) and OPEN not in value.cells:
        return len(script.entries(value))
    if isinstance(value, tuple | str | bytes | range):
        return len(value)
    if (method := own_method(value, "__len__")) and not own_method(value, "__getitem__"):
        return Call(script, place, "").to(method)
    return rows.length(script, rows.rows_of(script, value, place), place)
