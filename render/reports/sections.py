"""The inspector's own sections, which importing declares, in the order in which they are shown."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ...app import Simulation
from ...components import FOREVER, Attributes, Goals, Kind, Memory, Route, Utility, Verdict
from ...components.brain import Agenda, MoreMemory
from ...ecs import mix, symbol_name
from ...ecs.jit.fingerprint import is_ours
from ...mobs.explain.explanation import Candidate
from ...mobs.overlays.colours import BLUE, CYAN, DIM, GOLD, GREEN, GREY, ORANGE, RED, WHITE
from ...mobs.overlays.registry import InspectorRow, inspector_section
from ...mobs.overlays.world_view import WorldView
from ...systems.api.memories import Holds
from ...systems.species_registry import Gate
from .formatting import counted, duration, fields_of, in_words, title_of
from .sensors import senses_of

_STATES = {
    "running": GREEN,
    "finished": BLUE,
    "refused": RED,
    "failed": ORANGE,
    "interrupted": ORANGE,
    "locked_out": ORANGE,
    "outranked": ORANGE,
    "cooling_down": BLUE,
    "not_evaluated": DIM,
    "switched_off": DIM,
}
_FULL_SCORE = 2.0

_section = functools.partial(inspector_section, printed=False)  # `mobkit explain` has its own words for these


class Fold(NamedTuple):
    """A heading with rows under it, which are worked out only if it is open."""

    title: str
    summary: str
    rows: Callable[[], Iterable[Any]]
    folded: bool
    within: str = ""  # tells it from others of the same title


def doing(sim: Simulation, mob: int) -> list[str]:
    """The behaviours that a mob is running. It is far quicker than `explain`."""
    world = sim.world
    mind, running = sim.spawner.type_of(str(world.get(mob, Kind).name)).mind, world.get(mob, Goals).running
    names = [note.name for bit, note in enumerate(mind.goals) if running >> bit & 1 and note.policy == "goals"]
    if mind.tasks and world.has(mob, Agenda):
        busy = set(np.flatnonzero(np.asarray(world.get(mob, Agenda).verdicts) == Verdict.RUNNING).tolist())
        names += [note.name for note in mind.tasks if note.number in busy and note.entry.gate is Gate.NONE]
    action = str(world.get(mob, Utility).action) if world.has(mob, Utility) else ""
    return list(dict.fromkeys([action, *names] if action else names))


def _action(view: WorldView, mob: int) -> str | None:
    return board.action or "" if (board := view.explain(mob).utility) else None


@_section(Goals, summary=_action)
def scores(view: WorldView, mob: int) -> Iterator[InspectorRow]:
    board = view.explain(mob).utility
    assert board
    full = max([_FULL_SCORE, *(score.weighed or 0 for score in board.scores)])
    for score in board.scores:
        colour = _STATES.get(score.state, BLUE)
        if score.weighed is None or score.refusal:
            yield InspectorRow(score.action, score.reason, colour)
            continue
        yield InspectorRow(
            score.action, f"{score.weighed:.2f}  {score.reason}", colour, bar=max(score.weighed, 0) / full
        )
        if score.state == "running":
            yield InspectorRow("", "\n".join([f"base {score.base}", *score.factors]))
    when = "never" if board.scored_at is None else f"{counted(view.sim.tick - board.scored_at, 'tick')} ago"
    yield InspectorRow("scored", f"{when}; held: {board.lock}" if board.lock else when, DIM)


def _declare_policy(policy: str) -> None:
    def summary(view: WorldView, mob: int) -> str | None:
        mind = view.explain(mob)
        if any(candidate.policy == policy for candidate in mind.candidates):
            return mind.activity or "" if policy == "brain" else ""

    @_section(Goals, title=policy, summary=summary, folded=policy == "utility")
    def rows(view: WorldView, mob: int) -> Iterator[InspectorRow | Fold]:
        mind = view.explain(mob)
        candidates = [candidate for candidate in mind.candidates if candidate.policy == policy]
        for activity in dict.fromkeys(candidate.activity for candidate in candidates):
            own = functools.partial(map, _candidate, [each for each in candidates if each.activity == activity])
            if policy in ("brain", "utility"):
                is_on = activity in ("", "core", mind.activity, mind.utility and mind.utility.action)
                yield Fold(activity, "active" if is_on else "not evaluated", own, not is_on, f"{policy}/{is_on}/")
            else:
                yield from own()


for _policy in ("targets", "goals", "brain", "group", "utility"):
    _declare_policy(_policy)


def _candidate(candidate: Candidate) -> InspectorRow:
    ranked = candidate.policy in ("targets", "goals", "group") and not candidate.depth
    label = f"{candidate.priority}  {candidate.label}" if ranked else candidate.label
    colour = _STATES.get(candidate.state, WHITE)
    return InspectorRow(label, candidate.reason or candidate.state, colour, depth=candidate.depth)


@_section(Goals, summary=lambda view, mob: view.world.get(mob, Route).status.name.lower().replace("_", " "))
def route(view: WorldView, mob: int) -> Iterator[InspectorRow]:
    report, route = view.sim.route(mob), view.world.get(mob, Route)
    if report.goal is None:
        return
    colour = {"moving": CYAN, "arrived": GREEN}.get(report.status, GREY if route.whim else RED)
    goal = "  ".join(f"{axis:.1f}" for axis in report.goal)
    yield InspectorRow("ordered to" if route.ordered else "wanders toward" if route.whim else "goal", goal, colour)
    yield InspectorRow("search", "waiting its turn" if route.wanted else counted(route.searched, "node"), GREY)
    if report.nodes:
        points = np.array([view.feet(mob), *report.nodes])
        length = np.linalg.norm(np.diff(points, axis=0), axis=1).sum()
        yield InspectorRow("ahead", f"{length:.1f} blocks, {counted(len(report.nodes), 'waypoint')}", GREY)
    if route.stalled > 5:
        yield InspectorRow("stalled", f"{route.stalled} ticks, {route.retries} retries", ORANGE)


@_section(Goals, summary=lambda view, mob: str(len(view.explain(mob).memories)))
def memories(view: WorldView, mob: int) -> Iterator[InspectorRow]:
    world = view.world
    memory = world.get(mob, Memory)
    slots = [*memory.slots, *(world.get(mob, MoreMemory).slots if world.has(mob, MoreMemory) else ())]
    expiries = {symbol_name(slot.name): int(slot.expires) for slot in slots[: memory.count]}
    for name, value in sorted(view.explain(mob).memories.items()):
        holds, link = view.sim.spawner.linker.memories.get(name), None
        if holds in (Holds.ENTITY, Holds.ENTITIES):
            link, *rest = value if isinstance(value, list) else [value]
            text = title_of(view.sim, link) + f" and {len(rest)} more" * bool(rest)
        else:
            text = in_words(value)
        if expiries.get(name, FOREVER) < FOREVER:
            yield InspectorRow(name, f"{text}  ·  {duration(expiries[name] - view.sim.tick)} left", GOLD, link=link)
        else:
            yield InspectorRow(name, text, link=link)


@_section(Goals, folded=True)
def sensors(view: WorldView, mob: int) -> Iterator[InspectorRow]:
    world = view.world
    senses = senses_of(view.sim.spawner.type_of(str(world.get(mob, Kind).name)))
    for phase, sense in enumerate(senses):
        wait = -(view.sim.tick + mix(world.clock.seed + phase, mob)) % sense.scan_rate
        radius = max((radius or world.get(mob, Attributes).follow_range for radius in sense.ranges), default=0)
        found = [memory for memory in sense.writes if memory in view.explain(mob).memories]
        lines = [
            f"{radius:g} blocks; " * bool(radius) + f"every {counted(sense.scan_rate, 'tick')}, next in {wait}",
            *[f"only when {sense.when}"] * bool(sense.when),
            *[f"has written {', '.join(found)}" if found else "has found nothing"] * bool(sense.writes),
        ]
        yield InspectorRow(sense.name, "\n".join(lines), GREEN if found else WHITE)
    if not senses:
        yield InspectorRow("none", "its goals look for themselves", DIM)


@_section(summary=lambda view, entity: str(len(view.world.components(entity))), folded=True)
def components(view: WorldView, entity: int) -> Iterator[Fold]:
    """Users' own come first."""
    for cls in sorted(view.world.components(entity), key=lambda cls: (is_ours(cls), cls.__name__)):
        fields = functools.partial(fields_of, view.world.get(entity, cls), cls)
        yield Fold(cls.__name__, "", fields, is_ours(cls), "components/")
