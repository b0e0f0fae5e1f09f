"""Changes the definitions of a world while it lives."""

from typing import TYPE_CHECKING

from ...ecs import InputError
from ...mobs import Library, check_type, hot_reload
from ...schema.toml import Problems
from ...terrain import Cell, editing
from .renumbering import PALETTE, renumber_blocks

if TYPE_CHECKING:
    from ..core import Core


def reload(sim: "Core", library: Library) -> list[str]:
    """All of it happens, or none. Returns the types whose definitions changed."""
    sim.require_pause("reload definitions")
    changed = _check(sim, library)
    if not changed and library.to_data() == sim.library.to_data():
        return []
    before = sim.snapshot()
    try:
        _change_over(sim, library, changed)
    except BaseException:
        sim.put_back(before)
        raise
    return changed


def _check(sim: "Core", library: Library) -> list[str]:
    """A mistake that was there before, in a type that the world has not met, is let be."""
    library.check_additions()
    old, met, problems = sim.library, sim.spawner.types, Problems("")
    edited = [name for name in library.sources if _as_written(library, name) != _as_written(old, name)]
    for name in dict.fromkeys([*met, *edited]):
        with problems.at(""):
            if name not in library.sources:
                raise InputError(f"{old.sources[name].file}: the world has met {name}, so its definition must stay")
            kind = check_type(library, name)
            if name in met and kind.definition.is_mob != met[name].definition.is_mob:
                raise InputError(f"{library.sources[name].file}: only a restart can change a mob to a thing, or back")
    problems.raise_any()
    resensed = library.sensors != old.sensors
    return sorted({*edited, *(n for n in met if resensed or library.definition(n).table != met[n].definition.table)})


def _as_written(library: Library, name: str) -> list[object]:
    source, layers = library.sources.get(name), []
    while source:
        layers.append((source.table, source.skin if isinstance(source.skin, bytes) else None))
        source = source.hides
    return layers


def _change_over(sim: "Core", library: Library, changed: list[str]) -> None:
    world, spawner = sim.world, sim.spawner
    if library.blocks.extra != sim.library.blocks.extra:
        _redefine_blocks(sim, library)
    old, memories = dict(spawner.types), spawner.linker.memories
    living = [name for name in old if name in changed]
    for name in living:
        hot_reload.stand_down(world, old[name])
    spawner.follow(library)
    for name in living:
        hot_reload.refit(world, old[name], spawner.types[name])
    hot_reload.forget(
        world, [name for name, holds in spawner.linker.memories.items() if memories.get(name, holds) != holds]
    )


def _redefine_blocks(sim: "Core", library: Library) -> None:
    state, terrain = sim.snapshot(), sim.terrain
    state.values[f"{PALETTE}/extra"] |= library.blocks.extra
    renumber_blocks(state)
    sim.put_back(state)
    sim.spawner.relink()
    editing.mend(terrain, terrain.origin, Cell(terrain.x1, terrain.y1, terrain.z1))
