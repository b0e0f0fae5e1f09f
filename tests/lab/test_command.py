import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

PASSES = 'check = [{ entity = "scout", always = "alive" }]\n'
FAILS = 'check = [{ entity = "scout", never = "tick == 7" }]\n'
MANUAL = Path(__file__).parents[2] / "docs" / "lab.md"


def test_a_scenario_runs_in_four_rotations_for_each_seed_and_leaves_only_its_report(write, mobkit):
    code, out, _ = mobkit("lab", write(f"seeds = 2\n{PASSES}"), "--json")
    report = json.loads(out)
    assert (code, report["cases"], report["passed"], report["failed"]) == (0, 8, 8, 0)
    assert [(r["seed"], r["rotation"]) for r in report["results"]] == [
        (s, r) for s in (0, 1) for r in (0, 90, 180, 270)
    ]
    assert sorted(path.name for path in Path("lab-results").iterdir()) == ["report.html", "report.json"]


def test_a_failure_keeps_its_trace_and_its_command_runs_it_again(write, mobkit):
    write(PASSES, "good")
    write(FAILS, "bad one")
    code, out, _ = mobkit("lab", "trials", "--seed", 9)
    assert code == 1
    assert "tick 7: scout: never tick == 7: it is true" in out
    assert "8 cases: 4 passed, 4 failed" in out
    result = json.loads(Path("lab-results/report.json").read_text())["results"][1]
    [trail] = json.loads(Path("lab-results", result["trace"]).read_text())["trace"]
    assert trail["ticks"][-1] == {"tick": 7, "position": [0.5, 0, 0.5], "route": "idle", "running": []}

    code, out, _ = mobkit(*shlex.split(result["rerun"])[1:], "--json")
    [again] = json.loads(out)["results"]
    assert (code, again["case"], again["state_hash"]) == (1, "trials/bad one:90:9", result["state_hash"])


def test_a_dead_worker_or_an_exception_is_an_error_of_that_case_alone(write, unlucky, mobkit):
    plugin = unlucky({1: "os._exit(0)", 2: "raise RuntimeError('out of luck')"})
    path = write(f"seeds = 4\n{PASSES}")
    code, out, _ = mobkit("lab", path, "--plugin", plugin, "--case", "*:90:*", "--json", "--workers", 1)
    report = json.loads(out)
    assert [result["outcome"] for result in report["results"]] == ["passed", "error", "error", "passed"]
    assert (code, report["failed"], report["errors"]) == (1, 2, 2)
    assert "died" in report["results"][1]["error"]
    assert "RuntimeError: out of luck" in report["results"][2]["error"]


def test_junit_shows_passes_failures_and_missing_cases_and_text_stays_text(write, mobkit):
    write(rf"""
        variants.good.{PASSES}
        variants."../<&>\u001b".check = [{{ entity = "scout", never = "true", about = "]]>\u001b[31m" }}]
    """)
    Path("trials/suite.toml").write_text('required = ["meadow", "meadow/good", "meadow/lost", "gone"]')
    code, out, _ = mobkit("lab", "trials", "--junit", "ci/lab.xml", "--out", "kept")
    suite = ElementTree.parse("ci/lab.xml").find("testsuite")
    assert (code, suite.get("tests"), suite.get("failures"), suite.get("errors")) == (1, "10", "4", "2")
    assert [case.get("name") for case in suite.findall("testcase[error]")] == ["trials/meadow/lost", "trials/gone"]
    assert r"]]>\x1b[31m" in suite.find("testcase/failure").get("message")
    assert "\x1b" not in out
    assert len(list(Path("kept/traces").iterdir())) == 4


def test_no_cases_is_a_failure(write, mobkit):
    code, out, err = mobkit("lab", "trials", "--json", "--junit", "lab.xml")
    assert (code, json.loads(out)["cases"], json.loads(out)["ok"]) == (1, 0, False)
    assert "no cases" in err
    assert ElementTree.parse("lab.xml").getroot().get("errors") == "1"


@pytest.mark.parametrize("command", ["lab", "check"])
@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "check: a scenario needs at least one"),
        (PASSES + "evnt = []", "evnt: unknown key 'evnt'; did you mean 'event'?"),
        (PASSES + "seeds = 1001", "seeds: give a number from 1 to 1000"),
        (PASSES + "variants.long.ticks = 1e9", "(variant long): ticks: should be less than or equal to 1000000"),
        (PASSES.replace("scout", "scoot"), "check[0].entity: unknown entity 'scoot'; did you mean 'scout'?"),
        (PASSES.replace("alive", "alvie"), "check[0].always: unknown fact 'alvie'; did you mean 'alive'?"),
        (PASSES.replace("alive", ""), "check[0].always: cannot read the condition"),
        (PASSES.replace("alive", "insde([0, 0, 0])"), "unknown function 'insde'; did you mean 'inside'?"),
        (PASSES.replace("alive", "inside(0, 0, 0)"), "inside takes a cell, or two"),
        (PASSES.replace("alive", "inside([99, 0, 0])"), "is outside the terrain"),
        (PASSES.replace("alive", "distance(print(1))"), "distance takes a point"),
        (PASSES.replace("alive", "target.position.x > 0"), "would change with the rotation"),
        (PASSES.replace("always", 'never = "0", always'), "check[0]: give one of"),
        (PASSES.replace("always", "to = 41, always"), "check[0].to: the run ends at tick 40"),
        (PASSES.replace("always", 'after = "", always'), "check[0].after: cannot read"),
        ('check = [{ always = "alive" }]', "check[0]: give either `entity`"),
        (PASSES + 'event = [{ do = "walkto" }]', "event[0].do: unknown event 'walkto'; did you mean 'walk_to'?"),
        (PASSES + 'event = [{ do = "stop", entity = "scout", tick = 40 }]', "event[0].tick: it must come before"),
        (PASSES + 'event = [{ do = "spawn", mob = "zombi" }]', "event[0].mob: unknown mob 'zombi'"),
        (PASSES + 'event = [{ do = "fill", from = [0, 0, 0], block = "ston" }]', "event[0].block: unknown block"),
    ],
)
def test_bad_input_names_the_file_the_key_and_the_fix(write, mobkit, command, text, complaint):
    code, out, err = mobkit(command, write(text))
    assert (code, out) == (2, "")
    assert "meadow.toml" in err
    assert complaint in err


def test_an_unknown_suite_or_case_is_bad_input(mobkit):
    code, _, err = mobkit("lab", "navigaton")
    assert (code, "did you mean 'navigation'?" in err) == (2, True)
    code, _, err = mobkit("lab", "navigation", "--case", "navigation/fence_is_walked_round:91:0")
    assert (code, "did you mean 'navigation/fence_is_walked_round:90:0'?" in err) == (2, True)


def test_too_many_cases_are_refused(write, mobkit):
    code, _, err = mobkit(
        "lab", write(f"seeds = 1000\n{PASSES}" + "".join(f"variants.v{n} = {{}}\n" for n in range(26)))
    )
    assert (code, err) == (2, "there are 104,000 cases, and one run can have 100,000\n")


def test_check_tells_scenarios_from_scenes_and_suites(write, mobkit):
    write(PASSES)
    Path("trials/plain.toml").write_text("seed = 1")
    Path("trials/suite.toml").write_text('required = ["meadow"]')
    code, out, _ = mobkit("check", "trials")
    assert (code, re.findall(r"ok \((\w+)\)", out)) == (0, ["scenario", "scene", "suite"])


def test_the_manuals_example_runs(tmp_path):
    for name, language in (("wall.toml", "toml"), ("example.py", "python")):
        (tmp_path / name).write_text(re.search(f"```{language}\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1])
    assert subprocess.check_output([sys.executable, "example.py"], cwd=tmp_path, text=True) == "4 of 4\n1 []\n"
