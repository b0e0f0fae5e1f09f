"""What happens each tick, and what a sensor, a behaviour and a fact are."""

from ..components import Task
from ..components.contests import Answer, Hand
from .behaviour import behaviour
from .blocks import changes as _changes  # noqa: F401  (declares the built-in reactions)
from .blocks import fluids as _fluids  # noqa: F401
from .blocks import hazards as _hazards  # noqa: F401
from .blocks import support as _support  # noqa: F401
from .blocks.reaction import reaction
from .blocks.tables import ReactingBlock
from .body import Body
from .conditions import facts as _facts  # noqa: F401  (declares the built-in facts)
from .conditions.fact import fact
from .memories import ATTACK_TARGET, Holds, memory
from .mob import Mob
from .parameters import (
    Blocks,
    BlockState,
    Chance,
    Condition,
    ConditionOnOther,
    Distance,
    EntityMemory,
    EntityType,
    Items,
    Kinds,
    Memories,
    NewCellMemory,
    NewEntityMemory,
    NewFlagMemory,
    Pace,
    PlaceMemory,
    SiteKind,
    Span,
    Ticks,
    ValueMemory,
    written,
)
from .schedule import BUILT_IN
from .sensing import blocks as _blocks  # noqa: F401  (and sensors)
from .sensing import nearby as _nearby  # noqa: F401
from .sensing import sensors as _sensors  # noqa: F401
from .sensing.sites import Claimant
from .sensing.targeting import can_attack, can_see, find_nearest, wanted
from .sensor import sensor

__all__ = [
    "ATTACK_TARGET",
    "BUILT_IN",
    "Answer",
    "BlockState",
    "Blocks",
    "Body",
    "Chance",
    "Claimant",
    "Condition",
    "ConditionOnOther",
    "Distance",
    "EntityMemory",
    "EntityType",
    "Hand",
    "Holds",
    "Items",
    "Kinds",
    "Memories",
    "Mob",
    "NewCellMemory",
    "NewEntityMemory",
    "NewFlagMemory",
    "Pace",
    "PlaceMemory",
    "ReactingBlock",
    "SiteKind",
    "Span",
    "Task",
    "Ticks",
    "ValueMemory",
    "behaviour",
    "can_attack",
    "can_see",
    "fact",
    "find_nearest",
    "memory",
    "reaction",
    "sensor",
    "wanted",
    "written",
]
