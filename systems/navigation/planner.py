"""The rules by which mobs walk, for those who plan routes of their own."""

import math
from typing import NamedTuple

from ...components import Move, Waypoint
from ...ecs import Column, Scratch, kernel, record_array
from ...terrain import EPSILON, PathType, Vec, body_box, swept
from .following import steering
from .moves import climb
from .nav_agent import NavAgent
from .nav_profile import MoveResult, NavProfile
from .obstacles import AFLOAT, HAIR, HEADROOM
from .path_types import types_nearby, types_within, worst_penalty
from .penalties import ON_TOP_OF, SOLID_TYPES
from .walk_evaluator import stride


class MoveLimits(NamedTuple):
    """What a mob's body can do, given its attributes, its effects and its `Navigator`. Lengths are in blocks."""

    step: float  # the rise that it walks up
    jump: float  # the height of its jump
    drop: float  # the deepest fall that it plans to take
    floats: bool  # it crosses water at the surface
    ladders: bool
    doors: bool  # it opens wooden doors and gates
    swims_upstream: bool
    afloat: float  # the height of its feet in the top cell of water
    bobbing: float  # the further headroom that it needs in water or on a ladder
    toehold: float  # it does not count on a floor that it overlaps by less


class PlannerScratch(Scratch):
    profile: NavProfile
    owner: int  # whose profile that is
    spot: Column[Waypoint]

    def __init__(self) -> None:
        self.profile, self.spot = NavProfile(), record_array(Waypoint, 1)


class Planner(NavAgent):
    """A `Mob` that can ask what ordinary navigation would allow, so that `walk_to` can follow the plans that it makes.

        @fact
        def can_step_east(mob: Planner) -> bool:
            mob.begin_planning()
            return mob.try_stride(mob.feet, mob.position.x + 1, mob.position.z).penalty >= 0

    It can also read the route that it is on. That leads to `goal`, and `waypoint(index)` is the place of each turn
    that is still ahead, from `route.next` up to `route.count`. `waypoints.revision` is the terrain's revision when
    the route was found.
    """

    planning: PlannerScratch

    @kernel
    def begin_planning(self) -> None:
        """Take this mob's measure. Each hook or system calls it before `limits` and the methods that test moves."""
        self.planning.owner = self.id
        self.planning.profile.measure(self)

    @property
    @kernel
    def limits(self) -> MoveLimits:
        """Its `MoveLimits`, as of `begin_planning`."""
        own = self.planning.profile
        return MoveLimits(
            own.step, own.jump, own.drop, own.floats, own.ladders, own.doors, own.swims_upstream, AFLOAT, HEADROOM, HAIR
        )

    @kernel
    def on_lattice(self, coordinate: float) -> float:
        """The nearest x or z at which routes put its feet: where its body takes up the fewest cells."""
        return self.planning.profile.aligned(coordinate)

    @kernel
    def try_stride(self, start: Vec, x: float, z: float, held: bool = False) -> MoveResult:
        """Test a straight walk to a column nearby: up onto what is in the way, across, and down to what is there.

        Args:
            start: Where its feet would be. The mob need not be there, and does not move.
            x: Of the end, as is `z`. That should be within a block or so of the start.
            held: Whether water or a ladder bears it at the start, and not a floor.

        Returns:
            `penalty` is what the move costs beyond its length, in blocks, and is negative if it cannot be made.
            `y` is the height at which the feet end, and `held` says whether water or a ladder bears it there.

        Raises:
            ValueError: `begin_planning` has not been called for this mob.
        """
        return stride(_profile(self), self.terrain, start, held, x, z)

    @kernel
    def try_climb(self, start: Vec, up: bool) -> MoveResult:
        """As `try_stride`, for a move straight up or down by one block, on a ladder or in water."""
        return climb(_profile(self), self.terrain, start, 1 if up else -1)

    @kernel
    def penalty_at(self, feet: Vec, fall: float = 0.0, on_floor: bool = True) -> float:
        """What the hazards in and round a place would cost it. Solid blocks there are left out of account.

        Args:
            feet: The place.
            fall: From how many blocks above it would drop there.
            on_floor: Whether it would stand on the block below, which then counts too.

        Returns:
            The worst of its `navigation.penalties` that apply, in blocks. It is negative if the place is forbidden.

        Raises:
            ValueError: `begin_planning` has not been called for this mob.
        """
        profile, terrain = _profile(self), self.terrain
        space = swept(body_box(feet, self.box.width, self.box.height), 0.0, fall, 0.0)
        types = types_within(terrain, space) | types_nearby(profile, terrain, feet)
        floor = ON_TOP_OF[
            terrain.block_at(math.floor(feet.x), math.floor(feet.y + EPSILON) - 1, math.floor(feet.z)).path
        ]
        if on_floor and not SOLID_TYPES >> floor & 1:
            types |= 1 << floor
        return worst_penalty(profile, types & ~(1 << PathType.OPEN.value), 0)

    @kernel
    def hold_position(self, feet: Vec, pace: float = 1.0, held: bool = False) -> None:
        """Press the keys that bring it exactly to a place close by and keep it there, for this tick. It does not turn.

        Call it from a system in `Phase.NAVIGATE` with `after="follow_routes"`, which sets every mob's keys afresh.

        Args:
            feet: The place. No route is searched for, so the way must be clear.
            pace: Multiplies its speed attribute.
            held: Whether it should tread water, or hang on a ladder, there.
        """
        point = self.planning.spot[0]
        point.move, point.tight, point.held = Move.WALK, True, held
        self.route.pace = pace
        steering.release_keys(self)
        steering.steer(self, feet, feet, point, 0.0)

    @kernel
    def stand_still(self) -> None:
        """As `stop_walking`, and it also lets go of the keys that its route has pressed for this tick."""
        self.stop_walking()
        if not self.walking:
            steering.release_keys(self)


@kernel
def _profile(mob: Planner) -> NavProfile:
    if mob.planning.owner != mob.id:
        raise ValueError("call begin_planning() before testing this mob's moves")
    return mob.planning.profile
