"""Where the chosen mob is going, and where its search looked."""

import math

import numpy as np

from ...components import Move, Navigator, Route, Status, Waypoints
from ...ecs import kernel
from ...systems.navigation.nav_agent import NavAgent
from ...systems.navigation.open_set import NO_NODE
from ...systems.navigation.route_requests import search_between
from ...systems.navigation.search import SIDESTEP_COST, Search
from ...systems.physics.moving import JUMP_BOOST
from ..colours import CYAN, GOLD, GREY, ORANGE, PURPLE, RED, WHITE, faded
from .digging import add_steps, searched_by_digger
from .marks import STILL, Marks, ramp
from .scope import Scope

MOST_NODES = 20_000
_MOST_PENALTIES = 24  # that are written out
_LIFT = np.array([0, 0.08, 0])


def route(scope: Scope) -> Marks:
    marks, mob = scope.marks(), scope.chosen_has(Route, Waypoints)
    if mob is None:
        return marks
    report, state, feet = scope.sim.route(mob), scope.sim.world.get(mob, Route), scope.feet(mob) + _LIFT
    points = np.reshape(report.nodes, (-1, 3)) + _LIFT
    digs = add_steps(scope, mob, points[-1] if len(points) else feet, marks)
    if report.goal is None or state.status == Status.ARRIVED or (digs and state.status != Status.MOVING):
        return marks
    if len(points):
        marks.lines(feet, points[0], CYAN, 4, (scope.drift(mob), STILL))
        marks.path(points, CYAN, 4)
        marks.squares(points, 0.3, CYAN)
        marks.ring(points[0], 0.32, GOLD, 3)
        moves = scope.sim.world.get(mob, Waypoints).points[state.next : state.count]
        for point, waypoint in zip(points, moves, strict=True):
            if waypoint.door or waypoint.move in (Move.JUMP, Move.DROP):
                marks.label(point + (0, 0.2, 0), "door" if waypoint.door else Move(waypoint.move).name.lower(), CYAN)
    # On a whim it only makes toward its goal, so having no route there is no failure.
    has_failed = state.status == Status.STUCK or (state.status == Status.NO_ROUTE and not state.whim)
    goal, tone = report.goal + _LIFT, RED if has_failed else CYAN if state.status == Status.MOVING else GREY
    marks.lines(goal, goal + (0, 1.6, 0), tone, 3)
    marks.ring(goal, max(state.within, 0.5), tone, 3)
    if has_failed:
        why = ": ".join(word.replace("_", " ") for word in (report.status, report.reason) if word)
        marks.label(goal + (0, 1.7, 0), why, RED)
    if state.unfinished:
        marks.note("The route goes on beyond the waypoints that the mob keeps.")
    return marks


def searched(scope: Scope) -> Marks:
    mob = scope.chosen_has(Route, Waypoints, Navigator)
    if mob is None:
        return scope.only_note("Not sampled: choose a mob.")
    if marks := searched_by_digger(scope, mob):
        return marks
    path, state = scope.sim.world.get(mob, Waypoints), scope.sim.world.get(mob, Route)
    if not state.count:
        return scope.only_note("Not sampled: it has no route just now.")
    key = (mob, path.searched_at, path.goal_x, path.goal_z, path.goal_y, int(scope.sim.terrain.reshaped.sum()))
    return scope.cached("searched", key, lambda: _search_again(scope, mob))


def _search_again(scope: Scope, mob: int) -> Marks:
    world, marks = scope.sim.world, scope.marks()
    rerun_search(world.view(NavAgent, mob), MOST_NODES)
    open_set, path = world.resource(Search).open_set, world.get(mob, Waypoints)
    nodes = np.array(open_set.nodes[: open_set.count])
    nodes = nodes[np.isfinite(nodes["cost"])]
    before = np.asarray(open_set.nodes)[np.where(nodes["parent"] == NO_NODE, 0, nodes["parent"])]
    places, starts = (np.column_stack([some[axis] for axis in "xyz"]) for some in (nodes, before))
    penalties = nodes["cost"] - before["cost"] - np.linalg.norm(places - starts, axis=1)
    # Sidesteps lie thickly between the nodes of the lattice, and their small cost is no penalty.
    costly, on_lattice = penalties > SIDESTEP_COST + 0.01, (places[:, ::2] * 2 % 1 == 0).all(1)
    tones = np.where(nodes["visited"][:, None], faded(CYAN, 0.6), faded(PURPLE, 0.7))
    tones[costly] = ramp(penalties[costly] / 16, *(faded(tone, 0.85) for tone in (GOLD, GREY, ORANGE, RED)))
    marks.legend |= {"visited": CYAN, "queued": PURPLE, "with a penalty": ORANGE}
    marks.squares(places, np.where(on_lattice, np.where(nodes["visited"], 0.7, 0.5), 0.12), tones)
    marks.lines(starts[on_lattice] + _LIFT / 2, places[on_lattice] + _LIFT / 2, faded(WHITE, 0.55), 1)
    written = np.flatnonzero(costly & on_lattice)
    for index in written[:: math.ceil(len(written) / _MOST_PENALTIES) or 1]:
        marks.label(places[index], f"+{penalties[index]:.3g}", GOLD)
    marks.note(f"{len(nodes):,} nodes, from a rerun of its search of tick {path.searched_at:,} on the present blocks.")
    if path.found_at != path.searched_at:
        marks.note("It joined another mob's route, and so searched less than this.")
    if open_set.count >= MOST_NODES:
        marks.note(f"Nodes beyond the first {MOST_NODES:,} were not sampled.")
    if len(written) > _MOST_PENALTIES:
        marks.note(f"Some of its {len(written):,} penalties are written out.")
    return marks


@kernel
def rerun_search(mob: NavAgent, most: int) -> None:
    """Make a mob's latest search again. It writes only to scratch space."""
    mob.search.profile.become(mob.box, mob.attributes, mob.navigator, mob.effect(JUMP_BOOST))
    search_between(mob, mob.waypoint(0), mob.searched_for, most)
