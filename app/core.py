"""A world, its terrain and its systems: building them, running them, and going back to a snapshot."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeVar, cast

import esper
import numpy as np
from numpy.typing import NDArray

from .. import components as c
from ..addons import addon_systems
from ..ecs import Identity, InputError, Phase, Schedule, Snapshot, System, World
from ..ecs.jit.fingerprint import is_ours
from ..ecs.snapshot import capture
from ..ecs.threading.locking import locked, refuse_in_hook, world_lock
from ..mobs import Library, Spawner
from ..schema.toml import Problems
from ..systems import BUILT_IN
from ..systems.blocks.nature import Nature
from ..systems.sky import set_time
from ..terrain import Cell, Terrain, editing, generate
from .placing import Roster, kinds_in, place
from .plugins import installed_plugins
from .saves.history import History
from .saves.validate_save import guard_writes
from .scene import Scene
from .sleeping import sleep_system
from .spawners import scene_systems
from .spawning import settle
from .warmup import compile_all

if TYPE_CHECKING:
    from .simulation import Simulation


T = TypeVar("T")

MAX_THREADS = 256
_REVISION_BITS = 44  # of a chunk's stamp; its era stands above them


class Core:
    """What `Orders`, `Questions` and `Simulation` build on."""

    def __init__(
        self,
        scene: Scene,
        seed: int | None = None,
        threads: int = 1,
        also_compile: Iterable[Any] = (),
        blank: bool = False,
    ) -> None:
        """A `blank` one has the scene's systems, but no terrain and no entities: it waits for a `restore`."""
        if not 1 <= threads <= MAX_THREADS:
            raise InputError(f"threads must be from 1 to {MAX_THREADS}, not {threads}")
        table = scene.table
        self.scene, self.name, self.camera = scene, scene.name, table.camera
        self.seed = table.seed if seed is None else seed
        self.history: History | None = None
        self.replaying = False  # a seek is running ticks again
        self.world = World(self.seed, threads)
        self.terrain = self._make_terrain(blank)
        self.world.provide(self.terrain)
        self.environment = self.world.resource(c.Environment)
        self.environment.time_rate, self.environment.max_cramming = table.time_rate, table.max_cramming
        self.environment.difficulty = c.Difficulty[table.difficulty.upper()]
        self.environment.weather = c.Weather[table.weather.upper()]
        self._roster = self.world.resource(Roster)
        self._eras: Any = 0  # for each chunk, how often a restore has changed it
        self._awaited: list[System | str] = []  # a loaded world's systems, while some are only names
        self.spawner = Spawner(self.world, scene.library, compile_all)
        guard_writes(self.spawner)
        self.schedule = Schedule(self.world)
        sleep = sleep_system(cast("Simulation", self), table.nightmares)
        nature = self.world.resource(Nature).set_rules(self.terrain, table.grass_regrowth, table.snow_depth)
        spawning = self.spawner.block_system, self.spawner.system
        for system in (*BUILT_IN, *addon_systems(), *spawning, sleep, *nature, *scene_systems(self.spawner, table)):
            self.schedule.add(system)
        self.standard_systems = self.systems
        for system in installed_plugins():
            self.schedule.add(system)
        if not blank:
            self._populate(also_compile)

    def _make_terrain(self, blank: bool) -> Terrain:
        table, blocks = self.scene.table, self.scene.library.blocks
        if blank:
            return Terrain(catalogue=blocks)
        terrain = generate(table.terrain, self.seed, blocks)
        for fill in table.fill:
            editing.place(terrain, fill.start, fill.end or fill.start, fill.block)
        return terrain

    def _populate(self, also_compile: Iterable[Any]) -> None:
        table = self.scene.table
        self.spawner.install([*kinds_in(table.spawn), *(entry.mob for entry in table.spawner)], publish=False)
        scatters = any(placement.at is None for placement in table.spawn)
        compile_all([*also_compile, editing.mend_box, set_time, *[settle] * scatters, *self.kernels_in_use()])
        self.spawner.blocks.catch_up()
        self.spawner.publish()
        editing.mend(self.terrain, self.terrain.origin, Cell(self.terrain.x1, self.terrain.y1, self.terrain.z1))
        set_time(self.environment, table.time)
        for index, placement in enumerate(table.spawn):
            place(self.spawner, self.schedule, placement, Problems(self.scene.source), f"spawn[{index}]")

    def kernels_in_use(self) -> list[Any]:
        prefabs = [{*kind.prefab, Identity} for kind in self.spawner.types.values()]
        systems = [system for system in (*BUILT_IN, *addon_systems()) if system.is_compiled and system.precompile]
        used = [system.kernel for system in systems if any(prefab >= {*system.components} for prefab in prefabs)]
        return [*self.spawner.linker.kernels, *used]

    @property
    def library(self) -> Library:
        return self.spawner.library

    # Time

    @property
    def tick(self) -> int:
        return self.world.clock.tick

    def step(self, ticks: int = 1) -> None:
        """Advance the world by a number of ticks, 20 to a second.

        Ctrl-C, and calls from other threads, take effect between two of them. An error in a listener is raised once
        its tick is complete. An error in a system leaves half a tick, so that `step`, `save` and orders raise
        `BrokenTickError` until `restore` or `history.seek` has put the world back.
        """
        refuse_in_hook()
        if not (isinstance(ticks, Real) and 0 <= ticks < math.inf and ticks % 1 == 0):
            raise InputError(f"cannot step {ticks!r} ticks: give a whole number, and restore a snapshot to go back")
        self.require_systems()
        left = int(ticks)
        while left:
            with world_lock:
                if self.history:
                    self.history.notice()
                while left:
                    (self.history or self.schedule).tick()
                    left -= 1
                    if world_lock.is_wanted:
                        break

    @locked
    def prepare(self) -> None:
        """Load, or compile, what the next tick will run, so that the tick itself is an ordinary one."""
        systems = [runner.system for runner in self.schedule.runners if runner.has_work and runner.system.precompile]
        kernels = [system.kernel for system in systems if system.is_compiled]
        compile_all(kernels)
        for needed in kernels:
            _ = needed.entry_point

    # Systems

    @locked
    def add_system(self, system: System | esper.Processor) -> System:
        added = self.schedule.add(system)
        if self._awaited:
            wanted = [added if one == added.name else one for one in self._awaited]
            self.expect_systems(wanted + [one for one in self.systems if one not in wanted])
        return added

    def remove_system(self, system: System | esper.Processor | str) -> None:
        self.schedule.remove(system)

    def replace_system(self, old: System | esper.Processor | str, new: System | esper.Processor) -> System:
        """Put a system in the place of another, which may be one of ours."""
        return self.schedule.replace(old, new)

    @property
    def systems(self) -> tuple[System, ...]:
        """In the order of adding, and without those of ours that only copy out what is drawn."""
        return tuple(system for system in self.schedule.systems if not _only_watches(system))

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

    def on(self, event: type[T], listener: Callable[[T], object]) -> None:
        """Call a function with each event of a kind, such as `Died`, as the tick ends."""
        self.world.listen(event, listener)

    def off(self, listener: Callable[[Any], object]) -> None:
        self.world.unlisten(listener)

    # State

    @locked
    def state_hash(self) -> str:
        """The same for the same scene, seed and inputs, whatever the threads and whoever is watching."""
        return capture.take(self.world, copied=False).digest()

    @locked
    def chunk_stamps(self) -> NDArray[np.int64]:
        """For each 16 by 16 chunk, a number that changes whenever its blocks or its light do, by a restore too."""
        return self.terrain.edited + self.terrain.relit + (self._eras << _REVISION_BITS)

    @locked
    def snapshot(self) -> Snapshot:
        """A copy of the world as it is, kept in memory, for `restore`."""
        self.require_pause("take a snapshot")
        self.world.require_whole()
        return replace(capture.take(self.world), definitions=self.library)

    @locked
    def restore(self, saved: Snapshot) -> None:
        """Go back, or forward, to a snapshot of this scene, and to its definitions. A history begins again there."""
        self.require_pause("restore a snapshot")
        self.put_back(saved)
        self._eras = self._eras + 1
        if self.history:
            self.history.restart()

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

    def _view(self, view: Any, entity: int) -> Any:
        require(self.world, view, entity)
        return self.world.view(view, entity)


def require(world: World, view: Any, entity: int) -> None:
    """Refuse an entity that is gone, or is not a `Body` or a `Mob`, as the view may be."""
    world.row(entity)
    for cls in view.__layout__.components:
        if not world.has(entity, cls):
            raise InputError(f"entity {entity} is not a {view.__name__.lower()}: it has no {cls.__name__}")


def _only_watches(system: System) -> bool:
    return system.phase is Phase.RENDER and is_ours(system.function) and not system.is_compiled
