import shutil
import tomllib

import pytest

from mobkit import lab

SUITE = lab.built_in_suites()["navigation"]
REQUIRED = [f"navigation/{name}" for name in tomllib.loads((SUITE / "suite.toml").read_text())["required"]]


@pytest.fixture(scope="module")
def report():
    return lab.run("navigation")


@pytest.mark.parametrize("scenario", REQUIRED)
def test_a_navigation_scenario_passes_in_every_rotation(report, scenario):
    results = [result for result in report.results if result.scenario == scenario]
    assert {result.case: result.reasons for result in results if not result.passed} == {}
    assert {result.rotation for result in results} == {0, 90, 180, 270}


def test_the_suite_requires_every_scenario_that_it_has(report):
    assert {result.scenario for result in report.results} == set(REQUIRED)


@pytest.mark.parametrize(
    ("name", "right", "wrong", "broken"),
    [
        ("fence_is_walked_round", '"oak_fence"', '"stone"', "just.jumped"),
        ("slab_is_no_step_to_a_high_ledge", "from = [4, 0, 0]", "from = [9, 0, 0]", "arrived"),
        ("open_door_has_a_leaf", "facing=north", "facing=east", "position.z"),
        ("low_tunnel_admits_what_fits", "height = 1.7", "height = 1.85", "arrived"),
        ("ladder_is_left_at_the_top", "ladder[facing=west]", "air", "arrived"),
        ("corner_gap_is_no_exit", "from = [3, 0, 3]", "from = [3, 0, 2]", "plans_through"),
        ("crowd_stays_out_of_the_walls", "at = [0.3,", "at = [-0.1,", "in_block"),
        ("thin_floor_holds_at_any_speed", '"stone"', '"air"', "position.y >= 0"),
    ],
)
def test_a_wrong_layout_fails(tmp_path, name, right, wrong, broken):
    path = shutil.copytree(SUITE, tmp_path / "navigation") / f"{name}.toml"
    path.write_text(path.read_text().replace(right, wrong))
    failures = lab.Trial(lab.load_scenarios(path)[0], rotation=90).finish()
    assert [failure for failure in failures if broken in failure.check]
