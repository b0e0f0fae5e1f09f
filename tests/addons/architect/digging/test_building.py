import numpy as np
import pytest

from mobkit import Simulation
from mobkit.addons.architect.digging.components import Replanning
from mobkit.addons.architect.digging.node_pool import NodePool
from mobkit.components import Position

TOWER = (5, 0, -1), (7, 6, 1), "bedrock"
HERE, ON_TOP = (0.5, 0, 0.5), (6.5, 7, 0.5)
HUT = (((8, 0, -2), (12, 2, 2), "stone"), ((9, 0, -1), (11, 1, 1), "air"))
INSIDE = (10.5, 0, 0.5)


def ice(chase):
    return chase.sim.terrain.count_blocks().get("packed_ice", 0)


def test_it_pillars_up_a_tower_at_twelve_ticks_a_block(hunt):
    chase = hunt(TOWER).start(HERE, ON_TOP)
    chase.sim.until(lambda: chase.report.placed == 1, 100)
    assert chase.sim.until(lambda: chase.report.placed == 5, 100) == 48
    assert chase.finish()
    assert ice(chase) == len(chase.report.ice) == 6


def test_it_comes_down_from_a_tower_unhurt(hunt):
    chase = hunt(TOWER).start(ON_TOP, HERE)
    assert chase.finish()
    assert chase.sim.health(chase.miner) == 20


def test_it_builds_with_the_block_that_it_is_given(hunt):
    chase = hunt(TOWER, approach='block = "cobblestone"').start(HERE, ON_TOP)
    assert chase.finish()
    assert chase.sim.terrain.count_blocks()["cobblestone"] == 6


def test_with_three_blocks_it_takes_back_the_oldest(hunt):
    chase = hunt(TOWER, digger="scaffold_ice = 3").start(HERE, ON_TOP)
    chase.sim.until(lambda: ice(chase) > 3 or chase.is_there(), 400)
    assert (ice(chase), chase.report.placed) == (3, 6)


def test_without_recycling_it_runs_out_and_gives_up(hunt):
    chase = hunt(TOWER, digger="scaffold_ice = 3, recycles = false").start(HERE, ON_TOP)
    assert not chase.finish()
    assert chase.report.placed == 3


def test_its_ice_goes_when_it_dies(hunt):
    chase = hunt(TOWER).start(HERE, ON_TOP)
    assert chase.finish()
    chase.sim.hurt(chase.miner, 1000)
    chase.sim.step(3)
    assert ice(chase) == 0


@pytest.mark.parametrize(("below", "crosses"), [("air", True), ("lava", False)])
def test_it_bridges_a_gap_but_not_over_lava(hunt, below, crosses):
    banks = [((0, 0, 0), (15, 5, 2), "bedrock"), ((5, 1, 0), (9, 5, 2), "air"), ((5, 1, 0), (9, 4, 2), below)]
    chase = hunt(*banks, digger="scaffold = false", terrain='{ kind = "void", origin = [0, 0, 0], size = [16, 12, 3] }')
    assert chase.start((1.5, 6, 1.5), (14.5, 6, 1.5)).finish() == crosses


def test_it_climbs_out_of_a_well(hunt):
    chase = hunt(
        ((-2, -1, -2), (2, 7, 2), "bedrock"), ((-1, 0, -1), (1, 7, 1), "air"), ((-1, 0, -1), (1, 2, 1), "water")
    )
    assert chase.start(HERE, (2.5, 8, 2.5)).finish()


@pytest.mark.parametrize(("width", "height"), [(0.4, 0.7), (0.9, 2.7), (1.4, 2.7)])
def test_bodies_of_other_sizes_tunnel_and_climb(hunt, width, height):
    wall = (3, -8, -24), (4, 39, 23), "dirt"
    chase = hunt(wall, ((9, 0, -3), (14, 4, 3), "bedrock"), width=width, height=height)
    assert chase.start(HERE, (12.5, 5, 0.5)).finish()


def test_it_follows_a_target_that_moves_while_it_digs(hunt):
    chase = hunt(((3, -8, -24), (23, 39, 23), "dirt"), ((10, 0, -8), (10, 1, 8), "air")).start(HERE, (10.5, 0, -7.5))
    chase.sim.until(lambda: chase.report.broken == 2, 200)
    chase.sim.world.get(chase.quarry, Position).z = 7.5
    assert chase.finish()


def test_a_search_keeps_to_its_budget(hunt):
    chase = hunt(*HUT, digger="budget = 5").start(INSIDE, HERE)
    counts = [0]
    while chase.report.phase != "digging":
        chase.sim.step()
        counts.append(chase.report.expansions)
    assert len(counts) > 20
    assert max(np.diff(counts)) == 5


def test_a_crowd_shares_one_budget_and_all_get_a_plan(hunt):
    chase = hunt(*HUT).start(HERE, INSIDE)
    miners = [chase.send((-8.5 + x, 0, -9.5 + 2 * z)) for x in range(10) for z in range(10)]
    world, before = chase.sim.world, 0
    for _ in range(60):
        chase.sim.step()
        total = int(world.column(Replanning)["expansions"].sum())
        assert total - before <= world.resource(NodePool).budget + 100  # One repair may run over.
        before = total
    assert all(chase.sim.holds(miner, "digging.phase == 'digging'") for miner in miners)


@pytest.mark.parametrize(("fills", "end"), [([TOWER], ON_TOP), (HUT, INSIDE)])
def test_three_that_set_out_together_do_not_hold_each_other_up(hunt, fills, end):
    chase = hunt(*fills).start(HERE, end)
    waiting = [chase.miner, chase.send((0.5, 0, 0.9)), chase.send((-0.1, 0, 0.5))]
    while waiting and chase.sim.tick < 400:
        chase.sim.step()
        waiting = [miner for miner in waiting if not chase.sim.holds(miner, "target.distance < 2.8 and target.visible")]
    assert not waiting


def test_an_open_walk_needs_no_search(hunt):
    chase = hunt().start(HERE, (20.5, 0, 20.5))
    assert chase.finish()
    assert chase.report.expansions == 0


def test_the_nodes_of_a_mob_that_leaves_are_taken_back(hunt):
    chase = hunt(*HUT).start(HERE, INSIDE)
    other, pool = chase.send((0.5, 0, 3.5)), chase.sim.world.resource(NodePool)
    chase.sim.step(10)
    assert pool.live > chase.sim.world.get(chase.miner, Replanning).nodes
    chase.sim.remove(other)
    assert chase.finish()
    chase.sim.step(10)
    assert (pool.live, pool.count) == (0, 1)


def test_a_run_goes_on_the_same_from_the_middle_of_a_search(hunt, tmp_path):
    chase = hunt(*HUT, digger="budget = 20").start(INSIDE, HERE)
    sim = chase.sim
    sim.step(12)
    assert sim.holds(chase.miner, "digging.searching")
    snapshot = sim.snapshot()
    sim.save(tmp_path / "digging.mobkit")
    loaded = Simulation.load(tmp_path / "digging.mobkit")
    sim.step(250)
    loaded.step(250)
    assert chase.is_there()
    end = sim.state_hash()
    sim.restore(snapshot)
    sim.step(250)
    assert sim.state_hash() == loaded.state_hash() == end
