import pytest

from mobkit import Simulation, World
from mobkit.components import Name
from mobkit.ecs import InputError

PEN = '[[region]]\nname = "pen"\nfrom = [4, 0, 4]\nto = [0, 2, 0]\n'
CELLAR = """
fill = [
    { from = [-9, -6, -9], to = [9, -5, 9], block = "air" },
    { from = [-8, -6, -8], block = "torch" },
]
spawner = [{ mob = "walker", rate = 20, cap = 40, when = "light == 0" }]
"""


def test_a_spawner_keeps_to_its_rate_its_region_and_its_cap(scene):
    sim = scene(f'{PEN}[[spawner]]\nmob = "walker"\nregion = "pen"\nrate = 2\ncap = 5')
    sim.spawn("walker", at=(-9, 0, -9))
    sim.step(30)
    assert sim.regions()["pen"].inside == 3
    sim.step(100)
    assert sim.population() == {"walker": 6}
    sim.remove(sim.all("walker")[-1])
    sim.step(10)
    assert sim.population() == {"walker": 6} and sim.regions()["pen"].entered_by_kind == {"walker": 6}


def test_mobs_spawn_only_where_it_is_dark_even_underground(scene):
    sim, places = scene(CELLAR), {}
    for _ in range(200):
        sim.step()
        places = {mob: sim.at(mob) for mob in sim.world.ids()} | places
    assert len(places) == 40
    assert all(y == -6 and sim.light((x // 1, y, z // 1)) == 0 for x, y, z in places.values())


def test_a_torch_keeps_mobs_from_spawning_as_far_as_its_light_reaches_under_the_night_sky(scene):
    text = """
    time = "midnight"
    fill = [{ from = [0, 0, 0], block = "torch" }]
    spawner = [{ mob = "walker", rate = 4000, cap = 200, when = "block_light == 0 and light <= 7" }]
    """
    sim = scene(text)
    sim.step()
    steps = [abs(x // 1) + abs(z // 1) for x, _, z in map(sim.at, sim.all("walker"))]
    assert len(steps) == 200 and min(steps) == 14


def test_a_condition_can_ask_about_the_time_and_the_floor(scene):
    text = """
    fill = [{ from = [0, -1, 0], to = [3, -1, 7], block = "sand" }]
    [[spawner]]
    mob = "walker"
    region = { from = [0, 0, 0], to = [7, 0, 7] }
    rate = 20
    cap = 1
    when = "night and floor == 'sand'"
    """
    sim = scene(text)
    sim.step(40)
    assert sim.population() == {}
    sim.set_time("midnight")
    sim.step(5)
    assert [sim.holds(mob, "floor == 'sand'") for mob in sim.all("walker")] == [True]


def test_mobs_spawn_clear_of_players_and_go_when_far_from_them_unless_named(scene):
    keys = "rate = 20, cap = 4, from = [9, 0, 0], to = [20, 0, 9], keep_away = 16, despawn = 30"
    sim = scene(f'spawner = [{{ mob = "walker", {keys} }}]')
    player = sim.spawn("player", at=(0, 0, 0))
    sim.step(25)
    first = sim.all("walker")
    assert len(first) == 4 and all(sim.at(mob)[0] ** 2 + sim.at(mob)[2] ** 2 > 15**2 for mob in first)
    sim.world.add(first[0], Name("Keep"))
    sim.remove(player)
    sim.step(25)
    assert sorted(sim.all("walker")) == first
    sim.spawn("player", at=(-23, 0, 0))
    sim.step(20)
    assert [mob for mob in first if mob in sim.world] == first[:1]


def test_a_region_tells_mobs_from_entries_and_counts_only_its_kinds(scene):
    sim = scene(f'{PEN}of = ["walker"]')
    walker = sim.spawn("walker", at=(-1.5, 0, 2.5))
    sim.spawn("player", at=(4.5, 0, 4.5))
    for x, inside in [(1.5, 1), (-1.5, 0), (1.5, 1)]:
        sim.walk_to(walker, (x, 0, 2.5))
        sim.step(50)
        assert sim.regions()["pen"].inside == inside
    sim.remove(walker)
    count = sim.regions()["pen"]
    assert (count.inside, count.entered, count.entries) == (0, 1, 2)


def test_spawners_and_regions_replay_from_a_snapshot_and_from_a_save(scene, tmp_path):
    sim = scene(CELLAR + '[[region]]\nname = "cellar"\nfrom = [-9, -6, -9]\nto = [9, -5, 9]')
    sim.step(10)
    kept = sim.snapshot()
    sim.save(tmp_path / "a.mobkit")
    sim.step(30)
    expected, loaded = (sim.state_hash(), sim.regions()), Simulation.load(tmp_path / "a.mobkit")
    sim.restore(kept)
    for again in (sim, loaded):
        again.step(30)
        assert (again.state_hash(), again.regions()) == expected
    assert expected[1]["cellar"].entered > 10


def test_a_scene_with_no_regions_has_none_and_asking_changes_nothing(meadow):
    before = meadow.state_hash()
    assert meadow.regions() == {} and meadow.state_hash() == before


@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        ('mob = "zombi"', r"spawner\[0\].mob: .*'zombie'"),
        ('mob = "zombie"\nregion = "pan"', r"spawner\[0\].region: .*'pen'"),
        ('mob = "zombie"\nwhen = "ligt == 0"', r"spawner\[0\].when: .*'light'"),
        ('mob = "zombie"\nfrom = [0, 0, 0]\nto = [99, 0, 0]', r"spawner\[0\].to: .*outside"),
        ('mob = "zombie"\nrate = -1', r"spawner\[0\].rate"),
        (f'mob = "zombie"\n{PEN}', "only one region"),
    ],
)
def test_a_mistake_is_explained(scene, keys, advice):
    with pytest.raises(InputError, match=advice):
        scene(f"{PEN}[[spawner]]\n{keys}")


def test_seating_a_fleet_does_not_search_the_world_for_each_passenger(meadow, monkeypatch):
    rows, asked = World.rows, []
    monkeypatch.setattr(World, "rows", lambda *given, **keys: asked.append(given) or rows(*given, **keys))
    boats = meadow.spawn_many("boat", 50, passengers=["pig", "sheep"])
    assert len(asked) < len(boats)
    assert [meadow.passengers(boat) for boat in boats] == [[boat + 50, boat + 100] for boat in boats]
