from shufflescope.analysis.findings import RULES
from shufflescope.analysis.titles import FINDING_TITLES


def test_every_rule_has_a_short_title_of_its_own():
    assert list(FINDING_TITLES) == [rule.code for rule in RULES]
    assert len(set(FINDING_TITLES.values())) == len(RULES)
    assert max(map(len, FINDING_TITLES.values())) <= 32
