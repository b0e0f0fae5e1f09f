"""What systems ask of each other, and the news that they give."""

from ..ecs import NOBODY, Int8, Int32, Symbol, event, request
from .living import FOREVER
from .things import Power


@request
class Damage:
    """Hurt an entity."""

    target: int = NOBODY
    by: int = NOBODY
    amount: float = 0.0
    cause: Symbol = 0
    burn_ticks: Int32 = 0
    knockback: float = 0.0  # beyond that of every hit
    lift: float = 0.0  # blocks a tick, upward
    away_x: float = 0.0  # the way that it is knocked; none if both are 0
    away_z: float = 0.0
    push: float = 0.0  # blocks a tick, added to the knockback in that direction
    effect: Symbol = 0  # a status effect, which is given if the hit lands
    effect_level: Int32 = 1
    effect_ticks: Int32 = 0


@request
class Dose:
    """Give a mob a status effect. Level 0 takes it away."""

    target: int = NOBODY
    effect: Symbol = 0
    level: Int32 = 1
    ticks: Int32 = FOREVER
    strength: float = 1.0  # the share of an instant effect that reaches it
    by: int = NOBODY  # who is to blame for instant damage


@request
class BlockEdit:
    """Change a block."""

    x: int = 0
    y: int = 0
    z: int = 0
    state: Int32 = 0  # a number in the terrain's palette
    by: int = NOBODY  # who asks


@request
class BlockUpdate:
    """Have a block run its `on_update` reactions."""

    x: int = 0
    y: int = 0
    z: int = 0
    due: int = 0  # the tick
    delay: Int32 = -1  # run those with this delay; with 0, set a time for the others too; with -1, run all at once
    sides: Int8 = 0b1111111  # a bit for each face whose neighbour has changed, and one for the block itself
    block: Symbol = 0  # if it is given, nothing happens unless the cell still holds this


@request
class Blast:
    """Set off an explosion. The fields that `Explosive` has too mean the same here."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    power: Power = 4.0
    breaks_blocks: bool = True
    hurts: bool = True
    drops_all: bool = False
    source: int = NOBODY  # what blew up
    by: int = NOBODY  # who is to blame


@request
class Spawn:
    """Make an entity of a named type. Fields that it has no component for are ignored."""

    kind: Symbol = 0
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    velocity_x: float = 0.0
    velocity_y: float = 0.0
    velocity_z: float = 0.0
    owner: int = NOBODY  # of a projectile or a mob
    baby: bool = False
    item: Symbol = 0
    count: Int32 = 1
    state: Int32 = 0  # of a falling block
    fuse: Int32 = 0  # 0 leaves that of its type


@event
class Hurt:
    """An entity lost health."""

    entity: int = NOBODY
    by: int = NOBODY
    amount: float = 0.0
    cause: Symbol = 0


@event
class Died:
    """An entity's health ran out."""

    entity: int = NOBODY
    kind: Symbol = 0
    by: int = NOBODY
    cause: Symbol = 0


@event
class PickedUp:
    """A mob took items from the ground."""

    entity: int = NOBODY
    item: Symbol = 0
    count: Int32 = 0


@event
class Fed:
    """A mob was given its food."""

    entity: int = NOBODY
    by: int = NOBODY
    item: Symbol = 0


@event
class Bred:
    """Two mobs had a baby, or one of them is now with eggs."""

    first: int = NOBODY
    second: int = NOBODY


@event
class BlockChanged:
    """An entity, a fluid or a blast changed a block. The states are numbers in the terrain's palette."""

    x: int = 0
    y: int = 0
    z: int = 0
    before: Int32 = 0
    after: Int32 = 0
    by: int = NOBODY  # the entity that set, took, placed or swung it, if one did


@event
class Exploded:
    """There was a blast."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    power: float = 0.0


@event
class Arrived:
    """A mob reached the end of a route to its goal."""

    entity: int = NOBODY
    x: float = 0.0  # the goal
    y: float = 0.0
    z: float = 0.0


@event
class BehaviourStarted:
    """A mob began a behaviour, under any policy."""

    entity: int = NOBODY
    behaviour: Symbol = 0


@event
class BehaviourStopped:
    """A mob's behaviour finished, failed or was interrupted."""

    entity: int = NOBODY
    behaviour: Symbol = 0
    interrupted: bool = False
    failed: bool = False


@request
class ReplacementLost:
    """Undo what was spent on a `replace_block` that came too late. It is dropped if no system takes it within a tick.

    A system in `Phase.LIFE` with `after="swap_blocks"` gets it in the same tick, and emits others' again.
    """

    entity: int = NOBODY  # who called it
    x: int = 0
    y: int = 0
    z: int = 0
    block: Symbol = 0  # that it meant to put there
