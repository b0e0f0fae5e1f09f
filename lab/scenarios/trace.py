"""What entities did, tick by tick, up to a failure."""

import itertools
from collections import deque
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...components import BlockChanged, Goals, Kind, Name, Route, Status, Verdict
from ...components.brain import Agenda
from ...mobs.explain.explanation import Candidate
from ...mobs.spawning.placing import Roster
from ..reports.plots import Plot, Trail, draw
from .scenario_world import ScenarioWorld

MAX_TICKS = 2400
MAX_SAMPLES = 2_000_000  # entities times ticks
MAX_ENTITIES = 8  # in one report
MAX_EDITS = 1_000


class _TraceTick(NamedTuple):
    tick: int
    entities: NDArray[np.int64]
    feet: NDArray[np.float64]
    status: NDArray[Any]
    goals: NDArray[Any]  # a bit for each that is running
    tasks: NDArray[np.uint8]  # the same, packed into bytes

    def running(self, index: int, candidates: list[Candidate]) -> list[str]:
        goals, tasks = int(self.goals[index]), np.unpackbits(self.tasks[index])

        def runs(each: Candidate) -> bool:
            if each.policy in ("targets", "goals"):
                return not each.depth and bool(goals >> each.number & 1)
            return bool(tasks[each.number])

        return [each.name for each in candidates if runs(each)]


class Trace:
    """It is kept as the case runs, and not by running it again, so it is of the run that failed."""

    def __init__(self, stage: ScenarioWorld) -> None:
        self.stage = stage
        self._frames: deque[_TraceTick] = deque()
        self._samples = 0
        self._labels: dict[int, dict[str, Any]] = {}
        self._candidates: dict[str, list[Candidate]] = {}  # by type
        self._edits: deque[BlockChanged] = deque(maxlen=MAX_EDITS)
        stage.sim.on(BlockChanged, self._edits.append)

    def record(self, watched: set[int]) -> None:
        """Note where they are, and those with names too: a hunter's trail says little without its target's."""
        stage, world = self.stage, self.stage.world
        watched = watched.union(itertools.islice(world.resource(Roster).ids.values(), MAX_ENTITIES))
        entities = [entity for entity in watched if entity in world]
        for entity in sorted(watched.difference(self._labels).intersection(entities)):
            self._introduce(entity)
        rows = stage.rows(entities)
        status, goals = world.storage.column(Route)["status"][rows], world.storage.column(Goals)["running"][rows]
        tasks = np.packbits(world.storage.column(Agenda)["verdicts"][rows] == Verdict.RUNNING, axis=1)
        self._frames.append(_TraceTick(stage.sim.tick, np.array(entities), stage.feet(entities), status, goals, tasks))
        self._samples += len(entities)
        while len(self._frames) > MAX_TICKS or self._samples > MAX_SAMPLES:
            self._samples -= len(self._frames.popleft().entities)

    def _introduce(self, entity: int) -> None:
        """Note what cannot be asked once the entity is gone."""
        world = self.stage.world
        kind = str(world.get(entity, Kind).name)
        name = world.get(entity, Name).text if world.has(entity, Name) else ""
        self._labels[entity] = {"id": entity, "name": name, "type": kind}
        if kind not in self._candidates:
            self._candidates[kind] = self.stage.sim.explain(entity).candidates

    def report(self, concerned: list[int]) -> list[dict[str, Any]]:
        """The trails of the entities concerned, then of the others that checks are about, as far as room allows."""
        chosen = [entity for entity in dict.fromkeys([*concerned, *self._labels]) if entity in self._labels]
        return [self._labels[entity] | {"ticks": self._trail(entity)} for entity in chosen[:MAX_ENTITIES]]

    def plot(self, report: list[dict[str, Any]]) -> Plot | None:
        """The trails of a report over the terrain as it is now."""
        terrain, trails = self.stage.sim.terrain, []
        for each in report:
            label = f"{each['name']} ({each['type']})" if each["name"] else f"{each['type']} {each['id']}"
            trails.append(Trail(label, np.array([[tick["tick"], *tick["position"]] for tick in each["ticks"]])))
        solid = terrain.palette.blocks["box_count"] > 0  # pyright: ignore
        broken = [(edit.x, edit.y, edit.z) for edit in self._edits if solid[edit.before] > solid[edit.after]]
        placed = [(edit.x, edit.y, edit.z) for edit in self._edits if solid[edit.before] < solid[edit.after]]
        return draw(terrain, self.stage.turn, trails, broken, placed)

    def _trail(self, entity: int) -> list[dict[str, Any]]:
        candidates = self._candidates[self._labels[entity]["type"]]
        return [
            {
                "tick": frame.tick,
                "position": frame.feet[index].tolist(),
                "route": Status(frame.status[index]).name.lower(),
                "running": frame.running(index, candidates),
            }
            for frame in self._frames
            for index in np.flatnonzero(frame.entities == entity).tolist()
        ]
