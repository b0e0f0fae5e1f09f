"""The body that a search plans for, and the working space of its moves."""

import math
from typing import NamedTuple

import numpy as np

from ...components import Attributes, BoundingBox, Breath, Difficulty, Health, Load, Mode, Move, Navigator
from ...components.navigation import PATH_TYPES
from ...ecs import Array, Column, Int8, Struct, kernel, layout_of, record, symbol
from ...terrain import Block, PathType
from ..api.base_mob import BaseMob
from ..api.memories import ATTACK_TARGET
from ..physics.currents import is_strong_swimmer, swims_upstream
from ..physics.loads import is_loaded, jump_strength_of, stack_size
from ..physics.moving import JUMP_BOOST

MAX_SPANS = 16_384
FORBIDDEN = -1.0
NUDGE = 1 / 16  # blocks
WATER_BREATHING = symbol("water_breathing")


@record
class Obstacle:
    """A box that lies in the way of one stride, seen from the side."""

    enter: float = 0.0  # how far along the stride the body comes over it, from 0 to 1
    leave: float = 0.0
    bottom: float = 0.0
    top: float = 0.0
    at_start: bool = False  # the body is over it, or under it, as the stride begins
    at_end: bool = False
    firm: bool = False  # at the end, the body is more than a hair's breadth over it
    sort: Int8 = 0
    path: Int8 = 0  # its PathType


class MoveResult(NamedTuple):
    """Where a move ends, and what it costs."""

    y: float
    penalty: float  # FORBIDDEN if the move cannot be made
    move: Move
    held: bool
    tight: bool
    door: bool


class NavProfile(Struct):
    half: float  # of its width
    height: float
    eye_height: float
    step: float
    jump: float  # the height of its jump
    jump_strength: float
    gravity: float
    drop: float
    max_dive: float
    dived: float  # as it sets out
    mode: int
    floats: bool
    ladders: bool
    doors: bool
    breaks_doors: bool  # `doors` is only make-believe
    leaves_gates: bool  # `doors` does not cover gates
    swims_upstream: bool
    trusts_trapdoors: bool
    penalties: Array[np.float64]

    spans: Column[Obstacle]
    count: int
    met_narrow: bool  # the last move passed a block that leaves room beside it
    met_door: bool  # or a door that it could swing
    met_hazard: bool  # or a forbidden place, which it may cross only to get out of one

    def __init__(self) -> None:
        self.penalties = np.zeros(PATH_TYPES)
        self.spans = layout_of(Obstacle).zeros(MAX_SPANS)

    @kernel
    def become(self, box: BoundingBox, attributes: Attributes, navigator: Navigator, jump_boost: int) -> None:
        self.half, self.height, self.step = box.width / 2, box.height, attributes.step_height
        self.jump_strength = min(attributes.jump_strength, navigator.own_jump) + 0.1 * jump_boost
        self.gravity = attributes.gravity
        self.jump = self.apex(1.0)
        self.eye_height, self.max_dive, self.dived = box.eye_height, navigator.max_dive, 0.0
        self.drop = min(navigator.max_drop, attributes.safe_fall_distance + jump_boost)
        self.mode, self.ladders, self.doors = navigator.mode, navigator.ladders, navigator.doors
        self.floats = navigator.floats or navigator.mode == Mode.AMPHIBIOUS or navigator.mode == Mode.BETA
        self.swims_upstream = is_strong_swimmer(attributes, navigator)
        self.trusts_trapdoors, self.leaves_gates, self.breaks_doors = navigator.trusts_trapdoors, False, False
        for kind in range(PATH_TYPES):
            self.penalties[kind] = 0.0 if navigator.mode == Mode.BETA else navigator.penalties[kind]
        if navigator.mode == Mode.BETA:
            self.doors = self.ladders = False
            self.drop = min(self.drop, 3.0)
            self.penalties[PathType.LAVA.value] = FORBIDDEN

    @kernel
    def measure(self, mob: BaseMob) -> None:
        """Become a living mob as it is now, with its riders."""
        self.become(mob.box, mob.attributes, mob.navigator, mob.effect(JUMP_BOOST))
        if is_loaded(mob):
            width, self.height = stack_size(mob)
            self.half, self.jump_strength = width / 2, jump_strength_of(mob) + 0.1 * mob.effect(JUMP_BOOST)
            self.jump = self.apex(1.0)
            if mob.get(Load).width:
                self.drop = min(self.drop, mob.get(Load).safe_fall_distance)
        self.swims_upstream = swims_upstream(mob)
        self.drop += _further_drop(mob)
        self.max_dive *= not mob.effect(WATER_BREATHING)
        self.dived = self.max_dive * (1 - mob.get(Breath).air / max(mob.get(Breath).capacity, 1))

    @kernel
    def opens(self, block: Block) -> bool:
        """Whether a block is a door or a gate that it would swing."""
        return block.opens and self.doors and (block.door or not self.leaves_gates)

    @kernel
    def apex(self, factor: float) -> float:
        """How high it jumps from a block with this jump factor, by the steps that physics takes."""
        height, speed = 0.0, self.jump_strength * factor
        while speed >= 0.003 and height < 16:
            height, speed = height + speed, (speed - self.gravity) * 0.98
        return height

    @kernel
    def aligned(self, coordinate: float) -> float:
        """The nearest place along an axis at which the body takes up the fewest cells."""
        cells = math.ceil(2 * self.half)
        offset = 0.5 * (cells % 2)
        if cells > 1 and 2 * self.half - (cells - 1) < NUDGE:
            offset += NUDGE  # One that is a hair wider than whole blocks would have only a toehold on every stair.
        return math.floor(coordinate - offset + 0.5) + offset


@kernel
def chase_drop(navigator: Navigator, health: Health, difficulty: int) -> float:
    """How much further than usual a mob will fall after a target. Each block costs a point, and never its last."""
    spare = math.floor(health.points - (1 - navigator.chase_risk) * health.maximum + 1e-9)
    spare = min(spare - navigator.chase_caution * (Difficulty.HARD.value - difficulty), math.ceil(health.points) - 1)
    return max(spare, 0.0) if navigator.chase_risk and navigator.mode != Mode.BETA else 0.0


@kernel
def _further_drop(mob: BaseMob) -> float:
    chases = mob.navigator.chase_risk > 0 and mob.remembers(ATTACK_TARGET)
    return chase_drop(mob.navigator, mob.health, mob.environment.difficulty) if chases else 0.0


@kernel
def can_borrow_route(mob: BaseMob, lender: BaseMob) -> bool:
    """Whether a route that was planned for one mob would do for another."""
    alike = mob.kind.species == lender.kind.species and stack_size(mob) == stack_size(lender)
    return alike and jump_strength_of(mob) >= jump_strength_of(lender) and _further_drop(mob) >= _further_drop(lender)


@kernel
def no_step() -> MoveResult:
    return MoveResult(0.0, FORBIDDEN, Move.WALK, False, False, False)
