"""A mob's memories as Python values."""

from typing import Any

from ...components import Memory
from ...components.brain import Lists, MoreMemory
from ...ecs import World, symbol_name
from ...systems.api.memories import Holds, unpack_cell
from ...terrain import Terrain


def memories_of(world: World, entity: int, holds: dict[str, Holds]) -> dict[str, Any]:
    def members(name: str) -> list[float]:
        lists = world.get(entity, Lists).of
        return next(stored.values[: stored.count].tolist() for stored in lists if symbol_name(stored.name) == name)

    def read(name: str, value: float) -> Any:
        match holds.get(name, Holds.NUMBER):
            case Holds.FLAG:
                return bool(value)
            case Holds.NUMBER:
                return float(value)
            case Holds.ENTITY:
                return int(value)
            case Holds.NAME:
                return symbol_name(int(value))
            case Holds.CELL:
                return unpack_cell(world.resource(Terrain), value)
            case Holds.ENTITIES:
                return [int(member) for member in members(name)]
            case Holds.CELLS:
                return [unpack_cell(world.resource(Terrain), member) for member in members(name)]

    memory = world.get(entity, Memory)
    slots = [*memory.slots, *(world.get(entity, MoreMemory).slots if world.has(entity, MoreMemory) else ())]
    live = {symbol_name(slot.name): slot.value for slot in slots[: memory.count] if slot.expires >= world.clock.tick}
    return {name: read(name, value) for name, value in live.items()}
