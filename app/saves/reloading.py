"""Changes the definitions of a world while it lives."""

from ...ecs import InputError
from ...mobs import Library, check_type, hot_reload
from ...schema.toml import Problems
from ...systems.physics.fitting.resizing import change_postures
from ..engine import Engine
from .renumbering import PALETTE, renumber_blocks


def reload(engine: Engine, library: Library) -> list[str]:
    """All of it happens, or none. Returns the types whose definitions changed."""
    engine.require_pause("reload definitions")
    if library.quirks is None:
        library.set_quirks(engine.library.quirks or {})
    changed = _check(engine, library)
    if not changed and (library.to_data(), library.quirks) == (engine.library.to_data(), engine.library.quirks or {}):
        return []
    before = engine.snapshot()
    try:
        _change_over(engine, library, changed)
    except BaseException:
        engine.put_back(before)
        raise
    return changed


def _check(engine: Engine, library: Library) -> list[str]:
    """A mistake that was there before, in a type that the world has not met, is let be."""
    library.check_additions()
    old, met, problems = engine.library, engine.spawner.types, Problems("")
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


def _change_over(engine: Engine, library: Library, changed: list[str]) -> None:
    world, spawner = engine.world, engine.spawner
    if library.blocks.extra != engine.library.blocks.extra:
        _redefine_blocks(engine, library)
    old, memories = dict(spawner.types), spawner.linker.memories
    living = [name for name in old if name in changed]
    for name in living:
        hot_reload.stand_down(world, old[name])
    spawner.follow(library)
    for name in living:
        hot_reload.refit(world, old[name], spawner.types[name])
    engine.schedule.run(change_postures)
    hot_reload.forget(
        world, [name for name, holds in spawner.linker.memories.items() if memories.get(name, holds) != holds]
    )


def _redefine_blocks(engine: Engine, library: Library) -> None:
    state = engine.snapshot()
    state.values[f"{PALETTE}/extra"] |= library.blocks.extra
    renumber_blocks(state)
    engine.put_back(state)
    engine.spawner.relink()
    engine.mend_terrain()
