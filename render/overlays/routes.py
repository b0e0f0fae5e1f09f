"""Where the selected mob is going, and where its search looked."""

import math
import textwrap

import numpy as np

from ...components import Move, Navigator, Route, Status, Waypoints
from ...ecs import NOBODY, kernel
from ...mobs.explain.route import route_trouble
from ...mobs.overlays.canvas import Canvas
from ...mobs.overlays.colours import CYAN, GOLD, GREY, ORANGE, PURPLE, RED, WHITE, faded, gradient
from ...mobs.overlays.registry import overlay
from ...mobs.overlays.world_view import WorldView
from ...systems.navigation.nav_agent import NavAgent
from ...systems.navigation.open_set import NO_NODE
from ...systems.navigation.reaching.ways import Ways
from ...systems.navigation.route_requests import search_between
from ...systems.navigation.search import SIDESTEP_COST, Search

MOST_NODES = 20_000
_MOST_PENALTIES = 24  # that are written out
_LIFT = np.array([0, 0.08, 0])


@overlay(on=True, key=1, of_selected=True)
def route(view: WorldView, draw: Canvas) -> None:
    if not (mob := view.selected_with(Route, Waypoints)):
        return
    report, state = view.sim.route(mob), view.world.get(mob, Route)
    if report.goal is None or state.status == Status.ARRIVED:
        return
    points = np.reshape(report.nodes, (-1, 3)) + _LIFT
    if len(points):
        draw.line(view.feet(mob) + _LIFT, points[0], CYAN, 4, mob, NOBODY)
        draw.path(points, CYAN, 4)
        draw.tile(points, CYAN, 0.3)
        draw.ring(points[0], 0.32, GOLD, 3)
        moves = view.world.get(mob, Waypoints).points[state.next : state.count]
        for point, waypoint in zip(points, moves, strict=True):
            if waypoint.door or waypoint.move in (Move.JUMP, Move.DROP):
                draw.label(point + (0, 0.2, 0), "door" if waypoint.door else Move(waypoint.move).name.lower(), CYAN)
    trouble = route_trouble(view.world, mob)
    goal, colour = report.goal + _LIFT, RED if trouble else CYAN if state.status == Status.MOVING else GREY
    draw.line(goal, goal + (0, 1.6, 0), colour, 3)
    draw.ring(goal, max(state.within, 0.5), colour, 3)
    if trouble:
        draw.label(goal + (0, 1.7, 0), f"{report.status.replace('_', ' ')}\n{textwrap.fill(trouble, 44)}", RED)
    if state.unfinished:
        draw.note("The route goes on beyond the waypoints that the mob keeps.")


@overlay(title="Searched nodes", key=2, of_selected=True)
def searched(view: WorldView, draw: Canvas) -> None:
    if not (mob := view.selected_with(Route, Waypoints, Navigator)):
        return draw.note("Not sampled: choose a mob.")
    if not view.world.get(mob, Route).count:
        return draw.note("Not sampled: it has no route just now.")
    path = view.world.get(mob, Waypoints)
    key = (mob, path.searched_at, path.goal_x, path.goal_z, path.goal_y, int(view.sim.terrain.reshaped.sum()))
    if view.kept.get("key") != key:
        view.kept |= {"key": key, "nodes": _search_again(view, mob, draw.blank())}
    draw.paste(view.kept["nodes"])


def _search_again(view: WorldView, mob: int, draw: Canvas) -> Canvas:
    world = view.world
    rerun_search(world.view(NavAgent, mob), MOST_NODES)
    open_set, path = world.resource(Search).open_set, world.get(mob, Waypoints)
    nodes = np.array(open_set.nodes[: open_set.count])
    nodes = nodes[np.isfinite(nodes["cost"])]
    before = np.asarray(open_set.nodes)[np.where(nodes["parent"] == NO_NODE, 0, nodes["parent"])]
    places, starts = (np.column_stack([some[axis] for axis in "xyz"]) for some in (nodes, before))
    penalties = nodes["cost"] - before["cost"] - np.linalg.norm(places - starts, axis=1)
    # Sidesteps lie thickly between the nodes of the lattice, and their small cost is no penalty.
    costly, on_lattice = penalties > SIDESTEP_COST + 0.01, (places[:, ::2] * 2 % 1 == 0).all(1)
    colours = np.where(nodes["visited"][:, None], faded(CYAN, 0.6), faded(PURPLE, 0.7))
    colours[costly] = gradient(penalties[costly] / 16, GOLD, GREY, ORANGE, RED, opacity=0.85)
    draw.legend |= {"visited": CYAN, "queued": PURPLE, "with a penalty": ORANGE}
    draw.tile(places, colours, np.where(on_lattice, np.where(nodes["visited"], 0.7, 0.5), 0.12))
    draw.line(starts[on_lattice] + _LIFT / 2, places[on_lattice] + _LIFT / 2, faded(WHITE, 0.55), 1)
    written = np.flatnonzero(costly & on_lattice)
    for index in written[:: math.ceil(len(written) / _MOST_PENALTIES) or 1]:
        draw.label(places[index], f"+{penalties[index]:.3g}", GOLD)
    draw.note(f"{len(nodes):,} nodes, from a rerun of its search of tick {path.searched_at:,} on the present blocks.")
    if proof := world.resource(Ways).pocket.work:
        draw.note(f"It also tried {proof:,} nodes round the goal, to learn whether that is cut off.")
    if path.found_at != path.searched_at:
        draw.note("It joined another mob's route, and so searched less than this.")
    if open_set.count >= MOST_NODES:
        draw.note(f"Nodes beyond the first {MOST_NODES:,} were not sampled.")
    if len(written) > _MOST_PENALTIES:
        draw.note(f"Some of its {len(written):,} penalties are written out.")
    return draw


@kernel
def rerun_search(mob: NavAgent, most: int) -> None:
    """Make a mob's latest search again. It writes only to scratch space."""
    mob.search.profile.measure(mob)
    search_between(mob, mob.waypoint(0), mob.searched_for, most)
