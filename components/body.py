"""Where an entity is, how big it is, and what it touches."""

from enum import IntEnum
from typing import Annotated, TypeAlias

import numpy as np
from annotated_types import Interval

from ..ecs import Column, Float32, Int8, Int16, Int32, Symbol, component, fixed, record
from ..terrain import MAX_COORDINATE

MAX_SPEED = 1000.0  # blocks per tick
MAX_SIZE = 16.0  # blocks
MAX_LOAD_WIDTH, MAX_LOAD_HEIGHT = 32.0, 256.0  # of the riders on a mob, that it makes room for
MAX_PARTS = 8

Coordinate: TypeAlias = Annotated[float, Interval(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Speed: TypeAlias = Annotated[float, Interval(ge=-MAX_SPEED, le=MAX_SPEED)]
Size: TypeAlias = Annotated[float, Interval(ge=0.01, le=MAX_SIZE)]
Offset: TypeAlias = Annotated[float, Interval(ge=-MAX_SIZE, le=MAX_SIZE)]
Angle: TypeAlias = Annotated[float, np.float32, Interval(ge=-1e6, le=1e6)]
Stickiness: TypeAlias = Annotated[float, np.float32, Interval(ge=-100, le=100)]  # A move visits all of its cells.
Share: TypeAlias = Annotated[float, Interval(ge=0, le=1)]


@component
class Kind:
    """The type that an entity was made from."""

    engine_only = True

    name: Symbol = 0
    species: Int16 = 0  # its place in the registry


@component
class Position:
    """The middle of the feet, in blocks."""

    x: Coordinate = 0.0
    y: Coordinate = 0.0
    z: Coordinate = 0.0


@component
class Velocity:
    """Blocks per tick. A mob that stands still keeps y = -0.0784, as in the game."""

    x: Speed = 0.0
    y: Speed = 0.0
    z: Speed = 0.0


@component
class Rotation:
    """Degrees. Yaw 0 faces +z and 90 faces -x; a positive pitch looks down."""

    yaw: Angle = 0.0
    head_yaw: Angle = 0.0
    pitch: Angle = 0.0


@component
class BoundingBox:
    """An upright box that never turns, and how it meets other things."""

    width: Size = 0.6
    height: Size = 1.8
    eye_height: Offset = 1.53
    pushable: bool = True  # it shoves and is shoved by others that are
    solid: bool = False  # others collide with it as with a block
    ghost: bool = False  # it passes through blocks
    obstructs: bool = True  # no block can be placed inside it


@component
class Stature:
    """The full size of a mob whose box is smaller for now: it crouches, lies, or has no room. Otherwise that is 0."""

    engine_only = True

    share: Share = 1.0  # of its full height, which it means to have
    width: Annotated[float, Interval(ge=0, le=MAX_SIZE)] = 0.0
    height: Annotated[float, Interval(ge=0, le=MAX_SIZE)] = 0.0
    eye_height: Offset = 0.0
    lying: bool = False
    was_pushable: bool = False  # before it lay down
    waiting: bool = False  # for room; a further try is queued


@component
class Load:
    """The mobs that a mob carries, with those on their backs. Only those that a wall could choke count."""

    engine_only = True

    width: Annotated[float, Interval(ge=0, le=MAX_LOAD_WIDTH)] = 0.0  # of a box round them, centred on the carrier
    height: Annotated[float, Interval(ge=0, le=MAX_LOAD_HEIGHT)] = 0.0  # from the carrier's feet
    safe_fall_distance: float = 0.0  # the least of theirs, if it carries any
    urged: bool = False  # its rider is driven or under orders, and so may ask for its full jump


@record
class Part:
    """A further box. Its place turns with the entity's yaw, but the box does not."""

    left: Offset = 0.0
    up: Offset = 0.0
    forward: Offset = 0.0
    width: Size = 1.0
    height: Size = 1.0


@component
class Parts:
    """The boxes that an entity has beside its bounding box. Projectiles and blasts reach them too."""

    engine_only = ("count",)

    count: Annotated[int, np.int8, Interval(ge=0, le=MAX_PARTS)] = 0
    boxes: Column[Part] = fixed(MAX_PARTS)


@component
class Contact:
    """What physics last found round a body."""

    on_ground: bool = False
    blocked: bool = False  # sideways, in its last move
    moving: bool = False  # its last move took it sideways
    carried: bool = False  # by a vehicle, in place of moving by itself
    climbing: bool = False
    entangled: bool = False  # it touches a block that does more than stand in its way
    buried: bool = False  # it overlaps a collision box
    eye_fluid: Int8 = 0
    water_depth: Float32 = 0.0  # above its feet
    lava_depth: Float32 = 0.0
    sticky_across: Stickiness = 0.0  # scales its next move; 0 when it is free
    sticky_up: Stickiness = 0.0
    landed_from: Float32 = 0.0  # the length of the fall that its last move ended
    fall_distance: Annotated[float, Interval(ge=-1e9, le=1e9)] = 0.0
    rider: int = 0  # who was last in its front seat


@component
class Footing:
    """Where physics last looked round a body. While this holds, it need not look again."""

    engine_only = True

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    girth: float = 0.0  # width plus height
    revision: int = 0  # of the terrain there
    resting_fall: float = 1.0  # the y velocity at which it lies still; never positive while it does
    feet: Int32 = 0  # block states: the cell that it stands in,
    floor: Int32 = 0  # the block that it lands on,
    ground: Int32 = 0  # and the one that decides its grip
    on_cube: bool = False  # its middle stands right on a whole block
    x0: Int32 = 0  # cells round it, from the first to one past the last, in which there is nothing to meet
    y0: Int32 = 0
    z0: Int32 = 0
    x1: Int32 = 0
    y1: Int32 = 0
    z1: Int32 = 0
    yaw: Float32 = 0.0  # the last that it pushed along, and its direction
    ahead_x: float = 0.0
    ahead_z: float = 1.0


class Order(IntEnum):
    """The order of a tick's three steps: move the Position, Accelerate, apply Drag."""

    PAD = 0
    PDA = 1
    APD = 2
    ADP = 3
    DPA = 4
    DAP = 5


@component
class Motion:
    """How something that is not alive moves."""

    order: Order = Order.APD
    gravity: Annotated[float, Interval(ge=-10, le=10)] = 0.04  # blocks per tick squared
    thrust: Annotated[float, Interval(ge=-10, le=10)] = 0.0  # along its velocity
    keep_across: Share = 0.98  # the share of its velocity that drag leaves it each tick
    keep_up: Share = 0.98
    keep_in_water: Share = 0.0  # in place of both; 0 for no change
    keep_on_ground: Annotated[float, Interval(ge=0, le=2)] = 1.0  # a further share, across
    grips: bool = False  # on the ground, slipperiness counts too
    speed_limit: Annotated[float, Interval(ge=0, le=MAX_SPEED)] = MAX_SPEED  # along x and along z
    buoyancy: Share = 0.0  # its acceleration when under a fluid; 0 sinks
    draught: Offset = 0.1  # how deep it lies when afloat
