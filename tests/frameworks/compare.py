"""`make frameworks`: runs random scenarios under the real frameworks, compares, and records the fixtures."""

import argparse
import json
import random
import sys
from contextlib import ExitStack

from shufflescope import Scenario, ScenarioError, simulate
from shufflescope._result import order_of
from shufflescope.core.limits import Limits
from shufflescope.core.meter import Meter
from shufflescope.document import to_document
from shufflescope.files.code_out import export
from shufflescope.frameworks import DEFAULT, FRAMEWORKS
from shufflescope.lessons.examples import examples
from tests.frameworks.real import FIXTURES, interpreter, outcome, real_order
from tests.frameworks.suites import SUITES, oracles_of, scenario_of

NAMES = ["oracles", "examples", "format-1", *SUITES]
STORED = sorted(FIXTURES.with_name("format-1").glob("*.json"))  # as users saved them; never edit these
ROOMY = Limits(work=10 * Limits().work)  # a refusal at the limit would say nothing of the order


def our_order(document):
    try:
        return order_of(simulate(Scenario.model_validate(document), limits=ROOMY)).model_dump()
    except ScenarioError as error:
        return {"error": str(error)}


def cases_of(name, seed, times):
    """Each scenario of a suite, with its directly written script if it has one."""
    if name == "oracles":
        return [(scenario_of(path), path.read_text()) for framework in FRAMEWORKS for path in oracles_of(framework)]
    if name == "examples":
        documents = [to_document(example.scenario) for example in examples()]
    elif name == "format-1":
        documents = [json.loads(path.read_text(encoding="utf-8")) for path in STORED]
    else:
        (draw, count), rng = SUITES[name], random.Random(f"{name} {seed}")
        documents = [draw(rng) for _ in range(count * times)]
    return [(document, None) for document in documents]


def order_by_export(execute, document, ours):
    real = real_order(execute, document)
    # The export takes its steps from our engine; where that changes the script, run that one too.
    exported = export(Scenario.model_validate(document), Meter(ROOMY)) if "error" not in ours else None
    if exported and exported != execute.last and execute(exported) != ours:
        return {"error": "the exported script prints something else"}
    return real


def compare(interpreters, name, given, record):
    cases, differing, racing = [], 0, 0
    for document, oracle in given:
        ours = our_order(document)
        if ours.get("exact") is False:
            racing += 1
            continue
        execute = interpreters[document.get("framework", DEFAULT.name)]
        real = execute(oracle) if oracle else order_by_export(execute, document, ours)
        cases.append({"scenario": document, **outcome(real)})
        if outcome(ours) != outcome(real):
            differing += 1
            print(f"DIFFERS: {json.dumps(document)}\n  real: {str(real)[:300]}\n  ours: {str(ours)[:300]}")
    failing = sum("error" in case for case in cases)
    print(f"{name}: {len(cases) - differing} of {len(cases)} agree ({failing} errors); {racing} not exact, left out")
    if record:
        lines = (json.dumps(case, separators=(",", ":")) + "\n" for case in cases)
        (FIXTURES / f"{name}.jsonl").write_text("".join(lines))
    return differing


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", required=True, help="an interpreter that has the frameworks")
    parser.add_argument("--seed", type=int, default=0, help="fixtures are recorded with seed 0 only")
    parser.add_argument("--times", type=int, default=1, help="so many times the usual number of scenarios")
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES)
    args = parser.parse_args()
    differing = 0
    for name in args.only:
        with ExitStack() as running:
            # One for each framework: a DataLoader's forked workers do not survive TensorFlow's threads.
            interpreters = {framework: running.enter_context(interpreter(args.python)) for framework in FRAMEWORKS}
            cases = cases_of(name, args.seed, args.times)
            differing += compare(interpreters, name, cases, record=args.seed == 0 and args.times == 1)
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
