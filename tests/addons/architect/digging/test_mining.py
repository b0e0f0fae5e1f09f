import pytest

from mobkit import Task, behaviour
from mobkit.addons.architect.digging.components import BreakEnded, BreakResult, Intent, Outcome
from mobkit.addons.architect.digging.excavator import Excavator
from mobkit.addons.architect.digging.mining import mine
from mobkit.components import Hurt, Position
from mobkit.terrain import Cell

# A bedrock tube along x, with feet at y = 0.
TUBE = (((-1, -1, -1), (12, 4, 1), "bedrock"), ((0, 0, 0), (11, 1, 0), "air"))
HERE, THERE = (0.5, 0, 0.5), (11.5, 0, 0.5)


def plug(block, x=3):
    return (x, 0, 0), (x, 1, 0), block


def intents(chase):
    return [ending.intent.name.lower() for ending in chase.ended if ending.result == BreakResult.DESTROYED]


@pytest.mark.parametrize(
    ("block", "ticks"),
    [
        ("snow_block", 4),
        ("dirt", 10),
        ("packed_ice", 10),
        ("stone", 30),
        ("oak_planks", 39),
        ("glass", 39),
        ("deepslate", 59),
    ],
)
def test_mining_time_follows_hardness_and_the_tool(hunt, block, ticks):
    chase = hunt(*TUBE, plug(block)).start(HERE, THERE)
    chase.sim.until(lambda: chase.report.mining, 50)
    assert chase.sim.until(lambda: chase.sim.terrain.block((3, 1, 0)) == "air", 400) + 1 == ticks


def test_no_block_takes_more_than_300_ticks(hunt):
    chase = hunt(*TUBE, plug("obsidian"), digger="hardest = 100").start(HERE, THERE)
    chase.sim.until(lambda: chase.report.mining, 50)
    assert chase.sim.until(lambda: chase.sim.terrain.block((3, 1, 0)) == "air", 400) + 1 == 300


def test_every_candidate_gets_an_outcome_even_if_it_is_never_reached(hunt):
    chase = hunt(*TUBE, plug("stone")).start(HERE, THERE)
    assert chase.finish()
    assert [(c.y, c.intent, c.outcome) for c in chase.considered] == [
        (1, Intent.HEAD_CLEARANCE, Outcome.SELECTED),
        (0, Intent.CORRIDOR_NODE, Outcome.NOT_EVALUATED_AFTER_SELECTION),
        (0, Intent.CORRIDOR_NODE, Outcome.SELECTED),
    ]
    assert chase.report.candidates == [((3, 0, 0), "corridor_node", "selected")]


@pytest.mark.parametrize(
    ("intent", "fills", "start", "end"),
    [
        ("contact_breach", [plug("stone", 9)], HERE, THERE),
        (
            "step_up_ceiling",
            [((1, 0, 0), (11, 0, 0), "bedrock"), ((1, 2, 0), (11, 2, 0), "air"), ((0, 2, 0), (0, 2, 0), "dirt")],
            HERE,
            (11.5, 1, 0.5),
        ),
        (
            "step_down_clearance",
            [((0, 0, 0), (2, 0, 0), "bedrock"), ((0, 2, 0), (2, 2, 0), "air"), ((3, 2, 0), (3, 2, 0), "dirt")],
            (0.5, 1, 0.5),
            THERE,
        ),
        ("dig_down", [((0, 2, 0), (0, 4, 0), "dirt")], (0.5, 5, 0.5), THERE),
        ("scaffold", [((0, 2, 0), (0, 4, 0), "dirt")], THERE, (3.5, 5, 0.5)),
    ],
)
def test_each_break_says_why(hunt, intent, fills, start, end):
    chase = hunt(*TUBE, *fills).start(start, end)
    assert chase.finish()
    assert intent in intents(chase)


def test_a_last_resort_is_deferred_and_then_taken(hunt):
    chase = hunt(*TUBE, plug("dirt"), approach='last_resort = ["dirt"]').start(HERE, THERE)
    assert chase.finish()
    assert [c.outcome for c in chase.considered[:3]] == [*[Outcome.LAST_RESORT_DEFERRED] * 2, Outcome.SELECTED_FALLBACK]
    assert intents(chase) == ["last_resort"] * 2


@pytest.mark.parametrize(
    ("fills", "keys"),
    [
        ([plug("bedrock")], {}),
        ([plug("obsidian")], {}),
        ([plug("dirt")], {"approach": 'protects = ["dirt"]'}),
        ([plug("dirt")], {"digger": "breach = false"}),
        ([plug("dirt"), ((3, 2, 0), (3, 2, 0), "lava")], {}),
        ([plug("dirt"), ((3, 2, 0), (3, 2, 0), "water")], {}),
    ],
)
def test_it_gives_up_sooner_than_break_what_it_must_not(hunt, fills, keys):
    chase = hunt(*TUBE, *fills, **keys).start(HERE, THERE)
    assert not chase.finish(400)
    assert not chase.ended


def test_it_takes_the_softer_of_two_walls(hunt):
    chase = hunt(((3, -1, -24), (3, 39, 23), "stone"), ((3, 0, 3), (3, 1, 3), "dirt"), digger="dig_down = false")
    assert chase.start(HERE, THERE).finish()
    assert [str(ending.block) for ending in chase.ended] == ["dirt", "dirt"]


def test_it_stops_mining_when_a_way_opens(hunt):
    chase = hunt(((3, -8, -24), (3, 39, 23), "deepslate")).start(HERE, (7.5, 0, 0.5))
    chase.sim.until(lambda: chase.report.progress > 0.5, 100)
    chase.sim.fill((3, 0, 6), (3, 1, 6), "air")
    assert chase.finish()
    assert chase.considered[-1].outcome == Outcome.OPEN_PASSAGE_INSTEAD
    assert [ending.result for ending in chase.ended] == [BreakResult.RELEASED]


@pytest.mark.parametrize("tick", [60, 150, 180])
def test_a_way_that_opens_far_from_both_is_found_before_it_gives_up(hunt, tick):
    terrain = '{ kind = "void", origin = [-2, -1, -2], size = [16, 6, 48] }'
    chase = hunt(
        ((-2, -1, -2), (13, -1, 45), "bedrock"),
        ((5, 0, -2), (5, 4, 45), "bedrock"),
        terrain=terrain,
        digger="scaffold = false",
    )
    chase.start(HERE, THERE).sim.step(tick)
    chase.sim.fill((5, 0, 40), (5, 1, 40), "dirt")
    assert chase.finish()


def test_a_block_that_goes_by_itself_is_not_counted(hunt):
    chase = hunt(*TUBE, plug("stone"), plug("stone", 6)).start(HERE, THERE)
    chase.sim.until(lambda: chase.report.mining, 50)
    chase.sim.fill(*plug("air"))
    assert chase.finish()
    assert chase.ended[0].result == BreakResult.ALREADY_CLEAR
    assert chase.report.broken == 2


def test_a_block_that_is_put_straight_back_is_blacklisted(hunt):
    chase = hunt(*TUBE, plug("dirt")).start(HERE, THERE)
    for _ in range(300):
        chase.sim.step()
        chase.sim.fill(*plug("dirt"))
    assert chase.ended[0].result == BreakResult.DESTROY_REJECTED
    assert chase.has_given_up()


def test_held_in_a_clear_tube_it_blames_nothing_underfoot(hunt):
    chase = hunt(((-1, -1, -1), (12, 2, 1), "stone"), TUBE[1]).start(HERE, THERE)
    position = chase.sim.world.get(chase.miner, Position)
    for _ in range(60):
        chase.sim.step()
        position.x = 0.5
    assert chase.finish()
    assert Intent.IMMEDIATE_CANDIDATE in {c.intent for c in chase.considered}
    assert {c.outcome for c in chase.considered} == {Outcome.NOT_OBSTRUCTING}
    assert min(c.y for c in chase.considered) == 0


def test_it_digs_itself_out_of_fallen_sand(hunt):
    chase = hunt(*TUBE).start(HERE, THERE)
    chase.sim.fill(*plug("sand", 0))
    assert chase.finish()
    assert intents(chase)[0] == "head_clearance"
    assert chase.sim.health(chase.miner) >= 17


def test_it_tunnels_out_from_under_sand_before_it_digs_up(hunt):
    chase = hunt(
        ((-24, 0, -24), (23, 3, 23), "dirt"), ((-4, 3, -4), (4, 5, 4), "sand"), ((0, 0, 0), (0, 1, 0), "air")
    ).start((0.5, 0, 0.5), (0.5, 6, 0.5))
    hurts = chase.sim.heard(Hurt)
    chase.sim.until(chase.is_there, 3000)
    assert not hurts


def test_it_gets_out_of_a_current(hunt):
    chase = hunt(((-3, 0, 0), (-3, 0, 0), "water"))
    chase.sim.step(60)
    assert chase.start(HERE, (-14.5, 0, 0.5)).finish()


def test_any_behaviour_can_mine(scene):
    @behaviour()
    class Quarrying:
        def tick(self, mob: Excavator, task: Task) -> bool:
            return not mine(mob, Cell(1, -1, 0))

    sim = scene('mobs.worker.goals = [{ do = "quarrying" }]')
    ended = sim.heard(BreakEnded)
    sim.spawn("worker", at=HERE)
    sim.step(30)
    assert sim.terrain.block((1, -1, 0)) == "air"
    assert [(ending.intent, ending.result) for ending in ended] == [(Intent.UNSPECIFIED, BreakResult.DESTROYED)]
