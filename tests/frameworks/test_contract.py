"""What every framework of the registry must do. The expected orders are those that `make frameworks` recorded."""

import re
from pathlib import Path

import pytest

from shufflescope import Limits, Scenario
from shufflescope.analysis.findings import RULES
from shufflescope.core.meter import Meter
from shufflescope.core.seeds import seeds_of, with_seeds
from shufflescope.document import to_document
from shufflescope.files.code_out import export
from shufflescope.frameworks import DEFAULT, FRAMEWORKS
from shufflescope.reader import libraries
from shufflescope.web.assets import ROOT
from tests.frameworks.compare import NAMES, our_order
from tests.frameworks.real import outcome
from tests.frameworks.suites import FOLDERS, SUITES, oracles_of, recorded, scenario_of, suites_of
from tests.support.code import import_code

each_framework = pytest.mark.parametrize("framework", FRAMEWORKS)
WITH_A_READER = [name for name in FRAMEWORKS if Path(libraries.__file__).with_name(FOLDERS[name]).is_dir()]


@pytest.mark.parametrize("suite", NAMES)
def test_orders_are_the_real_frameworks(suite, sample):
    for scenario, real in sample.of(recorded(suite), 100):
        order = our_order(scenario)
        assert outcome(order) == real, scenario
        assert order.get("exact", True), scenario


# How many scripts of a suite are not called exact when they are read back, and how many of those give another order:
# first in the sample, then in all. Lower a count when the reader learns more. A rise means that it follows less.
INEXACT = {
    "oracles": [(10, 3), (12, 3)],
    "tf-core": [(0, 0), (0, 0)],
    "tf-full": [(2, 0), (32, 0)],
    "keras": [(0, 0), (7, 0)],
    "tf-splits": [(3, 2), (47, 26)],
    "pytorch": [(4, 0), (115, 16)],
    "pytorch-splits": [(12, 7), (196, 101)],
    "huggingface": [(15, 0), (300, 0)],
    "webdataset": [(15, 0), (300, 0)],
}


@pytest.mark.parametrize("suite", ["oracles", *SUITES])
def test_exported_code_imports_back_to_the_real_frameworks_order(suite, sample):
    inexact = different = 0
    ran = [case for case in recorded(suite) if "error" not in case[1]]
    beyond = [case for case in ran if _is_beyond_the_reader(case[0])]
    followed = [case for case in ran if not _is_beyond_the_reader(case[0])]
    for scenario, real in beyond and sample.of(beyond, 4):
        found = import_code(export(Scenario.model_validate(scenario), Meter(Limits())))
        assert not found.exact or outcome(our_order(to_document(found.scenario))) == real, scenario
    for scenario, real in followed and sample.of(followed, 15):
        code = export(Scenario.model_validate(scenario), Meter(Limits()))
        found = import_code(code)
        is_same = found.scenario is not None and outcome(our_order(to_document(found.scenario))) == real
        assert is_same or (_splits_or_wraps(scenario) and not found.exact), code
        inexact += not found.exact
        different += not is_same
    assert (inexact, different) == sample.either(*INEXACT.get(suite, [(0, 0), (0, 0)]))


def _is_beyond_the_reader(scenario):
    """The reader need not follow these, but must not call another order exact."""
    has_reader = scenario.get("framework", DEFAULT.name) in WITH_A_READER
    return "sources" in scenario["data"] or "restart" in scenario or not has_reader


def _splits_or_wraps(scenario):
    """Their scripts may come back in another form, which then must not be called exact."""
    loader, ops = scenario.get("loader", {}), scenario.get("pipeline", [])
    is_plain = all(op.keys() <= {"op", "train", "enabled"} for op in ops if op["op"] == "split")
    is_wrapped = loader.get("cycle") or loader.get("shard_batches")
    is_weighted = (loader.get("sampler") or {}).get("kind") == "balanced"
    return "split" in scenario["data"] or is_wrapped or is_weighted or not is_plain


@each_framework
def test_every_operator_is_in_the_recorded_random_scenarios(framework):
    runnable = [scenario for suite in suites_of(framework) for scenario, real in recorded(suite) if "error" not in real]
    used = {op["op"] for scenario in runnable for op in scenario.get("pipeline", []) if op.get("enabled", True)}
    assert used == set(FRAMEWORKS[framework].operators)


@each_framework
def test_its_directly_written_scripts_are_recorded_and_ran(framework):
    ran = [scenario for scenario, real in recorded("oracles") if "error" not in real]
    own = [scenario for scenario in ran if scenario.get("framework", DEFAULT.name) == framework]
    assert len(own) >= 3
    assert own == [scenario_of(oracle) for oracle in oracles_of(framework)], "run `make frameworks`"


@each_framework
def test_each_seed_is_found_and_a_new_one_changes_the_order(framework):
    tried = 0
    for document in map(scenario_of, oracles_of(framework)):
        scenario = Scenario.model_validate(document)
        assert len(seeds_of(scenario)) == len(re.findall(r"seed'", str(document))), document
        for role in seeds_of(scenario):
            changed = with_seeds(scenario, lambda other, seed, role=role: seed + (other == role))
            assert our_order(to_document(changed)) != our_order(document), (role, document)
            tried += 1
    assert tried


@each_framework
def test_its_remedies_are_for_findings_that_exist(framework):
    assert set(FRAMEWORKS[framework].remedies) <= {rule.code for rule in RULES}


def test_no_two_models_have_one_name(client):
    """The schema would give both another name, and programs rely on the released ones."""
    assert [name for name in client.get("/openapi.json").json()["components"]["schemas"] if "__" in name] == []


@pytest.mark.parametrize("framework", WITH_A_READER)
def test_its_sample_code_imports_as_its_own(framework):
    assert import_code(FRAMEWORKS[framework].sample_code).scenario.framework == framework


@each_framework
def test_no_script_template_or_style_names_it(framework):
    own = FRAMEWORKS[framework]
    names = re.compile("|".join(map(re.escape, [own.name, own.label, own.modelled.split()[0]])), re.IGNORECASE)
    files = [path for folder in ("static", "templates") for path in (ROOT / folder).rglob("*.*")]
    assert files
    assert [path.name for path in files if names.search(path.read_text(encoding="utf-8"))] == []
