"""The keys of a model's TOML. Lengths are sixteenths of a block; a model faces +z, with +x on its left."""

from typing import Annotated, Literal, TypeAlias

from pydantic import AfterValidator, Field

from ...ecs import InputError
from ...schema.toml import Name, Schema
from ...terrain import Texture
from ...terrain.blocks.catalogue import Colour
from ...terrain.blocks.shapes import Sixteenths
from ..terrain.patterns import SIDE, known_pattern

MAX_BOXES = 256
BODY = "body"  # the joint that every model has


def _rectangular(rows: list[str]) -> list[str]:
    if len({len(row) for row in rows}) != 1 or not 0 < len(rows[0]) <= SIDE or len(rows) > SIDE:
        raise InputError(f"a drawing is 1 to {SIDE} rows of the same length, each 1 to {SIDE} letters")
    return rows


def _ordered(box: list[float]) -> list[float]:
    if max(map(abs, box)) > 1024:
        raise InputError("a box can reach 1024 sixteenths from the feet")
    if any(low >= high for low, high in zip(box[:3], box[3:], strict=True)):
        raise InputError("a box is [x0, y0, z0, x1, y1, z1], with each of the first three less than its partner")
    return box


Pixel: TypeAlias = Annotated[list[Annotated[int, Field(ge=0, le=1024)]], Field(min_length=2, max_length=2)]
Triple: TypeAlias = Annotated[list[float], Field(min_length=3, max_length=3)]
Positive: TypeAlias = Annotated[float, Field(gt=0)]
Drawing: TypeAlias = Annotated[list[str], AfterValidator(_rectangular)]
Worn: TypeAlias = Literal["head", "chest", "legs", "feet"]
Held: TypeAlias = Literal["main_hand", "off_hand", "stack", "block"]
Axis: TypeAlias = Literal["x", "y", "z", "stretch"]
# The faces that each drawing of a box covers, in the terrain's order. A later drawing replaces an earlier.
DRAWN_FACES = {"around": [0, 1, 2, 3], "back": [0], "sides": [1, 3], "front": [2], "top": [5]}


class Bend(Schema):
    """What a pose does to a joint."""

    turn: Triple = [0, 0, 0]  # degrees about x, y and z
    shift: Triple = [0, 0, 0]
    shake: float = 0  # degrees to and fro about x
    scale: Annotated[float, Field(ge=0)] = 1  # about the pivot


class Posture(Schema):
    """What a pose does to the whole model."""

    pitch: float = 0  # degrees forward, about the feet
    rise: float = 0
    advance: float = 0
    swell: float = 0  # the share by which it grows
    flashes: bool = False  # white, as a lit fuse does


class Joint(Schema):
    """A point that boxes turn about."""

    pivot: Triple = [0, 0, 0]
    rest: Triple = [0, 0, 0]  # degrees about x, y and z
    axis: Axis = "x"  # of the swing and the beat; a stretch is in hundredths of its height
    swing: float = 0  # degrees at a full stride
    beat: float = 0  # degrees, moving or not
    period: Positive = 40  # ticks to a beat
    lag: float = 0  # the share of a stride or a beat by which it comes late
    spin: float = 0  # degrees a tick about y
    looks: bool | float = False  # it follows the head's yaw and pitch, or this share of them
    poses: dict[str, Bend] = Field(default_factory=dict)


class Cuboid(Schema):
    """One box of a model."""

    box: Annotated[Sixteenths, AfterValidator(_ordered)]
    colour: Colour = "#b050b0"
    accent: Colour | None = None
    pattern: Annotated[Name, AfterValidator(known_pattern)] = "speckle"
    joint: str = BODY
    twin: str | None = None  # the joint of a mirrored copy
    worn: Worn | None = None  # it shows only while this is worn, and in the item's colour
    glows: bool = False
    turn: Triple = [0, 0, 0]  # degrees about its own middle
    around: Drawing | None = None
    front: Drawing | None = None
    back: Drawing | None = None
    sides: Drawing | None = None
    top: Drawing | None = None

    @property
    def texture(self) -> Texture:
        return Texture(pattern=self.pattern, colour=self.colour, accent=self.accent)


class ItemSlot(Schema):
    """Where an item or a block is shown."""

    at: Triple  # its middle
    size: Positive = 8
    block_size: Positive | None = None  # if a block is shown at another size
    turn: Triple = [0, 0, 0]
    joint: str = BODY


class Motes(Schema):
    """Particles that rise from an entity, across its `Cloud` if it has one."""

    colour: Colour
    count: Annotated[int, Field(ge=1, le=1000)] = 12
    rise: float = 16


class Patch(Schema):
    """Where a box lies in a skin: its top and underside, and below them its right, front, left and back."""

    at: Pixel  # the top left corner
    size: Annotated[list[Annotated[int, Field(ge=1, le=512)]], Field(min_length=3, max_length=3)]  # across, up, deep
    overlay: Pixel | None = None  # a second layer, which is painted over the first
    twin_at: Pixel | None = None  # if its twin is not its mirror image
    twin_overlay: Pixel | None = None


class Unwrap(Schema):
    """The layout of a skin. Boxes that it leaves out keep their colours."""

    size: Annotated[list[Annotated[int, Field(ge=1, le=1024)]], Field(min_length=2, max_length=2)]  # in pixels
    boxes: dict[str, Patch]


class Model(Schema):
    """One model. `extends = "humanoid"` starts from another's values."""

    size: Annotated[list[Positive], Field(min_length=2, max_length=2)]  # width and height, in blocks, as it is drawn
    inks: dict[Annotated[str, Field(pattern="^[^.]$")], Colour] = Field(default_factory=dict)
    joints: dict[str, Joint] = Field(default_factory=dict)
    boxes: dict[str, Cuboid] = Field(default_factory=dict, max_length=MAX_BOXES)
    unwrap: Unwrap | None = None  # by default, the boxes are laid out in rows
    slots: dict[Held, ItemSlot] = Field(default_factory=dict)
    motes: Motes | None = None
    aims: bool = False  # all of it follows the pitch
    wobbles: bool = False  # by its missing health, in place of flashing and falling over
    shadow: bool = True
    spin: float = 0  # degrees a tick
    bob: float = 0
    poses: dict[str, Posture] = Field(default_factory=dict)

    def joint(self, name: str) -> Joint:
        return self.joints.get(name) or Joint()
