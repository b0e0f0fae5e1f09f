"""What happens each tick, and what a sensor, a behaviour and a fact are."""

from ..components import Task
from ..components.taking import Answer, Hand
from .api.behaviour import behaviour
from .api.body import Body
from .api.fact import fact
from .api.memories import ATTACK_TARGET, Holds, memory
from .api.mob import Mob
from .api.parameters import (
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
from .api.sensor import sensor
from .blocks import changes as _changes  # noqa: F401  (declares the built-in reactions)
from .blocks import fluids as _fluids  # noqa: F401
from .blocks import hazards as _hazards  # noqa: F401
from .blocks import support as _support  # noqa: F401
from .blocks.reaction import reaction
from .blocks.tables import ReactingBlock
from .schedule import BUILT_IN
from .sensing.poi_index import Claimant
from .sensing.targeting import can_attack, can_see, find_nearest, wanted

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
