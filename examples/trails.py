"""Give every mob a trail that fades with age. Run this file, or give it to `mobkit view` as `--plugin`."""

import numpy as np

from mobkit import Array, Canvas, Column, Phase, Rows, Simulation, World, WorldView, component, fixed, overlay, system
from mobkit.components import Navigator, Position
from mobkit.render import view


@component
class Trail:
    points: Array[np.float64] = fixed(3 * 100)  # x, y and z for each of the last 100 ticks, the newest first


@system(Phase.LIFE)
def begin_trails(world: World) -> None:
    for mob in set(world.ids(Navigator)) - set(world.ids(Trail)):
        world.add(mob, Trail(np.tile([getattr(world.get(mob, Position), axis) for axis in "xyz"], 100)))


@system(Phase.LIFE)
def extend_trails(rows: Rows, trail: Column[Trail], position: Column[Position]) -> None:
    for row in rows:
        points, here = trail[row].points, position[row]
        points[3:] = points[:-3]
        points[0], points[1], points[2] = here.x, here.y, here.z


@overlay(on=True)
def fading_trails(view: WorldView, draw: Canvas) -> None:
    colours = draw.gradient(np.linspace(0, 1, 99), "gold", draw.faded("pink", 0.6), draw.faded("purple", 0))
    lifts = np.linspace((0, 0.4, 0), (0, 0.05, 0), 100)  # The new lies over the old.
    for mob in view.nearest(Trail):
        draw.path(view.world.get(mob, Trail).points.reshape(-1, 3) + lifts, colours, width=5)


if __name__ == "__main__":
    sim = Simulation.from_toml("""time = "night"
        terrain = { origin = [-10, -3, -8], size = [20, 16, 16] }
        camera = { at = [0, 12, 14], look_at = [0, 0, 2] }
        mobs.rover = { extends = "wolf", goals = [{ do = "stroll", interval = 0 }] }
        spawn = [{ mob = "rover", count = 6 }]""")
    sim.add_system(begin_trails)
    sim.add_system(extend_trails)
    view(sim)
