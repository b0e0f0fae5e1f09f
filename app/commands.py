"""Every way of changing a world between two ticks."""

import math
from collections.abc import Sequence
from typing import Any

from .. import components as c
from ..components.body import MAX_SPEED
from ..components.environment import DAY
from ..ecs import Identity, InputError, kernel, layout_of, symbol, unknown
from ..mobs.linking.prefab import component_named
from ..schema.toml import Problems, normal_name, validated
from ..systems import Body, Mob
from ..systems.blocks.contacts import react_to_bodies
from ..systems.blocks.editing import wake_edges
from ..systems.blocks.tables import BlockContact
from ..systems.combat.damage import deal_damage
from ..systems.combat.explosions import explode
from ..systems.combat.melee import hurt_by, strike
from ..systems.physics.boxes import reach_parts
from ..systems.physics.riding import Dismount, let_off
from ..systems.rules import cause_symbol
from ..systems.sensing.neighbour_grid import sort_neighbours
from ..systems.sky import is_day, set_time
from ..terrain import MAX_COORDINATE, Cell, Vec, editing
from . import interaction, logins, mounts
from .core import Core, require
from .placing import dose, place
from .saves.inputs import logged
from .scene import Placement, time_of_day
from .spawning import check_place, point


class Orders(Core):
    """A history keeps each call as data, and makes it again to replay."""

    # The sky

    @logged
    def set_time(self, time: float | str) -> None:
        """Set the time of day: a tick of it, or "dawn", "noon", "dusk" or "midnight"."""
        if not math.isfinite(tick := time_of_day(time)):
            raise InputError(f"a time must be finite, not {time}")
        set_time(self.environment, tick % DAY)

    @logged
    def set_weather(self, weather: str) -> None:
        if normal_name(weather).upper() not in c.Weather.__members__:
            raise unknown("weather", weather, map(str.lower, c.Weather.__members__))
        self.environment.weather = c.Weather[normal_name(weather).upper()]
        self.set_time(self.environment.time)

    # Entities

    @logged
    def spawn(self, mob: str, at: Sequence[float], **keys: Any) -> int:
        """Make one entity. The other keys are those of a scene's `[[spawn]]`."""
        return self.spawn_many(mob, 1, at=at, **keys)[0]

    @logged
    def spawn_many(self, mob: str, count: int, **keys: Any) -> list[int]:
        """Make several entities. Without `at`, they are scattered over the surface."""
        for key, what, limit in (("at", "a position", MAX_COORDINATE), ("velocity", "a velocity", MAX_SPEED)):
            if keys.get(key) is not None:
                keys[key] = list(point(keys[key], what, limit))
        placement = validated(Placement, {"mob": mob, "count": count, **keys}, "")
        return place(self.spawner, self.schedule, placement, Problems(""))

    @logged
    def remove(self, entity: int) -> None:
        self.world.remove(entity)

    @logged
    def log_out(self, player: int) -> None:
        """Take a named player out of the world, and keep all that it has until `log_in`."""
        logins.log_out(self.world, player)

    @logged
    def log_in(self, name: str) -> int:
        """Bring a player back where it logged out. It gets a new id."""
        player = self.spawn(*logins.whereabouts(self.world, name), name=name)
        logins.welcome_back(self.world, name, player)
        return player

    @logged
    def hurt(self, entity: int, amount: float, by: int | None = None, cause: str = "generic") -> None:
        """Deal damage now, through armour and the hurt cooldown. A hit `by` someone knocks the victim back."""
        if not 0 <= amount < math.inf:
            raise InputError(f"damage must be a finite number, 0 or more, not {amount!r}")
        attacker = 0 if by is None else self.world.get(by, Identity).id
        hurt_by(self._view(Body, entity), amount, cause_symbol(cause), attacker)
        self.schedule.run(deal_damage)

    @logged
    def attack(self, attacker: int, target: int) -> None:
        """Have a mob hit an entity now, with whatever it holds, from wherever it stands."""
        strike(self._view(Mob, attacker), self._view(Body, target))
        self.schedule.run(deal_damage)

    @logged
    def set(self, entity: int, component: str | type, **fields: Any) -> None:
        """Write fields of a component, which is a class or its name. The entity gets it if it has none."""
        cls = component_named(component)
        layout, row = layout_of(cls), self.world.row(entity)
        for name in fields:
            if name not in layout.fields or not layout.fields[name].is_scalar:
                raise unknown(f"field of {cls.__name__}", name, [n for n, f in layout.fields.items() if f.is_scalar])
        stored = {name: layout.fields[name].encode(value) for name, value in fields.items()}
        if not self.world.has(entity, cls):
            self.world.storage.write(layout, [row], layout.blank)
        for name, value in stored.items():
            self.world.storage.column(cls)[row][name] = value

    @logged
    def teleport(self, entity: int, at: Sequence[float]) -> None:
        """Put an entity somewhere, at rest and off any vehicle. It gives up its route, unless it is driven."""
        require(self.world, Body, entity)
        x, y, z = check_place(self.terrain, at)
        if self.world.has(entity, c.Rider):
            self.dismount(entity)
        if self.world.has(entity, c.Controls) and not self.world.get(entity, c.Controls).driven:
            self.stop(entity)
        self.set(entity, "Position", x=x, y=y, z=z)
        self.set(entity, "Velocity", x=0, y=0, z=0)
        self.set(entity, "Contact", fall_distance=0, on_ground=False)

    @logged
    def equip(self, entity: int, slot: str, item: str) -> None:
        """Have a mob hold or wear an item. No name empties the slot."""
        require(self.world, Mob, entity)
        self.set(entity, "Equipment", **{normal_name(slot): self.library.items.symbol(normal_name(item))})

    @logged
    def set_game_mode(self, player: int, mode: str) -> None:
        """Put a player in "survival", "creative" or "spectator"."""
        self.world.row(player)
        if not self.world.has(player, c.Player):
            raise InputError(f"entity {player} is not a player")
        self.set(player, "Player", game_mode=mode)

    @logged
    def use(self, user: int, target: int, name: str | None = None) -> list[str]:
        """Have a mob use an entity with whatever it holds. `name` is what its name tag says.

        Returns what happened: "named", "saddled", "fed", "gave", "tamed", "refused" (a try at taming), "sat",
        "stood" or "boarded", and "poured" for a bucket.
        """
        require(self.world, Mob, user)
        require(self.world, Body, target)
        return interaction.use(self, user, target, name)

    @logged
    def sleep(self, player: int) -> bool:
        """Have a player lie down where it is, if it is night. Says if it did."""
        require(self.world, Mob, player)
        if is_day(self.environment):
            return False
        self.stop(player)
        self.world.add(player, c.Asleep(self.tick), c.Pose(symbol("sleep"), c.FOREVER, self.tick))
        return True

    @logged
    def mount(self, rider: int, vehicle: int) -> None:
        """Seat one entity on another."""
        require(self.world, Body, rider)
        require(self.world, Body, vehicle)
        mounts.mount(self.world, rider, vehicle, mounts.passengers(self.world, vehicle))

    @logged
    def dismount(self, rider: int) -> None:
        require(self.world, Body, rider)
        self.world.emit(Dismount(rider))
        self.schedule.run(let_off)

    @logged
    def give_effect(self, entity: int, effect: str, level: int = 1, ticks: int = c.FOREVER) -> None:
        """Give a mob a status effect. Level 0 takes it away."""
        if not 0 <= level <= 255:
            raise InputError(f"a level is from 0 to 255, not {level}")
        require(self.world, Mob, entity)
        dose(self.schedule, [entity], effect, level, ticks)
        self.schedule.run(deal_damage)

    # Blocks

    @logged
    def set_block(self, cell: Sequence[int], block: str) -> None:
        self.fill(cell, cell, block)

    @logged
    def fill(self, start: Sequence[int], end: Sequence[int], block: str) -> None:
        """Set every cell from one corner to the other, ends included. The blocks in and round it get an update."""
        self._wake(*editing.fill(self.terrain, start, end, block))

    def _wake(self, low: Cell, high: Cell) -> None:
        """Ask for a block update on each side of every face of a box."""
        self.spawner.link_blocks()
        self.world.sync()
        wake_edges(self.world.view(Body), low, high)

    @logged
    def place_block(self, cell: Sequence[int], block: str) -> bool:
        """Place a block as a player would: only where no other stands, and not inside an entity. Says if it did."""
        free = interaction.can_place(self, editing.checked_cell(self.terrain, cell), block)
        if free:
            self.set_block(cell, block)
        return free

    @logged
    def use_block(self, user: int, cell: Sequence[int]) -> None:
        """Have an entity use a block now, from any distance, as a right click does. Its `on_use` reactions run.

        A wooden door opens or shuts, ripe berries are picked, and the dragon egg jumps away. Most blocks do nothing.

        Raises:
            InputError: The cell is outside the terrain, or the entity is gone or has no body.
        """
        require(self.world, Body, user)
        self.world.emit(BlockContact(user, *editing.checked_cell(self.terrain, cell)))
        self.spawner.link_blocks()
        for system in (sort_neighbours, react_to_bodies, deal_damage):
            self.schedule.run(system)

    @logged
    def explode(self, at: Sequence[float], power: float = 4.0, breaks_blocks: bool = True) -> None:
        """Set off a blast now."""
        self.world.emit(c.Blast(*point(at), power, breaks_blocks))
        for system in (sort_neighbours, reach_parts, explode, deal_damage):
            self.schedule.run(system)

    # Getting about

    @logged
    def drive(
        self, entity: int, forward: float | None = None, yaw: float | None = None, jump: bool | None = None, **keys: Any
    ) -> None:
        """Hold a mob's keys down until they are changed. Others are `strafe`, `up`, `sprint` and `sneak`."""
        require(self.world, Mob, entity)
        controls, rotation = self.world.get(entity, c.Controls), self.world.get(entity, c.Rotation)
        if not controls.driven:
            self.stop(entity)
        for key, value in {"forward": forward, "jump": jump, **keys, "pace": 1.0, "driven": True}.items():
            if value is not None:
                setattr(controls, key, value)
        if yaw is not None:
            rotation.yaw = rotation.head_yaw = math.remainder(yaw, 360) if math.isfinite(yaw) else yaw

    @logged
    def walk_to(self, entity: int, goal: Sequence[float], within: float = 0.0, speed: float = 1.0) -> None:
        """Order a mob somewhere. Its goals leave its legs alone until `route(entity).status` says how it ended."""
        if not (0 <= within <= 1024 and 0 < speed <= 100):
            raise InputError(f"within must be from 0 to 1024 and speed from 0 to 100, not {within} and {speed}")
        goal = point(goal)
        self.stop(entity)
        _order(self._view(Mob, entity), goal, speed, within)

    @logged
    def stop(self, entity: int) -> None:
        """End an order or a drive, and hand the mob back to its goals."""
        require(self.world, Mob, entity)
        route, controls = self.world.storage.column(c.Route)[self.world.row(entity)], self.world.get(entity, c.Controls)
        route.status, route.ordered, route.wanted, route.count, route.next = c.Status.IDLE, False, False, 0, 0
        controls.forward = controls.strafe = controls.up = 0.0
        controls.driven = controls.jump = controls.sprint = controls.sneak = False


@kernel
def _order(mob: Mob, goal: Vec, pace: float, within: float) -> None:
    mob.walk_to(goal, pace, within)
    mob.route.ordered = True
