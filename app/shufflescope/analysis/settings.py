"""A scenario in the words of the page's cards: to name it, and to tell two apart."""

from collections import Counter
from collections.abc import Iterator

from ..core.fields import Control, Model, controls_of
from ..core.operator import weights_in
from ..core.scenario import enabled
from ..core.words import count, listed, size_text
from ..document import Scenario
from ..frameworks import framework_of


def name_of(scenario: Scenario) -> str:
    """Such as "tf.data, 13 rows: shuffle(13, seed=42), batch(4), repeat". With its seeds, it can be made again."""
    steps = []
    for _, op in enabled(scenario):
        sizes = [str(getattr(op, name)) for name, each in controls_of(type(op)).items() if _is_size(each)]
        sizes += [f"seed={seed}"] if (seed := getattr(op, "seed", None)) is not None else []
        sizes = [_weights(weights), *sizes] if (weights := weights_in(op)) else sizes
        steps.append(
            op.op + f"({', '.join(sizes)})" * bool(sizes) + f" on {listed(op.sources or [])}" * bool(op.sources)
        )
    if loader := framework_of(scenario).loader and scenario.loader:
        usual = type(loader)()
        given = {
            name: each
            for name, each in controls_of(type(loader)).items()
            if getattr(loader, name) != getattr(usual, name)
        }
        arguments = ", ".join(f"{name}={_text(getattr(loader, name), each)}" for name, each in given.items())
        samplers = [weights_in(each) for _, each in loader if isinstance(each, Model)]
        arguments += "".join(f", weights={_weights(each)}" for each in samplers if each)
        steps.append(f"{loader.card_title}({arguments})")
    data = count(scenario.data.size, "row") + f" ({_sources(scenario)})" * bool(scenario.data.sources)
    data += ", pre-shuffled" * (scenario.data.preshuffle_seed is not None)
    data += f", {scenario.data.train_size:,} for training" * (scenario.data.split is not None)
    data += "" if scenario.global_seed is None else f", global seed {scenario.global_seed}"
    dies = ""
    if restart := scenario.restart:
        how = _text(restart.restore, controls_of(type(restart))["restore"])
        dies = f"; restart after {count(restart.step, 'step')} of epoch {restart.epoch + 1:,}, {how}"
    return f"{framework_of(scenario).label}, {data}: {', '.join(steps) or 'no operators'}{dies}"


def _sources(scenario: Scenario) -> str:
    sources = scenario.data.sources or ()
    return ", ".join(f"{each.name} {each.size:,}" + f" in {each.files:,} files" * (each.files > 1) for each in sources)


def _weights(weights: list[float]) -> str:
    return f"[{', '.join(f'{each:g}' for each in weights)}]"


def _is_size(control: Control) -> bool:
    return bool(control.slider or control.initial) and not control.unit and not control.more and control.empty != "none"


def changed_settings(before: Scenario, after: Scenario) -> dict[str, tuple[str, str]]:
    """The settings that differ. Those of an operator or a loader that only one of the two has are left out."""
    old, new = dict(_settings(before)), dict(_settings(after))
    return {name: (old[name], new[name]) for name in old if name in new and old[name] != new[name]}


def _settings(scenario: Scenario) -> Iterator[tuple[str, str]]:
    yield "Operators", ", ".join(op.op for _, op in enabled(scenario)) or "none"
    yield from _fields(scenario, "")
    yield from _fields(scenario.data, "")
    yield "Sources", _sources(scenario) or "one"
    yield "Restart", "on" if scenario.restart else "off"
    yield from _fields(scenario.restart, " of the restart") if scenario.restart else ()
    yield "Split", "on" if scenario.data.split else "off"
    yield from _fields(scenario.data.split, " of the data's split") if scenario.data.split else ()
    labels = scenario.data.labels
    yield "Classes", "none" if labels is None else f"{labels.classes:,}, sorted" if labels.classes else "your labels"
    seen: Counter[str] = Counter()
    for _, op in enabled(scenario):
        seen[op.op] += 1
        whose = f" of {op.op}" + f" no. {seen[op.op]}" * (seen[op.op] > 1)
        yield from _fields(op, whose)
        yield f"Sources{whose}", listed(op.sources or ["all"])
    if loader := framework_of(scenario).loader:
        yield from _fields(scenario.loader or loader(), f" of the {loader.card_title}")


def _fields(model: Model, whose: str) -> Iterator[tuple[str, str]]:
    for name, control in controls_of(type(model)).items():
        value = getattr(model, name)
        yield control.label + whose, _text(value, control)
        if isinstance(value, Model):
            yield from _fields(value, f" of the {control.label.lower()}")


def _text(value: object, control: Control) -> str:
    if isinstance(value, Model):
        return str(getattr(value, value.always_written[0]))
    if value is None:
        return control.empty or "None"
    if isinstance(value, list):
        return _weights(value)
    if isinstance(value, int) and not isinstance(value, bool) and control.unit != "seed":
        return size_text(value) if control.unit == "bytes" else f"{value:,}"
    return control.choice_labels.get(str(value), str(value))
