import tomllib

import pytest

from mobkit import lab

SUITE = lab.built_in_suites()["mobs"]
REQUIRED = [f"mobs/{name}" for name in tomllib.loads((SUITE / "suite.toml").read_text())["required"]]


@pytest.fixture(scope="module")
def report():
    return lab.run("mobs")


@pytest.mark.parametrize("scenario", REQUIRED)
def test_a_mob_shows_its_signature_in_every_rotation(report, scenario):
    results = [result for result in report.results if result.scenario == scenario]
    assert {result.case: result.reasons for result in results if not result.passed} == {}
    assert {result.rotation for result in results} == {0, 90, 180, 270}


def test_the_suite_requires_every_scenario_that_it_has(report):
    assert {result.scenario for result in report.results} == set(REQUIRED)
