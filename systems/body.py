"""Any entity that has a place in the world, as kernels see it."""

from ..components import (
    BlockEdit,
    BoundingBox,
    Burning,
    Contact,
    Damage,
    Effects,
    Environment,
    Footing,
    Health,
    Immunities,
    Kind,
    Position,
    Rotation,
    Spawn,
    Velocity,
)
from ..ecs import Entity, kernel
from ..terrain import Box, Terrain, Vec
from ..terrain.geometry import body_box, cell_of, distance
from .bestiary import Bestiary, Species
from .kinship import NO_KINDS, Kin, Kinship
from .rules import Rules
from .sensing.grid import Grid


class Body(Entity):
    """A mob, an item, an arrow, a boat."""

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
    bestiary: Bestiary
    kinship: Kinship
    rules: Rules
    grid: Grid

    @property
    @kernel
    def species(self) -> Species:
        return self.bestiary.species[self.kind.species]

    @property
    @kernel
    def kin(self) -> Kin:
        return self.kinship.kin[self.kind.species]

    @kernel
    def is_one_of(self, kinds: int) -> bool:
        """Whether its type is in a linked set of kinds."""
        return kinds != NO_KINDS and self.bestiary.members[kinds, self.kind.species]

    @property
    @kernel
    def feet(self) -> Vec:
        position = self.position
        return Vec(position.x, position.y, position.z)

    @property
    @kernel
    def eyes(self) -> Vec:
        position = self.position
        return Vec(position.x, position.y + self.box.eye_height, position.z)

    @property
    @kernel
    def bounds(self) -> Box:
        return body_box(self.feet, self.box.width, self.box.height)

    @property
    @kernel
    def alive(self) -> bool:
        """Whether it exists and has health left."""
        return self.exists and self.has(Health) and self.get(Health).points > 0

    @kernel
    def distance_to(self, point: Vec) -> float:
        return distance(self.feet, point)

    @kernel
    def effect(self, name: int) -> int:
        """The level of a status effect, or 0."""
        if self.has(Effects):
            effects = self.get(Effects)
            for index in range(effects.count):
                if effects.active[index].name == name:
                    return effects.active[index].level
        return 0

    @kernel
    def is_immune(self, name: int) -> bool:
        """Whether a cause of damage, a block or an effect does nothing to it."""
        if self.has(Immunities):
            names = self.get(Immunities).names
            for index in range(len(names)):
                if names[index] == name:
                    return True
        return False

    @kernel
    def hurt(self, amount: float, cause: int) -> Damage:
        """Queue damage to this entity. The request is returned, for further details."""
        damage = self.emit(Damage)
        damage.target, damage.amount, damage.cause = self.id, amount, cause
        return damage

    @kernel
    def spawn(self, kind: int, at: Vec) -> Spawn:
        """Queue a new entity of the type with this symbol. The request is returned, for further details."""
        spawn = self.emit(Spawn)
        spawn.kind = kind
        spawn.x, spawn.y, spawn.z = at
        return spawn

    @kernel
    def is_block(self, place: Vec, blocks: int) -> bool:
        """Whether the cell that holds a point has one of some blocks."""
        self.check_blocks(blocks)
        return self.bestiary.lists_name(blocks, self.terrain.block_around(place).name)

    @kernel
    def check_blocks(self, blocks: int) -> None:
        if not 0 <= blocks < len(self.bestiary.lists):
            raise ValueError('blocks come from a parameter, such as: food: Blocks = ["sweet_berry_bush"]')

    @kernel
    def set_block(self, place: Vec, state: int) -> None:
        """Queue a change to the cell that holds a point."""
        if not 0 <= state < len(self.terrain.palette.blocks):
            raise ValueError('a block to set comes from a parameter, such as: leaves: BlockState = "air"')
        edit = self.emit(BlockEdit)
        edit.x, edit.y, edit.z = cell_of(place)
        edit.state = state
