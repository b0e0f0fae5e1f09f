"""The public face of the engine. Each method is documented here, and hands its work on."""

import math
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from numbers import Real
from pathlib import Path as FilePath
from typing import Any, Self, TypeVar

import esper
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..components import FOREVER
from ..ecs import InputError, Snapshot, System
from ..ecs.threading.locking import locked, refuse_in_hook
from ..mobs import Library, check_type
from ..mobs.definitions.models import Sketch
from ..mobs.explain.beliefs import Belief, all_beliefs
from ..mobs.explain.explanation import Explanation
from ..schema.toml import parse_toml
from ..systems import sleeping
from ..systems.physics.mounts import passengers
from ..systems.regions import RegionCount, region_counts
from ..systems.rules import ItemType
from ..terrain import Terrain, Vec
from ..terrain.positions import point
from . import queries
from .embedding import hosting
from .embedding.poses import Poses
from .engine import Engine
from .orders import blocks as block_orders
from .orders import entities as entity_orders
from .orders import interaction, logins, memories, movement, sky
from .paths import Path, RouteReport, find_paths, report_route
from .reach import OUTSIDE, Reach, reach
from .saves import recording, recording_reader, reloading, saving
from .saves.history import FIVE_MINUTES, History
from .saves.inputs import logged
from .scene import Scene, load_scene, make_scene
from .scene.plugin_keys import plugin_values, scene_keys

T = TypeVar("T")


class Simulation:
    """A world of blocks and mobs, and the systems that run it.

    Distances are in blocks and times in ticks, 20 to a second. y is up, a position is the middle of the feet, and a
    cell is three whole numbers. Yaw is in degrees: 0 faces +z, and 90 faces -x. An entity is a plain int.

    Any method raises `InputError` for bad input, and `KeyError` for an entity that is not in the world. The methods
    that change the world are called orders: a history logs them and replays them, and after an error in a tick they
    raise `BrokenTickError`. Any thread may call any method, and waits for the end of the tick if one is running.

    Attributes:
        world: The entities and their components.
        lock: Inside `with sim.lock:`, no other thread steps or changes the world.
        environment: The time of day, the weather and the difficulty.
        scene: What it was started from. `name`, `seed` and `camera` are the scene's, unless others were given.
        history: What `keep_history` began, or None.
        recording: What it was opened from, if that was a recording.

    Example:
        sim = Simulation.from_toml('spawn = [{ mob = "sheep", name = "dolly" }]')
        sim.step(100)
        print(sim.world.get(sim.entity("dolly"), Position))
    """

    def __init__(
        self,
        scene: Scene,
        seed: int | None = None,
        threads: int = 1,
        also_compile: Iterable[Any] = (),
        blank: bool = False,
    ) -> None:
        """Start a scene that has been loaded already. Most programs call `from_scene` or `from_toml`.

        Args:
            scene: From `mobkit.app.load_scene`.
            seed: As for `from_scene`, and so is `threads`.
            also_compile: Further kernels, to compile behind the same progress bar as the scene's.
            blank: Leave out the terrain and the entities, since a `restore` will bring them.
        """
        self._engine = engine = Engine(scene, scene.table.seed if seed is None else seed, threads, blank)
        self.scene, self.name, self.seed, self.camera = scene, scene.name, engine.seed, scene.table.camera
        self.world, self.lock, self.environment = engine.world, engine.world.lock, engine.environment
        self.schedule, self.spawner = engine.schedule, engine.spawner
        self.history: History | None = None
        self.recording: recording_reader.Recording[Simulation] | None = None
        self._frames = hosting.FrameClock(self.world)
        for key, value in plugin_values(scene.table).items():
            scene_keys[key](self, value)
        engine.add_installed_plugins()
        if not blank:
            engine.populate(also_compile)

    # Starting

    @classmethod
    def from_scene(
        cls,
        scene: str | FilePath = "village",
        seed: int | None = None,
        threads: int = 1,
        mobs: str | FilePath | None = None,
        quirks: bool | None = None,
    ) -> Self:
        """Start a built-in scene, or one from a file.

        Args:
            scene: A name from `mobkit list scenes`, or the path of a scene, of a mob's file or of a Minecraft build.
            seed: What all random numbers follow from. By default it is the scene's.
            threads: How many share the work of a tick, from 1 to 256. The results are the same with any number.
            mobs: A further folder of mob definitions.
            quirks: Whether mobs have the game's flaws, in place of the scene's own key. For a build it is True.

        Raises:
            InputError: The scene has mistakes. The message lists each with its file, its key and the likely fix.
        """
        return cls(load_scene(scene, mobs, None, quirks), seed, threads)

    @classmethod
    def from_toml(cls, text: str, seed: int | None = None, threads: int = 1) -> Self:
        """Start a scene from the text of one. The other arguments, and the errors, are those of `from_scene`."""
        return cls(make_scene(parse_toml(text.removeprefix("\ufeff"), "scene"), "scene", "scene", []), seed, threads)

    @classmethod
    def from_blocks(
        cls,
        blocks: ArrayLike,
        palette: block_orders.BlockNames,
        origin: Sequence[int] = (0, 0, 0),
        seed: int | None = None,
        threads: int = 1,
        mobs: str | FilePath | None = None,
        **keys: Any,
    ) -> Self:
        """Start on your own game's blocks. `seed`, `threads` and `mobs` are as for `from_scene`.

        Args:
            blocks: An array of whole numbers, indexed x, y, z. It fixes the size of the world.
            palette: A list or a dict that names the block for each number.
            origin: The cell of `blocks[0, 0, 0]`.
            **keys: A scene's keys, such as `time` and `difficulty`.

        Example:
            sim = Simulation.from_blocks(np.ones((32, 4, 32), int), ["air", "stone"], time="midnight")
        """
        return cls(hosting.scene_of_blocks(blocks, palette, origin, mobs, keys), seed, threads)

    @classmethod
    def load(
        cls,
        path: str | FilePath,
        threads: int = 1,
        systems: Iterable[System | esper.Processor] = (),
        also_compile: Iterable[Any] = (),
    ) -> Self:
        """Go on from a file that `save` wrote. Import your own components and behaviours first.

        Args:
            path: The file.
            threads: As for `from_scene`. It need not be the number that the saved world had.
            systems: Your processors, and your systems that close over variables. The others are found by name.
            also_compile: Further kernels, to compile behind the same progress bar as the world's.

        Raises:
            InputError: The file is missing or damaged, or needs a class or a system that is not declared.
        """
        save = saving.read_save(FilePath(path))
        sim = cls(save.scene, save.seed, threads, blank=True)
        saving.resume(sim._engine, save, systems, also_compile)
        return sim

    @property
    def quirks(self) -> bool:
        """Whether mobs have the game's flaws, such as taking an open trapdoor for a floor."""
        return bool(self.library.quirks)

    # Time

    @property
    def tick(self) -> int:
        """The number of ticks that have run so far."""
        return self.world.clock.tick

    def step(self, ticks: int = 1) -> None:
        """Advance the world. Ctrl-C, and calls from other threads, take effect between two ticks.

        An error in a listener is raised once its tick is complete. An error in a system or a behaviour is raised at
        once, and leaves half a tick.

        Args:
            ticks: How many, 0 or more. There are 20 to a second.

        Raises:
            BrokenTickError: An earlier error left half a tick, and no `restore` or `history.seek` has put it back.
            KernelError: A system does not compile. The tick has not begun.
        """
        refuse_in_hook()
        if not (isinstance(ticks, Real) and 0 <= ticks < math.inf and ticks % 1 == 0):
            raise InputError(f"cannot step {ticks!r} ticks: give a whole number, and restore a snapshot to go back")
        self._engine.require_systems()
        left = int(ticks)
        while left:
            with self.lock:
                if self.history:
                    self.history.notice()
                while left:
                    (self.history or self.schedule).tick()
                    left -= 1
                    if self.lock.is_wanted:
                        break

    def advance(self, seconds: float, most_ticks: int | None = None) -> int:
        """Let some of your game's time pass, run the ticks that fall due, and return how many there were.

        Args:
            seconds: The length of the frame. What is left over from a tick counts toward the next call.
            most_ticks: Time beyond this many ticks is dropped, so that a stall is not followed by another.
        """
        return self._frames.advance(self.step, seconds, most_ticks)

    @property
    def blend(self) -> float:
        """How far to draw things from the last tick but one to the last: from 0 to 1. After `step`, it is 1."""
        return self._frames.blend

    @locked
    def prepare(self) -> None:
        """Load, or compile, what the next tick will run, so that the tick itself is an ordinary one."""
        self._engine.prepare()

    @logged
    def set_time(self, time: float | str) -> None:
        """Set the time of day: a tick of its 24,000, or "dawn", "day", "noon", "dusk", "night" or "midnight"."""
        sky.set_time(self.environment, time)

    @logged
    def set_weather(self, weather: str) -> None:
        """Set the weather to "clear", "rain", "thunder" or "snow"."""
        sky.set_weather(self.environment, weather)

    # Systems and listeners

    @property
    def systems(self) -> tuple[System, ...]:
        """The systems, the engine's too, in the order of adding. Those that only feed the viewer are left out."""
        return self._engine.systems

    @locked
    def add_system(self, system: System | esper.Processor) -> System:
        """Have a system run from the next tick on, and return it. Adding one twice does nothing.

        Args:
            system: A function with `@system`, or an instance of `esper.Processor`, which runs in `Phase.LIFE`.

        Raises:
            TypeError: It is neither.

        Example:
            @system(Phase.LIFE)
            def heal(rows: Rows, health: Column[Health]) -> None:
                for row in rows:
                    health[row].points = health[row].maximum

            sim.add_system(heal)
        """
        return self._engine.add_system(system)

    def remove_system(self, system: System | esper.Processor | str) -> None:
        """Take out a system, which may be the engine's. Requests that no system is left to take are dropped.

        Args:
            system: The system or its name, such as "burn". One that is not in `systems` is an `InputError`.
        """
        self.schedule.remove(system)

    def replace_system(self, old: System | esper.Processor | str, new: System | esper.Processor) -> System:
        """Put a system in the place of another, and return it. What ran before or after the old one still does.

        Args:
            old: As for `remove_system`.
            new: As for `add_system`.
        """
        return self.schedule.replace(old, new)

    def on(self, event: type[T], listener: Callable[[T], object]) -> None:
        """Call a function with each event of a kind, as the tick ends. It may change the world.

        Args:
            event: A class declared with `@event`. Any other is a `TypeError`.
            listener: A function of one event.

        Example:
            sim.on(Died, lambda died: print(died.kind, "died of", died.cause))
        """
        self.world.listen(event, listener)

    def off(self, listener: Callable[[Any], object]) -> None:
        """Stop calling a function that was given to `on`, for every kind of event."""
        self.world.unlisten(listener)

    # Making and finding entities

    @logged
    def spawn(self, mob: str, at: Sequence[float], **keys: Any) -> int:
        """Make one entity, and return its id.

        Args:
            mob: Its type, such as "zombie", "arrow" or one of your own.
            at: Where its feet are. It must be over the terrain.
            **keys: Those of a scene's `[[spawn]]`, such as `name`, `baby`, `equipment` and `components`. With
                `external=True` the engine never moves it, and your game does so with `move`.

        Example:
            sim.spawn("zombie", (4.5, 0, 4.5), name="bob", components={"Health": {"points": 5}})
        """
        return entity_orders.spawn(self._engine, mob, 1, at=at, **keys)[0]

    @logged
    def spawn_many(self, mob: str, count: int, external: bool = False, **keys: Any) -> list[int]:
        """Make `count` entities of one type, and return their ids. The other arguments are those of `spawn`.

        Without `at`, they are scattered over the surface, or over the floor of the box between the keys `from` and
        `to`. It is an `InputError` if that has too little ground.
        """
        return entity_orders.spawn(self._engine, mob, count, external, **keys)

    @logged
    def remove(self, entity: int) -> None:
        """Take an entity out of the world, with no death and no drops. In a tick, it goes as the tick ends."""
        self.world.remove(entity)

    @locked
    def entity(self, name: str) -> int:
        """The entity that was spawned with a name. It is an `InputError` if there is none, or if it was removed."""
        return self._engine.roster.entity(name, self.world)

    @locked
    def population(self) -> dict[str, int]:
        """How many entities there are of each type, such as `{"item": 2, "sheep": 5}`."""
        return queries.population(self.world)

    @locked
    def nearby(
        self, place_or_entity: Sequence[float] | int, radius: float, of: str | Iterable[str] | None = None
    ) -> list[int]:
        """Every entity within a radius, nearest first. Those that are equally far come in the order of their ids.

        Args:
            place_or_entity: A position, or an entity, which is itself left out.
            radius: In blocks, from feet to feet, and through walls. One at exactly that distance counts.
            of: A type or a tag, such as "zombie", "monster" or "mob", or a list of them. By default everything
                counts, items and arrows too.

        Example:
            for monster in sim.nearby(player, 8, of="monster"):
                sim.hurt(monster, 4, by=player)
        """
        return queries.nearby(self._engine, place_or_entity, radius, of)

    @locked
    def regions(self) -> dict[str, RegionCount]:
        """For each `[[region]]` of the scene, by its name: how many mobs are `inside`, and how many have `entered`."""
        return region_counts(self.world)

    # Changing entities

    @logged
    def set(self, entity: int, component: str | type, **fields: Any) -> None:
        """Write fields of a component. The entity gets the component if it has none.

        Args:
            entity: Any entity.
            component: The class, or its name. A history keeps a name as data, and needs a snapshot for a class.
            **fields: The new values. If one is unknown or out of range, none is written.

        Example:
            sim.set(sheep, "Health", points=5)
        """
        entity_orders.set_fields(self.world, entity, component, **fields)

    @logged
    def hurt(self, entity: int, amount: float, by: int | None = None, cause: str = "generic") -> None:
        """Deal damage now. Armour, immunities and the half second of safety after a hit all apply.

        Args:
            entity: The victim.
            amount: In health points, of which a player has 20.
            by: Who did it. The victim is then knocked back, and may take revenge.
            cause: A cause of damage, such as "attack", "projectile" or "explosion".
        """
        entity_orders.hurt(self._engine, entity, amount, by, cause)

    @logged
    def attack(self, attacker: int, target: int) -> None:
        """Have a mob hit an entity now, with whatever it holds, from wherever it stands."""
        entity_orders.attack(self._engine, attacker, target)

    @logged
    def give_effect(self, entity: int, effect: str, level: int = 1, ticks: int = FOREVER) -> None:
        """Give a mob a status effect now.

        Args:
            entity: The mob.
            effect: A name such as "speed" or "poison".
            level: From 1 to 255. Level 0 takes the effect away.
            ticks: How long it lasts. By default it never wears off.
        """
        entity_orders.give_effect(self._engine, entity, effect, level, ticks)

    @logged
    def equip(self, entity: int, slot: str, item: str) -> None:
        """Have a mob hold or wear an item.

        Args:
            entity: The mob.
            slot: "main_hand", "off_hand", "head", "chest", "legs" or "feet".
            item: A name such as "iron_sword". An empty one empties the slot.
        """
        entity_orders.equip(self._engine, entity, slot, item)

    @logged
    def use(self, user: int, target: int, name: str | None = None) -> list[str]:
        """Have a mob use an entity with whatever it holds, from any distance, as a right click does.

        Args:
            user: The mob, which is usually a player.
            target: What it clicks on.
            name: What its name tag says, if it holds one.

        Returns:
            What happened, if anything: "named", "saddled", "fed", "gave", "tamed", "refused" (a try at taming),
            "sat", "stood" or "boarded", and "poured" for a bucket.
        """
        return interaction.use(self._engine, user, target, name)

    @logged
    def remember(self, entity: int, name: str, value: Any = True, ticks: int | None = None) -> None:
        """Write one of a mob's memories, as its own sensors and behaviours do. They may write over it later.

        Args:
            entity: The mob.
            name: A memory that every mob may use, such as "home", or one that a type in this world declares.
            value: What that memory holds: True for a flag, a number, a name, an entity, or a cell (any point in it
                will do). For `entities` and `cells`, a list of up to 32. False, or an empty list, erases it.
            ticks: It is still there this many ticks from now, and gone on the next. By default it stays.

        Raises:
            InputError: There is no such memory, or it holds another type of value.

        Example:
            sim.remember(villager, "home", (3, 0, 3))
            sim.remember(zombie, "attack_target", player, ticks=200)
        """
        memories.remember(self._engine, entity, name, value, ticks)

    @logged
    def forget(self, entity: int, name: str) -> None:
        """Erase one of a mob's memories, if it has it. A name that no memory has is an `InputError`."""
        memories.forget(self._engine, entity, name)

    # Players

    @logged
    def set_game_mode(self, player: int, mode: str) -> None:
        """Put a player in "survival", "creative" or "spectator"."""
        entity_orders.set_game_mode(self.world, player, mode)

    @logged
    def sleep(self, player: int) -> bool:
        """Have a player lie down where it is, if it is night, and say whether it did.

        It needs no bed. A hit wakes it. When every player has slept for 100 ticks, it is dawn.
        """
        return sky.sleep(self._engine, player)

    @logged
    def wake(self, player: int) -> None:
        """Have a player get up, if it is asleep. The time of day stays as it is."""
        self.world.row(player)
        sleeping.wake(self.world, player)

    @logged
    def log_out(self, player: int) -> None:
        """Take a living player out of the world, and keep all that it has until `log_in`. It must have a name."""
        logins.log_out(self.world, player)

    @logged
    def log_in(self, name: str) -> int:
        """Bring back the player of this name where it logged out, and return its new id."""
        return logins.log_in(self._engine, name)

    # Moving entities

    @logged
    def walk_to(self, entity: int, goal: Sequence[float], within: float = 0.0, speed: float = 1.0) -> None:
        """Order a mob somewhere. Its goals leave its legs alone until `route(entity).status` says how it ended.

        Args:
            entity: The mob.
            goal: A position, at any distance.
            within: How near is near enough, from 0 to 1,024 blocks. Only places with the goal in sight count.
            speed: A multiple of its own, up to 100.
        """
        movement.walk_to(self.world, entity, goal, within, speed)

    @logged
    def drive(
        self, entity: int, forward: float | None = None, yaw: float | None = None, jump: bool | None = None, **keys: Any
    ) -> None:
        """Take a mob's controls, as a player would. Each key is held until it is changed, or until `stop`.

        Args:
            entity: The mob.
            forward: From -1, which is backward, to 1.
            yaw: The way to face, in degrees.
            jump: Whether that key is down.
            **keys: `strafe` and `up`, from -1 to 1, and `sprint` and `sneak`, which are true or false.
        """
        movement.drive(self.world, entity, yaw, {"forward": forward, "jump": jump, **keys})

    @logged
    def stop(self, entity: int) -> None:
        """End a `walk_to` or a `drive`, and hand the mob back to its goals."""
        movement.stop(self.world, entity)

    @logged
    def teleport(self, entity: int, at: Sequence[float]) -> None:
        """Put an entity at a position, at rest and off any vehicle. It gives up its route, unless it is driven."""
        movement.teleport(self._engine, entity, at)

    @logged
    def move(
        self, entities: ArrayLike, to: ArrayLike, yaw: ArrayLike | None = None, pitch: ArrayLike | None = None
    ) -> None:
        """Put external entities where your game has them. If one id or number is bad, none moves.

        Args:
            entities: An id, or an array of them.
            to: A position, or an array with one for each entity.
            yaw: In degrees: one angle for all, or one for each. By default it stays as it is.
            pitch: Likewise. It is positive downward.
        """
        hosting.move(self.world, entities, to, yaw, pitch)

    @logged
    def mount(self, rider: int, vehicle: int) -> None:
        """Seat one entity on another. It is an `InputError` if no seat is free, or the rider is fixed or external."""
        movement.mount(self.world, rider, vehicle)

    @logged
    def dismount(self, rider: int) -> None:
        """Have an entity get off whatever it rides, if anything."""
        movement.dismount(self._engine, rider)

    @locked
    def passengers(self, vehicle: int) -> list[int]:
        """Those who sit on an entity, from the front seat back."""
        return passengers(self.world, vehicle)

    @locked
    def poses(self) -> Poses:
        """Every entity as it is to be drawn now, as arrays. After `advance`, they are blended between two ticks."""
        return self._frames.poses()

    # Routes

    @locked
    def route(self, entity: int) -> RouteReport:
        """The route that a mob is on: its `status`, its `goal`, the `nodes` ahead, and the `reason` if it has none."""
        return report_route(self.world, entity)

    def find_path(
        self,
        mob: str,
        start: Sequence[float],
        goal: Sequence[float],
        max_range: float | None = None,
        within: float = 0.0,
    ) -> Path:
        """The way that a type of mob would go. If it cannot get there, the path leads as near as it can get.

        Args:
            mob: The type, such as "zombie". None need be in the world.
            start: A position.
            goal: Another.
            max_range: How far from the start to search, in blocks. By default it is the type's follow range.
            within: How near to the goal is near enough, in blocks.

        Returns:
            A path with `nodes`, `length`, `reached`, and the `reason` if it was not.
        """
        return self.find_paths(mob, [point(start)], [point(goal)], max_range, within)[0]

    @locked
    def find_paths(
        self, mob: str, starts: Any, goals: Any, max_range: float | None = None, within: float = 0.0
    ) -> list[Path]:
        """As `find_path`, for each pair from two lists of positions. One start, or one goal, serves for all."""
        return find_paths(self.world, check_type(self.library, mob), starts, goals, max_range, within)

    @locked
    def find_floor(self, mob: str, at: Sequence[float]) -> Vec | None:
        """Where a type of mob could stand, at a position or straight below it, as when mobs are scattered.

        It looks down as far as the first full block or fluid. The result is None if that is no firm, harmless floor
        with room for the body, or if the position is not over the terrain.
        """
        return queries.find_floor(self._engine, mob, at)

    @locked
    def reach(
        self,
        mob: str,
        goal: Sequence[float],
        start: Sequence[float] | str = OUTSIDE,
        baby: bool = False,
        max_drop: float | None = None,
    ) -> Reach:
        """Whether a type of mob can get to a place at all, and by which ways. Every place is tried.

        Args:
            mob: The type, such as "zombie".
            goal: A position.
            start: A position, or "outside" for all round the edge of the terrain.
            baby: Use a baby's body.
            max_drop: The furthest that it may fall, in blocks. By default it is what the type will risk.

        Returns:
            An answer with `reached`, the `ways` in, shortest first, and the `nearest` place. It prints as a report.
        """
        return reach(self._engine, mob, goal, start, baby, max_drop)

    # Blocks

    @property
    def terrain(self) -> Terrain:
        """The blocks, to read: `terrain.block(cell)` is the state in a cell, and `count_blocks()` counts each kind."""
        return self._engine.terrain

    @logged
    def set_block(self, cell: Sequence[int], block: str) -> None:
        """Overwrite a cell, whatever is in it. It and the blocks round it get an update, and no event is sent.

        Args:
            cell: It must be in the terrain.
            block: A name, or a state such as "oak_stairs[facing=east]".
        """
        block_orders.fill(self._engine, cell, cell, block)

    @logged
    def fill(self, start: Sequence[int], end: Sequence[int], block: str) -> None:
        """As `set_block`, for every cell from one corner to the other, ends included."""
        block_orders.fill(self._engine, start, end, block)

    @logged
    def set_blocks(self, corner: Sequence[int], blocks: ArrayLike, palette: block_orders.BlockNames) -> None:
        """Overwrite a box of cells in one go.

        Args:
            corner: The lowest cell of the box.
            blocks: An array of whole numbers, indexed x, y, z.
            palette: A list or a dict that names the block for each number. None leaves those cells as they are.
        """
        block_orders.set_blocks(self._engine, corner, blocks, palette)

    @logged
    def place_block(self, cell: Sequence[int], block: str) -> bool:
        """As `set_block`, but it refuses a cell that holds a firm block or an entity, and says whether it placed it."""
        return block_orders.place_block(self._engine, cell, block)

    @logged
    def use_block(self, user: int, cell: Sequence[int]) -> None:
        """Have an entity use a block now, from any distance, as a right click does. Its `on_use` reactions run.

        A wooden door opens or shuts, ripe berries are picked, and the dragon egg jumps away. Most blocks do nothing.
        """
        block_orders.use_block(self._engine, user, cell)

    @logged
    def explode(self, at: Sequence[float], power: float = 4.0, breaks_blocks: bool = True) -> None:
        """Set off a blast now.

        Args:
            at: Its middle.
            power: 4 is TNT's, and 3 a creeper's. It hurts those within twice that many blocks.
            breaks_blocks: If false, it only hurts and pushes.
        """
        block_orders.explode(self._engine, at, power, breaks_blocks)

    @locked
    def light(self, cell: Sequence[int]) -> int:
        """The light in a cell of the terrain, from 0 to 15, allowing for the time of day and the weather."""
        return queries.light(self._engine, cell)

    def block_name(self, state: int, properties: bool = False) -> str:
        """The block that a number stands for, in `BlockChanged` or from `terrain.read`.

        Args:
            state: The number.
            properties: Give the whole state, such as "oak_door[facing=north,...]", and not just "oak_door".
        """
        return queries.block_name(self.terrain, state, properties)

    @locked
    def chunk_stamps(self) -> NDArray[np.int64]:
        """For each 16 by 16 chunk, a number that changes whenever its blocks or its light do, by a restore too."""
        return self._engine.chunk_stamps()

    # What mobs think. Asking changes nothing.

    @locked
    def explain(self, entity: int) -> Explanation:
        """What a mob is doing, what it is not, and why.

        Returns:
            What is `running`, its `target`, its `memories` by name, and its `candidates`: each goal or task, with a
            `state` and a `reason`. For an entity that is no mob, they are empty.

        Example:
            for goal in sim.explain(zombie).candidates:
                print(goal.name, goal.state, goal.reason)
        """
        return queries.explain(self._engine, entity)

    @locked
    def beliefs(self) -> list[Belief]:
        """What mobs have come to think of each player, present or not."""
        return all_beliefs(self.world)

    @locked
    def evaluate(self, entity: int, expression: str) -> float:
        """The value for an entity of an expression in the condition language, such as "position.y + 1".

        True is 1, false is 0, and a missing value is NaN. An expression that cannot be read is an `InputError`.
        """
        return queries.evaluate(self._engine, entity, expression)

    def holds(self, entity: int, condition: str) -> bool:
        """Whether a condition, such as "target and position.y > 4", is true of an entity now. See `evaluate`."""
        return abs(self.evaluate(entity, condition)) > 0

    # Definitions

    @property
    def library(self) -> Library:
        """The definitions in use: of mobs, blocks, items, sensors and models."""
        return self._engine.library

    def model_of(self, mob: str) -> str | Sketch:
        """What draws a type: the name of a built-in model, or the user's own model or skin."""
        return self.library.definition(mob).model

    def item(self, name: str) -> ItemType:
        """The definition of an item, such as "iron_sword"."""
        return self.library.items.type(name)

    def definition_files(self) -> list[FilePath]:
        """The files and folders that `reload` reads."""
        return list(dict.fromkeys(self.library.watched))

    @locked
    def reload(self, library: Library | None = None) -> list[str]:
        """Read the definitions again, change the living mobs to match, and return the types that changed.

        Args:
            library: Definitions to take in place of those in the files.

        Raises:
            InputError: They have a mistake. Everything is left as it was.
        """
        return reloading.reload(self._engine, library or self.library.reread())

    # Keeping state. A system can call only `state_hash`, since its tick is half done; a listener can call them all.

    @locked
    def state_hash(self) -> str:
        """A hash of the whole world: the same for the same scene, seed and orders, whatever the threads."""
        return self._engine.state_hash()

    @locked
    def snapshot(self) -> Snapshot:
        """A copy of the world as it is, kept in memory, for `restore`. In a system it is an `InputError`."""
        return self._engine.snapshot()

    @locked
    def restore(self, saved: Snapshot) -> None:
        """Go back, or forward, to a snapshot of this scene, and to its definitions.

        This mends a world that an error left half way through a tick. Systems and listeners stay as they are, and a
        history begins again. In a system it is an `InputError`.
        """
        self._engine.restore(saved)
        if self.history:
            self.history.restart()

    @locked
    def save(self, path: str | FilePath) -> None:
        """Write the world, with its scene and definitions, to one file for `load`.

        An old file stays as it is until the new one has been written and read back.

        Raises:
            InputError: The file cannot be written, a system called this, or the world would not load again.
        """
        saving.save(self._engine, FilePath(path))

    @locked
    def keep_history(self, ticks: int | None = FIVE_MINUTES, megabytes: float = 256) -> History:
        """Keep the past from now on, so that it can be sought and recorded. A second call gives the same history.

        Args:
            ticks: How many of the latest to keep, at least. None keeps all.
            megabytes: Past this much memory, seeks get slower, and then the oldest ticks are let go.

        Example:
            history = sim.keep_history()
            sim.step(100)
            history.seek(40)
        """
        History.check_limits(ticks, megabytes)
        self.history = self.history or History(self._engine, lambda entry: entry.give(self), ticks, megabytes)
        return self.history

    @property
    def replaying(self) -> bool:
        """Whether a seek is running old ticks again. A system that only watches can then return at once."""
        return bool(self.history and self.history.replaying)

    @locked
    def record(
        self,
        folder: str | FilePath,
        camera: Any = None,
        notes: Any = None,
        attachments: Mapping[str, str | bytes] | None = None,
    ) -> None:
        """Write the history as a recording, which `mobkit view` plays and `mobkit verify` checks.

        If the history has let go of its oldest ticks, a warning says where the recording begins.

        Args:
            folder: It may be new, empty or another recording, which is replaced.
            camera: Plain data for JSON, from which the viewer sets its camera.
            notes: Plain data for JSON, which goes in the summary.
            attachments: Further files, by name.

        Raises:
            InputError: `keep_history` was not called, or the folder holds something else.
        """
        if self.history is None:
            raise InputError(f"{folder}: there is nothing to record; call keep_history() before the ticks are run")
        check = partial(recording_reader.try_opening, self.history, _load_with_history)
        with self.world.esper:  # The check makes a world of its own, which must not stay the one that esper sees.
            recording.record(self.history, FilePath(folder), camera, notes, attachments or {}, check)
        if lost := self.history.lost_start:
            warnings.warn(lost, stacklevel=3)


def _load_with_history(path: FilePath, systems: Iterable[System]) -> History:
    return Simulation.load(path, systems=systems).keep_history(None, megabytes=1024)
