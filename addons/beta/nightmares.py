"""Beta 1.7.3's nightmares: nobody sleeps through the night in a bed that a monster can get to."""

import numpy as np

from mobkit import MobName, Phase, Requests, Simulation, World, scene_key, system
from mobkit.components import Asleep, Difficulty, Position, SkipNight

TRIES = 20  # places for a nightmare to start from,
SPREAD = np.array([32, 16, 32])  # nearer than this to the bed,
DARK = 7  # and no lighter than this
PATH_RANGE = 32.0
BEDSIDE = 1.5  # how near to the bed its route must end, along each axis


@scene_key
def nightmares(sim: Simulation, monsters: list[MobName]) -> None:
    """Monsters that come for a sleeper whose bed they can reach, as in Beta 1.7.3."""

    @system(Phase.LIFE, after="sleep", before="skip_night")
    def send_nightmares(requests: Requests[SkipNight], world: World) -> None:
        """Wake each sleeper whom a monster reaches. The night is skipped only if there is none."""
        is_haunted = monsters and sim.environment.difficulty != Difficulty.PEACEFUL
        woken = [sleeper for sleeper in world.ids(Asleep) if is_haunted and _haunt(sim, sleeper, monsters)]
        for sleeper in woken:
            sim.wake(sleeper)
        if not woken:
            world.emit(SkipNight(float(requests[-1].time)))

    sim.add_system(send_nightmares)


def _haunt(sim: Simulation, sleeper: int, monsters: list[str]) -> bool:
    """Try dark places round the bed. A monster that could walk from one to the bedside is put there."""
    position = sim.world.get(sleeper, Position)
    bed = np.array([position.x, position.y, position.z])
    random = np.random.default_rng([sim.world.clock.seed, sim.tick, sleeper])
    for _ in range(TRIES):
        monster = str(random.choice(monsters))
        x, y, z = np.floor(bed + random.integers(SPREAD) - random.integers(SPREAD))
        start = sim.find_floor(monster, (x + 0.5, y, z + 0.5))
        if start is None or sim.light(np.floor(start).astype(int).tolist()) > DARK:
            continue
        nodes = sim.find_path(monster, start, bed.tolist(), PATH_RANGE, within=1.0).nodes
        if len(nodes) >= 2 and (np.abs(nodes[-1] - bed) < BEDSIDE).all():
            sim.spawn(monster, nodes[-1], on_ground=True)
            return True
    return False
