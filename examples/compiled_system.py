"""A compiled system: wind that blows on whatever is light. Try: mobkit view --plugin examples/compiled_system.py"""

from mobkit import Column, Phase, Rows, Simulation, system
from mobkit.components import BoundingBox, Position, Velocity

GUST = 0.02  # blocks a tick, to the east


@system(Phase.PHYSICS, before="travel", threads=True)
def blow(rows: Rows, velocity: Column[Velocity], box: Column[BoundingBox]) -> None:
    for row in rows:
        if box[row].height < 1:
            velocity[row].x += GUST


if __name__ == "__main__":
    sim = Simulation.from_toml("")
    sim.add_system(blow)
    mobs = {name: sim.spawn(name, at=(0.5, 0, z)) for name, z in [("chicken", 0.5), ("cow", 4.5)]}
    for mob in mobs.values():
        sim.drive(mob, forward=0)  # It stands still.
    sim.step(100)
    for name, mob in mobs.items():
        print(name, round(sim.world.get(mob, Position).x - 0.5))

# chicken 4
# cow 0
