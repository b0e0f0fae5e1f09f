"""A scene's world, terrain and systems: building them, and going back to a snapshot."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Protocol, TypeVar

import esper
import numpy as np
from numpy.typing import NDArray

from .. import components as c
from ..ecs import Entity, Identity, InputError, Phase, Schedule, Snapshot, System, World, symbol
from ..ecs.jit.fingerprint import is_ours
from ..ecs.snapshot import capture
from ..ecs.threading.locking import refuse_in_hook
from ..mobs import Library, Spawner
from ..mobs.spawning.placing import Roster, kinds_in, place
from ..mobs.spawning.scene_spawners import spawner_system
from ..schema.toml import Problems
from ..systems.blocks.nature import Nature
from ..systems.regions import region_system
from ..systems.schedule import BUILT_IN
from ..systems.sky import set_time
from ..systems.sleeping import skip_night, sleep
from ..systems.spawning.floors import settle
from ..terrain import Cell, Terrain, editing, generate
from .plugins import addon_systems, installed_plugins
from .saves.validate_save import guard_writes
from .scene import Scene
from .warmup import compile_all

View = TypeVar("View", bound=Entity)

MAX_THREADS = 256
_REVISION_BITS = 44  # of a chunk's stamp; its era stands above them


class HasWorld(Protocol):
    """A `Simulation` or its `Engine`, for a function that users call and that cannot import the first."""

    world: World

    @property
    def terrain(self) -> Terrain: ...


class Engine:
    """What stands behind a `Simulation`. Orders, queries and saves are functions of one, and the caller locks."""

    def __init__(self, scene: Scene, seed: int, threads: int, blank: bool) -> None:
        """A `blank` one has the scene's systems, but no terrain: it waits for a `restore`."""
        if not 1 <= threads <= MAX_THREADS:
            raise InputError(f"threads must be from 1 to {MAX_THREADS}, not {threads}")
        table, blocks = scene.table, scene.library.blocks
        self.scene, self.seed = scene, seed
        self.world = world = World(seed, threads)
        terrain = Terrain(catalogue=blocks) if blank else generate(table.terrain, seed, blocks)
        for fill in () if blank else table.fill:
            editing.place(terrain, fill.start, fill.end or fill.start, fill.block)
        terrain.lock = world.lock
        world.provide(terrain)
        self.environment = world.resource(c.Environment)
        self.environment.time_rate, self.environment.max_cramming = table.time_rate, table.max_cramming
        self.environment.difficulty = c.Difficulty[table.difficulty.upper()]
        self.environment.weather = c.Weather[table.weather.upper()]
        self.roster = world.resource(Roster)
        self._eras: Any = 0  # for each chunk, how often a restore has changed it
        self._awaited: list[System | str] = []  # a loaded world's systems, while some are only names
        self.spawner = spawner = Spawner(world, scene.library, compile_all)
        guard_writes(spawner)
        self.schedule = Schedule(world)
        self.standard_systems: tuple[System, ...] = ()  # those that the scene comes with
        systems = [*BUILT_IN, *addon_systems(), spawner.block_system, spawner.system, sleep, skip_night]
        systems += world.resource(Nature).set_rules(terrain, table.grass_regrowth, table.snow_depth)
        if table.spawner:
            systems.append(spawner_system(spawner, table.spawner, table.region))
        if table.region:
            systems.append(region_system(world, table.region, self.kinds_of))
        for system in systems:
            self.schedule.add(system)

    def add_installed_plugins(self) -> None:
        """Whatever has been added before this is standard, and a save need not be given it."""
        self.standard_systems = self.systems
        for system in installed_plugins():
            self.schedule.add(system)

    def populate(self, also_compile: Iterable[Any]) -> None:
        """Compile what the scene needs, light its terrain, and carry out its `[[spawn]]` entries."""
        table = self.scene.table
        self.spawner.install([*kinds_in(table.spawn), *(entry.mob for entry in table.spawner)], publish=False)
        scatters = any(placement.at is None for placement in table.spawn)
        compile_all([*also_compile, editing.mend_box, set_time, *[settle] * scatters, *self.kernels_in_use()])
        self.spawner.blocks.catch_up()
        self.spawner.publish()
        self.mend_terrain()
        set_time(self.environment, table.time)
        for index, placement in enumerate(table.spawn):
            place(self.spawner, self.schedule, placement, Problems(self.scene.source), f"spawn[{index}]")

    def mend_terrain(self) -> None:
        editing.mend(self.terrain, self.terrain.origin, Cell(self.terrain.x1, self.terrain.y1, self.terrain.z1))

    def kernels_in_use(self) -> list[Any]:
        prefabs = [{*kind.prefab, Identity} for kind in self.spawner.types.values()]
        systems = [system for system in (*BUILT_IN, *addon_systems()) if system.is_compiled and system.precompile]
        used = [system.kernel for system in systems if any(prefab >= {*system.components} for prefab in prefabs)]
        return [*self.spawner.linker.kernels, *used]

    def prepare(self) -> None:
        systems = [runner.system for runner in self.schedule.runners if runner.has_work and runner.system.precompile]
        kernels = [system.kernel for system in systems if system.is_compiled]
        compile_all(kernels)
        for needed in kernels:
            _ = needed.entry_point

    @property
    def terrain(self) -> Terrain:
        return self.world.resource(Terrain)

    @property
    def library(self) -> Library:
        return self.spawner.library

    @property
    def tick(self) -> int:
        return self.world.clock.tick

    def kinds_of(self, names: Iterable[str]) -> list[int]:
        """The symbols of the types in the world that have one of these names, as their own, a parent's or a tag."""
        types = self.spawner.types
        return [symbol(name) for name, kind in types.items() if not kind.definition.answers_to.isdisjoint(names)]

    def view(self, view: type[View], entity: int) -> View:
        require(self.world, view, entity)
        return self.world.view(view, entity)

    # Systems

    @property
    def systems(self) -> tuple[System, ...]:
        return tuple(system for system in self.schedule.systems if not _only_watches(system))

    def add_system(self, system: System | esper.Processor) -> System:
        added = self.schedule.add(system)
        if self._awaited:
            wanted = [added if one == added.name else one for one in self._awaited]
            self.expect_systems(wanted + [one for one in self.systems if one not in wanted])
        return added

    def arrange_systems(self, systems: Iterable[System]) -> None:
        if (wanted := tuple(systems)) != self.systems:
            self.schedule.arrange([*wanted, *filter(_only_watches, self.schedule.systems)])

    def expect_systems(self, systems: list[System | str]) -> None:
        """Have these systems. No tick runs until one of each name has been added."""
        self._awaited = systems if any(isinstance(system, str) for system in systems) else []
        self.arrange_systems(system for system in systems if isinstance(system, System))

    def require_systems(self) -> None:
        if missing := [name for name in self._awaited if isinstance(name, str)]:
            advice = "give it to load as one of `systems`, to add_system, or with --plugin"
            raise InputError(f"the saved world needs the system {missing[0]!r}; {advice}")

    # Snapshots

    def state_hash(self) -> str:
        return capture.take(self.world, copied=False).digest()

    def chunk_stamps(self) -> NDArray[np.int64]:
        return self.terrain.edited + self.terrain.relit + (self._eras << _REVISION_BITS)

    def snapshot(self) -> Snapshot:
        self.require_pause("take a snapshot")
        self.world.require_whole()
        return replace(capture.take(self.world), definitions=self.library)

    def restore(self, saved: Snapshot) -> None:
        self.require_pause("restore a snapshot")
        self.put_back(saved)
        self._eras = self._eras + 1

    def put_back(self, saved: Snapshot) -> None:
        """Restore a snapshot of this very run, in which a chunk with the same revisions is the same chunk."""
        revisions, palette = self.terrain.edited + self.terrain.relit, self.terrain.palette
        names, was_broken = list(palette.names), bool(self.world.broken)
        capture.restore(self.world, saved)
        now = self.terrain.edited + self.terrain.relit
        self._eras = self._eras + (revisions != now) if revisions.shape == now.shape else np.max(self._eras) + 1
        # The registry's tables hold numbers of the palette.
        afresh = was_broken or palette.names[: len(names)] != names
        self.world.broken = "a restore"
        self.spawner.follow(saved.definitions or self.library, afresh)
        self.world.broken = ""

    def require_pause(self, doing: str) -> None:
        """Refuse what only makes sense between two ticks."""
        refuse_in_hook()
        if self.world.ticking:
            raise InputError(f"a system cannot {doing}, since its tick is half done; do that in a listener")


def require(world: World, view: Any, entity: int) -> None:
    """Refuse an entity that is gone, or is not a `Body` or a `Mob`, as the view may be."""
    world.row(entity)
    for cls in view.__layout__.components:
        if not world.has(entity, cls):
            raise InputError(f"entity {entity} is not a {view.__name__.lower()}: it has no {cls.__name__}")


def _only_watches(system: System) -> bool:
    return system.phase is Phase.RENDER and is_ours(system.function) and not system.is_compiled
