"""Grain's MapDataset, read in order through to_iter_dataset."""

from pathlib import Path

from ..interface import Framework
from . import check, engine, fixes, intent, model, recipes, write_code

FRAMEWORK = Framework(
    name=model.NAME,
    label="Grain",
    modelled=model.MODELLED,
    examples=Path(__file__).with_name("examples.toml"),
    operators=model.OPERATORS,
    loop_fields=("steps_per_epoch",),
    check=check.check,
    execute=engine.execute,
    resume=engine.resume,
    outline=engine.outline,
    intent=intent.intent_of,
    remedies=fixes.REMEDIES,
    from_summary=recipes.from_summary,
    basic_operators=recipes.basic_operators,
    snippet=write_code.snippet,
    script=write_code.script,
)
