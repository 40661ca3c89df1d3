"""The scenario of any file."""

from ..document import Scenario
from .inputs import Inputs, is_scenario, naming, read_text


def runnable(name: str, inputs: Inputs) -> tuple[Scenario, bool]:
    """It, and whether it is all that the file says."""
    text = read_text(name)
    with naming(name):
        if is_scenario(name, text):
            return inputs.scenario(text), True
        from . import scripts

        return scripts.runnable(name, text, inputs)
