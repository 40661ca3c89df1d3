"""From a scenario to the rows that its framework delivers, in numpy alone. Private."""

from ..scenario.document import Scenario
from ..scenario.limits import check_counts
from . import pytorch, tfdata
from .meter import Meter
from .run import Run

_FRAMEWORKS = {"tf.data": tfdata, "pytorch": pytorch}
MODELLED: dict[str, str] = {name: framework.MODELLED for name, framework in _FRAMEWORKS.items()}


def execute(scenario: Scenario, meter: Meter, entropy: int = 0) -> Run:
    """`entropy` stands in for what the system gives a framework that has no seed."""
    check_counts(scenario, meter.limits)
    meter.start_run()
    run: Run = _FRAMEWORKS[scenario.framework].execute(scenario, meter, entropy)
    return run
