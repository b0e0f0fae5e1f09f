"""A system that asks for the `World` is plain Python, and its columns are numpy arrays. Here is a healing spring."""

import numpy as np

from mobkit import Column, Phase, Rows, Simulation, World, system
from mobkit.components import TICKS_PER_SECOND, Health, Position

REACH = 4.0  # blocks from the middle of the world


@system(Phase.LIFE, every=TICKS_PER_SECOND)
def heal_at_spring(world: World, rows: Rows, position: Column[Position], health: Column[Health]) -> None:
    near = np.hypot(position["x"][rows], position["z"][rows]) < REACH
    healed = rows[near & (health["points"][rows] > 0)]
    health["points"][healed] = np.minimum(health["points"][healed] + 1, health["maximum"][healed])


if __name__ == "__main__":
    sim = Simulation.from_toml("")
    sim.add_system(heal_at_spring)
    players = {"near": sim.spawn("player", at=(1, 0, 1)), "far": sim.spawn("player", at=(9, 0, 9))}
    for player in players.values():
        sim.hurt(player, 10)
    sim.step(100)
    for name, player in players.items():
        print(name, sim.world.get(player, Health).points)

# near 15.0
# far 10.0
