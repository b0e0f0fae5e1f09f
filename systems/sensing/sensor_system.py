"""Runs each mob's sensors when they are due."""

from ...ecs import Column, Phase, Rows, mix, system
from ...ecs.jit.prefetching import prefetch, upcoming
from ..api.mob import Mob
from ..conditions.machine import holds


@system(Phase.SENSE, threads=True)
def run_sensors(rows: Rows, mobs: Column[Mob]) -> None:
    """Each sensor of each mob starts at its own random point in its cycle, so that the load is even."""
    for index, row in enumerate(rows):
        mob = mobs[row]
        prefetch(mobs[upcoming(rows, index)].memory)
        species = mob.species
        phase, due = -1, False
        for number in range(species.sensors):
            scan = mob.registry.scans[species.first_sensor + number]
            if scan.phase != phase:
                phase = scan.phase
                due = (mob.clock.tick + mix(mob.clock.seed + phase, mob.id)) % scan.scan_rate == 0 and mob.alive
            if due and holds(mob, scan.when):
                mob.call(scan.sensor)
