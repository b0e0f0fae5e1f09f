"""Overlays on everyone near the camera: collision boxes, trails, labels, and who is after whom."""

from collections import deque
from typing import Any

import numpy as np

from ...components import Goals, Health, Kind, Memory, Name, Position, Rotation
from ...ecs import symbol_name
from ...systems.api.memories import ATTACK_TARGET
from ..colours import BLUE, CYAN, GOLD, GREY, PINK, RED, WHITE, faded
from ..reports.inspector import doing
from .marks import Marks
from .scope import Entities, Scope

MOST_BOXES, MOST_TRAILS, MOST_LABELS, MOST_TARGETS = 256, 48, 24, 128
TRAIL_TICKS, _TRAIL_STRIDE = 200, 3
_BLOCKS_ROUND = 2  # the chosen entity, whose boxes are drawn too
_LONGEST_STEP = 4  # blocks a tick; a longer move was no walk


def chosen(scope: Scope) -> Marks:
    marks = scope.marks()
    if (index := scope.frame.stances.index_of(scope.chosen)) is not None:
        group = Entities(scope, np.array([index]))
        low, high = group.bounds
        marks.boxes(low - 0.03, high + 0.03, WHITE, 2, group.drifts)
    return marks


def boxes(scope: Scope) -> Marks:
    marks, world = scope.marks(), scope.sim.world
    group = scope.nearest(MOST_BOXES, marks).without(scope.hidden)
    marks.boxes(*group.bounds, marks.key("body", WHITE), 1.2, group.drifts)
    facing = world.storage.column(Rotation)[group.rows]
    yaw, pitch = np.radians(facing["head_yaw"]), np.radians(facing["pitch"])
    gaze = np.column_stack([-np.sin(yaw) * np.cos(pitch), -np.sin(pitch), np.cos(yaw) * np.cos(pitch)])
    marks.lines(group.eyes, group.eyes + gaze * 1.2, marks.key("gaze", BLUE), 2, (group.drifts, group.drifts))
    if entity := scope.chosen_has(Position):
        terrain, low = scope.sim.terrain, np.floor(scope.feet(entity)).astype(int) - (_BLOCKS_ROUND, 1, _BLOCKS_ROUND)
        numbers = terrain.read(low.tolist(), (low + 2 * _BLOCKS_ROUND + 1).tolist())
        shapes = {number: terrain.palette.states[number].boxes for number in np.unique(numbers).tolist()}
        cells = np.argwhere(numbers)
        solid = [np.add(box, np.tile(cell + low, 2)) for cell in cells for box in shapes[numbers[*cell]]]
        corners = np.reshape(solid, (-1, 2, 3))
        marks.boxes(corners[:, 0], corners[:, 1], faded(marks.key("blocks round the chosen", GOLD), 0.55), 1)
    return marks


def trails(scope: Scope) -> Marks:
    marks, tick = scope.marks(), scope.frame.tick
    group = scope.nearest(MOST_TRAILS, marks)
    past: deque[tuple[int, list[int], Any]] = scope.kept.setdefault("trails", deque())
    while past and past[-1][0] >= tick:
        past.pop()
    while past and past[0][0] < tick - TRAIL_TICKS:
        past.popleft()
    samples = [*past, (tick, group.ids, group.feet)]
    if not past or tick - past[-1][0] >= _TRAIL_STRIDE:
        past.append(samples[-1])
    ticks = np.concatenate([np.full(len(ids), at) for at, ids, _ in samples])
    ids, places = (np.concatenate([sample[part] for sample in samples]) for part in (1, 2))
    order = np.argsort(ids, kind="stable")
    ticks, ids, places = ticks[order], ids[order], places[order] + (0, 0.05, 0)
    moved, elapsed = np.linalg.norm(np.diff(places, axis=0), axis=1), np.diff(ticks)
    joined = np.flatnonzero((np.diff(ids) == 0) & (moved > 0.01) & (moved < _LONGEST_STEP * elapsed) & (elapsed <= 40))
    tones = np.where((ids[joined] == scope.chosen)[:, None], marks.key("chosen", CYAN), marks.key("others", PINK))
    tones[:, 3] = 1 - (tick - ticks[joined]) / TRAIL_TICKS * 0.85
    marks.lines(places[joined], places[joined + 1], tones, 2.5)
    if samples[0][0] > max(tick - TRAIL_TICKS + 40, 0):
        marks.note(f"Not sampled before tick {samples[0][0]:,}.")
    return marks


def labels(scope: Scope) -> Marks:
    marks, world = scope.marks(), scope.sim.world
    group = scope.nearest(MOST_LABELS, marks, _having(scope, Goals)).without(scope.hidden)
    tops = group.feet + np.outer(group.boxes["height"] + 0.3, (0, 1, 0))
    kinds, health = world.storage.column(Kind)["name"][group.rows], world.storage.column(Health)[group.rows]
    for entity, top, drift, kind, life in zip(group.ids, tops, group.drifts, kinds, health, strict=True):
        name = world.get(entity, Name).text if world.has(entity, Name) else symbol_name(kind)
        hurt = f"  {max(life.points, 0):.0f}/{life.maximum:g}" if life.points < life.maximum else ""
        running = doing(scope.sim, entity)
        marks.label(top, f"{name}{hurt}\n{', '.join(running[:3]) or 'idle'}", WHITE if running else GREY, drift)
    return marks


def targets(scope: Scope) -> Marks:
    marks, world = scope.marks(), scope.sim.world
    group = scope.nearest(MOST_TARGETS, marks, _having(scope, Memory))
    memory = world.storage.column(Memory)[group.rows]
    slots = memory["slots"]
    live = (np.arange(slots.shape[1]) < memory["count"][:, None]) & (slots["expires"] >= scope.frame.tick)
    for index, slot in np.argwhere(live & (slots["name"] == ATTACK_TARGET)).tolist():
        if world.has(target := int(slots["value"][index, slot]), Position):
            start, end = group.eyes[index], scope.eyes(target)
            drifts = np.linspace(group.drifts[index], scope.drift(target), 5)
            points = np.linspace(start, end, 5)
            # It thins toward the target, as an arrow does.
            for part, width in enumerate((4, 3, 2, 1.2)):
                marks.lines(points[part], points[part + 1], faded(RED, 0.85), width, drifts[part : part + 2])
    return marks


def _having(scope: Scope, component: type) -> Any:
    having = np.zeros(len(scope.sim.world), bool)
    having[scope.sim.world.rows(component)] = True
    return having
