"""Going to a block and doing something to it, such as breaking down a door."""

from enum import IntEnum

from ....components import Ending, Status, Task
from ....ecs import kernel
from ....systems import Blocks, BlockState, Distance, Mob, NewFlagMemory, Pace, Span, Ticks, behaviour, written
from ....systems.api.memories import pack_cell, unpack_cell
from ....systems.combat.melee import ATTACK, SWING_TICKS
from ....systems.sensing.block_search import ever_held
from ....terrain import Block, Cell, Terrain, Vec
from ....terrain.geometry import cell_of, foot_of
from ..bases import Walks
from ..parameters import Radius
from .eating import announce_meal

REPATH_TICKS = 40
DOORS = -1  # in place of a list of blocks: any wooden door that is shut
DOOR_RANGE, DOOR_REACH, DOOR_PATIENCE = 6, 2.0, 200


class Deed(IntEnum):
    NOTHING = 0
    REPLACE = 1  # the block becomes `block`
    PLACE = 2  # `block` is put on top of it
    EAT = 3  # as REPLACE, and it counts as a meal


@behaviour(flags=["move", "jump"])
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

    def can_start(self, mob: Mob, task: Task) -> bool:
        # `count` is the tick of its next search. Mobs that were spawned together do not all search in one tick.
        if task.count == 0:
            task.count = mob.clock.tick + 1 + mob.between(0, mob.draw(self.interval) // 4)
        if mob.clock.tick < task.count:
            return False
        task.count = mob.clock.tick + mob.draw(self.interval)
        if not ever_held(mob.terrain, mob.registry, self.blocks):
            return False
        deed = self.then if self.reserves else Deed.NOTHING.value
        return _find(mob, task, self.blocks, self.range, self.height, deed)

    def start(self, mob: Mob, task: Task) -> None:
        task.timer = 0  # ticks of work

    def tick(self, mob: Mob, task: Task) -> bool:
        cell = unpack_cell(mob.terrain, float(task.subject))
        if not _suits(mob, cell, self.blocks) or task.ticks - task.timer > self.patience:
            return False
        there, place = _work_at(mob, task, cell, self.speed, self.within), _changed_by(self.then, cell)
        # One that can get no nearer lets go, and leaves the block to those who can.
        if self.then != Deed.NOTHING and (there or (self.reserves and mob.walking)):
            if not mob.reserve_block(place) and self.reserves and task.timer <= self.work_ticks:
                task.count = mob.clock.tick + 1  # It looks for another at once.
                return False
        if not there or task.timer <= self.work_ticks:
            return mob.walking or task.timer > 0 or mob.route.status != Status.NO_ROUTE
        if self.then != Deed.NOTHING:
            lays = self.then == Deed.PLACE
            got = mob.place_block(place, self.block, True) if lays else mob.take_block(place, self.blocks, self.block)
            if not got.won:
                return got.pending
            if self.then == Deed.EAT:
                announce_meal(mob, got.block)
        if self.remembers:
            mob.remember(self.remembers)
        mob.forget(self.forgets)
        return False


@behaviour(flags=["move", "look"], cooldown=40)
class BreakDoor(Walks):
    """When it has no route to its target, beats down a wooden door that is near."""

    work_ticks: Ticks = 240

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not (mob.route.ending != Ending.REACHED and mob.chance(0.1) and mob.target.alive):
            return False
        return _has_doors(mob.terrain) and _find(mob, task, DOORS, DOOR_RANGE, 1, Deed.NOTHING)

    def start(self, mob: Mob, task: Task) -> None:
        task.timer = 0  # ticks of work

    def tick(self, mob: Mob, task: Task) -> bool:
        cell = unpack_cell(mob.terrain, float(task.subject))
        if not _suits(mob, cell, DOORS) or task.ticks - task.timer > DOOR_PATIENCE:
            return False
        if _work_at(mob, task, cell, 1.0, DOOR_REACH - 0.5) and task.timer % 20 == 1:
            mob.show(ATTACK, SWING_TICKS)
        if task.timer == self.work_ticks - 1:
            mob.reserve_block(foot_of(cell))
        return task.timer < self.work_ticks or mob.take_block(foot_of(cell)).pending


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
    return mob.registry.lists_name(blocks, block.name) and mob.terrain.block_at(cell.x, cell.y + 1, cell.z).air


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
                            task.subject, least = int(pack_cell(mob.terrain, cell)), gap
        if least >= 0:
            return True
    return False


@kernel
def _work_at(mob: Mob, task: Task, cell: Cell, speed: float, within: float) -> bool:
    """Walk to a cell, or onto its block. While it is there, the task's timer runs."""
    block, (x, y, z) = mob.terrain.block_at(*cell), foot_of(cell)
    place = Vec(x, y if block.door else y + block.top, z)
    if mob.distance_to(place) <= within + 0.5:
        task.timer += 1
        mob.look_at(place)
        return True
    if task.ticks % REPATH_TICKS == 0:
        mob.walk_to(place, speed, within)
    return False
