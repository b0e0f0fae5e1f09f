"""Any entity that has a place in the world, as behaviours, reactions and users' systems see it."""

from collections.abc import Iterator
from typing import Self

from ...components import FOREVER, Blast, Dismount, Dose, Impulse, Nourishment, Protection
from ...ecs import cold_kernel, kernel
from ...ecs.jit.runs import passing
from ...terrain import Block, Box, PathType, Vec
from ...terrain.geometry import body_box, cell_of, foot_of, grown, overlap
from .. import sky
from ..combat import death, melee
from ..items import pickup
from ..physics import loads
from ..physics.collision import is_free
from ..physics.currents import flow_at
from ..physics.fitting.room import touches_harm
from ..physics.surroundings import ground_of
from ..rules import Cause, Item
from ..sensing import allies, targeting
from ..sensing.block_search import ever_held
from ..sensing.neighbour_grid import Neighbour
from ..spawning import summons
from .taking import Taker

ANY_ENTITY = -2
"""In place of a `Kinds` parameter in `nearby` and `touching`: every entity, items and arrows included."""
OWN_TYPE = -3
"""In place of a `Kinds` parameter in `nearby` and `touching`: only those of the asker's own type."""
_NOWHERE = Box(1e30, 0.0, 0.0, -1e30, 0.0, 0.0)


class Body(Taker):
    """A view of a mob, an item, an arrow or a boat. It is valid for one tick, so store its `id` and not the view.

    Its components are attributes: `position`, `velocity`, `rotation`, `box`, `contact`, `burning` and `kind`.
    So are the world's `terrain`, `environment` and `clock`. `get(Component)` gives any other component.

    The methods that act, such as `hurt`, `heal` and `teleport`, queue a request. So they can be called on any
    entity from any thread, and take effect later in the tick.
    """

    # Others

    @kernel
    def nearby(self, radius: float, of: int = ANY_ENTITY) -> Iterator[Self]:
        """Every other entity whose feet are within a distance of its own, seen or not, in no particular order.

            for other in mob.nearby(8.0):
                if other.alive:
                    other.heal(1.0)

        Args:
            radius: In blocks.
            of: A `Kinds` parameter, or `OWN_TYPE`. By default, items and other things count too.
        """
        box = grown(self.bounds, radius, 0.0, radius) if _may_find(self, of) else _NOWHERE
        return passing(self.grid.near(box), self, "_is_within", (radius, of))

    @kernel
    def touching(self, box: Box, of: int = ANY_ENTITY) -> Iterator[Self]:
        """As `nearby`, for every other entity whose bounding box overlaps a box."""
        return passing(self.grid.near(box if _may_find(self, of) else _NOWHERE), self, "_is_touching", (box, of))

    @kernel
    def _is_within(self, other: Neighbour, wanted: tuple[float, int]) -> bool:
        return _is_other_of(self, other, wanted[1]) and self.distance_to(self.at(other.row).feet) <= wanted[0]

    @kernel
    def _is_touching(self, other: Neighbour, wanted: tuple[Box, int]) -> bool:
        return _is_other_of(self, other, wanted[1]) and overlap(wanted[0], self.at(other.row).bounds)

    count_near = summons.count_near
    can_see = targeting.can_see
    is_ally_of = allies.are_allies

    @property
    @kernel
    def owner(self) -> Self:
        """Whoever has tamed or summoned it. Ask whether it `exists`."""
        return self.find(allies.owner_of(self))

    @property
    @kernel
    def rider(self) -> Self:
        """Whoever sits in its front seat. Ask whether it `exists`."""
        return loads.first_rider(self)

    @property
    @kernel
    def stack_size(self) -> tuple[float, float]:
        """The width and the height, in blocks, of the space that it needs together with the mobs that ride on it."""
        return loads.stack_size(self)

    # Places

    light_at = sky.light_around
    sees_sky = sky.sees_sky

    @property
    @kernel
    def is_day(self) -> bool:
        """Whether the sun is high enough to burn the undead."""
        return sky.is_day(self.environment)

    @property
    @kernel
    def ground_block(self) -> Block:
        """The block whose `slipperiness` decides its grip: under a carpet or a slab, the one below."""
        return ground_of(self)

    @kernel
    def current_at(self, place: Vec) -> Vec:
        """The direction, of length 1, in which the fluid at a point runs. It is zeros if none does."""
        x, y, z = cell_of(place)
        return flow_at(self.terrain, x, y, z) if self.terrain.block_at(x, y, z).fluid else Vec(0.0, 0.0, 0.0)

    @cold_kernel
    def fits_at(self, place: Vec, width: float = 0.0, height: float = 0.0, wet: bool = False) -> bool:
        """Whether its body, with any riders, would be clear of blocks and fluids with its feet at a place.

        Args:
            place: For its feet.
            width: Of another body to ask about, in blocks. By default, its own.
            height: Likewise.
            wet: Fluids do not count.
        """
        own_width, own_height = self.stack_size
        return is_free(self.terrain, body_box(place, width or own_width, height or own_height), not wet)

    @kernel
    def can_stand(self, place: Vec, width: float = 0.0, height: float = 0.0) -> bool:
        """Whether it could stand in the middle of the cell that holds a point: dry, unharmed and on a whole block.

        Args:
            place: Any point in the cell of its feet.
            width: Of another body to ask about, in blocks. By default, its own.
            height: Likewise.
        """
        terrain, cell = self.terrain, cell_of(place)
        floor = terrain.block_at(cell.x, cell.y - 1, cell.z)
        if not (terrain.has_cell(*cell) and floor.cube and floor.plain and floor.path == PathType.OPEN):
            return False
        body = body_box(foot_of(cell), width or self.box.width, height or self.box.height)
        is_unharmed = terrain.block_at(*cell).plain and not (terrain.palette.harms and touches_harm(terrain, body))
        return is_unharmed and self.fits_at(foot_of(cell), width, height)

    @kernel
    def world_has(self, blocks: int) -> bool:
        """False if the terrain has never held any block of a `Blocks` parameter. Ask this before a long search."""
        self.check_blocks(blocks)
        return ever_held(self.terrain, self.registry, blocks)

    # Items and damage

    is_holding = targeting.is_holding
    picks_up = pickup.picks_up
    room_for = pickup.room_for

    @kernel
    def item_type(self, item: int) -> Item:
        """The facts of the item with a symbol: its `stack`, `damage`, `armour` and `toughness`."""
        return self.rules.item(item)

    @kernel
    def damage_type(self, cause: int) -> Cause:
        """The facts of the cause of damage with a symbol: whether it is `fire`, meets `armour`, and `panics` a mob."""
        return self.rules.cause(cause)

    # Requests

    hit = melee.hit

    @kernel
    def heal(self, points: float) -> None:
        """Give it health points, up to its maximum. The dead stay dead."""
        request = self.emit(Nourishment)
        request.target, request.health = self.id, points

    @kernel
    def give_effect(self, effect: int, level: int = 1, ticks: int = FOREVER) -> None:
        """Give a mob a status effect, such as `symbol("speed")`, for some ticks. Level 0 takes it away."""
        request = self.emit(Dose)
        request.target, request.effect, request.level, request.ticks = self.id, effect, level, ticks

    @kernel
    def protect(self, invulnerable: bool, ignored: bool) -> None:
        """Say whether nothing can hurt a mob, and whether other mobs leave it alone, until this is called again."""
        request = self.emit(Protection)
        request.entity, request.safe, request.ignored = self.id, invulnerable, ignored

    @kernel
    def launch(self, velocity: Vec) -> None:
        """Give it a velocity, in blocks a tick, before it next moves, and turn it that way. A rider stays put."""
        request = self.emit(Impulse)
        request.entity = self.id
        request.x, request.y, request.z = velocity

    @kernel
    def teleport(self, place: Vec) -> None:
        """Put its feet at a place before it next moves, and stop it there. A rider stays put.

        It goes there whatever is in the way, so ask `can_stand` or `fits_at` first. Only the sides of the terrain
        stop it short.
        """
        request = self.emit(Impulse)
        request.entity, request.teleports = self.id, True
        request.x, request.y, request.z = place

    @kernel
    def dismount(self) -> None:
        """Get it off whatever it rides, and onto the floor beside that if there is one."""
        self.emit(Dismount).rider = self.id

    @kernel
    def drop_item(self, item: int, count: int = 1) -> None:
        """Toss new items from its feet, in a random direction. `item` is a symbol; nothing happens if it is 0."""
        death.drop_item(self, self.feet, item, count, self.luck())

    @kernel
    def explode(self, power: float, breaks_blocks: bool = True) -> None:
        """Set off a blast at its feet, for which it gets the blame. A creeper's has a power of 3, and TNT's of 4."""
        blast = self.emit(Blast)
        blast.x, blast.y, blast.z = self.feet
        blast.power, blast.breaks_blocks, blast.source, blast.by = power, breaks_blocks, self.id, self.id


@kernel
def _may_find(body: Body, kinds: int) -> bool:
    return kinds in (ANY_ENTITY, OWN_TYPE) or targeting.population(body, kinds) > 0


@kernel
def _is_other_of(body: Body, other: Neighbour, kinds: int) -> bool:
    if kinds == OWN_TYPE:
        return other.species == body.kind.species and other.row != body.row
    return (kinds == ANY_ENTITY or body.registry.members[kinds, other.species]) and other.row != body.row
