"""Counts a simulation's mobs, their births and deaths, its regions and its blocks."""

import functools
from collections import Counter
from collections.abc import Sequence

from ...app import Simulation
from ...components import Died, Health, Kind
from ...ecs import Spawned
from ...systems.regions import count_by_kind

# The first word of each column's name, in the order of the table.
GROUPS = ("population", "births", "deaths", "removed", "region", "blocks")


class Census:
    """It only watches. For each type: population = the one before + births - deaths - removed."""

    def __init__(self, sim: Simulation, blocks: Sequence[str] = ()) -> None:
        self.sim, self.blocks = sim, blocks
        self._is_mob = functools.cache(lambda kind: sim.library.definition(kind).is_mob)
        self._founders = int(sim.world.storage.ids.max(initial=0))  # Ids only rise.
        self._births: Counter[str] = Counter()
        self._deaths: Counter[tuple[str, str]] = Counter()
        self._before = self._living()
        sim.on(Spawned, self._hear_birth)
        sim.on(Died, self._hear_death)

    def take(self) -> dict[str, int]:
        """A row of the table. Births, deaths and removals are those since the row before."""
        living, row = self._living(), dict[str, int]()
        for kind in {*living, *self._before, *self._births}:
            deaths = {cause: count for (whose, cause), count in self._deaths.items() if whose == kind}
            row |= {f"population.{kind}": living[kind], f"births.{kind}": self._births[kind]}
            row |= {f"deaths.{kind}": sum(deaths.values())} | {f"deaths.{kind}.{c}": n for c, n in deaths.items()}
            if removed := self._before[kind] + self._births[kind] - sum(deaths.values()) - living[kind]:
                row[f"removed.{kind}"] = removed
        for name, region in self.sim.regions().items():
            for measure in ("inside", "entered", "entries"):
                row[f"region.{name}.{measure}"] = getattr(region, measure)
                row |= {f"region.{name}.{measure}.{k}": n for k, n in getattr(region, f"{measure}_by_kind").items()}
        found = self.sim.terrain.count_blocks() if self.blocks else {}
        self._before, self._births, self._deaths = living, Counter(), Counter()
        return row | {f"blocks.{block}": found.get(block, 0) for block in self.blocks}

    def _living(self) -> Counter[str]:
        world = self.sim.world
        rows = world.rows(Kind, Health)
        rows = rows[world.storage.column(Health)["dead_ticks"][rows] == 0]  # A corpse lies for a second.
        counts = count_by_kind(world.storage.column(Kind)["name"][rows])
        return Counter({kind: count for kind, count in counts.items() if self._is_mob(kind)})

    def _hear_birth(self, spawned: Spawned) -> None:
        world, entity = self.sim.world, spawned.entity
        if entity > self._founders and entity in world and world.has(entity, Kind):
            if self._is_mob(kind := str(world.get(entity, Kind).name)):
                self._births[kind] += 1

    def _hear_death(self, died: Died) -> None:
        if self._is_mob(kind := str(died.kind)):
            self._deaths[kind, str(died.cause) or "generic"] += 1
