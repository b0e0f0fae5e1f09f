"""Overlays on everyone near the camera: collision boxes, trails, labels, and who is after whom."""

from collections import deque
from typing import Any

import numpy as np

from ...components import BoundingBox, Goals, Health, Kind, Memory, Name, Position, Rotation
from ...mobs.overlays.canvas import Canvas
from ...mobs.overlays.colours import BLUE, CYAN, GOLD, GREY, PINK, RED, WHITE, faded
from ...mobs.overlays.registry import overlay
from ...mobs.overlays.world_view import WorldView
from ...systems.api.memories import ATTACK_TARGET
from ..reports.sections import doing

MOST_BOXES, MOST_TRAILS, MOST_LABELS, MOST_TARGETS = 256, 48, 24, 128
TRAIL_TICKS, _TRAIL_STRIDE = 200, 3
_BLOCKS_ROUND = 2  # the selected entity, whose boxes are drawn too
_LONGEST_STEP = 4  # blocks a tick; a longer move was no walk


def outline_selected(view: WorldView, draw: Canvas) -> None:
    if (entity := view.selected_with(Position, BoundingBox)) and entity != view.first_person:
        low, high = view.bounds(entity)
        draw.box(low - 0.03, high + 0.03, WHITE, 2, entity)


@overlay(title="Collision boxes", key=7)
def boxes(view: WorldView, draw: Canvas) -> None:
    world, ids = view.world, view.nearest(BoundingBox, most=MOST_BOXES)
    draw.box(*view.bounds(ids), draw.key("body", WHITE), 1.2, ids)
    facing, eyes = world.storage.column(Rotation)[[*map(world.row, ids)]], view.eyes(ids)
    yaw, pitch = np.radians(facing["head_yaw"]), np.radians(facing["pitch"])
    gaze = np.column_stack([-np.sin(yaw) * np.cos(pitch), -np.sin(pitch), np.cos(yaw) * np.cos(pitch)])
    draw.line(eyes, eyes + gaze * 1.2, draw.key("gaze", BLUE), 2, ids)
    if entity := view.selected_with(Position):
        terrain, low = view.sim.terrain, np.floor(view.feet(entity)).astype(int) - (_BLOCKS_ROUND, 1, _BLOCKS_ROUND)
        numbers = terrain.read(low.tolist(), (low + 2 * _BLOCKS_ROUND + 1).tolist())
        shapes = {number: terrain.palette.states[number].boxes for number in np.unique(numbers).tolist()}
        cells = np.argwhere(numbers)
        solid = [np.add(box, np.tile(cell + low, 2)) for cell in cells for box in shapes[numbers[*cell]]]
        corners = np.reshape(solid, (-1, 2, 3))
        draw.box(corners[:, 0], corners[:, 1], faded(draw.key("blocks round the selected", GOLD), 0.55), 1)


@overlay(key=8)
def trails(view: WorldView, draw: Canvas) -> None:
    tick, near = view.sim.tick, view.nearest(BoundingBox, most=MOST_TRAILS)
    near += [view.first_person] if view.first_person else []
    past: deque[tuple[int, list[int], Any]] = view.kept.setdefault("past", deque())
    while past and past[-1][0] >= tick:
        past.pop()
    while past and past[0][0] < tick - TRAIL_TICKS:
        past.popleft()
    samples = [*past, (tick, near, view.feet(near))]
    if not past or tick - past[-1][0] >= _TRAIL_STRIDE:
        past.append(samples[-1])
    ticks = np.concatenate([np.full(len(ids), at) for at, ids, _ in samples])
    ids, places = (np.concatenate([sample[part] for sample in samples]) for part in (1, 2))
    order = np.argsort(ids, kind="stable")
    ticks, ids, places = ticks[order], ids[order], places[order] + (0, 0.05, 0)
    moved, elapsed = np.linalg.norm(np.diff(places, axis=0), axis=1), np.diff(ticks)
    joined = np.flatnonzero((np.diff(ids) == 0) & (moved > 0.01) & (moved < _LONGEST_STEP * elapsed) & (elapsed <= 40))
    colours = np.where((ids[joined] == view.selected)[:, None], draw.key("selected", CYAN), draw.key("others", PINK))
    colours[:, 3] = 1 - (tick - ticks[joined]) / TRAIL_TICKS * 0.85
    draw.line(places[joined], places[joined + 1], colours, 2.5)
    if samples[0][0] > max(tick - TRAIL_TICKS + 40, 0):
        draw.note(f"Not sampled before tick {samples[0][0]:,}.")


@overlay(key=9)
def labels(view: WorldView, draw: Canvas) -> None:
    world, mobs = view.world, view.nearest(Goals, most=MOST_LABELS)
    for mob, top in zip(mobs, view.top(mobs), strict=True):
        name = world.get(mob, Name).text if world.has(mob, Name) else world.get(mob, Kind).name
        health, running = world.get(mob, Health), doing(view.sim, mob)
        hurt = f"  {max(health.points, 0):.0f}/{health.maximum:g}" if health.points < health.maximum else ""
        draw.label(top, f"{name}{hurt}\n{', '.join(running[:3]) or 'idle'}", WHITE if running else GREY, mob)


@overlay(title="Who hunts whom", key=0)
def targets(view: WorldView, draw: Canvas) -> None:
    world, mobs = view.world, view.nearest(Memory, most=MOST_TARGETS)
    memory = world.storage.column(Memory)[[*map(world.row, mobs)]]
    slots = memory["slots"]
    live = (np.arange(slots.shape[1]) < memory["count"][:, None]) & (slots["expires"] >= view.sim.tick)
    whose, which = np.nonzero(live & (slots["name"] == ATTACK_TARGET))
    hunts = zip(np.take(mobs, whose).tolist(), slots["value"][whose, which].astype(int).tolist(), strict=True)
    hunters, hunted = np.array([hunt for hunt in hunts if world.has(hunt[1], Position)], int).reshape(-1, 2).T
    draw.arrow(view.eyes(hunters), view.eyes(hunted), faded(RED, 0.85), 4, hunters, hunted)
