"""The registry of frameworks. Nothing else may import one, or ask which one made a run. Private."""

from dataclasses import replace

from ..core.advice import possible_changes
from ..core.limits import check_counts
from ..core.meter import MERGE, Meter
from ..core.options import DEFAULT_OPTIONS, RunOptions
from ..core.restart import check_reached, spliced
from ..core.run import Run
from ..core.scenario import BaseScenario
from . import grain, huggingface, pytorch, tfdata, webdataset
from .interface import Framework

# The first is the default, and the page opens on its first example.
FRAMEWORKS: dict[str, Framework] = {
    each.name: each
    for each in (tfdata.FRAMEWORK, pytorch.FRAMEWORK, huggingface.FRAMEWORK, webdataset.FRAMEWORK, grain.FRAMEWORK)
}
DEFAULT = next(iter(FRAMEWORKS.values()))


def framework_of(scenario: BaseScenario) -> Framework:
    return FRAMEWORKS[scenario.framework]


def execute(scenario: BaseScenario, meter: Meter, options: RunOptions = DEFAULT_OPTIONS) -> Run:
    check_counts(scenario, meter.limits)
    meter.start_run()
    framework = framework_of(scenario)
    meter.possible = possible_changes(scenario, has_steps="steps_per_epoch" in framework.loop_fields)
    run = framework.execute(scenario, meter, options)
    if scenario.restart and framework.resume and options.dies:
        check_reached(scenario.restart, run)
        meter.start_run()
        run = spliced(run, framework.resume(scenario, meter, replace(options, trace=None), run), scenario.restart)
    if len(run.train) > 1:
        meter.charge(MERGE * sum(len(epoch.rows) for stream in run.train for epoch in stream.epochs))
    return run


def labels_in_words() -> str:
    """The labels of the frameworks whose code is read, as a phrase, such as "A, B or C"."""
    *others, last = (each.label for each in FRAMEWORKS.values() if each.sample_code)
    return f"{', '.join(others)} or {last}" if others else last
