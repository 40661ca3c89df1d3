"""What to do about a finding of a real run: the edits that would mend a scenario like it, in words."""

from collections.abc import Iterator

from ...analysis.findings.rule import Rule
from ...core.fields import Json
from ...core.operator import Trait
from ...core.remedy import Edit, Insert, Set
from ...document import from_document
from ...frameworks import framework_of
from ..logs.witness import Witnessed
from .model import Pass

_SETTINGS = {
    "validation_permutation": "Cut both parts from one split, with one seed in all processes.",
    "train_start": "Leave the validation rows out of training.",
    "preshuffle_seed": "Shuffle the stored rows once, before any split.",
    "set_epoch": "Call sampler.set_epoch(epoch) before each epoch.",
    "reseed_each_epoch": "Do not set the same seed again in each epoch.",
    "sampler": "Give the loader a DistributedSampler.",
    "shard_batches": "Shard only once, by the sampler or by the trainer.",
    "global_seed": "Use one seed in all processes.",
}
_CALLS = {
    Trait.SHARDS: "Let the dataset keep only the share of its replica and its worker: get_worker_info tells which.",
    Trait.SHUFFLES: "Let the dataset shuffle its own rows, anew in each epoch.",
}
# A scenario has no sampler of one's own, and so no edit for one.
_OF_OWN_SAMPLERS = {
    "rows-missed": "Let the sampler give every index, from one order that all replicas share.",
    "rows-repeated": "Let the sampler give each index once.",
    "duplicate-in-batch": "Let each row come once in an epoch.",
    "replicas-overlap": "Let the samplers of all replicas divide one order, drawn with one seed.",
}


def scenario_like(first: Pass, replicas: int) -> Json:
    """The recorded loader. What a recording cannot see, such as a call of set_epoch, is taken to be at fault."""
    start = first.start
    loader: Json = {"batch_size": start.batch_size or 1, "drop_last": start.drop_last, "reseed_each_epoch": True}
    loader["shard_batches"] = "BatchSamplerShard" in start.samplers
    if first.by_content:
        loader["dataset"] = "iterable"
    elif any("Distributed" in name for name in start.samplers):
        loader["sampler"] = {"kind": "distributed", "shuffle": first.is_shuffled, "set_epoch": False}
    elif first.is_shuffled:
        loader["shuffle"] = True
    return {"framework": "pytorch", "replicas": replicas, "global_seed": 0, "loader": loader}


def of_samplers(first: Pass, replicas: int) -> dict[str, str]:
    """For what no scenario's edit fits: DataLoader refuses shuffle=True beside a sampler, and takes only one."""
    if first.start.pipeline:
        return {}
    if first.by_content:
        return dict.fromkeys(["same-order", "same-batches"], _CALLS[Trait.SHUFFLES])
    name = first.own_sampler
    if first.sampler in ("WeightedRandomSampler", "SubsetRandomSampler") and not name and not first.is_sharded:
        own = "a generator with a seed of its own" if first.start.replacement else "its own share of the indices"
        return {"replicas-overlap": f"Give each replica's {first.sampler} {own}."}
    if not name:
        return {}
    anew = f"Let {name} draw a new order in each epoch, with the epoch's number in its seed."
    mix = f"Let {name} shuffle all rows before it groups them."
    return {
        **{code: words.replace("the sampler ", f"{name} ") for code, words in _OF_OWN_SAMPLERS.items()},
        **dict.fromkeys(["not-shuffled", "weak-shuffle", "poor-class-mix", "class-drift"], mix),
        "same-order": anew + " If it has set_epoch, call that before each epoch." * (replicas > 1),
        "same-batches": f"Let {name} cut its batches anew in each epoch, from rows that it has shuffled.",
        "uneven-steps": f"Let {name} give each replica equally many batches.",
    }


def advice(diagnosis: Witnessed, rule: Rule) -> str | None:
    """No run can try it, so each remedy that may apply is named."""
    if rule.code in diagnosis.witness.remedies:
        return diagnosis.witness.remedies[rule.code]
    if diagnosis.witness.advice is not None:
        return diagnosis.witness.advice.get(rule.code)
    leak = {"train": 2, "validation": 1, "validation_start": 0, "validation_permutation": "numpy"}
    data = {"size": 2, "split": leak if rule.code == "validation-leak" else None}
    scenario = from_document(diagnosis.witness.like | {"data": data})
    framework = framework_of(scenario)
    remedy = framework.remedies.get(rule.code)
    edits = [edit for _, each in (remedy(framework.editor(scenario)) if remedy else ()) for edit in each.edits]
    usual = rule.usual_fix and f"{rule.usual_fix.capitalize()}."
    own = " ".join(dict.fromkeys(words for edit in edits for words in _in_words(edit)))
    return own or _OF_OWN_SAMPLERS.get(rule.code) or usual or None


def _in_words(edit: Edit) -> Iterator[str]:
    if isinstance(edit, Insert):
        yield from (words for trait, words in _CALLS.items() if edit.op.has(trait))
    elif isinstance(edit, Set):
        yield from (_SETTINGS[name] for name in edit.fields if name in _SETTINGS)
        flags = (name for name, value in edit.fields.items() if value is True and name not in _SETTINGS)
        yield from (f"Pass {name}=True to the {edit.target}." for name in flags)
