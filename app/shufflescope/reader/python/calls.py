"""Calls: into the user's code, into a library that is known, or into something that is not followed."""

import ast
from dataclasses import replace

from . import containers, definitions, in_place, learning, loops, rows
from .branches import decides_order
from .call import Call
from .script import Script
from .tracked import Feed, Tracked
from .unfollowed import unfollowed
from .values import (
    DECLINED,
    HANDED,
    OPEN,
    Bound,
    Class,
    Frame,
    Function,
    Imported,
    Instance,
    Mapping,
    Partial,
    Unknown,
    Value,
    bare,
    key_of,
    marks_of,
    own_method,
)


def evaluate(script: Script, frame: Frame, node: ast.Call) -> Value:
    callee = script.stored(frame, node.func)
    this = Call(script, frame.at(node), "", frame=frame)
    for each in node.args:
        if not isinstance(each, ast.Starred):
            this.args.append(script.stored(frame, each))
        elif isinstance(more := loops.collect(script, script.stored(frame, each.value), this.place), tuple):
            this.args += more
        else:
            this.spread = more
    for keyword in node.keywords:
        stored = script.stored(frame, keyword.value)
        if keyword.arg:
            this.kwargs[keyword.arg] = stored
        elif isinstance(mapping := script.use(stored), Mapping):
            if any(each.arg in mapping.cells for each in node.keywords if each.arg):
                script.may_fail(this.place, "a keyword is given twice")
            this.kwargs |= {key: each for key, each in mapping.cells.items() if isinstance(key, str)}
            this.spread = script.use(mapping.cells.get(OPEN, this.spread))
        else:
            this.spread = mapping
    if isinstance(bare(callee), Function | Class) and any(map(decides_order, this.everything())):
        script.demand(marks_of(callee))  # in another way, another function gets the data
    result = call(this, script.use(callee))
    for made in map(bare, result if isinstance(result, tuple) else [result]):
        script.makes_feeds |= isinstance(made, Feed)
        if isinstance(made, Feed) and made not in script.feeds and not script.is_untaken:
            script.feeds[made] = frozenset(script.marks)
    return result


def call(this: Call, callee: Value) -> Value:
    script = this.script
    script.given.tick()
    if isinstance(callee, Function):
        return definitions.invoke(this, callee)
    if isinstance(callee, Class):
        return definitions.instantiate(this, callee)
    if isinstance(callee, Partial):
        args, kwargs = [*callee.args, *this.args], callee.kwargs | this.kwargs
        return call(replace(this, args=args, kwargs=kwargs), script.use(callee.callee))
    if isinstance(callee, Imported):
        this = replace(this, name=callee.path)
        handler = script.library.handler(callee.path)
        return handler(this) if handler else unfollowed(this, callee.path)
    if isinstance(callee, Bound):
        return _method(this, callee)
    if isinstance(callee, Tracked):
        return callee.method("__call__", this)
    if isinstance(callee, Instance):
        if method := own_method(callee, "__call__"):
            return _method(this, method)
        return _of_unknown(replace(this, name=callee.of.name), callee, "__call__", "torch.nn")
    if isinstance(callee, Unknown):
        owner, name = (callee.owner, callee.name) if callee.name else (callee, "__call__")
        return _of_unknown(replace(this, name=f"{key_of(owner)}.{name}"), owner, name, callee.origin)
    return unfollowed(this, "")


def _method(this: Call, bound: Bound) -> Value:
    owner, method = bound.owner, bound.method
    if isinstance(method, Function):
        return definitions.invoke(replace(this, args=[owner, *this.args]), method)
    this = replace(this, name=method)
    return owner.method(method, this) if isinstance(owner, Tracked) else containers.method(owner, method, this)


def _of_unknown(this: Call, owner: Value, name: str, origin: str) -> Value:
    learning.observe(this, owner, name)
    result = _result_of(this, owner, name, origin)
    if isinstance(owner, Unknown) and rows.ancestor(this.script, owner):
        in_place.after_a_method(this, owner, name, result)
    return result


def _result_of(this: Call, owner: Value, name: str, origin: str) -> Value:
    for handler in this.script.library.methods.get(name, ()):
        if (result := handler(owner, this)) is not DECLINED:
            return result
    result = unfollowed(this, origin, name)
    if isinstance(owner, Unknown) and result.may_move:
        rows.rows_of(this.script, owner, this.place)  # what rows are picked from has rows, however it was loaded
    if isinstance(owner, Unknown) and (result.made_from is None or rows.ancestor(this.script, owner)):
        result.made_from = owner
    if isinstance(owner, Unknown) and HANDED in owner.cells:
        result.cells[HANDED] = owner.cells[HANDED]
    return result
