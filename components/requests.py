"""The requests that behaviours send, beyond those of `messages.py`. Most have a method of `Body` or `Mob`."""

from ..ecs import NOBODY, Int32, Symbol, request
from .relations import BREED_COOLDOWN


@request
class Alert:
    """Tell those of the caller's type who are within its follow range, and have no target, about an enemy."""

    caller: int = NOBODY
    enemy: int = NOBODY


@request
class Summons:
    """Spawn a mob, unless there are `cap` of its type within `range` of the place."""

    kind: Symbol = 0
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    owner: int = NOBODY
    cap: Int32 = 1
    range: float = 16.0
    parent: int = NOBODY  # with one, the mob is a baby
    velocity_x: float = 0.0
    velocity_z: float = 0.0


@request
class Taming:
    """Have a mob that can be tamed accept an owner."""

    saved_as = "Submission"
    pet: int = NOBODY
    owner: int = NOBODY


@request
class Mating:
    """Have two mobs breed, if both are still in love."""

    first: int = NOBODY
    second: int = NOBODY
    lays_eggs: bool = False  # the first remembers `is_pregnant`, and there is no baby
    rest: int = BREED_COOLDOWN


@request
class Nourishment:
    """Give a mob health, bring its growing up nearer, or put it in love."""

    target: int = NOBODY
    health: float = 0.0
    ticks: int = 0
    love: bool = False


@request
class MemoryWrite:
    """Write a memory of another mob."""

    saved_as = "Word"
    hearer: int = NOBODY
    memory: Symbol = 0
    value: float = 0.0
    ticks: Int32 = 0
    replaces: bool = False


@request
class Protection:
    """Say whether a mob is invulnerable, and whether others leave it alone."""

    saved_as = "Shelter"
    entity: int = NOBODY
    safe: bool = True
    ignored: bool = False


@request
class Impulse:
    """Set a body's velocity or, with `teleports`, its position."""

    entity: int = 0
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    teleports: bool = False


@request
class PostureChange:
    """Give a mob a share of its full height and, with `moves`, put it at a place first."""

    entity: int = 0
    share: float = 0.0  # 0 keeps the share that it has
    lies: bool = False  # it turns to `yaw`, and others do not push it
    moves: bool = False
    waited: bool = False  # it had no room, and this is a further try
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    yaw: float = 0.0


@request
class Misfit:
    """A mob has appeared or grown at a place where it overlaps a block, or a block has appeared in it."""

    entity: int = 0
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


@request
class Dismount:
    """Get a rider off its vehicle."""

    rider: int = 0
