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

from ..common import has_no_route, progress_of
from .eating import announce_meal

REPATH_TICKS = 40
SLACK = 0.5  # how much further than `within` it can work from
DOOR_REACH, DOOR_PATIENCE = 2.0, 1200


class Deed(IntEnum):
    NOTHING = 0
    REPLACE = 1  # the block becomes `block`
    PLACE = 2  # `block` is put on top of it
    EAT = 3  # as REPLACE, and it counts as a meal


@behaviour(flags=["move", "jump"], known_as="MoveToBlockGoal, RemoveBlockGoal")
class GoToBlock(Walks):
    """Goes to the uncovered one of some blocks that it has the shortest way to, works there, and may then change it.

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
        mob.begin_choice()
        if mob.world_has(self.blocks):
            _offer_blocks(mob, self.blocks, self.range, self.height, deed)
        if not mob.offers:
            return mob.refuse("no free, uncovered {:names} within {} blocks", self.blocks, self.range)
        return mob.choose_offer(task, max(self.within + SLACK, 1.0))  # On top of a fluid is near enough.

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


@behaviour(flags=["move", "look"], cooldown=40, reads=[ATTACK_TARGET], known_as="BreakDoorGoal")
class BreakDoor(Walks):
    """When it has no route to its target, or to whatever else it makes for, beats down the door that leads there."""

    work_ticks: Ticks = 240

    class State:
        worked: Int32 = 0  # ticks

    def can_start(self, mob: Mob, task: Task) -> bool:
        route, target = mob.route, mob.target
        if route.ending == Ending.REACHED or route.whim:
            return mob.refuse("nothing blocks its route")
        if not (mob.chance(0.1) and (route.status == Status.NO_ROUTE or has_target(mob))):
            return False
        goal = target.feet if target.alive else Vec(route.x, route.y, route.z)
        if not _has_doors(mob.terrain):
            return mob.refuse("no shut wooden door leads to {}", cell_of(goal))
        return mob.choose_door(task, goal)

    def start(self, mob: Mob, task: Task, state: State) -> None:
        state.worked = 0

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        door = mob.place_of(task)
        if not _is_shut_door(mob.terrain.block_around(door)):
            return DONE
        if task.ticks - state.worked > DOOR_PATIENCE:
            return FAILED
        if _go_to(mob, task, cell_of(door), 1.0, DOOR_REACH - SLACK):
            state.worked += 1
            if state.worked % 20 == 1:
                mob.swing()
        elif has_no_route(mob, task) and not mob.walking:
            return FAILED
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
    return mob.is_among(block.name, blocks) and mob.terrain.block_at(cell.x, cell.y + 1, cell.z).air


@kernel
def _changed_by(deed: int, cell: Cell) -> Vec:
    return foot_of(Cell(cell.x, cell.y + (deed == Deed.PLACE), cell.z))


@kernel
def _offer_blocks(mob: Mob, blocks: int, reach: int, height: int, deed: int) -> None:
    """Outward in rings. With a deed, it passes over those where another has reserved the cell that would change."""
    here = cell_of(mob.feet)
    for ring in range(reach + 1):
        for x in range(-ring, ring + 1):
            for z in range(-ring, ring + 1, 1 if abs(x) == ring else 2 * ring):
                for y in range(-height, height + 1):
                    cell = Cell(here.x + x, here.y + y, here.z + z)
                    if _suits(mob, cell, blocks):
                        if deed == Deed.NOTHING or not mob.is_block_reserved(_changed_by(deed, cell)):
                            mob.offer_block(foot_of(cell))


@kernel
def _go_to(mob: Mob, task: Task, cell: Cell, speed: float, within: float) -> bool:
    """Walk to a cell, or onto its block, or failing that to where it can touch it. True once it is there."""
    block, place = mob.terrain.block_at(*cell), foot_of(cell)
    top = Vec(place.x, place.y if block.door else place.y + block.top, place.z)
    was_widened = task.ticks > 0 and mob.route.within > within + SLACK / 2
    is_wide = was_widened or has_no_route(mob, task)
    if mob.can_touch(place if is_wide else top, within + SLACK):
        mob.look_at(top)
        return True
    if task.ticks % REPATH_TICKS == 0 or is_wide != was_widened:
        mob.walk_to(place if is_wide else top, speed, within + SLACK * is_wide)
    return False
