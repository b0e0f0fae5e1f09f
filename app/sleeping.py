"""Sleeping through the night, unless a monster can get to the bed."""

from typing import TYPE_CHECKING

import numpy as np

from .. import components as c
from ..ecs import Column, Phase, Rows, System, World
from ..mobs import check_type
from .spawning import settle

if TYPE_CHECKING:
    from .simulation import Simulation

DOZE_TICKS = 100  # from lying down to being fast asleep
TRIES = 20  # places for a nightmare to start from,
ACROSS, UP = 31, 15  # no further than this from the bed,
DARK = 7  # and no lighter than this
PATH_RANGE = 32.0
BEDSIDE = 1.5  # how near to the bed its route must end, along each axis


def sleep_system(sim: "Simulation", nightmares: list[str]) -> System:
    def sleep(rows: Rows, asleep: Column[c.Asleep], world: World) -> None:
        """A hit wakes a sleeper. Once every player is fast asleep, either a nightmare or the dawn wakes them."""
        sleepers, since = world.storage.ids[rows[:]].tolist(), [asleep[row].since for row in rows]
        pairs = zip(sleepers, since, strict=True)
        woken = [sleeper for sleeper, tick in pairs if world.get(sleeper, c.LastHurt).tick >= tick]
        if not woken and sim.tick - max(since) >= DOZE_TICKS and set(world.ids(c.Player)) <= set(sleepers):
            haunted = nightmares and sim.environment.difficulty != c.Difficulty.PEACEFUL
            woken = [sleeper for sleeper in sleepers if haunted and _haunt(sim, sleeper, nightmares)]
            if not woken:
                sim.set_time("dawn")
                woken = sleepers
        for sleeper in woken:
            world.discard(sleeper, c.Asleep)
            world.get(sleeper, c.Pose).action = 0

    return System(sleep, Phase.LIFE)


def _haunt(sim: "Simulation", sleeper: int, monsters: list[str]) -> bool:
    """Try dark places round the bed. A monster that could walk from one to the bedside is put there."""
    position = sim.world.get(sleeper, c.Position)
    bed = np.array([position.x, position.y, position.z])
    random = np.random.default_rng([sim.world.clock.seed, sim.tick, sleeper])
    for _ in range(TRIES):
        monster, reach = str(random.choice(monsters)), np.array([ACROSS, UP, ACROSS]) + 1
        place = np.floor(bed + random.integers(reach) - random.integers(reach))[None] + [0.5, 0, 0.5]
        box, top = check_type(sim.library, monster).prefab[c.BoundingBox][0], int(place[0, 1]) + 1
        if not sim.terrain.has_column(*np.floor(place[0, ::2]).astype(int).tolist()):
            continue
        settle(sim.terrain, place, box["width"], box["height"], sim.terrain.y0, top, False)
        if np.isnan(place[0, 1]) or sim.light(np.floor(place[0]).astype(int).tolist()) > DARK:
            continue
        nodes = sim.find_path(monster, place[0], bed.tolist(), PATH_RANGE, within=1.0).nodes
        if len(nodes) >= 2 and (np.abs(nodes[-1] - bed) < BEDSIDE).all():
            sim.spawn(monster, nodes[-1], on_ground=True)
            return True
    return False
