"""Decides whether a mob that keeps failing had another choice: a free thing of the same sort that it can get to."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from ...components import Ending, ItemStack, Kind, Position, Route, Verdict
from ...components.brain import Agenda, Brain, Claims
from ...ecs import symbol_name
from ...mobs.explain.obstacles import spelt
from ...systems.api.memories import ATTACK_TARGET, unpack_cell
from ...systems.sensing.poi_index import Sites
from ...terrain import Vec, cell_of, foot_of
from .subject import NOTICE_TICKS, AuditSubject, Finding
from .trails import Alarm
from .watching import SITE_REACH, SITE_TICKS

MOST_TRIED = 8  # of the other choices, nearest first
BLOCK_RANGE = 8  # blocks from the one that fails
Choices = Iterator[tuple[str, Vec]]  # each in words, and its place


def judge_failing(subject: AuditSubject) -> Finding | None:
    """For a mob that has had no route to one goal for a long time."""
    route = subject.read(Route)
    goal, within = Vec(route["x"], route["y"], route["z"]), float(route["within"])
    if route["ordered"] or math.dist(subject.feet, goal) <= within or subject.way_to(goal, within) is not None:
        return None  # With a way there, it is stuck if it is anything.
    if not (choice := _first_open(subject, _others_like(subject.leader, goal), within)):
        return None
    aim = subject.trail["aims"][subject.trail["aim"]]
    if not subject.has_had_time(Alarm.FAILING):
        aim["failing"] -= NOTICE_TICKS
        return None
    ticks = aim["failing"] + NOTICE_TICKS
    return "retrying", f"has tried for {ticks} ticks to get to {spelt(goal)}, with no route, {choice}{subject.doing}"


def judge_unused_site(subject: AuditSubject) -> Finding | None:
    """For a mob that has long been beside a site of its own: whether a task that would use it keeps refusing."""
    if not subject.world.has(subject.entity, Brain) or subject.read(Route)["ending"] == Ending.UNSAFE:
        return None
    agenda, activity = subject.read(Agenda), symbol_name(int(subject.read(Brain)["activity"]))
    for ticket, place in _tickets(subject):
        memory = symbol_name(int(ticket["memory"]))
        for note in subject.type.mind.tasks if math.dist(subject.feet, place) <= SITE_REACH else ():
            # One with a speed only goes there, and rightly refuses once it has.
            uses = getattr(note.keys, "memory", "") == memory and not hasattr(note.keys, "speed")
            refuses = note.activity == activity and agenda["verdicts"][note.number] == Verdict.CANNOT_START
            if uses and refuses and agenda["tasks"]["ready_at"][note.number] <= max(subject.sim.tick - SITE_TICKS, 0):
                if subject.mob.walking and not subject.has_had_time(Alarm.AT_SITE):
                    subject.trail["at_site"] = SITE_TICKS - NOTICE_TICKS  # It may be only a few steps short.
                elif choice := _first_open(subject, _free_sites(subject, ticket), 1.5):
                    tasks = subject.sim.explain(subject.entity).candidates
                    [why] = (task.reason for task in tasks if (task.policy, task.number) == (note.policy, note.number))
                    return "retrying", f"keeps its {memory} at {spelt(place)} and cannot {note.name} ({why}), {choice}"
    return None


def _first_open(subject: AuditSubject, choices: Choices, within: float) -> str:
    for name, place in islice((choice for choice in choices if subject.may_get_to(choice[1], within)), MOST_TRIED):
        if subject.way_to(place, within) is not None:
            return f"though it can get to {name} at {spelt(place)}"
    return ""


def _others_like(subject: AuditSubject, goal: Vec) -> Choices:
    """Things of the same sort as the one at a goal."""
    for ticket, place in _tickets(subject):
        if math.dist(place, goal) <= 1.5:
            return _free_sites(subject, ticket)
    target = int(subject.mob.recall(ATTACK_TARGET))
    if target in subject.around(goal, 3.0):
        return _other_prey(subject, subject.other(target)) if subject.is_a_mob(target) else iter(())
    if stacks := subject.around(goal, 1.0, ItemStack):
        return _other_stacks(subject, stacks[0])
    return iter(()) if subject.around(goal, 1.0, Route) else _other_blocks(subject, goal)


def _tickets(subject: AuditSubject) -> list[tuple[Any, Vec]]:
    tickets = subject.read(Claims)["tickets"] if subject.world.has(subject.entity, Claims) else ()
    return [(ticket, foot_of(unpack_cell(subject.terrain, ticket["cell"]))) for ticket in tickets if ticket["memory"]]


def _free_sites(subject: AuditSubject, ticket: Any) -> Choices:
    index, own = subject.world.resource(Sites), unpack_cell(subject.terrain, ticket["cell"])
    sites = np.asarray(index.all)
    free = sites[(sites["kind"] == ticket["site"]) & (index.taken < sites["tickets"])]
    cells = np.stack([free[axis] for axis in "xyz"], axis=1)
    return _blocks_in(subject, cells[(cells != own).any(axis=1)], "a free")


def _other_prey(subject: AuditSubject, target: AuditSubject) -> Choices:
    kinds, reach = subject.world.storage.column(Kind)["name"], float(subject.mob.attributes.follow_range)
    for entity in subject.around(subject.feet, reach, Route):
        if entity != target.entity and kinds[subject.world.row(entity)] == kinds[target.row]:
            prey = subject.other(entity)
            if subject.mob.can_attack(prey.mob) and subject.mob.can_see(prey.mob) and _is_wanted(subject, prey):
                yield str(prey), prey.feet


def _is_wanted(subject: AuditSubject, prey: AuditSubject) -> bool:
    """False if each target goal that names its type has a condition that it fails."""
    goals = [goal for goal in subject.definition.table.model_dump()["targets"] if goal["do"] == "nearest"]
    wheres = [
        goal.get("where") for goal in goals if {*np.atleast_1d(goal.get("of", ()))} & {*prey.definition.answers_to}
    ]
    return not wheres or any(not where or subject.sim.holds(prey.entity, where) for where in wheres)


def _other_stacks(subject: AuditSubject, wanted: int) -> Choices:
    world = subject.world
    for entity in subject.around(subject.feet, BLOCK_RANGE, ItemStack):
        if entity != wanted and (item := world.get(entity, ItemStack).item) == world.get(wanted, ItemStack).item:
            yield f"more {item}", Vec(*world.storage.column(Position)[world.row(entity)].tolist())


def _other_blocks(subject: AuditSubject, goal: Vec) -> Choices:
    """Only a block that the mob's file names can be what it is after."""
    terrain, mind, (x, y, z) = subject.terrain, subject.type.mind, cell_of(goal)
    sought = [set(getattr(note.keys, "blocks", ())) for note in (*mind.goals, *mind.tasks)]
    here = {terrain.palette.states[terrain.state_at(x, y - below, z)].name for below in (0, 1)}
    names = {name for blocks in sought if blocks & here for name in blocks}
    low = np.subtract(cell_of(subject.feet), (BLOCK_RANGE, BLOCK_RANGE // 2, BLOCK_RANGE))
    states = terrain.read(low.tolist(), (2 * np.array(cell_of(subject.feet)) - low + 1).tolist())
    cells = np.argwhere(np.array([state.name in names for state in terrain.palette.states])[states]) + low
    return _blocks_in(subject, cells[np.abs(cells - (x, y, z)).max(axis=1) > 1], "another")


def _blocks_in(subject: AuditSubject, cells: Any, article: str) -> Choices:
    """The top of each, nearest first."""
    terrain, gaps = subject.terrain, np.linalg.norm(cells - subject.feet, axis=1)
    for x, y, z in cells[np.argsort(gaps, kind="stable")][: (gaps <= subject.range).sum()].tolist():
        state = terrain.palette.states[terrain.state_at(x, y, z)]
        yield f"{article} {state.name}", Vec(x + 0.5, y + max((box.y1 for box in state.boxes), default=0.0), z + 0.5)
