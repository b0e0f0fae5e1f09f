import pytest

SCOUT = """
[mobs.scout]
attributes = { step_height = 1, follow_range = 40 }
targets = [{ do = "commit" }]
sensors = ["melee_range", { use = "entrances", scan_rate = 1 }]
"""


@pytest.fixture
def field(scene):
    sim = scene(SCOUT)
    return sim, sim.spawn("scout", at=(0.5, 0, 0.5))


def build_hut(sim):
    sim.fill((8, 0, -3), (14, 3, 3), "oak_planks")
    sim.fill((9, 0, -2), (13, 2, 2), "air")


def test_the_ways_into_a_hut_are_its_doorways_and_doorsteps(field):
    sim, scout = field
    build_hut(sim)
    sim.fill((8, 0, 0), (8, 1, 0), "air")
    sim.fill((11, 0, 3), (11, 1, 3), "oak_door[facing=south]")
    sim.set_block((14, 1, 0), "air")
    sim.fill((0, 0, 6), (6, 1, 6), "stone")
    sim.fill((3, 0, 6), (3, 1, 6), "air")
    sim.spawn("player", at=(11.5, 0, 0.5))
    sim.step(3)
    assert sorted(sim.explain(scout).memories["entrances"]) == [(8, 0, 0), (11, 0, 4)]


def test_indoors_and_cornered(field):
    sim, _ = field
    build_hut(sim)
    places = {"middle": (11.5, 0, 0.5), "corner": (9.5, 0, -1.5), "outside": (7.5, 0, 0.5)}
    players = {name: sim.spawn("player", at=at) for name, at in places.items()}
    assert [name for name, player in players.items() if sim.holds(player, "indoors")] == ["middle", "corner"]
    assert [name for name, player in players.items() if sim.holds(player, "cornered")] == ["corner"]


@pytest.mark.parametrize(
    ("start", "end", "block", "possible"),
    [
        ((2, 0, -2), (2, 0, 2), "air", True),
        ((2, 0, -2), (2, 0, 2), "stone_slab", True),
        ((2, 0, -2), (2, 0, 2), "oak_fence", False),
        ((2, 0, -2), (2, 1, 2), "stone", False),
        ((2, -4, -2), (2, -1, 2), "air", False),
        ((2, -1, -2), (2, -1, 2), "lava", False),
    ],
)
def test_melee_needs_sight_and_a_clear_walk(field, start, end, block, possible):
    sim, scout = field
    sim.fill(start, end, block)
    sim.spawn("player", at=(4.5, 0, 0.5))
    sim.step(3)
    assert sim.holds(scout, "melee_possible") == possible


def test_a_melee_lasts_further_out_than_it_begins(field):
    sim, scout = field
    player, possible = sim.spawn("player", at=(9.5, 0, 0.5)), []
    for gap in (5, 4.7, 5.2, 5.3):
        sim.teleport(player, (0.5 + gap, 0, 0.5))
        sim.step(2)
        possible.append(sim.holds(scout, "melee_possible"))
    assert possible == [False, True, True, False]
