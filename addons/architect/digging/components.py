"""Mobs that mine and build their way to a target."""

from enum import IntEnum
from typing import Annotated, TypeAlias

import numpy as np
from annotated_types import Interval

from mobkit import (
    NOBODY,
    Blocks,
    BlockState,
    Column,
    Float32,
    Int8,
    Int16,
    Int32,
    Symbol,
    Ticks,
    component,
    event,
    fixed,
    record,
)
from mobkit.components import Waypoint

MAX_SCAFFOLD, MAX_TACTICAL = 80, 16
MAX_STEPS = 32
MAX_CANDIDATES = 16
MAX_BLACKLISTED = 6
POOL_NODES = 2**19  # for all the searches of a world

Handle: TypeAlias = Annotated[int, np.int32, Interval(ge=0, le=POOL_NODES - 1)]  # of a node; 0 is none


@component
class Digger:
    """What a mob may mine and build."""

    breach: bool = True  # it mines what stands in its way
    dig_down: bool = True  # it mines the floor under its feet
    scaffold: bool = True  # it pillars up
    bridge: bool = True  # it lays a floor ahead, level or one step down
    mining_speed: Annotated[float, Interval(ge=0.01, le=100)] = 1.0
    hardest: Annotated[float, Interval(ge=0, le=1000)] = 25.0  # it leaves blocks this hard, or harder
    reach: Annotated[float, Interval(ge=1, le=64)] = 4.5  # from its eyes
    max_depth: Annotated[int, np.int16, Interval(ge=0, le=1024)] = 20  # of a shaft, below where it began to dig
    scaffold_ice: Annotated[int, np.int16, Interval(ge=0, le=MAX_SCAFFOLD)] = 64  # blocks, for pillars and bridges
    recycles: bool = True  # when they are all in use, it takes back the oldest
    tactical_ice: Annotated[int, np.int16, Interval(ge=0, le=MAX_TACTICAL)] = 6  # blocks, for cover and traps
    open_walk: Annotated[float, Interval(ge=0, le=2048)] = 32.0  # it prefers a walk this long to any digging
    budget: Annotated[int, np.int32, Interval(ge=1, le=1_000_000)] = 900  # nodes that it may expand in a tick
    patience: Ticks = 600  # without progress, before it gives up
    leaves_alone: Ticks = 200  # for how long it then ignores that target


class Passage(IntEnum):
    """How one cell is reached from the one before."""

    WALK = 0
    BREACH = 1
    SCAFFOLD_UP = 2
    SCAFFOLD_BRIDGE = 3
    DIG_DOWN = 4
    UNREACHABLE = 5


class Intent(IntEnum):
    """Why a block was proposed for breaking."""

    UNSPECIFIED = 0  # no planner proposed it
    HEAD_CLEARANCE = 1
    STEP_UP_CEILING = 2
    STEP_DOWN_CLEARANCE = 3
    CORRIDOR_NODE = 4
    IMMEDIATE_CANDIDATE = 5
    CONTACT_BREACH = 6
    SCAFFOLD = 7
    DIG_DOWN = 8
    LAST_RESORT = 9


class Outcome(IntEnum):
    """What became of a candidate. The first that applies is recorded."""

    NOT_EVALUATED_AFTER_SELECTION = 0
    BLACKLISTED = 1
    RETRY_BUDGET_EXHAUSTED = 2
    OWN_SCAFFOLD = 3
    OPEN_PASSAGE_INSTEAD = 4
    NOT_OBSTRUCTING = 5
    UNBREAKABLE = 6
    TOO_HARD = 7
    PROTECTED = 8
    EXPOSES_HAZARD = 9
    LAST_RESORT_DEFERRED = 10
    SELECTED = 11
    SELECTED_FALLBACK = 12


class BreakResult(IntEnum):
    """How an attempt to break a block ended."""

    DESTROYED = 0
    ALREADY_CLEAR = 1
    RELEASED = 2
    IMMUNE = 3
    DESTROY_REJECTED = 4
    SCAFFOLD_LANDING_CHANGED = 5


class ApproachPhase(IntEnum):
    IDLE = 0
    WALKING = 1  # by ordinary navigation
    DIGGING = 2  # along its itinerary
    NO_ROUTE = 3


class Job(IntEnum):
    NONE = 0
    MINING = 1
    BUILDING = 2


class Errand(IntEnum):
    """What it last asked of ordinary navigation."""

    NONE = 0
    LEG = 1  # a walk to its anchor
    QUESTION = 2  # a walk to its target, which it has yet to judge
    CHASE = 3  # the same, once judged


class Finding(IntEnum):
    """How far a search has got."""

    NONE = 0
    SEARCHING = 1
    FOUND = 2
    NO_ROUTE = 3


@record
class Spot:
    """A cell."""

    x: Int32 = 0
    y: Int32 = 0
    z: Int32 = 0


@component
class Digging:
    """How a digger is getting on."""

    internal = True
    engine_only = ("block", "protects", "last_resort")

    phase: ApproachPhase = ApproachPhase.IDLE
    job: Job = Job.NONE
    searching: bool = False  # it waits for a plan
    broken: Int32 = 0  # blocks, not counting its own ice
    placed: Int32 = 0  # blocks of scaffold
    tactical_used: Int16 = 0
    quarry: int = NOBODY
    wished_at: int = -1  # the tick on which a behaviour last asked for the approach
    pace: Float32 = 1.0  # these five are that behaviour's parameters, and last for the tick
    within: Float32 = 0.0
    block: BlockState = 0
    protects: Blocks = 0
    last_resort: Blocks = 0
    errand: Errand = Errand.NONE
    asked_at: int = 0
    refusals: Int8 = 0  # how many of its latest questions found no walk
    plans: bool = False  # walking will not do, so it wants a search
    walk_length: Float32 = 0.0  # of its latest ordinary route; 0 if that fell short
    walk_limit: Float32 = 0.0  # a walk this long is known to be its best way
    ready_at: int = 0  # the tick from which it may place another block
    fruitless: Int32 = 0  # ticks without progress
    stalled: Int32 = 0  # ticks without moving or working
    slips: Int8 = 0  # legs that have failed since it last made progress
    mark_x: float = 0.0  # where it last made progress
    mark_y: float = 0.0
    mark_z: float = 0.0


@record
class BreakCandidate(Spot):
    intent: Intent = Intent.UNSPECIFIED
    outcome: Outcome = Outcome.NOT_EVALUATED_AFTER_SELECTION
    obstructs: bool = False


@component
class Mining:
    """The block that a digger is breaking, and those that it chose it from."""

    internal = True
    engine_only = ("count", "bans")

    x: Int32 = 0
    y: Int32 = 0
    z: Int32 = 0
    intent: Intent = Intent.UNSPECIFIED
    block: Symbol = 0
    ticks: Int16 = 0  # so far
    needed: Int16 = 0
    worked_at: int = 0  # the tick
    unplanned: bool = False  # the block is not on its itinerary
    repeats: Int8 = 0  # how often in a row it has broken that cell
    chosen_at: int = 0  # the tick
    count: Annotated[int, np.int8, Interval(ge=0, le=MAX_CANDIDATES)] = 0
    candidates: Column[BreakCandidate] = fixed(MAX_CANDIDATES)
    bans: Annotated[int, np.int32, Interval(ge=0)] = 0  # so far. The latest take the place of the oldest
    blacklist: Column[Spot] = fixed(MAX_BLACKLISTED)


@record
class Laid(Spot):
    block: Symbol = 0
    tactical: bool = False


@component
class Ice:
    """The blocks that a digger has placed, oldest first."""

    internal = True
    engine_only = True

    count: Annotated[int, np.int16, Interval(ge=0, le=MAX_SCAFFOLD + MAX_TACTICAL)] = 0
    scaffold: Int16 = 0  # how many of them are not tactical
    blocks: Column[Laid] = fixed(MAX_SCAFFOLD + MAX_TACTICAL)


@record
class ItineraryStop(Spot):
    """The cell of the feet, and how it is reached."""

    rise: Float32 = 0.0  # of the feet, within the cell
    passage: Passage = Passage.WALK


@component
class Itinerary:
    """The next cells of the route to which a digger is committed."""

    internal = True
    engine_only = True

    x: Int32 = 0  # its anchor: the cell that it is in, or is walking to. Plans start there
    y: Int32 = 0
    z: Int32 = 0
    anchored: bool = False
    count: Annotated[int, np.int8, Interval(ge=0, le=MAX_STEPS)] = 0
    next: Annotated[int, np.int8, Interval(ge=0, le=MAX_STEPS)] = 0  # the stop after the anchor
    stops: Column[ItineraryStop] = fixed(MAX_STEPS)
    hold: Column[Waypoint] = fixed(1)  # unused, but older saves have it


@component
class Replanning:
    """One D* Lite search. Its nodes are in the world's pool."""

    internal = True
    engine_only = True

    finding: Finding = Finding.NONE
    walled_off: bool = False  # nothing leads to the aim, so the goal is as near as it can get
    fresh: bool = False  # the itinerary has yet to be taken from it
    haste: Int8 = 1  # the weight of the estimate. Above 1, the search is not kept for repair
    aim_x: Int32 = 0  # the target's cell
    aim_y: Int32 = 0
    aim_z: Int32 = 0
    goal_x: Int32 = 0
    goal_y: Int32 = 0
    goal_z: Int32 = 0
    start_x: Int32 = 0
    start_y: Int32 = 0
    start_z: Int32 = 0
    radius: Int32 = 0  # round the goal
    level: Int32 = 0  # the height from which the depth of a shaft counts
    shift: Int32 = 0  # how far the start has moved, which is added to each new key
    cost: Int32 = 0  # of the route, in hundredths of a block
    top: Handle = 0  # of its queue
    newest: Handle = 0  # its nodes are linked from this one
    nodes: Int32 = 0
    rules: int = 0  # a hash of the body and the abilities that it is for
    revision: int = 0  # of the terrain that it has taken in
    begun_at: int = 0  # the tick
    begun_with: int = 0  # the revision then
    searches: Int32 = 0  # so far
    expansions: int = 0  # so far, with the nodes that repairs went over


@event
class BreakConsidered:
    """A digger judged a block as one to break."""

    entity: int = NOBODY
    x: int = 0
    y: int = 0
    z: int = 0
    intent: Intent = Intent.UNSPECIFIED
    outcome: Outcome = Outcome.NOT_EVALUATED_AFTER_SELECTION


@event
class BreakEnded:
    """A digger's attempt to break a block is over."""

    entity: int = NOBODY
    x: int = 0
    y: int = 0
    z: int = 0
    block: Symbol = 0
    intent: Intent = Intent.UNSPECIFIED
    result: BreakResult = BreakResult.DESTROYED
