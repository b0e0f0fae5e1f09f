"""Decides on each alarm about how a mob gets about, and words it."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from ...components import BoundingBox, Ending, Goals, Route, Status
from ...mobs.explain.obstacles import figure, spelt
from ...systems.api.memories import ATTACK_TARGET
from ...terrain import Terrain, Vec, body_box, cells_of, grown, overlap
from .choices import judge_failing, judge_unused_site
from .progress import ARRIVED, COSTLY_NODES, REST_TICKS, STUCK_TICKS
from .subject import NOTICE_TICKS, AuditSubject, Finding
from .trails import Alarm, goal_of
from .watching import BURIED_TICKS, WINDOW

DANGER_RANGE = QUEUE_RANGE = 16.0  # blocks


def _judge_burial(subject: AuditSubject) -> Finding:
    terrain, box = subject.terrain, subject.read(BoundingBox)
    body = grown(body_box(subject.feet, box["width"], box["height"]), -1e-4, -1e-4, -1e-4)
    first, last = cells_of(body)
    for offset in np.ndindex(last.x - first.x, last.y - first.y + 1, last.z - first.z):
        cell = (first.x + offset[0], last.y - 1 - offset[1], first.z + offset[2])
        state = terrain.palette.states[terrain.state_at(*cell)]
        if any(overlap(body, type(body)(*np.add(part, cell * 2))) for part in state.boxes):
            return "inside_block", f"has been inside {state.name} at {spelt(cell)} for {BURIED_TICKS} ticks"
    return "inside_block", f"has been inside a block for {BURIED_TICKS} ticks"


def _judge_escape(subject: AuditSubject) -> Finding:
    inside = spelt([subject.trail[f"left_{axis}"] for axis in "xyz"])
    return "escape", f"has got out of the enclosure round {inside}, from which no route leads here{subject.doing}"


def _judge_stuck(subject: AuditSubject) -> Finding | None:
    route, trail = subject.read(Route), subject.trail
    goal, within = goal_of(subject.mob), float(route["within"])
    if subject.sim.tick - max(trail["beaten_at"], trail["struck_at"]) < REST_TICKS:
        return None  # Blows are knocking it back, or it is where it can land them.
    if _has_joined_crowd(subject, goal, within) or _is_in_a_moving_queue(subject, goal):
        return None
    length = subject.way_to(goal, within)
    if length is None:
        return None
    has_ended = route["status"] == Status.STUCK or (trail["was_ordered"] and not route["ordered"])
    if not (has_ended or route["ending"] == Ending.REACHED or subject.has_had_time(Alarm.STUCK)):
        trail["trying"] -= NOTICE_TICKS
        return None
    what = "gave up its way to" if has_ended else f"has gained no ground in {trail['trying']} ticks of trying for"
    return "stuck", f"{what} {spelt(goal)}, though a route of {length:.0f} blocks exists{subject.doing}"


def _has_joined_crowd(subject: AuditSubject, goal: Vec, within: float) -> bool:
    """Whether it is at its goal, or others fill a fair share of the ground between."""
    gap, boxes = math.dist(subject.feet, goal), subject.world.storage.column(BoundingBox)
    taken = sum(boxes["width"][subject.world.row(other)] ** 2 for other in subject.around(goal, gap, Goals))
    return gap <= within + ARRIVED or (taken > 0 and taken >= (gap - within - ARRIVED) ** 2)


def _is_in_a_moving_queue(subject: AuditSubject, goal: Vec) -> bool:
    """Whether it waits behind another, for the first time, while someone ahead is getting on."""
    if not (
        subject.mob.walking and subject.trail["trying"] == STUCK_TICKS and subject.around(subject.feet, 2.0, Goals)
    ):
        return False
    for other in map(subject.other, subject.around(subject.feet, QUEUE_RANGE, Goals)):
        is_ahead = math.dist(other.feet, goal) < math.dist(subject.feet, goal)
        if is_ahead and other.mob.walking and not other.mob.route.whim and other.trail["trying"] < REST_TICKS:
            return True
    return False


def _judge_spinning(subject: AuditSubject) -> Finding:
    turned, swung = abs(subject.trail["turned"]) / 360, subject.trail["swung"] / 360
    what = f"turned round {turned:.0f} times" if 2 * turned > swung else f"twitched through {swung:.0f} whole turns"
    return "spinning", f"{what} on one spot in {WINDOW} ticks{subject.doing}"


def _judge_flapping(subject: AuditSubject) -> Finding:
    count = subject.trail["interruptions"]
    return "dithering", f"broke off what it was doing {count} times in {WINDOW} ticks, and got nowhere{subject.doing}"


def _judge_dithering(subject: AuditSubject) -> Finding:
    aims, latest = subject.trail["aims"], subject.trail["aim"]
    rival = max((aim for number, aim in enumerate(aims) if number != latest), key=lambda aim: aim["tried_at"])
    first, second = (spelt([aim[axis] for axis in "xyz"]) for aim in (aims[latest], rival))
    times = f"{aims[latest]['returns']} times"
    return "dithering", f"has turned back to {first} {times}, last from {second}, and got no nearer{subject.doing}"


def _judge_searching(subject: AuditSubject) -> Finding:
    aim = subject.trail["aims"][subject.trail["aim"]]
    goal, effort = spelt([aim[axis] for axis in "xyz"]), f"{aim['costly']} times, with over {COSTLY_NODES:,} nodes each"
    return "retrying", f"has searched in vain for a way to {goal} {effort}, and does not give up{subject.doing}"


JUDGES: dict[Alarm, Callable[[AuditSubject], Finding | None]] = {
    Alarm.BURIED: _judge_burial,
    Alarm.ESCAPED: _judge_escape,
    Alarm.STUCK: _judge_stuck,
    Alarm.SPINNING: _judge_spinning,
    Alarm.FLAPPING: _judge_flapping,
    Alarm.DITHERING: _judge_dithering,
    Alarm.FAILING: judge_failing,
    Alarm.SEARCHING: _judge_searching,
    Alarm.AT_SITE: judge_unused_site,
}


def judge_opening(opener: AuditSubject, changes: Any) -> Finding | None:
    """Whether the doors that a mob has just opened let in a foe which had no way to it."""
    if opener.is_under_orders or opener.mob.controls.driven or opener.is_puppet:
        return None
    foes = [foe for entity in opener.around(opener.feet, DANGER_RANGE, Goals) if (foe := _hunter(opener, entity))]
    for foe in foes[:4]:
        way = partial(foe.way_through, opener.terrain, opener.feet, 0.0, max(foe.range, 2 * DANGER_RANGE))
        with _undone(opener.terrain, changes):
            was_shut_out = way() is None
        if was_shut_out and way() is not None:
            door = f"{opener.sim.block_name(changes['after'][0])} at {spelt([changes[axis][0] for axis in 'xyz'])}"
            gap = figure(math.dist(foe.feet, opener.feet), 1)
            return "opened_way", f"opened the {door} that kept out {foe}, {gap} blocks off{opener.doing}"
    return None


@contextmanager
def _undone(terrain: Terrain, changes: Any) -> Iterator[None]:
    """Put some blocks back as they were, for as long as a search takes, and tell nothing else of it."""
    cells = changes[["x", "y", "z"]].tolist()
    present = [terrain.state_at(*cell) for cell in cells]

    def write(states: list[int]) -> None:
        for (x, y, z), state in zip(cells, states, strict=True):
            terrain.states.write(x - terrain.x0, y - terrain.y0, z - terrain.z0, state)

    write(changes["before"].tolist())
    try:
        yield
    finally:
        write(present)


def _hunter(prey: AuditSubject, entity: int) -> AuditSubject | None:
    """The mob with this id, if it is out for the prey or another of its type, and the prey is not out for it."""
    if not prey.trails[prey.world.row(entity)]["target"] or prey.trail["target"] == entity:
        return None
    foe = prey.other(entity)
    target = int(foe.mob.recall(ATTACK_TARGET))
    return foe if foe.mob.alive and prey.is_a_mob(target) and prey.other(target).name == prey.name else None
