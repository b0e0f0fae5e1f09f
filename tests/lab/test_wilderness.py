import itertools
import json
import math
import os
from pathlib import Path

import pytest

from mobkit import lab
from mobkit.lab.wilderness import land
from mobkit.lab.wilderness.sites import SITES, Zone
from mobkit.lab.wilderness.target_route import TargetRoute

SUITE = lab.built_in_suites()["wilderness"]
IN_FULL = "MOBKIT_DAYS" in os.environ  # as under `make sweep`
STATUE = 'hunter = "statue"\n[mobs.statue]'


@pytest.fixture
def outing(tmp_path):
    def outing(text="", minutes=1):
        path = tmp_path / "outing.toml"
        path.write_text(f"seeds = [1337]\n[wilderness]\nminutes = {minutes}\n{text}")
        return path

    return outing


@pytest.fixture
def pursue(outing):
    return lambda text="", minutes=1: lab.Pursuit(lab.load_outing(outing(text, minutes)))


def reasons(pursuit):
    return [(failure.check, failure.reason) for failure in pursuit.failures]


def steps(pursuit, ticks):
    for _ in range(ticks):
        if not pursuit.is_over:
            pursuit.step()


def round_target(pursuit, radius, low, high, block):
    x, y, z = map(math.floor, pursuit.target.feet)
    pursuit.sim.fill((x - radius, y + low, z - radius), (x + radius, y + high, z + radius), block)


@pytest.mark.sweep
def test_the_architect_passes_the_wilderness():
    report = lab.run("wilderness", **{} if IN_FULL else {"case": "*/shelter_breach:0:7", "workers": 1})
    assert [(result.case, result.reasons) for result in report.results if result.failed] == []
    assert (report.passed, report.observed) == ((24, 6) if IN_FULL else (1, 0))
    assert len({(r.seed, r.details["fingerprint"]) for r in report.results}) == (3 if IN_FULL else 1)


def test_the_scenarios_have_their_full_length():
    minutes = {path.stem: lab.load_outing(path).course.minutes for path in SUITE.glob("*") if path.stem != "suite"}
    assert minutes == {
        **{"surface": 3, "caves": 5, "shelter_open": 5, "shelter_breach": 5, "changing": 8},
        **{"construction": 15, "weather": 15, "endurance": 30, "roam": 10, "player": 30},
    }


def test_the_land_follows_from_its_seed_is_restored_for_each_run_and_is_refused_if_it_drifts(pursue):
    first = pursue(STATUE)
    round_target(first, 1, -3, -2, "gold_block")
    assert land.fingerprint(first.sim.terrain) != first.land.fingerprint
    assert land.fingerprint(pursue(STATUE).sim.terrain) == land.prepare.__wrapped__(1337).fingerprint
    assert land.prepare(7).fingerprint != first.land.fingerprint
    drifted = land.prepare.__wrapped__(1337)
    drifted.blocks[0, -1, 0] = drifted.blocks[0, 0, 0]
    with pytest.raises(RuntimeError, match="drifted"):
        drifted.restore(first.sim.terrain)


@pytest.mark.parametrize("seed", [0, -5, 2026, 65537, 2**63 - 1])
def test_on_any_seed_every_waypoint_can_be_walked_to_and_no_station_can_once_it_is_shut(seed):
    pursuit = lab.Pursuit(lab.load_outing(SUITE / "endurance.toml"), seed)
    sim, target_route = pursuit.sim, TargetRoute(pursuit.sim, pursuit.land, pursuit.course)
    stops = [
        pursuit._footing(stop) for stop in itertools.takewhile(lambda _: not target_route.events, target_route.stops())
    ]
    assert len(stops) > 60 and all(path.reached for path in sim.find_paths("quarry", stops[:-1], stops[1:]))
    for name in pursuit.course.shuts:
        site, origin = SITES[name], pursuit.land.origins[name]
        for zone, block in site.station.fills:
            sim.fill(zone.moved(*origin)[:3], zone.moved(*origin)[3:], block)
        outside, inside = (Zone(*stop[:3], 0, 0, 0).moved(*origin)[:3] for stop in site.walk[:2])
        assert not sim.find_path("architect", outside, inside, max_range=24).reached, name


def test_the_target_is_only_ever_told_where_to_go_and_healed(pursue):
    pursuit = pursue()
    history = pursuit.sim.keep_history(None)
    assert pursuit.target.health == 100
    steps(pursuit, 400)
    assert {given.order for given in history.inputs()} == {"walk_to", "set", "give_effect"}
    assert {given.arguments["component"] for given in history.inputs() if given.order == "set"} == {"Health"}
    assert not any(keyframe.forced for tick, keyframe in history.keyframes.items() if tick)
    assert pursuit.outcome == "aborted"


def test_a_good_last_minute_does_not_rescue_a_bad_first(pursue):
    pursuit = pursue(minutes=3)
    pursuit.sim.set(pursuit.hunter.entity, "Attributes", speed=0.0)
    steps(pursuit, 1200)
    pursuit.sim.set(pursuit.hunter.entity, "Attributes", speed=0.25)
    assert pursuit.finish() == "failed"
    assert [minute.grade for minute in pursuit.grader.minutes][::2] == ["failed", "passed"]
    assert reasons(pursuit)[:2] == [
        ("the hunter", "it made no progress for 600 ticks"),
        ("minute 1", "the hunter landed no hit"),
    ]


def test_a_hit_that_takes_no_health_is_none(pursue):
    pursuit = pursue("[mobs.architect]\nextends = 'architect'\nattributes.attack_damage = 0")
    pursuit.finish()
    assert ("minute 1", "the hunter landed no hit") in reasons(pursuit)


def test_a_run_too_short_for_its_events_is_incomplete(pursue):
    pursuit = pursue()
    assert (pursuit.finish(), reasons(pursuit)) == (
        "scenario_incomplete",
        [("required", "time ran out before a lap was walked")],
    )


def test_breaking_anything_fails_where_nothing_may_be_broken(pursue):
    pursuit = pursue('circuit = false\nvisits = ["shelter"]\nshuts = ["shelter"]\nmay_break = 0')
    assert pursuit.finish() == "failed"
    assert "beyond the 0 blocks allowed" in reasons(pursuit)[0][1]


def test_a_hunter_that_falls_into_the_ravine_fails_at_once(pursue):
    pursuit = pursue(STATUE)
    x, y, z = pursuit.land.origins["ravine"]
    pursuit.sim.teleport(pursuit.hunter.entity, (x + 8, y, z + 2))
    assert (pursuit.finish(), pursuit.sim.tick < 30) == ("failed", True)
    assert "fell into the ravine" in reasons(pursuit)[0][1]


def test_a_spinning_hunter_fails_on_its_third_warning(pursue):
    pursuit = pursue(STATUE)
    for tick in range(600):
        pursuit.sim.drive(pursuit.hunter.entity, yaw=10.0 * tick)
        pursuit.step()
    assert ("the hunter", "it drew 3 warnings for spinning") in reasons(pursuit)


def test_a_target_in_a_pit_is_left_there_and_runs_out_of_detours(pursue):
    pursuit = pursue(STATUE)
    round_target(pursuit, 2, -5, -1, "stone")
    round_target(pursuit, 1, -4, 2, "air")
    top = pursuit.target.feet[1]
    assert (pursuit.finish(), reasons(pursuit)[0][0]) == ("target_failed", "the target")
    assert "3 detours" in reasons(pursuit)[0][1] and pursuit.target.feet[1] < top - 3


def test_bouncing_on_one_spot_is_no_progress(pursue):
    pursuit = pursue(STATUE)
    guide, heights = pursuit.guide, set()
    guide.send(pursuit.hunter.feet, 1.0)
    while not guide.failure:
        pursuit.sim.drive(pursuit.target.entity, jump=True)
        pursuit.sim.step()
        pursuit.target.look()
        guide._time_stall()
        heights.add(round(pursuit.target.feet[1]))
    assert (pursuit.sim.tick, len(guide.warnings), len(heights) > 1) == (400, 1, True)


def test_a_target_that_is_held_up_is_sent_round_by_the_best_side_point_that_leads_on(pursue):
    pursuit = pursue(STATUE)
    steps(pursuit, 5)
    for _ in range(100):  # Something holds it, as a step that its planner misjudged would.
        pursuit.sim.set(pursuit.target.entity, "Attributes", speed=0.0)
        pursuit.step()
    waypoint, side = pursuit.guide.waypoint, pursuit.sim.route(pursuit.target.entity).goal
    assert pursuit.guide.detours == 1 and side != waypoint
    assert math.dist(side, waypoint) < math.dist(pursuit.target.feet, waypoint)
    assert pursuit.guide.find_detour() not in (None, side)
    pursuit.sim.set(pursuit.target.entity, "Attributes", speed=0.5)
    steps(pursuit, 200)
    assert pursuit.guide.waypoint != waypoint and not pursuit.failures


def test_the_command_tells_observed_runs_and_harness_errors_from_passes_and_records_a_failure(
    outing, unlucky, mobkit, tmp_path
):
    plugin = unlucky({2: "assert world.clock.tick < 50"})
    path = outing(f'target = "roaming"\n{STATUE}')
    path.write_text(path.read_text().replace("[1337]", "[1337, 2]"))
    code, out, _ = mobkit("lab", path, "--plugin", plugin, "--json", "--workers", 1, "--out", tmp_path / "out")
    report = json.loads(out)
    assert [result["outcome"] for result in report["results"]] == ["observed", "harness_error"]
    assert (code, report["passed"], report["observed"], report["errors"]) == (1, 0, 1, 1)
    bundle = Path(tmp_path, "out", report["results"][1]["recording"])
    assert (bundle / "movement.tsv").is_file() and mobkit("verify", bundle, "--plugin", plugin)[0] == 0


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('visits = ["caev"]', "wilderness.visits: unknown site 'caev'; did you mean 'cave'?"),
        ('shuts = ["tower"]', "wilderness.shuts: unknown site"),
        ('hunter = "architet"', "did you mean 'architect'?"),
        ("circuit = false", "there must be `visits`"),
    ],
)
def test_a_bad_scenario_names_the_key_and_the_fix(outing, mobkit, text, complaint):
    code, _, err = mobkit("check", outing(text))
    assert (code, complaint in err) == (2, True)
