"""A mob as behaviours, sensors, facts and users' systems see it."""

from typing import Self

from ...components import FOREVER, ItemStack, MemoryWrite, Motion, Stature, Task
from ...ecs import NO_ROW, NOBODY, kernel
from ...terrain import Cell, Vec
from ...terrain.geometry import cell_of, foot_of
from ...terrain.voxels import MAX_SIDE
from ..combat import line_of_fire, melee
from ..combat.damage import armour_of
from ..conditions import machine
from ..navigation import random_position, straight_walk
from ..navigation.reaching.ways import MAX_OFFERS
from ..navigation.safety import hazards
from ..physics import leaps
from ..physics.fitting import postures
from ..physics.travel import keep_of, shallow_depth, speed_of
from ..selection import counters
from ..sensing import targeting
from ..sensing.block_search import BlockSearch, nearest_block
from ..sensing.targeting import Wanted
from ..species_registry import EMPTY_LIST
from . import memory_lists
from .body import Body
from .memories import LEAST_CELL
from .way_finder import WayFinder

_SPREAD = 0.0172275  # of a shot, for each point of inaccuracy


class Mob(Body, WayFinder):
    """A view of a mob: a `Body` with health, a memory, and legs and a head to steer.

    It adds the components `attributes`, `health`, `last_hurt`, `equipment`, `controls`, `route`, `gaze` and `pose`.

    Mobs think side by side on threads. So write only to the mob in hand, and reach others through requests, such as
    `other.hurt` and `mob.tell`. Of other mobs, read the body, health and equipment, but not the memory or the route.
    """

    # Itself

    holds = machine.holds
    evaluate = machine.evaluate

    @property
    @kernel
    def food(self) -> int:
        """The `food` of its type, as an `Items` parameter."""
        return self.species.food

    @property
    @kernel
    def pickups(self) -> tuple[bool, int]:
        """Whether its type picks up any item at all, and which, as an `Items` parameter. That is empty for "*"."""
        species = self.species
        return species.picks_up_all or species.picks_up != EMPTY_LIST, species.picks_up * (not species.picks_up_all)

    @property
    @kernel
    def armour(self) -> float:
        """Its points of armour, with what it wears."""
        return armour_of(self)[0]

    @property
    @kernel
    def is_out_of_depth(self) -> bool:
        """Whether it is in lava, or in water that is too deep to wade."""
        return self.contact.water_depth > shallow_depth(self) or self.contact.lava_depth > 0

    @kernel
    def range_or_own(self, given: float) -> float:
        """A range in blocks, of which 0 stands for its `follow_range` attribute."""
        return given if given > 0 else self.attributes.follow_range

    # Memory

    list_length = memory_lists.list_length
    list_member = memory_lists.list_member
    is_listed = memory_lists.is_listed
    add_to_list = memory_lists.add_to_list
    put_in_list = memory_lists.put_in_list
    remember_list = memory_lists.remember_list
    add_to_number = counters.add_to_number

    @kernel
    def tell(self, other: Self, name: int, value: float = 1.0, ticks: int = FOREVER, replaces: bool = True) -> None:
        """Write a memory of another mob, which has it from the next tick. Nothing happens if that is gone or dead.

        Args:
            other: The hearer.
            name: As for `remember`, as are `value` and `ticks`. It cannot be a list.
            replaces: If not, a hearer that has this memory keeps it as it is.
        """
        if other.exists:
            word = self.emit(MemoryWrite)
            word.hearer, word.memory, word.value, word.ticks, word.replaces = other.id, name, value, ticks, replaces

    # Choosing

    find_nearest = targeting.find_nearest
    find_lowest = targeting.find_lowest
    accepts = targeting.accepts

    @kernel
    def choose(self, task: Task, other: Self) -> bool:
        """Make another entity the subject of a task, which `find(task.subject)` then gives. False if it is nobody."""
        task.subject = other.id if other.exists else NOBODY
        return other.exists

    @kernel
    def nearest_block(
        self, blocks: int, within: float = 8.0, height: int = 4, free: bool = False, lit: bool = False
    ) -> tuple[bool, Vec]:
        """Find the nearest of some blocks, by Manhattan distance. Ties go to low x, then low y, then high z.

        Args:
            blocks: A `Blocks` parameter.
            within: How many blocks it looks to each side.
            height: How many it looks up and down.
            free: Only those that nobody else has reserved.
            lit: Only those that give light.

        Returns:
            Whether there is one, and the middle of the floor of its cell.
        """
        self.check_blocks(blocks)
        reach = int(within) if within < MAX_SIDE else MAX_SIDE
        search = BlockSearch(blocks, reach, min(height, MAX_SIDE), lit * 1, self.id * free, self.clock.tick)
        found, cell = nearest_block(self.terrain, self.registry, self.reservations, cell_of(self.feet), search)
        return found, foot_of(cell)

    @kernel
    def choose_block(self, task: Task, blocks: int, within: float = 8.0, height: int = 4, reach: float = 3.0) -> bool:
        """Make the block that it has the shortest way to the subject of a task. False if it can get to none.

        It passes over those that somebody else has reserved.

        Args:
            task: `place_of(task)` then gives the block's place.
            blocks: A `Blocks` parameter.
            within: How many blocks it looks to each side.
            height: How many it looks up and down.
            reach: How near it must be able to get, as for `can_touch`.
        """
        terrain, (x, y, z) = self.terrain, cell_of(self.feet)
        rings = int(min(within, max(terrain.x1 - terrain.x0, terrain.z1 - terrain.z0))) if within >= 0 else -1
        self.begin_choice()
        for ring in range(rings + 1 if self.world_has(blocks) else 0):
            for across in range(-ring, ring + 1):
                for along in range(-ring, ring + 1, 1 if abs(across) == ring else 2 * ring):
                    if terrain.has_column(x + across, z + along):
                        _offer_column(self, Cell(x + across, y, z + along), min(height, MAX_SIDE), blocks)
        if not self.offers:
            return self.refuse("no free {:names} within {} blocks", blocks, within)
        return self.choose_offer(task, reach)

    @kernel
    def choose_item(self, task: Task, items: int = EMPTY_LIST, within: float = 8.0, reach: float = 1.5) -> bool:
        """As `choose_block`, for a dropped stack.

        Args:
            task: `find(task.subject)` then gives the stack.
            items: An `Items` parameter. The empty list means any.
            within: The greatest distance in a straight line, in blocks.
            reach: How near it must be able to get, as for `can_touch`.
        """
        task.subject = NOBODY
        self.begin_choice()
        for other in self.nearby(within):
            if other.has(ItemStack) and other.has(Motion):
                if other.find_items(items)[0] and not self.is_entity_reserved(other):
                    self.offer_entity(other)
        if not self.offers:
            return self.refuse("no free {:items} lies within {} blocks", items, within)
        return self.choose_offer(task, reach)

    @kernel
    def find_reachable(self, want: Wanted, reach: float = 1.5, but: int = NOBODY) -> Self:
        """As `find_nearest`, for the one that it has the shortest way to. Ask whether it `exists`.

        It searches no harder than it would in a chase, so one that takes a long way round may be missed.

        Args:
            want: Whom it looks for, from `wanted(...)`.
            reach: How near it must be able to get, as for `can_touch`.
            but: The id of one to pass over.
        """
        if not self.find_nearest(want).exists:
            return self.nobody
        self.begin_choice()
        for other in self.nearby(want.range, want.kinds):
            if other.id != but and self.accepts(other, want):
                self.offer_entity(other)
        return self.find(self.best_offer(reach, False))

    @kernel
    def choose_place(self, task: Task, place: Vec) -> None:
        """Make the cell that holds a point the subject of a task."""
        task.subject = int(self.value_of(place))

    @kernel
    def place_of(self, task: Task) -> Vec:
        """The middle of the floor of the cell that is the subject of a task. It is a `ValueError` if none is."""
        if task.subject < LEAST_CELL:
            raise ValueError("this task has no place: call choose_block or choose_place first")
        return self.place_from(task.subject)[1]

    # Moving

    @property
    @kernel
    def current_speed(self) -> float:
        """Its speed attribute as it applies now: with its pace, its effects, frost and sprinting."""
        return speed_of(self)

    @property
    @kernel
    def inertia(self) -> float:
        """The share of its velocity across that it keeps in a tick: 0.546 on most ground, and 0.91 in the air."""
        return keep_of(self)

    random_place = random_position.random_place
    walk_straight = straight_walk.walk_straight
    can_walk_straight_to = straight_walk.clear_walk
    back_away = straight_walk.back_away
    landing_place = leaps.landing_place
    can_leap_to = leaps.can_leap_to
    lands_safely = hazards.lands_safely
    glides_safely = hazards.glides_safely
    lift_for = leaps.lift_for
    thrust = leaps.thrust

    # Posture

    @property
    @kernel
    def full_height(self) -> float:
        """Its height when it stands upright, in blocks. `box.height` is less while it crouches or lies."""
        return self.get(Stature).height or float(self.box.height)

    crouch = postures.crouch
    lie_down = postures.lie_down
    stand_up = postures.stand_up

    # Fighting

    @property
    @kernel
    def striking_range(self) -> float:
        """About how near its feet must be to those of a mob of a player's size, for that to be `in_reach`."""
        return self.box.width / 2 + melee.REACH + 0.3

    can_attack = targeting.can_attack
    spares = line_of_fire.spares
    mark_on = line_of_fire.mark_on
    in_line_of_fire = line_of_fire.in_line_of_fire
    in_reach = melee.in_reach
    strike = melee.strike
    swing = melee.swing

    @kernel
    def type_name(self, entity_type: int) -> int:
        """The symbol of the type in an `EntityType` parameter, for `spawn` and `count_near`."""
        return self.registry.kinds[entity_type].name

    @kernel
    def shoot(self, projectile: int, at: Vec, speed: float, inaccuracy: float = 0.0) -> bool:
        """Shoot from its eyes, on the lower arc through a point, unless one that it `spares` is in the way.

        Args:
            projectile: An `EntityType` parameter, such as "arrow".
            at: The point.
            speed: In blocks a tick. A skeleton's arrow has 1.6.
            inaccuracy: As in the game, where a skeleton's is 6 on normal.

        Returns:
            False if nothing was shot: the point is out of range at that speed, or it has held its fire. Try again
            in a few ticks. If `in_line_of_fire` names someone, it must move first, or they must.
        """
        kind, start = self.registry.kinds[projectile], self.eyes
        reaches, true = line_of_fire.launch_toward(kind, start, at, speed)
        if not reaches or line_of_fire.bystander_row(self, kind, start, true, at) != NO_ROW:
            return False
        spread = _SPREAD * inaccuracy * speed
        x = true.x + spread * (self.random() - self.random())
        y = true.y + spread * (self.random() - self.random())
        z = true.z + spread * (self.random() - self.random())
        if line_of_fire.bystander_row(self, kind, start, Vec(x, y, z), at) != NO_ROW:
            return False
        shot = self.spawn(kind.name, start)
        shot.owner, shot.velocity_x, shot.velocity_y, shot.velocity_z = self.id, x, y, z
        self.swing()
        return True


@kernel
def _offer_column(mob: Mob, middle: Cell, height: int, blocks: int) -> None:
    terrain = mob.terrain
    for y in range(max(middle.y - height, terrain.y0), min(middle.y + height + 1, terrain.y1)):
        if mob.offers < MAX_OFFERS and mob.is_among(terrain.block_at(middle.x, y, middle.z).name, blocks):
            place = foot_of(Cell(middle.x, y, middle.z))
            if not mob.is_block_reserved(place):
                mob.offer_block(place)
