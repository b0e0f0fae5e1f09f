"""The part of `Body` that the engine's own systems are built on. `body.py` adds what they provide."""

from collections.abc import Iterator
from typing import Any, Self, TypeVar

from ...components import (
    Age,
    BlockEdit,
    BoundingBox,
    Burning,
    Contact,
    Damage,
    Effects,
    Environment,
    Footing,
    Goals,
    Health,
    Immunities,
    Kind,
    Position,
    Rotation,
    Spawn,
    Velocity,
)
from ...ecs import NO_ROW, kernel
from ...ecs.jit.runs import one_run
from ...terrain import Box, Terrain, Vec
from ...terrain.geometry import body_box, cell_of, distance
from ..blocks.tables import BlockContact, ReactingBlock, ReactionTable
from ..relations import NO_KINDS, Kin, Relations
from ..reservations import ReservationView
from ..rules import Rules
from ..sensing.neighbour_grid import Grid
from ..species_registry import Species, SpeciesRegistry
from .reasons import Delay, Reason


class BaseBody(ReservationView):
    """An entity's components, and the questions and requests that need no system's help."""

    kind: Kind
    position: Position
    velocity: Velocity
    rotation: Rotation
    box: BoundingBox
    contact: Contact
    footing: Footing
    burning: Burning

    terrain: Terrain
    environment: Environment
    registry: SpeciesRegistry
    relations: Relations
    rules: Rules
    grid: Grid
    reactions: ReactionTable
    reacting: ReactingBlock
    reason: Reason

    @property
    @kernel
    def species(self) -> Species:
        """What the engine has worked out from its type's definition. All of that type share it."""
        return self.registry.species[self.kind.species]

    @property
    @kernel
    def kin(self) -> Kin:
        """The rules of its type about allies, disguises and whom it may not attack."""
        return self.relations.kin[self.kind.species]

    @kernel
    def is_one_of(self, kinds: int) -> bool:
        """Whether its type is among those of a `Kinds` parameter. An empty one means any mob."""
        return kinds != NO_KINDS and self.registry.members[kinds, self.kind.species]

    @property
    @kernel
    def feet(self) -> Vec:
        """Its position: the middle of the bottom of its box."""
        position = self.position
        return Vec(position.x, position.y, position.z)

    @property
    @kernel
    def eyes(self) -> Vec:
        """The point that it looks from, and that others look at."""
        position = self.position
        return Vec(position.x, position.y + self.box.eye_height, position.z)

    @property
    @kernel
    def bounds(self) -> Box:
        """Its bounding box, in the coordinates of the world."""
        return body_box(self.feet, self.box.width, self.box.height)

    @property
    @kernel
    def alive(self) -> bool:
        """Whether it exists and has health left."""
        return self.exists and self.has(Health) and self.get(Health).points > 0

    @property
    @kernel
    def is_mob(self) -> bool:
        """Whether it exists and is a mob, living or not. Items, arrows and boats have no mind and no memory."""
        return self.exists and self.has(Goals)

    @property
    @kernel
    def is_player(self) -> bool:
        """Whether its type is `player`, or extends that."""
        return self.species.is_player

    @property
    @kernel
    def is_baby(self) -> bool:
        """Whether it has yet to grow up."""
        return self.has(Age) and self.get(Age).ticks_to_adult > 0

    @property
    @kernel
    def nobody(self) -> Self:
        """What `find` gives when it finds nothing, for a helper of your own to return. Its `exists` is false."""
        return self.at(NO_ROW)

    def refuse(self, text: str, *values: Any) -> bool:
        """Give the reason why a start test says no, for `explain` and the inspector. It returns False.

            if mob.health.points > self.below:
                return mob.refuse("it has {} health, which is over {}", mob.health.points, self.below)

        It costs nothing until somebody asks. The test is then run again, and the last refusal in it counts.
        `find_nearest`, `can_see`, `can_attack` and the `choose` methods give reasons of their own.

        Args:
            text: A plain string, and not an f-string. Each `{}` shows a number, a place or an entity. `{:name}`
                shows a symbol, such as a memory or an item; `{:kind}` an entity's type; `{:names}` a `Blocks`
                parameter, `{:items}` an `Items` and `{:kinds}` a `Kinds`; `{:condition}` a `Condition`, and
                `{:failed}` one that is false of this mob, with its values. Python's formats, such as `{:.0%}`, work.
            values: One for each pair of braces.
        """
        if self.reason.asked:  # Compiled code has its own form of this method: see ecs/jit/reasons.py.
            self.reason.text, self.reason.from_python = 0, (text, values)
        return False

    @kernel
    def chance(self, probability: float) -> bool:
        """True with a probability from 0 to 1, drawn from this entity's own random numbers."""
        if self.reason.asked and 0 < probability < 1:
            return self.reason.waive(Delay.CHANCE, probability)
        return self.random() < probability

    @kernel
    def now_and_then(self, interval: int) -> bool:
        """True once in `interval` ticks on average, if it is asked on every other tick, as goals' start tests are."""
        if self.reason.asked and interval > 2:
            return self.reason.waive(Delay.MEAN_WAIT, interval)
        return self.random() * interval < 2

    @kernel
    def is_due(self, tick: int) -> bool:
        """Whether a tick has come. In a start test, `explain` then says how long is left to wait."""
        if self.reason.asked and self.clock.tick < tick:
            return self.reason.waive(Delay.TIMER, tick - self.clock.tick)
        return self.clock.tick >= tick

    @kernel
    def names_in(self, names: int) -> Iterator[int]:
        """The symbols of an `Items`, `Blocks` or `Memories` parameter, to loop over."""
        if not 0 <= names < len(self.registry.lists):
            raise ValueError('a list of names comes from a parameter, such as: loot: Items = ["apple"]')
        end = names
        while self.registry.lists[end]:
            end += 1
        return one_run(self.registry.lists, names, end)

    @kernel
    def is_among(self, name: int, names: int) -> bool:
        """Whether a symbol, such as a block's `name` or a held item, is in a `Blocks` or `Items` parameter."""
        return self.registry.lists_name(names, name)

    @kernel
    def distance_to(self, point: Vec) -> float:
        """The distance from its feet to a point, in blocks."""
        return distance(self.feet, point)

    @kernel
    def effect(self, name: int) -> int:
        """Its level of a status effect, such as `symbol("speed")`, or 0 if it has none."""
        if self.has(Effects):
            effects = self.get(Effects)
            for index in range(effects.count):
                if effects.active[index].name == name:
                    return effects.active[index].level
        return 0

    @kernel
    def is_immune(self, name: int) -> bool:
        """Whether the cause of damage, the block or the effect with this symbol does nothing to it."""
        if self.has(Immunities):
            names = self.get(Immunities).names
            for index in range(len(names)):
                if names[index] == name:
                    return True
        return False

    @kernel
    def hurt(self, amount: float, cause: int) -> Damage:
        """Queue damage to this entity, which may be another than the mob in hand. It is dealt later in the tick.

            other.hurt(4.0, symbol("magic")).by = mob.id

        Args:
            amount: Health points, before armour. A player has 20.
            cause: The symbol of a cause of damage, such as "attack", "fall" or "magic".

        Returns:
            The `Damage` request, for further details.
        """
        damage = self.emit(Damage)
        damage.target, damage.amount, damage.cause = self.id, amount, cause
        return damage

    @kernel
    def spawn(self, kind: int, at: Vec) -> Spawn:
        """Queue a new entity, which enters the world as the tick ends.

        Args:
            kind: The symbol of its type, such as `symbol("zombie")` or `mob.kind.name`.
            at: The place of its feet. One beyond a side of the terrain is moved to just inside.

        Returns:
            The `Spawn` request, for further details such as its velocity and its owner.
        """
        spawn = self.emit(Spawn)
        spawn.kind = kind
        spawn.x, spawn.y, spawn.z = at
        return spawn

    @kernel
    def use_block(self, place: Vec) -> None:
        """Use the block whose cell holds a point, from any distance. Its `on_use` reactions run later in the tick."""
        use = self.emit(BlockContact)
        use.entity = self.id
        use.x, use.y, use.z = cell_of(place)

    @kernel
    def is_block(self, place: Vec, blocks: int) -> bool:
        """Whether the cell that holds a point has one of the blocks of a `Blocks` parameter."""
        self.check_blocks(blocks)
        return self.registry.lists_name(blocks, self.terrain.block_around(place).name)

    @kernel
    def check_blocks(self, blocks: int) -> None:
        """Raise `ValueError` unless a number could have come from a `Blocks` parameter."""
        if not 0 <= blocks < len(self.registry.lists):
            raise ValueError('blocks come from a parameter, such as: food: Blocks = ["sweet_berry_bush"]')

    @kernel
    def check_state(self, state: int) -> None:
        """Raise `ValueError` unless a number could have come from a `BlockState` parameter."""
        if not 0 <= state < len(self.terrain.palette.blocks):
            raise ValueError('a block to set comes from a parameter, such as: leaves: BlockState = "air"')

    @kernel
    def set_block(self, place: Vec, state: int) -> None:
        """Queue a change to the cell that holds a point, whatever is there and whoever else changes it.

        A mob that gains or spends something by the change uses `take_block` or `place_block`, which have one winner.
        """
        self.check_state(state)
        edit = self.emit(BlockEdit)
        edit.x, edit.y, edit.z = cell_of(place)
        edit.state, edit.by = state, self.id


AnyBody = TypeVar("AnyBody", bound=BaseBody)
