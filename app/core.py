"""A world, its terrain and its systems: building them, running them, and going back to a snapshot."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar, cast

import esper
import numpy as np
from numpy.typing import NDArray

from .. import components as c
from ..ecs import (
    Identity,
    InputError,
    Schedule,
    Snapshot,
    System,
    World,
    snapshot,
)
from ..ecs.documents import Problems
from ..mobs import Spawner
from ..systems import BUILT_IN
from ..systems.schedule import RARE
from ..systems.sky import set_time
from ..terrain import Cell, Terrain, editing, generate
from .placing import Roster, kinds_in, place
from .scene import Scene
from .sleeping import sleep_system
from .spawning import settle
from .warmup import compile_all

if TYPE_CHECKING:
    from .simulation import Simulation


T = TypeVar("T")

MAX_THREADS = 256


class Core:
    """What `Orders`, `Questions` and `Simulation` build on."""

    def __init__(
        self, scene: Scene, seed: int | None = None, threads: int = 1, also_compile: Iterable[Any] = ()
    ) -> None:
        if not 1 <= threads <= MAX_THREADS:
            raise InputError(f"threads must be from 1 to {MAX_THREADS}, not {threads}")
        table = scene.table
        self.name, self.camera, self.library = scene.name, table.camera, scene.library
        self.seed = table.seed if seed is None else seed
        self.history: Any = None
        self.replaying = False  # a seek is running ticks again
        self.world = World(self.seed, threads)
        self.terrain: Terrain = generate(table.terrain, self.seed)
        for fill in table.fill:
            editing.place(self.terrain, fill.start, fill.end or fill.start, fill.block)
        self.world.provide(self.terrain)
        self.environment = self.world.resource(c.Environment)
        self.environment.time_rate, self.environment.max_cramming = table.time_rate, table.max_cramming
        self.environment.difficulty = c.Difficulty[table.difficulty.upper()]
        self.environment.weather = c.Weather[table.weather.upper()]
        self._roster = self.world.resource(Roster)
        self.spawner = Spawner(self.world, self.library, compile_all)
        self.schedule = Schedule(self.world)
        for system in (*BUILT_IN, self.spawner.system, sleep_system(cast("Simulation", self), table.nightmares)):
            self.schedule.add(system)
        self.spawner.install(kinds_in(table.spawn), publish=False)
        compile_all([*also_compile, *self._kernels_needed(scene)])
        self.spawner.publish()
        editing.mend(self.terrain, self.terrain.origin, Cell(self.terrain.x1, self.terrain.y1, self.terrain.z1))
        set_time(self.environment, table.time)
        for index, placement in enumerate(table.spawn):
            place(self.spawner, self.schedule, placement, Problems(scene.source), f"spawn[{index}]")

    def _kernels_needed(self, scene: Scene) -> list[Any]:
        prefabs = [{*kind.prefab, Identity} for kind in self.spawner.types.values()]
        systems = [system for system in BUILT_IN if system.is_compiled and system not in RARE]
        used = [system.kernel for system in systems if any(prefab >= {*system.components} for prefab in prefabs)]
        scatters = any(placement.at is None for placement in scene.table.spawn)
        return [editing.mend_box, set_time, *[settle] * scatters, *self.spawner.linker.kernels, *used]

    # Time

    @property
    def tick(self) -> int:
        return self.world.clock.tick

    def step(self, ticks: int = 1) -> None:
        if ticks < 0:
            raise InputError(f"cannot step {ticks} ticks; restore a snapshot to go back")
        for _ in range(ticks):
            self.schedule.tick()

    def prepare(self) -> None:
        """Load, or compile, what the next tick will run, so that the tick itself is an ordinary one."""
        systems = [runner.system for runner in self.schedule.runners if runner.has_work and runner.system not in RARE]
        kernels = [system.kernel for system in systems if system.is_compiled]
        compile_all(kernels)
        for needed in kernels:
            _ = needed.entry_point

    # Systems

    def add_system(self, system: System | esper.Processor) -> System:
        return self.schedule.add(system)

    def remove_system(self, system: System | str) -> None:
        self.schedule.remove(system)

    def on(self, event: type[T], listener: Callable[[T], object]) -> None:
        """Call a function with each event of a kind, such as `Died`, as the tick ends."""
        self.world.listen(event, listener)

    # State

    def state_hash(self) -> str:
        """The same for the same scene, seed and inputs, whatever the threads and whoever is watching."""
        return snapshot.take(self.world, copied=False).digest()

    def chunk_stamps(self) -> NDArray[np.int64]:
        """For each 16 by 16 chunk, a number that changes whenever its blocks or its light do, by a restore too."""
        return self.terrain.edited + self.terrain.relit

    def snapshot(self) -> Snapshot:
        return snapshot.take(self.world)

    def restore(self, saved: Snapshot) -> None:
        """Go back, or forward, to a snapshot of this scene."""
        snapshot.restore(self.world, saved)
        self.spawner.relink()

    def _view(self, view: Any, entity: int) -> Any:
        self.world.row(entity)
        for cls in view.__layout__.components:
            if not self.world.has(entity, cls):
                raise InputError(f"entity {entity} is not a {view.__name__.lower()}: it has no {cls.__name__}")
        return self.world.view(view, entity)
