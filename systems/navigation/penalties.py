"""What it costs a mob to be in each type of place. A negative penalty forbids it."""

from ...terrain import PathType

# Solid types are settled by their true shapes. For those, only a positive penalty adds anything.
DEFAULT_PENALTIES = dict.fromkeys(PathType, 0.0) | {
    PathType.BLOCKED: -1.0,
    PathType.FENCE: -1.0,
    PathType.LEAVES: -1.0,
    PathType.CLOSED_WOOD_DOOR: -1.0,
    PathType.CLOSED_IRON_DOOR: -1.0,
    PathType.POWDER_SNOW: -1.0,
    PathType.LAVA: -1.0,
    PathType.UNPASSABLE_RAIL: -1.0,
    PathType.DAMAGE_OTHER: -1.0,
    PathType.BREACH: 4.0,
    PathType.WATER: 8.0,
    PathType.WATER_BORDER: 8.0,
    PathType.DANGER_FIRE: 8.0,
    PathType.DANGER_OTHER: 8.0,
    PathType.HONEY: 8.0,
    PathType.DAMAGE_FIRE: 16.0,
}


def _bits(*types: PathType) -> int:
    return sum(1 << kind for kind in types)


SOLID_TYPES = _bits(
    PathType.BLOCKED, PathType.FENCE, PathType.LEAVES, PathType.CLOSED_WOOD_DOOR, PathType.CLOSED_IRON_DOOR
)

HARMFUL_TYPES = _bits(
    PathType.LAVA, PathType.POWDER_SNOW, PathType.DAMAGE_FIRE, PathType.DAMAGE_OTHER, PathType.DAMAGE_CAUTIOUS
)

_NEARBY = {
    PathType.LAVA: PathType.DANGER_FIRE,
    PathType.DAMAGE_FIRE: PathType.DANGER_FIRE,
    PathType.DAMAGE_OTHER: PathType.DANGER_OTHER,
    PathType.WATER: PathType.WATER_BORDER,
    PathType.DAMAGE_CAUTIOUS: PathType.DANGER_OTHER,
}
_BENEATH = {PathType.TRAPDOOR: PathType.DANGER_TRAPDOOR, PathType.POWDER_SNOW: PathType.DANGER_POWDER_SNOW}

# The type that a block gives the places round it, and the place on top of it.
TYPES_FELT_NEARBY = _bits(*_NEARBY)
NEAR_TO = tuple(int(_NEARBY.get(kind, PathType.OPEN)) for kind in PathType)
ON_TOP_OF = tuple(int(_BENEATH.get(kind, kind)) for kind in PathType)
