"""Hugging Face's streaming datasets, read through a DataLoader."""

from pathlib import Path

from ..interface import Framework
from . import check, engine, fixes, intent, model, recipes, write_code

FRAMEWORK = Framework(
    name=model.NAME,
    label="Hugging Face",
    modelled=engine.MODELLED,
    examples=Path(__file__).with_name("examples.toml"),
    sample_code='ds = load_dataset("allenai/c4", "en", split="train", streaming=True).shuffle(seed=1)',
    operators=model.OPERATORS,
    loader=model.StreamLoader,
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
