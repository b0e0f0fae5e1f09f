"""What the inspector shows, put into words between ticks. A section that is folded is not worked out."""

import functools
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...app import Simulation
from ...app.digging import report_digging
from ...components import FOREVER, Attributes, Goals, Health, Kind, Memory, Position, Route, Verdict
from ...components.brain import Agenda, MoreMemory
from ...components.utility import Utility
from ...ecs import mix, symbol_name
from ...ecs.jit.fingerprint import is_ours
from ...mobs.explain.explanation import Candidate, Explanation
from ...systems.api.memories import Holds
from ...systems.species_registry import Gate
from ..colours import BLUE, CYAN, DIM, GOLD, GREEN, GREY, ORANGE, PURPLE, RED, WHITE, Tone, tone_of_outcome
from ..input.aiming import feet_of
from .conditions import condition_in_words
from .formatting import clipped, counted, duration, fields_of, in_words, title_of
from .sensors import senses_of

_STATES = {
    "running": GREEN,
    "finished": BLUE,
    "interrupted": ORANGE,
    "locked_out": ORANGE,
    "outranked": ORANGE,
    "cooling_down": BLUE,
    "not_evaluated": DIM,
    "switched_off": DIM,
}
_FULL_SCORE = 2.0


class Row(NamedTuple):
    label: str
    text: str = ""
    tone: Tone = WHITE
    depth: int = 0
    bar: float | None = None  # from 0 to 1
    link: int | None = None  # an entity, which a click selects


class Section(NamedTuple):
    key: str
    title: str
    summary: str
    items: "list[Row | Section] | None"  # None while it is folded


@dataclass
class InspectorReport:
    entity: int
    title: str
    kind: str
    is_mob: bool
    health: tuple[float, float] | None
    items: list[Row | Section] = field(default_factory=list)

    def section(self, key: str) -> Section | None:
        return next((item for item in self.items if isinstance(item, Section) and item.key == key), None)


def report(sim: Simulation, entity: int, toggled: Collection[str] = ()) -> InspectorReport:
    """`toggled` has the keys of the sections that the user has opened or shut."""
    world = sim.world
    health = world.get(entity, Health) if world.has(entity, Health) else None
    return InspectorReport(
        entity,
        title_of(sim, entity),
        str(world.get(entity, Kind).name) if world.has(entity, Kind) else "",
        world.has(entity, Goals),
        (health.points, health.maximum) if health else None,
        list(_Reporter(sim, entity, toggled).items()),
    )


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


class _Reporter:
    def __init__(self, sim: Simulation, entity: int, toggled: Collection[str]) -> None:
        self.sim, self.world, self.entity, self.toggled = sim, sim.world, entity, toggled

    @functools.cached_property
    def mind(self) -> Explanation:
        return self.sim.explain(self.entity)

    def items(self) -> Iterator[Row | Section]:
        world, entity = self.world, self.entity
        if world.has(entity, Position):
            yield Row("at", "  ".join(f"{axis:.1f}" for axis in feet_of(world, entity)), GREY)
        if is_mob := world.has(entity, Goals):
            mind = self.mind
            yield Row("doing", ", ".join(doing(self.sim, entity)) or "nothing", GREY)
            yield Row("target", title_of(self.sim, mind.target) if mind.target else "none", GREY, link=mind.target)
            if board := mind.utility:
                yield self._section("scores", board.action or "", self._scores)
            if digging := report_digging(world, entity):
                yield self._section("break candidates", digging.phase.replace("_", " "), self._breaks)
            for policy in dict.fromkeys(candidate.policy for candidate in mind.candidates):
                summary = mind.activity or "" if policy == "brain" else ""
                yield self._section(policy, summary, functools.partial(self._policy, policy), policy != "utility")
            yield self._section("route", self.sim.route(entity).status.replace("_", " "), self._route)
            yield self._section("memories", str(len(mind.memories)), self._memories)
            if mind.beliefs:
                yield self._section("beliefs", str(len(mind.beliefs)), self._beliefs)
            yield self._section("sensors", "", self._sensors, opens=False)
        yield self._section("components", str(len(world.components(entity))), self._components, opens=not is_mob)

    def _section(
        self, title: str, summary: str, items: Callable[[], Iterator[Any]], opens: bool = True, within: str = ""
    ) -> Section:
        key = f"{within}/{title}" if within else title
        return Section(key, title, summary, list(items()) if opens != (key in self.toggled) else None)

    def _scores(self) -> Iterator[Row]:
        board = self.mind.utility
        assert board
        said = functools.partial(condition_in_words, memories=self.sim.spawner.linker.memories)
        full = max([_FULL_SCORE, *(score.weighed or 0 for score in board.scores)])
        for score in board.scores:
            if score.refusal:
                yield Row(score.action, f"refused: {said(score.refusal)}", RED)
                continue
            tone = _STATES.get(score.state, BLUE)
            if score.weighed is None:
                yield Row(score.action, score.reason, tone)
                continue
            yield Row(score.action, f"{score.weighed:.2f}  {score.reason}", tone, bar=max(score.weighed, 0) / full)
            if score.state == "running":
                yield Row("", "\n".join([f"base {score.base}", *score.factors]))
        when = "never" if board.scored_at is None else f"{counted(self.sim.tick - board.scored_at, 'tick')} ago"
        yield Row("scored", f"{when}; held: {said(board.lock)}" if board.lock else when, DIM)

    def _policy(self, policy: str) -> Iterator[Row | Section]:
        candidates = [candidate for candidate in self.mind.candidates if candidate.policy == policy]
        present = ("", "core", self.mind.activity, self.mind.utility and self.mind.utility.action)
        for activity in dict.fromkeys(candidate.activity for candidate in candidates):
            own = [candidate for candidate in candidates if candidate.activity == activity]
            if policy in ("brain", "utility"):
                is_on = activity in present
                rows = functools.partial(map, _candidate, own)
                yield self._section(activity, "active" if is_on else "not evaluated", rows, is_on, f"{policy}/{is_on}")
            else:
                yield from map(_candidate, own)

    def _route(self) -> Iterator[Row]:
        report, route = self.sim.route(self.entity), self.world.get(self.entity, Route)
        if report.goal is None:
            return
        tone = {"moving": CYAN, "arrived": GREEN}.get(report.status, GREY if route.whim else RED)
        goal = "  ".join(f"{axis:.1f}" for axis in report.goal)
        yield Row("ordered to" if route.ordered else "wanders toward" if route.whim else "goal", goal, tone)
        ending = "waiting its turn" if route.wanted else route.ending.name.lower().replace("_", " ")
        yield Row("search", f"{ending}; {counted(route.searched, 'node')}" if route.searched else ending, GREY)
        if report.nodes:
            points = np.array([feet_of(self.world, self.entity), *report.nodes])
            length = np.linalg.norm(np.diff(points, axis=0), axis=1).sum()
            yield Row("ahead", f"{length:.1f} blocks, {counted(len(report.nodes), 'waypoint')}", GREY)
        if route.stalled > 5:
            yield Row("stalled", f"{route.stalled} ticks, {route.retries} retries", ORANGE)

    def _breaks(self) -> Iterator[Row]:
        digging = report_digging(self.world, self.entity)
        assert digging
        if digging.mining is not None:
            yield Row("mining", in_words(tuple(digging.mining)), ORANGE, bar=digging.progress)
        for candidate in digging.candidates:
            text = f"{candidate.intent}: {candidate.outcome}".replace("_", " ")
            yield Row(in_words(tuple(candidate.cell)), text, tone_of_outcome(candidate.outcome))
        when = f"at tick {digging.chosen_at:,}" if digging.candidates else "none yet"
        yield Row("weighed", f"{when}; {digging.broken} broken, {digging.placed} placed", DIM)

    def _memories(self) -> Iterator[Row]:
        world, entity = self.world, self.entity
        memory = world.get(entity, Memory)
        slots = [*memory.slots, *(world.get(entity, MoreMemory).slots if world.has(entity, MoreMemory) else ())]
        expiries = {symbol_name(slot.name): int(slot.expires) for slot in slots[: memory.count]}
        for name, value in sorted(self.mind.memories.items()):
            holds, link = self.sim.spawner.linker.memories.get(name), None
            if holds in (Holds.ENTITY, Holds.ENTITIES):
                link, *rest = value if isinstance(value, list) else [value]
                text = title_of(self.sim, link) + f" and {len(rest)} more" * bool(rest)
            else:
                text = in_words(value)
            if expiries.get(name, FOREVER) < FOREVER:
                yield Row(name, f"{text}  ·  {duration(expiries[name] - self.sim.tick)} left", GOLD, link=link)
            else:
                yield Row(name, text, link=link)

    def _beliefs(self) -> Iterator[Row]:
        for belief in self.mind.beliefs:
            yield Row(
                belief.name, f"{belief.confidence:.0%} of {clipped(belief.player, 24)}", PURPLE, bar=belief.confidence
            )
            if belief.evidence:
                yield Row("", belief.evidence[0])

    def _sensors(self) -> Iterator[Row]:
        world, entity = self.world, self.entity
        senses = senses_of(self.sim.spawner.type_of(str(world.get(entity, Kind).name)))
        for phase, sense in enumerate(senses):
            wait = -(self.sim.tick + mix(world.clock.seed + phase, entity)) % sense.scan_rate
            radius = max((radius or world.get(entity, Attributes).follow_range for radius in sense.ranges), default=0)
            found = [memory for memory in sense.writes if memory in self.mind.memories]
            lines = [
                f"{radius:g} blocks; " * bool(radius) + f"every {counted(sense.scan_rate, 'tick')}, next in {wait}",
                *[f"only when {sense.when}"] * bool(sense.when),
                *[f"has written {', '.join(found)}" if found else "has found nothing"] * bool(sense.writes),
            ]
            yield Row(sense.name, "\n".join(lines), GREEN if found else WHITE)
        if not senses:
            yield Row("none", "its goals look for themselves", DIM)

    def _components(self) -> Iterator[Section]:
        """Users' own come first."""
        for cls in sorted(self.world.components(self.entity), key=lambda cls: (is_ours(cls), cls.__name__)):
            rows = functools.partial(self._fields, cls)
            yield self._section(cls.__name__, "", rows, not is_ours(cls), "components")

    def _fields(self, cls: type) -> Iterator[Row]:
        for name, text in fields_of(self.world.get(self.entity, cls), cls):
            yield Row(name, text)


def _candidate(candidate: Candidate) -> Row:
    ranked = candidate.policy in ("targets", "goals", "group") and not candidate.depth
    label = f"{candidate.priority}  {candidate.name}" if ranked else candidate.name
    return Row(label, candidate.reason or candidate.state, _STATES.get(candidate.state, WHITE), candidate.depth)
