"""tf.data, with Keras's fit."""

from pathlib import Path

from ..interface import Framework
from . import check, engine, fixes, intent, model, recipes, write_code

FRAMEWORK = Framework(
    name=model.NAME,
    label="tf.data",
    modelled=engine.MODELLED,
    examples=Path(__file__).with_name("examples.toml"),
    sample_code="ds = tf.data.Dataset.range(100).shuffle(10, seed=1).batch(8)",
    operators=model.OPERATORS,
    loop_fields=("steps_per_epoch", "loop"),
    check=check.check,
    execute=engine.execute,
    resume=engine.resume,
    outline=engine.outline,
    intent=intent.intent_of,
    remedies=fixes.REMEDIES,
    from_summary=recipes.from_summary,
    new_shuffle=recipes.new_shuffle,
    largest_buffer=model.LARGEST_BUFFER,
    basic_operators=recipes.basic_operators,
    snippet=write_code.snippet,
    script=write_code.script,
)
