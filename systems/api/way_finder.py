"""Asking what a mob can get to, and choosing among things by the way there."""

import math
from typing import Self

from ...components import Status, Task, Waypoints
from ...components.navigation import MAX_FAILED_CHOICES, FailedChoice
from ...ecs import NOBODY, kernel, mix
from ...terrain import MAX_COORDINATE, Vec, cell_of, foot_of, is_clear
from ...terrain.geometry import FACE_X, FACE_Y, FACE_Z
from ..combat.melee import in_reach
from ..navigation.reaching.limits import SHORT_NODES, last_reshaping_within, rest_after, search_range, usual_nodes
from ..navigation.reaching.turns import FEW, HORDE, LongSearch
from ..navigation.reaching.ways import DETOUR, MAX_OFFERS, NO_OFFER, Effort, WayView, find_best_way, offered_at
from ..sensing.touch import gap_to, shows_to
from .memories import Holds, memory

UNREACHABLE_TARGET = memory("unreachable_target", Holds.ENTITY)
"""The memory of the last target that `note_chase` found no way to, or only a long one."""

WARY_TICKS = 600  # for how long it is kept
LONG_DETOUR, SAME_GOAL = 12, 3.0  # blocks
BELIEF_TICKS, NODES_PER_TICK_BELIEVED = 600, 4  # for how long a failure is believed if nothing changes,
SAME_START, NODES_PER_BLOCK_MOVED = 2.0, 200  # and within how many blocks of where the mob was: more, if it was costly
LONGEST_DOUBT = 100  # ticks for which a costly one is believed whatever changes
CROWDING = 8  # a failure in a chase counts for this many times its cost, since hunters come in hordes
_HASH = 2**31 - 1


class WayFinder(WayView):
    """The methods of `Mob` that ask what it can get to."""

    @kernel
    def can_touch(self, place: Vec, reach: float = 2.0) -> bool:
        """Whether it could use a thing from where it is: that is near enough, and no wall or pane is between them.

        `walk_to(place, within=reach)` makes for a spot at which this holds.

        Args:
            place: An entity's feet, or a block's place as `place_of` gives it. One side of a block must be in view.
            reach: In blocks, from its feet to the place, or to the top of the block if that is nearer.
        """
        terrain, feet, height = self.terrain, self.feet, self.box.height
        gap = gap_to(terrain, feet, place)
        if gap <= reach and shows_to(terrain, feet, height, place):
            return True
        # A route ends in the middle of a cell, and the mob may have stopped a little short of that.
        middle = Vec(math.floor(feet.x) + 0.5, feet.y, math.floor(feet.z) + 0.5)
        if gap_to(terrain, middle, place) <= reach and shows_to(terrain, middle, height, place):
            if is_clear(terrain, self.eyes, Vec(middle.x, self.eyes.y, middle.z)):
                return True
        if gap > reach:
            return self.refuse("{} is {} blocks off, and it reaches {}", place, gap, reach)
        return self.refuse("a block is between it and {}", place)

    @kernel
    def way_to(self, place: Vec, within: float = 0.0) -> float:
        """How many blocks it would have to go to get to a place, or infinity if it finds no way. It changes nothing.

            if mob.way_to(nest, within=1.5) > 40:
                return mob.refuse("its nest is too far round")

        Each call is a search, of up to 10,000 nodes, so do not ask in every tick. It ends any choice that was begun.

        Args:
            place: As for `walk_to`.
            within: How near it must get, as for `can_touch`. The last of the distance counts as a straight line.

        Raises:
            ValueError: A number is NaN, infinite or out of range.
        """
        self.begin_choice()
        add_offer(self, place, NOBODY, 0, True)
        _set_question(self, within, Effort.THOROUGH.value)
        find_best_way(self)
        return math.inf if self.ways.chosen == NO_OFFER else self.ways.length

    @kernel
    def begin_choice(self) -> None:
        """Begin to choose among things of your own finding, by the way to each.

            mob.begin_choice()
            for other in mob.nearby(16.0, self.patients):
                if other.health.points < 10:
                    mob.offer_entity(other)
            return mob.choose_offer(task, 2.0)

        Finish it in the same call of the hook. The other `choose` methods each begin a choice of their own.
        """
        ways = self.ways
        ways.count, ways.queue.waiting, ways.furthest, ways.signature = 0, 0, 0.0, 0

    @property
    @kernel
    def offers(self) -> int:
        """How many things have been offered since `begin_choice`. Any after the first 4,096 are left out."""
        return self.ways.count

    @property
    @kernel
    def has_turn_to_choose(self) -> bool:
        """Whether a long search that it had to wait for in a crowd would be made if it chose again now."""
        return self.get(Waypoints).has_turn

    @kernel
    def offer_block(self, place: Vec) -> None:
        """Add the cell that holds a point to the choice that was begun, unless it is buried on all six sides."""
        terrain, (x, y, z) = self.terrain, cell_of(place)
        for face in range(6):
            if not terrain.block_at(x + FACE_X[face], y + FACE_Y[face], z + FACE_Z[face]).cube:
                name = terrain.block_at(x, y, z).name
                add_offer(self, foot_of(cell_of(place)), int(self.value_of(place)), name, False)
                return

    @kernel
    def offer_entity(self, other: Self) -> None:
        """Add a mob, a stack or any other entity to the choice that was begun. Nothing happens if it is gone."""
        if other.exists:
            add_offer(self, other.feet, other.id, other.kind.name, True)

    @kernel
    def best_offer(self, reach: float, thorough: bool = True) -> int:
        """End a choice, and give the offer with the shortest way: an entity's id, a packed cell, or `NOBODY`.

        A mob that can get to none remembers so, and asking again costs next to nothing until something changes.
        Among more than 8 of its type, a mob that has no short way finds a long one only when it asks again later.

        Args:
            reach: How near it must be able to get, as for `can_touch`.
            thorough: If not, it searches only as hard as in a chase.

        Raises:
            ValueError: `reach` is NaN, infinite or negative.
        """
        ways = self.ways
        if not ways.queue.waiting:
            return NOBODY
        nearest, gap = ways.offers[ways.queue.queued[0]], ways.queue.scores[0]
        if _choose(self, reach, Effort.THOROUGH.value if thorough else Effort.USUAL.value):
            return ways.offers[ways.chosen].subject
        if ways.hurries:
            self.refuse("it knows no short way to any {:name}, and waits its turn to search further", nearest.name)
        else:
            self.refuse(
                "the nearest {:name}, {} blocks off, cannot be reached, and nor can any other", nearest.name, gap
            )
        return NOBODY

    @kernel
    def choose_offer(self, task: Task, reach: float) -> bool:
        """Make the `best_offer` the subject of a task. False if it can get to none."""
        best = self.best_offer(reach)
        task.subject = best or task.subject
        return best != NOBODY

    @kernel
    def choose_door(self, task: Task, place: Vec, within: float = 1.5) -> bool:
        """Make the first shut wooden door on the way to a place the subject of a task. False if none leads there.

        Args:
            task: `place_of(task)` then gives the door's place.
            place: As for `walk_to`, as is `within`.
        """
        self.begin_choice()
        add_offer(self, place, NOBODY, 0, True)
        if not _choose(self, within, Effort.THROUGH_DOORS.value):
            return self.refuse("no shut wooden door leads to {}", cell_of(place))
        task.subject = int(self.value_of(offered_at(self.ways.offers[0])))
        return True

    @kernel
    def note_chase(self, target: Self) -> None:
        """In a chase: keep `unreachable_target` up to date, from how its route is going.

        While it has that memory, it chooses its prey by the way there.
        """
        route = self.route
        if route.wanted or route.whim or target.distance_to(Vec(route.x, route.y, route.z)) > SAME_GOAL:
            return
        is_far = route.status == Status.NO_ROUTE or route.detour > LONG_DETOUR
        if is_far and not (in_reach(self, target) and is_clear(self.terrain, self.eyes, target.eyes)):
            self.remember(UNREACHABLE_TARGET, target.id, WARY_TICKS)
        elif self.recall(UNREACHABLE_TARGET) == target.id:
            self.forget(UNREACHABLE_TARGET)


@kernel
def add_offer(mob: WayFinder, place: Vec, subject: int, name: int, moves: bool) -> None:
    ways, gap = mob.ways, mob.distance_to(place)
    if not gap <= 3 * MAX_COORDINATE:
        raise ValueError("the place to find a way to is NaN, infinite or huge")
    if ways.count < MAX_OFFERS:
        offer = ways.offers[ways.count]
        offer.x, offer.y, offer.z = place
        offer.subject, offer.name, offer.moves = subject, name, moves
        ways.queue.push(ways.count, gap)
        ways.count, ways.furthest = ways.count + 1, max(ways.furthest, gap)
        ways.signature += mix(mix(math.floor(place.x), math.floor(place.y)), math.floor(place.z))


@kernel
def _set_question(mob: WayFinder, reach: float, effort: int) -> None:
    if not 0 <= reach <= MAX_COORDINATE:
        raise ValueError("how near a mob must get is a distance of 0 or more")
    mob.ways.reach, mob.ways.effort, mob.ways.hurries = reach, effort, False


@kernel
def _choose(mob: WayFinder, reach: float, effort: int) -> bool:
    """Search, unless much the same search has failed and is still to be believed."""
    ways, path = mob.ways, mob.get(Waypoints)
    _set_question(mob, reach, effort)
    question, slot = mix(ways.offers[ways.queue.queued[0]].name, 4 * int(16 * reach) + effort) & _HASH, 0
    for index in range(MAX_FAILED_CHOICES):
        if path.failures[index].question == question:
            slot = index
            break
        slot = index if path.failures[index].tick < path.failures[slot].tick else slot
    failure = path.failures[slot]
    was_hurried = failure.question == question and failure.hurried
    is_in_a_horde = effort == Effort.USUAL and mob.grid.headcounts[mob.kind.species] > HORDE
    has_turn = path.has_turn and (was_hurried or is_in_a_horde)
    if failure.question == question and not has_turn and _is_believed(mob, failure):
        ways.hurries = was_hurried
        if was_hurried:
            mob.emit(LongSearch).asker = mob.id
        return False
    if is_in_a_horde and not has_turn:
        ways.hurries, mob.emit(LongSearch).asker = True, mob.id
        return False
    ways.hurries = not has_turn and mob.grid.headcounts[mob.kind.species] > FEW
    find_best_way(mob)
    if has_turn:
        path.has_turn, failure.hurried, mob.emit(LongSearch).nodes = False, False, ways.work
    if ways.chosen == NO_OFFER:
        failure.question, failure.offers, failure.work = question, ways.signature & _HASH, ways.work
        failure.tick, failure.revision, failure.cell = mob.clock.tick, mob.terrain.revision, int(mob.value_of(mob.feet))
        ways.hurries &= ways.work >= SHORT_NODES
        failure.count, failure.hurried = ways.count, ways.hurries
        if ways.hurries:
            mob.emit(LongSearch).asker = mob.id
    elif ways.work > usual_nodes(search_range(mob)) // 2 and effort != Effort.USUAL:
        path.far_goal = int(mob.value_of(offered_at(ways.offers[ways.chosen])))
    return ways.chosen != NO_OFFER


@kernel
def _is_believed(mob: WayFinder, failure: FailedChoice) -> bool:
    age, ways = mob.clock.tick - failure.tick, mob.ways
    work = failure.work * (CROWDING if ways.effort == Effort.USUAL else 1)
    if 0 < age < min(rest_after(work), LONGEST_DOUBT) and (ways.count <= failure.count or ways.effort != Effort.USUAL):
        return True
    # If there are fewer on offer, others have most likely taken some, which does not help.
    is_same = failure.offers == ways.signature & _HASH or (ways.count < failure.count and ways.effort != Effort.USUAL)
    if age >= BELIEF_TICKS + failure.work // NODES_PER_TICK_BELIEVED or not is_same:
        return False
    if mob.distance_to(mob.place_from(failure.cell)[1]) > SAME_START + work / NODES_PER_BLOCK_MOVED:
        return False
    return last_reshaping_within(mob, max(search_range(mob), ways.furthest + DETOUR)) <= failure.revision
