"""Breaking one block: whether it may be, how long it takes, and how the attempt ends."""

import math

from mobkit import Cell, Vec, kernel
from mobkit.components import TICKS_PER_SECOND
from mobkit.terrain import DOWN, FACE_X, FACE_Y, FACE_Z, LAVA, Block, PathType, distance

from .building import owns
from .components import MAX_BLACKLISTED, BreakEnded, BreakResult, Intent, Job, Outcome
from .excavator import Excavator, cell_at

WITH_TOOL, BY_HAND, AT_ONCE = 0.975, 6.5, 0.13  # seconds for each point of hardness, and for none
LEAST_TICKS, MOST_TICKS = 4, 300
SWING_TICKS = 6


@kernel
def mining_seconds(mob: Excavator, block: Block) -> float:
    rate = WITH_TOOL if mob.tools.suit(block.name) else BY_HAND
    return (block.hardness * rate if block.hardness > 0 else AT_ONCE) / mob.digger.mining_speed


@kernel
def mining_ticks(mob: Excavator, block: Block) -> int:
    return min(max(math.ceil(TICKS_PER_SECOND * mining_seconds(mob, block) - 1e-9), LEAST_TICKS), MOST_TICKS)


@kernel
def breakability(mob: Excavator, cell: Cell) -> int:
    """The outcome that a block itself earns: SELECTED, LAST_RESORT_DEFERRED or a refusal."""
    terrain, (x, y, z) = mob.terrain, cell
    block = terrain.block_at(x, y, z)
    if is_blacklisted(mob, cell):
        return Outcome.BLACKLISTED.value
    if block.hardness < 0:
        return Outcome.UNBREAKABLE.value
    if block.hardness >= mob.digger.hardest:
        return Outcome.TOO_HARD.value
    if mob.is_among(block.name, mob.digging.protects):
        return Outcome.PROTECTED.value
    for face in range(6):
        # Water that it let in would be a current, which a walker cannot wade against.
        other = terrain.block_at(x + FACE_X[face], y + FACE_Y[face], z + FACE_Z[face])
        if is_fiery(other) or (other.fluid != 0 and face != DOWN):
            return Outcome.EXPOSES_HAZARD.value
    if terrain.block_at(x, y + 1, z).falls or mob.is_among(block.name, mob.digging.last_resort):
        return Outcome.LAST_RESORT_DEFERRED.value
    return Outcome.SELECTED.value


@kernel
def is_fiery(block: Block) -> bool:
    return block.fluid == LAVA or (block.path == PathType.DAMAGE_FIRE and block.box_count == 0)


@kernel
def is_blacklisted(mob: Excavator, cell: Cell) -> bool:
    for index in range(min(mob.mining.bans, MAX_BLACKLISTED)):
        spot = mob.mining.blacklist[index]
        if cell_at(spot.x, spot.y, spot.z) == cell:
            return True
    return False


@kernel
def blacklist(mob: Excavator, cell: Cell) -> None:
    """Neither break a cell nor plan through it, until the mob has reached its target or taken another."""
    if not is_blacklisted(mob, cell):
        spot = mob.mining.blacklist[mob.mining.bans % MAX_BLACKLISTED]
        spot.x, spot.y, spot.z = cell
        mob.mining.bans += 1


@kernel
def mined_cell(mob: Excavator) -> Cell:
    return cell_at(mob.mining.x, mob.mining.y, mob.mining.z)


@kernel
def mine(mob: Excavator, cell: Cell, intent: int = Intent.UNSPECIFIED.value) -> bool:
    """Work at a block for this tick, and say whether its cell is clear. A tick without a call gives the attempt up."""
    mining, block = mob.mining, mob.terrain.block_at(cell.x, cell.y, cell.z)
    if block.air or (block.fluid != 0 and block.box_count == 0):
        return True
    at_work = mob.digging.job == Job.MINING
    if (at_work and mining.ticks >= mining.needed) or distance(mob.eyes, middle_of(cell)) > mob.digger.reach:
        return False
    allowed = breakability(mob, cell) >= Outcome.LAST_RESORT_DEFERRED
    if at_work and not (allowed and mined_cell(mob) == cell and mining.block == block.name):
        end_attempt(mob, BreakResult.IMMUNE if mined_cell(mob) == cell and not allowed else BreakResult.RELEASED)
    if not allowed:
        return False
    if mob.digging.job != Job.MINING:
        mining.repeats *= mined_cell(mob) == cell
        mining.x, mining.y, mining.z = cell
        mining.intent, mining.block, mining.ticks, mining.needed = intent, block.name, 0, mining_ticks(mob, block)  # pyright: ignore
        mob.digging.job = Job.MINING
    if mining.ticks % SWING_TICKS == 0:
        mob.swing()
    look_at_cell(mob, cell)
    mining.worked_at = mob.clock.tick
    if mining.ticks == mining.needed - 2:
        mob.reserve_block(middle_of(cell))
    if mining.ticks < mining.needed - 1 or mob.take_block(middle_of(cell)).won:  # Only one makes the last swing.
        mining.ticks += 1
    return False


@kernel
def review_attempt(mob: Excavator) -> bool:
    """End an attempt whose last swing has been made, or that has been left. Says whether it did."""
    mining, cell = mob.mining, mined_cell(mob)
    if mob.digging.job != Job.MINING or mining.worked_at == mob.clock.tick:
        return False
    gone = mob.terrain.block_at(cell.x, cell.y, cell.z).name != mining.block
    if mining.ticks >= mining.needed:
        end_attempt(mob, BreakResult.DESTROYED if gone else BreakResult.DESTROY_REJECTED)
    elif gone or mining.worked_at < mob.clock.tick - 1:
        end_attempt(mob, BreakResult.ALREADY_CLEAR if gone else BreakResult.RELEASED)
    return mob.digging.job == Job.NONE


@kernel
def end_attempt(mob: Excavator, result: int) -> None:
    mining, digging, cell = mob.mining, mob.digging, mined_cell(mob)
    news = mob.emit(BreakEnded)
    news.x, news.y, news.z = cell
    news.entity, news.block, news.intent, news.result = mob.id, mining.block, mining.intent, result  # pyright: ignore
    digging.job, mining.unplanned = Job.NONE, False
    if result == BreakResult.DESTROYED:
        mining.repeats = min(mining.repeats + 1, 100)
        if not owns(mob, cell, mining.block):
            digging.broken, digging.fruitless = digging.broken + 1, 0
    elif result == BreakResult.IMMUNE or result == BreakResult.DESTROY_REJECTED:
        blacklist(mob, cell)


@kernel
def middle_of(cell: Cell) -> Vec:
    return Vec(cell.x + 0.5, cell.y + 0.5, cell.z + 0.5)


@kernel
def look_at_cell(mob: Excavator, cell: Cell) -> None:
    """One that is straight above or below has no direction, so the mob keeps its own."""
    point, feet = middle_of(cell), mob.feet
    if max(abs(point.x - feet.x), abs(point.z - feet.z)) < 0.5:
        yaw = math.radians(mob.rotation.yaw)
        point = Vec(feet.x - 0.2 * math.sin(yaw), point.y, feet.z + 0.2 * math.cos(yaw))
    mob.look_at(point, 30)
