"""Brings the `State` of each behaviour from the fields that a save has to those of today."""

from typing import Any

import numpy as np

from ...ecs import layout_of
from ...ecs.snapshot.migration import convert, describe, dtype_of
from ...mobs import Spawner
from ...mobs.hot_reload import rows_of
from ...mobs.linking.sequences import OF_GOALS
from ...systems.api.behaviour import behaviours
from ...systems.api.state import OFFSET, ROOM

# Saves from 0.3 and before keep these fields of the shipped behaviours in the task.
_IN_TASKS: dict[str, dict[str, Any]] = {
    **{
        name: {"duration": "timer", "yaw": "count", "step": "count"}
        for name in ("look_at", "look_around", "wait", "sequence")
    },
    **{name: {"unseen": "timer", "answered": "count"} for name in ("nearest", "revenge", "grudge", "defend")},
    **{name: {"worked": "timer", "next_search": "count"} for name in ("go_to_block", "break_door")},
    "claim": {"next_look": "count"},
    "commit": {"changes": "timer", "unanswered_from": "count"},
    "duel": {"reverses_at": "timer", "next_hit": "count"},
    "give_up": {"seen_at": "timer", "reachable_at": "count"},
    "go_to": {"thwarted": "timer", "nearest": "count"},
    "graze": {"is_waiting": "timer"},
    "hop": {"hops_in": "timer", "turns_at": "count", "heading": "subject"},
    "long_jump": {"flight": "count"},
    "melee": {"repath_in": "timer", "next_hit": "count"},
    "peek": {"stared": "timer"},
    "ponder": {"still": "timer", "chin_from": "count"},
    "seal": {"in_reach": "timer", "tried": "count"},
    "shed": {"due": "count"},
    "shoot": {"shoots_in": "timer", "is_reversed": "count"},
    "swell": {"burnt": "timer", "falls_from": "count"},
    "take_cover": {"tried": "count", "along_z": lambda t: t["timer"] % 2, "passed_over": lambda t: t["timer"] // 2},
}


def describe_states() -> dict[str, Any]:
    """The fields of each behaviour's State, for a file to keep."""
    return {name: describe(layout_of(each.state.cls)) for name, each in (behaviours | OF_GOALS).items() if each.state}


def convert_states(spawner: Spawner, saved: dict[str, Any]) -> None:
    """Follow a restore from a file. A State that has a component of its own was converted with the others."""
    world = spawner.world
    for kind, place in [(each, place) for each in spawner.types.values() for place in each.mind.states]:
        layout, fields = layout_of(place.storage.cls), saved.get(place.name)
        if fields == describe(layout) or (fields is not None and dtype_of(fields).itemsize > ROOM):
            continue
        rows = rows_of(world, kind)
        if holder := place.storage.holder:
            world.storage.write(layout_of(holder), np.setdiff1d(rows, world.rows(holder)), kind.prefab[holder])
        tasks = place.tasks(world.storage.column)[rows]
        if fields is None:
            states = _from_task(tasks, place.name, layout)
        else:
            states = convert(tasks.getfield(dtype_of(fields), OFFSET), fields, layout)
        place.write(world.storage.column, rows, states)


def _from_task(tasks: Any, name: str, layout: Any) -> Any:
    """The behaviour had no State when it was saved."""
    states = np.repeat(layout.blank, len(tasks))
    for field, source in _IN_TASKS.get(name, {}).items():
        if field in layout.fields:  # A user's behaviour may have taken the name.
            states[field] = source(tasks) if callable(source) else tasks[source]
    return states
