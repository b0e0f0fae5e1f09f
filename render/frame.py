"""All that is drawn of one tick, copied out so that the next tick can run meanwhile."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..app import Simulation
from ..components import Exploded, Name, Weather
from .entities.pose_buffer import PoseBuffer, take_poses

BLAST_TICKS = 26
MAX_BLASTS = 48


class BlastMark(NamedTuple):
    tick: int
    place: NDArray[Any]
    power: float


@dataclass
class Frame:
    """Places count from the terrain's origin."""

    tick: int
    time: float
    sun_angle: float
    weather: Weather
    poses: PoseBuffer
    names: dict[int, str]
    blasts: list[BlastMark]


def take_frame(sim: Simulation, earlier: Frame | None) -> Frame:
    """The world as it stands. `earlier` is the frame of the tick before."""
    world, sky, terrain = sim.world, sim.environment, sim.terrain
    blasts = [blast for blast in earlier.blasts if 0 < sim.tick - blast.tick < BLAST_TICKS] if earlier else []
    exploded = world.queue(Exploded)
    for event in exploded.waiting if world.ticking else exploded.last_tick:
        place = np.subtract([event["x"], event["y"], event["z"]], terrain.origin)
        blasts.append(BlastMark(sim.tick - 1, place, float(event["power"])))
    return Frame(
        tick=sim.tick,
        time=sky.time,
        sun_angle=sky.sun_angle,
        weather=Weather(sky.weather),
        poses=take_poses(sim, earlier.poses if earlier else None),
        names={entity: world.get(entity, Name).text for entity in world.esper.holders.get(Name, ())},
        blasts=blasts[-MAX_BLASTS:],
    )
