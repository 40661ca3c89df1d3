"""PyTorch's own datasets: map-style with a sampler, plain iterables, and DataPipes."""

from pathlib import Path

from ..interface import Framework
from . import check, engine, fixes, intent, model, recipes, write_code

FRAMEWORK = Framework(
    name=model.NAME,
    label="PyTorch",
    modelled=engine.MODELLED,
    examples=Path(__file__).with_name("examples.toml"),
    sample_code="loader = DataLoader(range(100), batch_size=8, shuffle=True)",
    operators=model.OPERATORS,
    loader=model.Loader,
    prominent_fields=("global_seed", "replicas"),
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
