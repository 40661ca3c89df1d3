"""WebDataset's pipelines over tar shards, read through a DataLoader."""

from pathlib import Path

from ..interface import Framework
from . import check, engine, fixes, intent, model, recipes, write_code

FRAMEWORK = Framework(
    name=model.NAME,
    label="WebDataset",
    modelled=engine.MODELLED,
    examples=Path(__file__).with_name("examples.toml"),
    sample_code='ds = wds.WebDataset("train-{000..015}.tar", shardshuffle=16).shuffle(1000).batched(8)',
    operators=model.OPERATORS,
    loader=model.ShardLoader,
    prominent_fields=("replicas",),
    reads_shards=True,
    check=check.check,
    execute=engine.execute,
    resume=engine.resume,
    outline=engine.outline,
    intent=intent.intent_of,
    remedies=fixes.REMEDIES,
    from_summary=recipes.from_summary,
    new_shuffle=recipes.new_shuffle,
    snippet=write_code.snippet,
    script=write_code.script,
)
