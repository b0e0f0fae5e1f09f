"""The public face of the engine."""

import math
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path as FilePath
from typing import Any, Self, TypeVar

import esper
import numpy as np

from .. import components as c
from ..components.body import MAX_SPEED
from ..ecs import (
    Identity,
    InputError,
    Schedule,
    Snapshot,
    System,
    World,
    kernel,
    snapshot,
    symbol,
    symbol_name,
    unknown,
)
from ..ecs.documents import Problems, normal_name, parse_toml, validated
from ..mobs import Explanation, Spawner, check_type, explain
from ..systems import BUILT_IN, Body, Mob
from ..systems.conditions.machine import evaluate
from ..systems.life.blocks import wake_edges
from ..systems.life.damage import deal_damage
from ..systems.life.explosions import explode
from ..systems.life.melee import hurt_by, strike
from ..systems.physics.boxes import reach_parts
from ..systems.physics.riding import Dismount, let_off
from ..systems.rules import ItemType, cause_symbol, item_type
from ..systems.schedule import RARE
from ..systems.sensing.grid import sort_neighbours
from ..systems.sky import is_day, set_time
from ..terrain import MAX_COORDINATE, Cell, Terrain, Vec, editing, generate
from . import acting
from .paths import Path, RouteReport, find_paths, report_route
from .placing import Roster, dose, kinds_in, place
from .scene import Placement, Scene, load_scene, make_scene, time_of_day
from .sleeping import sleep_system
from .spawning import point, settle
from .warmup import compile_all

T = TypeVar("T")

MAX_THREADS = 256


class Simulation:
    """A world, its terrain and its systems. Units are blocks and ticks; entities are plain ints."""

    def __init__(
        self, scene: Scene, seed: int | None = None, threads: int = 1, also_compile: Iterable[Any] = ()
    ) -> None:
        if not 1 <= threads <= MAX_THREADS:
            raise InputError(f"threads must be from 1 to {MAX_THREADS}, not {threads}")
        table = scene.table
        self.name, self.camera, self.library = scene.name, table.camera, scene.library
        self.seed = table.seed if seed is None else seed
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
        for system in (*BUILT_IN, self.spawner.system, sleep_system(self, table.nightmares)):
            self.schedule.add(system)
        self.spawner.install(kinds_in(table.spawn), publish=False)
        compile_all([*also_compile, *self._kernels_needed(scene)])
        self.spawner.publish()
        editing.mend(self.terrain, self.terrain.origin, Cell(self.terrain.x1, self.terrain.y1, self.terrain.z1))
        self.set_time(table.time)
        for index, placement in enumerate(table.spawn):
            place(self.spawner, self.schedule, placement, Problems(scene.source), f"spawn[{index}]")

    @classmethod
    def from_scene(
        cls,
        scene: str | FilePath = "village",
        seed: int | None = None,
        threads: int = 1,
        mobs: str | FilePath | None = None,
    ) -> Self:
        """Start a built-in scene or a scene file. `mobs` is a further folder of mob definitions."""
        return cls(load_scene(scene, mobs), seed, threads)

    @classmethod
    def from_toml(cls, text: str, seed: int | None = None, threads: int = 1) -> Self:
        """Start a scene from the text of one."""
        return cls(make_scene(parse_toml(text.removeprefix("\ufeff"), "scene"), "scene", "scene", []), seed, threads)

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

    def set_time(self, time: float | str) -> None:
        """Set the time of day: a tick of it, or "dawn", "noon", "dusk" or "midnight"."""
        if not math.isfinite(tick := time_of_day(time)):
            raise InputError(f"a time must be finite, not {time}")
        set_time(self.environment, tick)

    def set_weather(self, weather: str) -> None:
        if normal_name(weather).upper() not in c.Weather.__members__:
            raise unknown("weather", weather, map(str.lower, c.Weather.__members__))
        self.environment.weather = c.Weather[normal_name(weather).upper()]
        self.set_time(self.environment.time)

    # Systems

    def add_system(self, system: System | esper.Processor) -> System:
        return self.schedule.add(system)

    def remove_system(self, system: System | str) -> None:
        self.schedule.remove(system)

    def on(self, event: type[T], listener: Callable[[T], object]) -> None:
        """Call a function with each event of a kind, such as `Died`, as the tick ends."""
        self.world.listen(event, listener)

    # Entities

    def entity(self, name: str) -> int:
        """The entity that was spawned with a name."""
        return self._roster.entity(name)

    def spawn(self, mob: str, at: Sequence[float], **keys: Any) -> int:
        """Make one entity. The other keys are those of a scene's `[[spawn]]`."""
        return self.spawn_many(mob, 1, at=at, **keys)[0]

    def spawn_many(self, mob: str, count: int, **keys: Any) -> list[int]:
        """Make several entities. Without `at`, they are scattered over the surface."""
        for key, what, limit in (("at", "a position", MAX_COORDINATE), ("velocity", "a velocity", MAX_SPEED)):
            if keys.get(key) is not None:
                keys[key] = list(point(keys[key], what, limit))
        return place(
            self.spawner, self.schedule, validated(Placement, {"mob": mob, "count": count, **keys}, ""), Problems("")
        )

    def remove(self, entity: int) -> None:
        self.world.remove(entity)

    def population(self) -> dict[str, int]:
        """How many there are of each type."""
        names, counts = np.unique(self.world.column(c.Kind)["name"][self.world.rows(c.Kind)], return_counts=True)
        return dict(sorted(zip(map(symbol_name, names), counts.tolist(), strict=True)))

    def hurt(self, entity: int, amount: float, by: int | None = None, cause: str = "generic") -> None:
        """Deal damage now, through armour and the hurt cooldown. A hit `by` someone knocks the victim back."""
        if not 0 <= amount < math.inf:
            raise InputError(f"damage must be a finite number, 0 or more, not {amount!r}")
        attacker = 0 if by is None else self.world.get(by, Identity).id
        hurt_by(self._view(Body, entity), amount, cause_symbol(cause), attacker)
        self.schedule.run(deal_damage)

    def attack(self, attacker: int, target: int) -> None:
        """Have a mob hit an entity now, with whatever it holds, from wherever it stands."""
        strike(self._view(Mob, attacker), self._view(Body, target))
        self.schedule.run(deal_damage)

    def use(self, user: int, target: int, name: str | None = None) -> list[str]:
        """Have a mob use an entity with whatever it holds. `name` is what its name tag says.

        Returns what happened: "named", "saddled", "fed", "gave", "tamed", "refused" (a try at taming), "sat",
        "stood" or "boarded", and "poured" for a bucket.
        """
        self._view(Mob, user)
        self._view(Body, target)
        return acting.use(self, user, target, name)

    def sleep(self, player: int) -> bool:
        """Have a player lie down where it is, if it is night. Says if it did."""
        self._view(Mob, player)
        if is_day(self.environment):
            return False
        self.stop(player)
        self.world.add(player, c.Asleep(self.tick), c.Pose(symbol("sleep"), c.FOREVER, self.tick))
        return True

    def mount(self, rider: int, vehicle: int) -> None:
        """Seat one entity on another."""
        self._view(Body, rider)
        self._view(Body, vehicle)
        acting.mount(self.world, rider, vehicle)

    def dismount(self, rider: int) -> None:
        self._view(Body, rider)
        self.world.emit(Dismount(rider))
        self.schedule.run(let_off)

    def passengers(self, vehicle: int) -> list[int]:
        return acting.passengers(self.world, vehicle)

    def give_effect(self, entity: int, effect: str, level: int = 1, ticks: int = c.FOREVER) -> None:
        """Give a mob a status effect. Level 0 takes it away."""
        if not 0 <= level <= 255:
            raise InputError(f"a level is from 0 to 255, not {level}")
        self._view(Mob, entity)
        dose(self.schedule, [entity], effect, level, ticks)
        self.schedule.run(deal_damage)

    def _view(self, view: Any, entity: int) -> Any:
        self.world.row(entity)
        for cls in view.__layout__.components:
            if not self.world.has(entity, cls):
                raise InputError(f"entity {entity} is not a {view.__name__.lower()}: it has no {cls.__name__}")
        return self.world.view(view, entity)

    # Blocks

    def set_block(self, cell: Sequence[int], block: str) -> None:
        self.fill(cell, cell, block)

    def fill(self, start: Sequence[int], end: Sequence[int], block: str) -> None:
        """Set every cell from one corner to the other, ends included. Sand and fluids round it get an update."""
        low, high = editing.fill(self.terrain, start, end, block)
        x, y, z = (stop - first + 2 for first, stop in zip(low, high, strict=True))
        self.world.sync()
        updates = self.world.queue(c.BlockUpdate)
        updates.reserve(len(updates.waiting) + 4 * (x * y + y * z + z * x))
        wake_edges(self.world.view(Body), low, high)

    def place_block(self, cell: Sequence[int], block: str) -> bool:
        """Place a block as a player would: only where no other stands, and not inside an entity. Says if it did."""
        free = acting.can_place(self, editing.checked_cell(self.terrain, cell), block)
        if free:
            self.set_block(cell, block)
        return free

    def light(self, cell: Sequence[int]) -> int:
        """The light in a cell, from 0 to 15, allowing for the time of day and the weather."""
        sky, lamp = self.terrain.light_at(*editing.checked_cell(self.terrain, cell))
        return max(lamp, sky - self.environment.darkening)

    def explode(self, at: Sequence[float], power: float = 4.0, breaks_blocks: bool = True) -> None:
        """Set off a blast now."""
        self.world.emit(c.Blast(*point(at), power, breaks_blocks))
        for system in (sort_neighbours, reach_parts, explode, deal_damage):
            self.schedule.run(system)

    # Getting about

    def drive(
        self, entity: int, forward: float | None = None, yaw: float | None = None, jump: bool | None = None, **keys: Any
    ) -> None:
        """Hold a mob's keys down until they are changed. Others are `strafe`, `up`, `sprint` and `sneak`."""
        self._view(Mob, entity)
        controls, rotation = self.world.get(entity, c.Controls), self.world.get(entity, c.Rotation)
        if not controls.driven:
            self.stop(entity)
        for key, value in {"forward": forward, "jump": jump, **keys, "pace": 1.0, "driven": True}.items():
            if value is not None:
                setattr(controls, key, value)
        if yaw is not None:
            rotation.yaw = rotation.head_yaw = math.remainder(yaw, 360) if math.isfinite(yaw) else yaw

    def walk_to(self, entity: int, goal: Sequence[float], within: float = 0.0, speed: float = 1.0) -> None:
        """Order a mob somewhere. Its goals leave its legs alone until `route(entity).status` says how it ended."""
        if not (0 <= within <= 1024 and 0 < speed <= 100):
            raise InputError(f"within must be from 0 to 1024 and speed from 0 to 100, not {within} and {speed}")
        goal = point(goal)
        self.stop(entity)
        _order(self._view(Mob, entity), goal, speed, within)

    def stop(self, entity: int) -> None:
        """End an order or a drive, and hand the mob back to its goals."""
        self._view(Mob, entity)
        route, controls = self.world.get(entity, c.Route), self.world.get(entity, c.Controls)
        route.status, route.ordered, route.wanted, route.count, route.next = c.Status.IDLE, False, False, 0, 0
        controls.forward = controls.strafe = controls.up = 0.0
        controls.driven = controls.jump = controls.sprint = controls.sneak = False

    def route(self, entity: int) -> RouteReport:
        return report_route(self.world, entity)

    def find_path(
        self,
        mob: str,
        start: Sequence[float],
        goal: Sequence[float],
        max_range: float | None = None,
        within: float = 0.0,
    ) -> Path:
        """The way that a type of mob would go, no further than `max_range` (its follow range) from the start."""
        return self.find_paths(mob, [point(start)], [point(goal)], max_range, within)[0]

    def find_paths(
        self, mob: str, starts: Any, goals: Any, max_range: float | None = None, within: float = 0.0
    ) -> list[Path]:
        """One path for each pair of points. A single start, or a single goal, serves for all."""
        return find_paths(self.world, check_type(self.library, mob), starts, goals, max_range, within)

    # Asking

    def explain(self, entity: int) -> Explanation:
        kind = self.spawner.type_of(str(self.world.get(entity, c.Kind).name))
        return explain(self.world, entity, kind.goals, self.spawner.linker.memories)

    def evaluate(self, entity: int, expression: str) -> float:
        """The value of an expression in the condition language, for an entity. A missing value is NaN."""
        self._view(Body, entity)
        start = self.spawner.expression(expression)
        return evaluate(self.world.view(Mob, entity), start)

    def holds(self, entity: int, condition: str) -> bool:
        return abs(self.evaluate(entity, condition)) > 0

    def model_of(self, mob: str) -> str:
        """The name of the model that draws a type."""
        return self.library.definition(mob).model

    def item(self, name: str) -> ItemType:
        return item_type(name)

    # State

    def state_hash(self) -> str:
        """The same for the same scene, seed and inputs, whatever the threads and whoever is watching."""
        return snapshot.take(self.world, copied=False).digest()

    def snapshot(self) -> Snapshot:
        return snapshot.take(self.world)

    def restore(self, saved: Snapshot) -> None:
        """Go back, or forward, to a snapshot of this scene."""
        snapshot.restore(self.world, saved)
        self.spawner.relink()


@kernel
def _order(mob: Mob, goal: Vec, pace: float, within: float) -> None:
    mob.walk_to(goal, pace, within)
    mob.route.ordered = True
