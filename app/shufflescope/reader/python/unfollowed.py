"""A call into code that is not followed."""

import ast
import re
from itertools import combinations

from . import learning, loops, objects, rows, scoring
from .branches import decides_order
from .call import Call
from .places import Doubt
from .sharing import may_share
from .tracked import Feed, Tracked, begin_read
from .values import HANDED, UNDEFINED, Instance, Lazy, Listing, Mapping, Stored, Unknown, bare, inside

CALLS_UNKNOWN_CODE = "calls code that is not followed"
MAY_SEED = "calls such code, whose name speaks of a seed"
_MOST_ARRAYS = 8
_SPEAKS_OF_ORDER = re.compile("shuffl|permut(ed|ation)|revers")  # torch's `permute` swaps axes


def unfollowed(this: Call, origin: str, method: str = "") -> Unknown:
    """Whatever is not known to be harmless may read, cut or reorder the data that it is given."""
    script, result = this.script, this.unknown(origin=origin)
    if script.library.is_harmless(origin):
        result.may_copy = (method or this.last_name) in script.library.copying or _gathers_twice(this)
        result.may_move = _may_move(this, method or this.last_name)
        if result.may_move and not method and result.made_from:
            rows.rows_of(script, result.made_from, this.place)  # as for a method
    else:
        result.may_copy = any(rows.ancestor(script, bare(each)) for each in this.everything())
    learning.observe(this, None, "")
    scoring.beside_a_batch(this)
    if not script.library.is_harmless(origin):
        script.may_draw(this.place)
        if "seed" in (method or this.last_name or origin).lower():
            script.happens(MAY_SEED, this.place)
        if origin.partition(".")[0] not in script.library.roots and not learning.holds_a_batch(script.marks):
            script.happens(CALLS_UNKNOWN_CODE, this.place)
    elif method not in ("fit", "train", "run"):
        for each in this.everything():
            if isinstance(bare(each), Lazy):
                loops.collect(script, each, this.place)
        return result
    name = ast.unparse(this.place.node.func) if isinstance(this.place.node, ast.Call) else origin
    for argument in this.everything():
        for stored in inside(argument, 0 if isinstance(bare(argument), Instance) else 1):
            _hand_over(
                this, stored, Doubt(this.place, f"The data goes to {name[-60:]}, which is not followed."), result
            )
        if isinstance(held := bare(argument), Listing | Mapping) and origin == UNDEFINED and "shuffle" in name:
            objects.forget(script, held, this.place)
    return result


def _gathers_twice(this: Call) -> bool:
    """Whether it is given a list of arrays that may share rows, as in np.r_[x, x[:100]]."""
    if this.last_name in this.script.library.side_by_side or not this.everything():
        return False
    given = [each for each in map(bare, inside(this.everything()[0])) if isinstance(each, Unknown)][:_MOST_ARRAYS]
    arrays = [(each, rows.ancestor(this.script, each)) for each in given]
    pairs = combinations(arrays, 2)
    return any(one is other or (own and its and may_share(own, its)) for (one, own), (other, its) in pairs)


def _may_move(this: Call, name: str) -> bool:
    return name in this.script.library.reordering or bool(_SPEAKS_OF_ORDER.search(name))


def _hand_over(this: Call, stored: Stored, why: Doubt, result: Unknown) -> None:
    script, value = this.script, bare(stored)
    first = len(script.reads)
    if isinstance(value, Feed):
        begin_read(script, stored, this.place)
    elif isinstance(value, Lazy):
        loops.collect(script, stored, this.place)
    elif isinstance(value, Tracked):
        value.escape(script, why)
    for read in script.reads[first:]:
        read.role, read.is_open = "escape", False
        read.doubts.append(why)
    if decides_order(stored):
        result.cells[HANDED] = why
    if isinstance(value, Unknown | Instance) and decides_order(value):
        script.unmodelled.append(why)
