import json

import pytest
from typer.testing import CliRunner

from mobkit import InputError
from mobkit.cli.main import app

BED = "red_bed[part=head]"
MOBS = """
[mobs.lodger.brain]
core = [{ do = "release", memory = "home", when = "burning" }, { do = "claim", memory = "home", site = "home" }]
[mobs.gossip.brain]
core = [{ do = "claim", memory = "meeting_point", site = "meeting_point" }]
[mobs.farmer.brain]
core = [
    { do = "claim", memory = "job_site", site = "job_site", blocks = ["composter"] },
    { do = "go_to", memory = "job_site", within = 1.5, patience = 60 },
]
"""


@pytest.fixture
def town(scene):
    return scene(MOBS)


def held(sim, mobs, memory="home"):
    return [sim.explain(mob).memories.get(memory) for mob in mobs]


def test_each_bed_goes_to_one_mob_and_the_nearest_is_taken_first(town):
    for cell in [(3, 0, 0), (-20, 0, 20), (12, 0, -17)]:
        town.set_block(cell, BED)
    town.set_block((2, 0, 0), "red_bed[part=foot]")
    first = town.spawn("lodger", at=(0.5, 0, 0.5))
    town.step(45)
    assert held(town, [first]) == [(3, 0, 0)]
    others = [town.spawn("lodger", at=(0.5, 0, z)) for z in (2, 4, 6)]
    town.step(130)
    assert sorted(held(town, others), key=str) == [(-20, 0, 20), (12, 0, -17), None]


def test_a_bell_has_thirty_two_tickets(town):
    town.set_block((0, 0, 0), "bell")
    crowd = town.spawn_many("gossip", 40)
    town.step(90)
    assert held(town, crowd, "meeting_point").count((0, 0, 0)) == 32


@pytest.mark.parametrize("how", ["death", "removal", "release"])
def test_a_ticket_comes_free_again(town, how):
    town.set_block((3, 0, 0), BED)
    owner = town.spawn("lodger", at=(0.5, 0, 0.5))
    town.step(45)
    heir = town.spawn("lodger", at=(0.5, 0, 9.5))
    town.step(45)
    assert held(town, [owner, heir]) == [(3, 0, 0), None]
    if how == "death":
        town.hurt(owner, 100)
    elif how == "removal":
        town.remove(owner)
    else:
        town.set_block((0, 0, 0), "fire")
    town.until(lambda: held(town, [heir]) == [(3, 0, 0)], 65)


def test_a_broken_bed_is_forgotten_and_a_new_one_found(town):
    town.set_block((3, 0, 0), BED)
    mob = town.spawn("lodger", at=(0.5, 0, 0.5))
    town.step(45)
    assert held(town, [mob]) == [(3, 0, 0)]
    town.set_block((3, 0, 0), "air")
    town.step()
    assert held(town, [mob]) == [None]
    town.set_block((-9, 0, 9), BED)
    town.until(lambda: held(town, [mob]) == [(-9, 0, 9)], 45)


def test_a_site_out_of_reach_is_passed_over_for_the_next(town):
    town.set_block((1, 0, 3), "loom")
    town.set_block((3, 5, 0), "composter")
    town.set_block((-20, 0, -20), "composter")
    mob = town.spawn("farmer", at=(0.5, 0, 0.5))
    town.until(lambda: held(town, [mob], "job_site") == [(-20, 0, -20)], 45)
    town.until(lambda: town.holds(mob, "job_site.distance < 2.5 and job_site.block == 'composter'"), 400)


def test_claims_replay_from_a_snapshot_and_on_any_number_of_threads(scene):
    hashes = set()
    for threads in (1, 2):
        sim = scene(f"max_cramming = 0\n{MOBS}", threads=threads)
        sim.fill((-20, 0, -20), (20, 0, -10), BED)
        sim.spawn_many("lodger", 2100)
        sim.step(30)
        saved = sim.snapshot()
        for _ in range(2):
            sim.step(30)
            hashes.add(sim.state_hash())
            sim.restore(saved)
    assert len(hashes) == 1


def test_the_explain_command_reports_a_named_mob_at_a_tick(tmp_path):
    path = tmp_path / "town.toml"
    path.write_text(
        f"""terrain = {{ kind = "flat", origin = [-8, -8, -8], size = [16, 16, 16] }}
        fill = [{{ from = [3, 0, 0], block = "{BED}" }}]
        spawn = [{{ mob = "lodger", name = "guest", at = [0, 0, 0] }}]
        {MOBS}"""
    )
    command = ["explain", str(path), "--entity", "guest", "--tick", "50"]
    report = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert (report["tick"], report["activity"], report["memories"]) == (50, "idle", {"home": [3, 0, 0]})
    assert "its condition is false: burning" in CliRunner().invoke(app, command).stdout


def test_more_claims_than_a_mob_has_tickets_for_are_refused(scene):
    claims = ", ".join(f'{{ do = "claim", memory = "bed_{number}", site = "home" }}' for number in range(5))
    with pytest.raises(InputError, match="claim sites for 4 memories"):
        scene(f"mobs.hoarder.brain.core = [{claims}]").spawn("hoarder", at=(0, 0, 0))
