"""A save that is kept from the first version of the format. Every later version must open it.

Running this file writes it anew, which is only for a format that was never released.
"""

from pathlib import Path

from mobkit import Simulation
from mobkit.components import Allegiance, Equipment, Health, Name, Position

SAVE = Path(__file__).with_name("first.mobkit")
SCENE = """
seed = 9
time = "midnight"
weather = "rain"
terrain = { kind = "flat", origin = [-16, -8, -16], size = [32, 24, 32] }
fill = [{ from = [0, 0, -4], to = [0, 0, 4], block = "oak_fence" }, { from = [9, 0, 9], block = "red_bed[part=head]" }]
mobs.porter = { attributes = { health = 30, speed = 0.25 }, team = "guild", equipment.main_hand = "wheat" }
spawn = [
  { mob = "porter", name = "porter", at = [-6.5, 0, 0.5] },
  { mob = "zombie", name = "zombie", at = [-12.5, 0, -12.5] },
  { mob = "player", name = "alex", at = [12.5, 0, -12.5], effects = { resistance = 5 } },
  { mob = "villager", name = "elder", at = [11.5, 0, 11.5] },
  { mob = "sheep", count = 3 },
]
"""


def write():
    sim = Simulation.from_toml(SCENE)
    sim.hurt(sim.entity("porter"), 4)
    sim.step(25)
    sim.walk_to(sim.entity("porter"), (6.5, 0, 0.5))
    sim.step(15)
    sim.save(SAVE)


def test_the_first_save_opens_as_it_was_left_and_its_mobs_carry_on():
    sim = Simulation.load(SAVE)
    porter, world = sim.entity("porter"), sim.world
    assert (sim.tick, sim.seed, sim.environment.weather.name) == (40, 9, "RAIN")
    assert sim.population() == {"player": 1, "porter": 1, "sheep": 3, "villager": 1, "zombie": 1}
    assert sim.terrain.count_blocks()["oak_fence"] == 9
    assert "north=true" in sim.terrain.block((0, 0, 0))
    assert (world.get(porter, Health).points, world.get(porter, Name).text) == (26, "porter")
    assert (world.get(porter, Allegiance).team, world.get(porter, Equipment).main_hand) == ("guild", "wheat")
    assert sim.explain(sim.entity("zombie")).target is not None
    assert sim.route(porter).status == "moving"

    sim.step(400)

    assert sim.route(porter).status == "arrived"
    assert abs(world.get(porter, Position).x - 6.5) < 1


if __name__ == "__main__":
    write()
