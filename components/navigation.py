"""How a mob gets about, and the route that it is on."""

from enum import IntEnum
from typing import Annotated

import numpy as np
from annotated_types import Interval

from ..ecs import Array, Column, Float32, Int8, Int16, Int32, component, fixed, record
from ..terrain import PathType

MAX_WAYPOINTS = 48
MAX_OPEN_DOORS = 4
MAX_FAILED_CHOICES = 4
PATH_TYPES = len(PathType)


class Mode(IntEnum):
    """A way of getting about."""

    WALK = 0
    CLIMB = 1  # walks, and goes up any wall
    LAVA = 2  # walks, on lava too
    AMPHIBIOUS = 3  # walks, and swims at any depth
    BETA = 4  # walks as in Beta 1.7.3
    SWIM = 5
    FLY = 6


class Move(IntEnum):
    """How a waypoint is reached."""

    WALK = 0
    JUMP = 1
    DROP = 2
    GLIDE = 3  # through water or air, or along a ladder


@component
class Navigator:
    """What a mob's routes may do."""

    mode: Mode = Mode.WALK
    floats: bool = False  # it crosses water at the surface, and not along the bottom
    ladders: bool = False  # it plans to climb them
    doors: bool = False  # it opens wooden doors and gates, and shuts them behind it
    full_throttle: bool = False  # like a player: its pace goes with its speed, and not with the square
    braces: bool = True  # others cannot shove it over a ledge, into water or into harm
    range: Annotated[float, Interval(ge=0, le=2048)] = 0.0  # of its searches, if beyond its follow range
    max_drop: Annotated[float, Interval(ge=0, le=64)] = 3.0
    chase_risk: Annotated[float, Interval(ge=0, le=1)] = 0.0  # the share of its full health that it spends on drops
    chase_caution: Annotated[float, Interval(ge=0, le=1024)] = 0.0  # points less, for each difficulty below hard
    own_jump: Annotated[float, Interval(ge=0, le=2)] = 2.0  # the most jump strength that it uses unless a rider asks
    jumps_barriers: bool = False  # its long jumps may cross what it could not walk across
    trusts_trapdoors: bool = False  # it takes an open trapdoor over a hole for a floor
    cautious: bool = True  # it keeps out of fire, looks before it leaps, and keeps away from a danger that it knows of
    seeks_air: bool = True  # it drops all else to get to air in time, or with gills, to water
    max_dive: Annotated[float, Interval(ge=0, le=1e6)] = 0.0  # the blocks that it plans to go under water; 0 is any
    resists_currents: bool = True  # it makes its way out of running water, and ashore if it floats idly
    penalties: Array[np.float32] = fixed(PATH_TYPES)  # the cost of entering each type of place; -1 forbids


class Status(IntEnum):
    """How a mob is getting on with its route. `ARRIVED`, `NO_ROUTE` and `STUCK` are the ways in which one ends."""

    IDLE = 0
    MOVING = 1
    ARRIVED = 2
    NO_ROUTE = 3
    STUCK = 4


class Ending(IntEnum):
    """How a search ended."""

    REACHED = 0
    WALLED_OFF = 1  # every place that the mob can get to was tried
    OUT_OF_RANGE = 2
    OUT_OF_NODES = 3
    UNSAFE = 4  # the way leads past a danger, or through a door that shuts one out


class Refuge(IntEnum):
    """What a mob has dropped all else to get to. The first are the most pressing."""

    NONE = 0
    AIR = 1
    WATER = 2  # for one with gills
    CALM = 3  # anywhere out of a current
    BANK = 4


@component
class Route:
    """Where a mob is going, and how it is getting on."""

    engine_only = (
        "granted",
        "refuge",
        "count",
        "next",
        "asked_at",
        "heading_x",
        "heading_z",
        "cruise",
        "thrust",
        "lane",
    )

    status: Status = Status.IDLE
    ending: Ending = Ending.REACHED  # of its latest search
    wanted: bool = False  # it waits for a search
    doubted: bool = False  # or only for its route to be checked, since blocks have changed
    granted: bool = False  # and gets one in this tick
    ordered: bool = False  # by the user, so that goals leave it alone
    whim: bool = False  # the goal was picked at random, so anywhere toward it will do
    unfinished: bool = False  # the route goes on beyond its last waypoint
    refuge: Refuge = Refuge.NONE  # while it is `MOVING`, its waypoints lead there and not to its goal
    count: Int8 = 0
    next: Int8 = 0
    retries: Int8 = 0  # searches since it last gained ground
    insists: Int8 = 0  # ticks for which it presses on through others, since they cannot make way
    detour: Int8 = 0  # the blocks by which its route, with its penalties, is longer than a straight line
    stalled: Int16 = 0  # ticks since then
    held_up: Int16 = 0  # rises while others keep it back, and falls as it gains ground
    heading_x: Float32 = 0.0  # the direction of the leg that it is on, which others steer by
    heading_z: Float32 = 0.0
    cruise: Float32 = 0.0  # the blocks a tick that it would make with nobody in its way
    thrust: Float32 = 0.0  # what its legs add to its velocity in a tick
    lane: Float32 = 0.0  # how far to the right of that leg it means to walk, to get round others
    gap: Float32 = 0.0  # the nearest that it has been to the next waypoint
    pace: Float32 = 1.0
    within: Float32 = 0.0
    searched: Int32 = 0  # nodes in its latest search
    asked_at: int = 0  # the tick
    x: float = 0.0  # the goal
    y: float = 0.0
    z: float = 0.0


@record
class Waypoint:
    """A place for the feet, relative to the origin of its route."""

    x: Float32 = 0.0
    y: Float32 = 0.0
    z: Float32 = 0.0
    move: Move = Move.WALK
    tight: bool = False  # there is no room to cut its corner
    held: bool = False  # by water, a ladder or wings, and not by a floor
    door: bool = False  # one must be opened on the way


@record
class Doorway:
    x: Int32 = 0
    y: Int32 = 0
    z: Int32 = 0


@record
class FailedChoice:
    """Some things of which a mob could reach none."""

    question: Int32 = 0  # a hash of their sort, and of how near it must get
    offers: Int32 = 0  # a hash of where they were
    count: Int16 = 0  # of the things
    hurried: bool = False  # it was a short search, for want of a turn at a long one
    tick: Int32 = 0
    work: Int32 = 0  # nodes
    revision: int = 0  # of the terrain
    cell: int = 0  # packed: where the mob was


@component
class Waypoints:
    """The turns of a route. They stand apart from `Route`, which is read far more often."""

    engine_only = True

    failures: Column[FailedChoice] = fixed(MAX_FAILED_CHOICES)
    far_goal: int = 0  # a packed cell that is worth a long search, or 0
    lost_goal: int = 0  # a packed cell that even a deep search has missed, or 0
    lost_revision: int = 0  # of the terrain, when `lost_goal` was missed
    deep_from: int = 0  # the tick before which it makes no other deep search
    goes_deep: bool = False  # a long search is not enough for `far_goal`
    has_turn: bool = False  # at a long search for its next choice
    gave_up_early: bool = False  # its latest search was a short one, and a long one might do better
    rest: Int16 = 0  # ticks for which that search is believed if it failed, whatever changes
    within: Float32 = 0.0
    goal_x: float = 0.0  # what was searched for
    goal_y: float = 0.0
    goal_z: float = 0.0
    searched_at: int = 0  # the tick
    found_at: int = 0  # earlier, if it took the route from another mob
    escapes_at: int = 0  # having found no way to a refuge, it does not look again before this tick
    dares_until: int = 0  # the tick until which it opens doors in spite of the dangers that it knows of
    dared_with: int = 0  # a hash of those, and of the doors near
    deterrent: int = 0  # the danger that made its latest search `UNSAFE`
    doors_open: Int8 = 0  # that it has opened and not yet shut
    doors: Column[Doorway] = fixed(MAX_OPEN_DOORS)
    revision: int = 0  # of the terrain when it searched
    x: float = 0.0  # the origin, which is read with the first points and so lies beside them
    y: float = 0.0
    z: float = 0.0
    points: Column[Waypoint] = fixed(MAX_WAYPOINTS)
