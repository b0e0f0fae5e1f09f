"""Going to a block and doing something to it, such as breaking down a door."""

from enum import IntEnum

from mobkit import (
    ATTACK_TARGET,
    DONE,
    FAILED,
    RUNNING,
    Blocks,
    BlockState,
    Cell,
    Distance,
    Int32,
    Mob,
    NewFlagMemory,
    Pace,
    Progress,
    Radius,
    Span,
    Task,
    Ticks,
    Vec,
    Walks,
    behaviour,
    has_target,
    kernel,
    written,
)
from mobkit.components import Ending, Status
from mobkit.terrain import Block, Terrain, cell_of, foot_of

from ..common import progress_of
from .eating import announce_meal

REPATH_TICKS = 40
DOORS = -1  # in place of a list of blocks: any wooden door that is shut
DOOR_RANGE, DOOR_REACH, DOOR_PATIENCE = 6, 2.0, 200


class Deed(IntEnum):
    NOTHING = 0
    REPLACE = 1  # the block becomes `block`
    PLACE = 2  # `block` is put on top of it
    EAT = 3  # as REPLACE, and it counts as a meal


@behaviour(flags=["move", "jump"], known_as="MoveToBlockGoal, RemoveBlockGoal")
class GoToBlock(Walks):
    """Goes to the nearest uncovered one of some blocks, works there for a while, and may then change it.

    Of several that would change one block, one does, and only that one eats, remembers and forgets.
    """

    blocks: Blocks
    speed: Pace = 1.0
    range: Radius = 8
    height: Radius = 3
    interval: Span = written([200, 399])  # between searches
    within: Distance = 1.0
    patience: Ticks = 1200
    work_ticks: Ticks = 0
    then: Deed = Deed.NOTHING
    block: BlockState = written("air")
    reserves: bool = True  # a block that it will change, so that others go to another
    remembers: NewFlagMemory = written("")  # once it has done so
    forgets: NewFlagMemory = written("")

    class State:
        worked: Int32 = 0  # ticks
        next_search: Int32 = 0  # the tick

    def can_start(self, mob: Mob, task: Task, state: State) -> bool:
        if state.next_search == 0:  # Mobs that were spawned together do not all search in one tick.
            state.next_search = mob.clock.tick + 1 + mob.between(0, mob.draw(self.interval) // 4)
        if not mob.is_due(state.next_search):
            return False
        state.next_search = mob.clock.tick + mob.draw(self.interval)
        deed = self.then if self.reserves else Deed.NOTHING.value
        found = mob.world_has(self.blocks) and _find(mob, task, self.blocks, self.range, self.height, deed)
        return found or mob.refuse("no free, uncovered {:names} within {} blocks", self.blocks, self.range)

    def start(self, mob: Mob, task: Task, state: State) -> None:
        state.worked = 0

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        cell = cell_of(mob.place_of(task))
        if not _suits(mob, cell, self.blocks) or task.ticks - state.worked > self.patience:
            return FAILED
        there, place = _go_to(mob, task, cell, self.speed, self.within), _changed_by(self.then, cell)
        state.worked += there
        # One that can get no nearer lets go, and leaves the block to those who can.
        if self.then != Deed.NOTHING and (there or (self.reserves and mob.walking)):
            if not mob.reserve_block(place) and self.reserves and state.worked <= self.work_ticks:
                state.next_search = mob.clock.tick + 1  # It looks for another at once.
                return FAILED
        if not there or state.worked <= self.work_ticks:
            return RUNNING if mob.walking or state.worked > 0 or mob.route.status != Status.NO_ROUTE else FAILED
        if self.then != Deed.NOTHING:
            lays = self.then == Deed.PLACE
            got = mob.place_block(place, self.block, True) if lays else mob.take_block(place, self.blocks, self.block)
            if not got.won:
                return progress_of(got)
            if self.then == Deed.EAT:
                announce_meal(mob, got.block)
        if self.remembers:
            mob.remember(self.remembers)
        mob.forget(self.forgets)
        return DONE


@behaviour(flags=["move", "look"], cooldown=40, needs=[ATTACK_TARGET], known_as="BreakDoorGoal")
class BreakDoor(Walks):
    """When it has no route to its target, beats down a wooden door that is near."""

    work_ticks: Ticks = 240

    class State:
        worked: Int32 = 0  # ticks

    def can_start(self, mob: Mob, task: Task) -> bool:
        if mob.route.ending == Ending.REACHED:
            return mob.refuse("nothing blocks its route")
        if not (mob.chance(0.1) and has_target(mob)):
            return False
        found = _has_doors(mob.terrain) and _find(mob, task, DOORS, DOOR_RANGE, 1, Deed.NOTHING)
        return found or mob.refuse("no shut wooden door within {} blocks", DOOR_RANGE)

    def start(self, mob: Mob, task: Task, state: State) -> None:
        state.worked = 0

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        door = mob.place_of(task)
        if not _suits(mob, cell_of(door), DOORS):
            return DONE
        if task.ticks - state.worked > DOOR_PATIENCE:
            return FAILED
        if _go_to(mob, task, cell_of(door), 1.0, DOOR_REACH - 0.5):
            state.worked += 1
            if state.worked % 20 == 1:
                mob.swing()
        if state.worked == self.work_ticks - 1:
            mob.reserve_block(door)
        return state.worked < self.work_ticks or mob.take_block(door).pending


@kernel
def _is_shut_door(block: Block) -> bool:
    return block.door and block.opens and not block.is_open


@kernel
def _has_doors(terrain: Terrain) -> bool:
    """False if it has never held a shut door, which spares a crowd that is walled out its searches."""
    states = terrain.palette.blocks
    for state in range(len(states)):
        if _is_shut_door(states[state]):
            return True
    return False


@kernel
def _suits(mob: Mob, cell: Cell, blocks: int) -> bool:
    block = mob.terrain.block_at(*cell)
    if blocks == DOORS:
        return _is_shut_door(block)
    return mob.is_among(block.name, blocks) and mob.terrain.block_at(cell.x, cell.y + 1, cell.z).air


@kernel
def _changed_by(deed: int, cell: Cell) -> Vec:
    return foot_of(Cell(cell.x, cell.y + (deed == Deed.PLACE), cell.z))


@kernel
def _find(mob: Mob, task: Task, blocks: int, reach: int, height: int, deed: int) -> bool:
    """Search outward in rings, and make the nearest cell in the first ring that has any the task's subject.

    With a deed, it passes over those where another has reserved the cell that the deed would change.
    """
    here, least = cell_of(mob.feet), -1
    for ring in range(reach + 1):
        for x in range(-ring, ring + 1):
            for z in range(-ring, ring + 1, 1 if abs(x) == ring else 2 * ring):
                for y in range(-height, height + 1):
                    cell, gap = Cell(here.x + x, here.y + y, here.z + z), x * x + y * y + z * z
                    if (least < 0 or gap < least) and _suits(mob, cell, blocks):
                        if deed == Deed.NOTHING or not mob.is_block_reserved(_changed_by(deed, cell)):
                            mob.choose_place(task, foot_of(cell))
                            least = gap
        if least >= 0:
            return True
    return False


@kernel
def _go_to(mob: Mob, task: Task, cell: Cell, speed: float, within: float) -> bool:
    """Walk to a cell, or onto its block. True once it is there."""
    block, (x, y, z) = mob.terrain.block_at(*cell), foot_of(cell)
    place = Vec(x, y if block.door else y + block.top, z)
    if mob.distance_to(place) <= within + 0.5:
        mob.look_at(place)
        return True
    if task.ticks % REPATH_TICKS == 0:
        mob.walk_to(place, speed, within)
    return False
