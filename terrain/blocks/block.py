"""All that kernels need to know of one block state."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from ...ecs import Int8, Int16, Int32, Symbol, kernel, record, symbol, unit
from ..geometry import SIDES, Box
from .catalogue import State
from .reactions import ReactionEntry, Trigger
from .shapes import Properties, covered_faces, covered_quarters, holds

WATER = 1
"""A block's `fluid` if it is water, or is waterlogged. With no fluid it is 0."""
LAVA = 2
"""A block's `fluid` if it is lava."""
_FLUIDS = {"": 0, "water": WATER, "lava": LAVA}
JOINS_FENCE, JOINS_WALL, JOINS_RAIL, JOINS_STAIRS, JOINS_TOP_STAIRS = 1, 2, 4, 8, 16
_JOINS = {"fence": JOINS_FENCE, "wall": JOINS_WALL, "pane": JOINS_WALL, "rail": JOINS_RAIL}
_CUBE = [Box(0, 0, 0, 1, 1, 1)]
_TAGS = "air climbable replaceable plant rail door opens freezes bubbles".split()  # noqa: SIM905

_KEYS = [(trigger, trigger.key) for trigger in Trigger]
_TAGGED = {  # the reaction that a tag stands for, and its delay
    "falls": (Trigger.UPDATE, "fall", 2),
    "crushes": (Trigger.IMPACT, "crush", 0),
    "opens": (Trigger.USE, "open", 0),
    "slides": (Trigger.TOUCH, "slide", 0),
    "slimy": (Trigger.STEP, "drag", 0),
    "bubbles": (Trigger.TOUCH, "bubble", 0),
}
_FLOW_DELAYS = {"water": 5, "lava": 30}
# Mobs know these reactions for what they are, and allow for them as they wander and dig.
_HARMFUL, _FALLING = ("hurt", "give_effect"), ("fall", "scaffold")


class PathType(IntEnum):
    """What a place is to a pathfinder. Each mob has a penalty for each type."""

    OPEN = 0
    WALKABLE = 1
    BLOCKED = 2
    FENCE = 3
    LEAVES = 4
    LAVA = 5
    WATER = 6
    WATER_BORDER = 7
    BREACH = 8
    RAIL = 9
    UNPASSABLE_RAIL = 10
    POWDER_SNOW = 11
    DANGER_POWDER_SNOW = 12
    DAMAGE_FIRE = 13
    DANGER_FIRE = 14
    DAMAGE_OTHER = 15
    DANGER_OTHER = 16
    DAMAGE_CAUTIOUS = 17
    TRAPDOOR = 18
    DANGER_TRAPDOOR = 19
    OPEN_DOOR = 20
    WALKABLE_DOOR = 21
    CLOSED_WOOD_DOOR = 22
    CLOSED_IRON_DOOR = 23
    HONEY = 24
    COCOA = 25


@record
class Block:
    """One block state. The fields that `BlockType` has too mean the same here."""

    box_count: Int8 = 0
    first_box: Int32 = 0
    cube: bool = False  # it fills its cell
    plain: bool = True  # it does nothing to a body in its cell, bar blocking it
    narrow: bool = False  # a box of it leaves room at the side
    path: PathType = PathType.OPEN
    top: float = 0.0  # of its highest box
    name: Symbol = 0
    drops: Symbol = 0
    least_dropped: Int8 = 1
    most_dropped: Int8 = 1
    hardness: float = 0.0
    blast_resistance: float = 0.0
    slipperiness: float = 0.6
    speed_factor: float = 1.0
    jump_factor: float = 1.0
    fall_factor: float = 1.0
    fall_cushion: float = 1.0
    bounce: float = 0.0
    sticky_across: float = 0.0  # 0 if it is not sticky
    sticky_up: float = 0.0
    triggers: Int16 = 0  # a bit for each `Trigger` that it has a reaction to
    watches: Int8 = 0  # a bit for each face whose neighbour's change it reacts to, and one for its own
    harms: bool = False  # a body in it or on it
    washes: bool = False  # it gives way to water and lava
    bears: bool = False  # its top bears a body that comes down on it, though it has no boxes
    fluid: Int8 = 0
    fluid_amount: Int8 = 0  # in ninths of the cell: 8 for a source
    fluid_falls: bool = False
    first_level: Int32 = 0  # of a fluid that flows: the state of its source. Add its level
    blasted_into: Symbol = 0
    light: Int8 = 0
    opacity: Int8 = 0
    shaded_quarters: Int32 = 0  # four bits for each face: the quarters of it that let no light through
    sturdy_faces: Int8 = 0  # a bit for each face that is closed
    joins: Int8 = 0  # what it links up with
    first_joint: Int32 = 0  # if it follows its neighbours: its state with no arms. Add a bit for each side, or a shape
    toggled: Int32 = 0  # the same block, opened or shut
    is_open: bool = False
    facing: Int8 = 0
    exits: Int8 = 0  # of a rail: a bit for each side that it leads to
    rises: Int8 = -1  # of a rail: the side that it climbs to
    air: bool = False
    climbable: bool = False
    replaceable: bool = False
    falls: bool = False
    plant: bool = False
    rail: bool = False
    door: bool = False  # two cells high
    opens: bool = False  # by hand
    freezes: bool = False
    suffocates: bool = False
    bubbles: bool = False
    bubbles_sink: bool = False


@kernel
def is_harmful(block: Block) -> bool:
    """Whether it hurts a body that is in it or on it."""
    return block.harms or block.fluid == LAVA or block.freezes


@kernel
def is_shunned(block: Block) -> bool:
    """Whether a mob keeps out of it unless its route leads there: it hurts, it clings, or carts run on it."""
    return is_harmful(block) or block.sticky_across > 0 or block.rail


@kernel
def dropped_count(block: Block, luck: int) -> int:
    """How many of its item a broken block gives."""
    return block.least_dropped + int(unit(luck, 4) * (block.most_dropped - block.least_dropped + 1))


def describe(state: State, first_box: int) -> Block:
    """The palette fills in the fields that hold the numbers of other states."""
    kind, properties, boxes = state.type, state.properties, solid_boxes(state)
    outline = state.looks if state.family.solid_as_drawn else boxes
    lit = properties.get("lit") != "false"
    light = min(kind.light * lit * _amount(properties.get(kind.light_per, "1")), 15)
    opacity = 15 * (outline == _CUBE) if kind.opacity is None else kind.opacity
    block = Block(
        box_count=len(boxes),
        first_box=first_box,
        cube=boxes == _CUBE,
        narrow=_is_narrow(boxes),
        top=max((box.y1 for box in boxes), default=0.0),
        name=symbol(state.name),
        drops=symbol(state.name if kind.drops is None else kind.drops) * holds(kind.drops_when, properties),
        least_dropped=min(kind.drop_count),
        most_dropped=max(kind.drop_count),
        blasted_into=symbol(kind.blasted_into),
        hardness=kind.hardness,
        blast_resistance=kind.hardness if kind.blast_resistance is None else kind.blast_resistance,
        slipperiness=float(np.float32(kind.slipperiness)),
        speed_factor=float(np.float32(kind.speed_factor)),
        jump_factor=kind.jump_factor,
        fall_factor=kind.fall_factor,
        fall_cushion=kind.fall_cushion,
        bounce=kind.bounce,
        fluid=WATER if properties.get("waterlogged") == "true" else _FLUIDS[kind.fluid],
        light=_first_that_holds(kind.light_when, properties, light),
        opacity=_first_that_holds(kind.opacity_when, properties, opacity),
        bears=state.family.only_from_above,
        shaded_quarters=covered_quarters(tuple(outline)) if kind.opacity is None or "shades" in kind.tags else 0,
        sturdy_faces=covered_faces(outline),
        joins=_joins(state),
        is_open=properties.get("open") == "true",
        facing=SIDES.index(properties["facing"]) if properties.get("facing") in SIDES else 0,
        bubbles_sink=properties.get("drag") == "true",
    )
    for tag in _TAGS:
        setattr(block, tag, tag in kind.tags)
    block.suffocates = bool(boxes) and block.opacity == 15 if kind.suffocates is None else kind.suffocates
    if kind.sticky:
        block.sticky_across, block.sticky_up, _ = kind.sticky
    if block.fluid:
        level = int(properties.get("level", 0)) if kind.fluid else 0  # A waterlogged light has a level too.
        block.fluid_amount, block.fluid_falls = 8 if level >= 8 else 8 - level, level >= 8
        block.opacity = max(block.opacity, 1)
    if block.rail:
        sides = [SIDES.index(word) for word in properties["shape"].split("_") if word in SIDES]
        block.rises = sides[0] if len(sides) == 1 else -1
        block.exits = 1 << sides[0] | 1 << (sides[1] if sides[1:] else (sides[0] + 2) % 4)
    block.path = _path_type(state, block) if lit else PathType.OPEN
    _note_reactions(state, block)
    is_touched = block.triggers >> Trigger.TOUCH & 1
    block.plain = not (block.fluid or block.climbable or block.bears or kind.sticky or block.harms or is_touched)
    return block


def _note_reactions(state: State, block: Block) -> None:
    block.washes = block.air and "on_wash" not in state.type.model_fields_set
    for trigger, entry in reactions_of(state):
        block.triggers |= 1 << trigger
        block.watches |= entry.sides(state.properties) * (trigger is Trigger.UPDATE)
        block.harms |= trigger in (Trigger.TOUCH, Trigger.STEP) and entry.do in _HARMFUL
        block.washes |= trigger is Trigger.WASH
        block.falls |= entry.do in _FALLING


def reactions_of(state: State) -> Iterator[tuple[Trigger, ReactionEntry]]:
    """The reactions that a block has in one state."""
    return (pair for pair in all_reactions(state) if holds(pair[1].when, state.properties))


def all_reactions(state: State) -> Iterator[tuple[Trigger, ReactionEntry]]:
    """The reactions that a block names, whatever their `when`, and then those that its other keys stand for."""
    kind, properties = state.type, state.properties
    named = [(trigger, entry) for trigger, key in _KEYS for entry in getattr(kind, key)]
    yield from named
    if harm := kind.harm:
        keys = harm.model_dump(exclude={"underfoot"}) | {"do": "hurt", "sneaking": not harm.underfoot}
        keys["living"] |= harm.underfoot or "plant" in kind.tags
        yield Trigger.STEP if harm.underfoot else Trigger.TOUCH, ReactionEntry(**keys)
    is_flimsy = ("replaceable" in kind.tags or kind.hardness == 0) and not ("air" in kind.tags or state.family.boxes)
    implied = [_TAGGED[tag] for tag in kind.tags if tag in _TAGGED]
    if is_flimsy and not (kind.fluid or "waterlogged" in properties or "on_wash" in kind.model_fields_set):
        implied.append((Trigger.WASH, "break", 0))
    if kind.fluid and "level" in properties:
        implied.append((Trigger.UPDATE, "flow", _FLOW_DELAYS[kind.fluid]))
    for trigger, do, delay in implied:
        if not any(trigger is other and do == entry.do for other, entry in named):
            yield trigger, ReactionEntry(do=do, delay=delay)


def solid_boxes(state: State) -> list[Box]:
    """The boxes that stop a body from every side."""
    return [] if state.family.only_from_above else state.boxes


def _first_that_holds(levels: dict[str, int], properties: Properties, otherwise: int) -> int:
    return next((level for condition, level in levels.items() if holds(condition, properties)), otherwise)


def _is_narrow(boxes: list[Box]) -> bool:
    """The room between the legs of a bed is of no use to a body."""
    return any((box.x1 - box.x0) * (box.z1 - box.z0) < 1 and not _is_leg(box, boxes) for box in boxes)


def _is_leg(box: Box, boxes: list[Box]) -> bool:
    return any(box.y1 == top.y0 < 0.25 and (top.x1 - top.x0) * (top.z1 - top.z0) == 1 for top in boxes)


def _amount(value: str) -> int:
    return int(value) if value.isdecimal() else value == "true"


def _joins(state: State) -> int:
    if state.family.joins == "stairs":
        return JOINS_TOP_STAIRS if state.properties["half"] == "top" else JOINS_STAIRS
    return _JOINS.get(state.family.joins, (JOINS_FENCE | JOINS_WALL) * ("gate" in state.type.tags))


def _path_type(state: State, block: Block) -> PathType:
    if block.is_open and state.type.path != "trapdoor":
        return PathType.OPEN_DOOR
    if state.type.path:
        return PathType[state.type.path.upper()]
    return (PathType.OPEN, PathType.WATER, PathType.LAVA)[block.fluid]
