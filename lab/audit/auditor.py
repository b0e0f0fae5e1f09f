"""Watches one simulation, tick by tick."""

from collections.abc import Callable
from typing import Any, Self

import esper
import numpy as np

from ...app import Simulation
from ...app.warmup import compile_all
from ...components import BehaviourStopped, BlockChanged, Died, Exploded, External, Goals, Hurt, Position, Vehicle
from ...ecs import NOBODY
from .conduct import JUDGES, judge_opening
from .harm import judge_wound, sift_wounds
from .incidents import Incident
from .subject import AuditSubject, Finding
from .trails import AuditedMob, MobTrails
from .watching import after_tick, before_tick, excuse_the_rammed, excuse_the_undermined

EDIT_MARGIN = 2.0  # blocks
ORPHAN_TICKS, ORPHAN_RANGE = 25, 3.0  # a corpse lies for 20; blocks
_COMPONENTS = AuditedMob.__layout__.components
# A fault goes on until the mob has been free of it for this many ticks. Kinds that share a fault share a name.
_WOUND, _HABIT = 100, 2400
_FAULTS: dict[str, tuple[str, int]] = dict.fromkeys(("suffocation", "inside_block"), ("burial", _WOUND))
_FAULTS |= dict.fromkeys(("fall", "fire", "injury", "shove", "escape"), ("accident", _WOUND))
_FAULTS |= dict.fromkeys(("stuck", "spinning", "dithering", "retrying"), ("habit", _HABIT))


class Hook(esper.Processor):
    """Runs outside the schedule, so that no save, history or list of systems holds it."""

    def __init__(self, function: Callable[[], None], priority: int) -> None:
        self.function, self.priority = function, priority

    def process(self) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        self.function()


class Auditor:
    """Watches every tick of a simulation from now on, whoever steps it, and changes nothing in it.

    What you do between ticks is not held against a mob: one that you drop from the sky has a reason to fall. After a
    `restore` or a seek, it forgets the incidents that now lie in the future.

    Args:
        sim: The simulation.

    Attributes:
        incidents: Those so far, in order.
        mob_ticks: How many mobs it has seen, summed over the ticks.

    Example:
        auditor = Auditor(sim)
        sim.walk_to(villager, (20, 0, 4))
        sim.step(600)
        for incident in auditor.incidents:
            print(incident)
    """

    def __init__(self, sim: Simulation) -> None:
        self.sim, self.world = sim, sim.world
        self.incidents: list[Incident] = []
        self.mob_ticks = 0
        # The second comes just before `Phase.RENDER`, while the neighbour grid holds and nobody has been removed.
        self._hooks = [Hook(self._before, 2000), Hook(self._after, -999)]
        compile_all([before_tick, after_tick])
        with sim.lock:
            self._restart()
            self.world.esper.processors += self._hooks
            self.world.esper.processors.sort(key=lambda processor: -processor.priority)

    def close(self) -> None:
        """Stop watching. The end of a `with` block does so too."""
        with self.sim.lock:
            self.world.esper.processors[:] = [one for one in self.world.esper.processors if one not in self._hooks]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _restart(self) -> None:
        self._tick, self._revision, self._version = self.sim.tick, self.sim.terrain.revision, -1
        self._trails, self._mobs, self._ordered = MobTrails(), self.world.view(AuditedMob), 0
        self._deaths: list[tuple[int, Any, int]] = []  # the tick, the place, and the highest id at the time
        self._seen_at: dict[tuple[int, str], int] = {}
        self.incidents[:] = [incident for incident in self.incidents if incident.tick <= self._tick]

    def _catch_up(self) -> None:
        storage = self.world.storage
        if self._version != storage.version:
            self.world.sync()
            self._version, self._rows = storage.version, self.world.rows(*_COMPONENTS, without=[External])
            self._vehicles = self.world.rows(Vehicle, without=[Goals])
            self._trails.follow(storage.ids[: storage.count])
            self._found = np.zeros(len(self._rows) + 1, np.int32)

    def _before(self) -> None:
        """Take note of what the user has done since the last tick."""
        if self.sim.replaying:
            return
        if self.sim.tick != self._tick:
            self._restart()
        self._catch_up()
        before_tick(self._mobs, self._rows, self._trails.records)
        self._ordered, terrain = len(self.world.queue(Hurt).waiting), self.sim.terrain
        if terrain.revision > self._revision:
            if self._revision + 1 < terrain.oldest_edit():
                self._excuse(-np.inf, np.inf)
            for revision in range(max(self._revision + 1, terrain.oldest_edit()), terrain.revision + 1):
                low, high = terrain.edit_of(revision)
                self._excuse(np.subtract(low, EDIT_MARGIN), np.add(high, EDIT_MARGIN))

    def _after(self) -> None:
        if self.sim.replaying:
            return
        self._catch_up()
        world, trails = self.world, self._trails.records
        self._tick, self._revision = self.sim.tick + 1, self.sim.terrain.revision
        self.mob_ticks += len(self._rows)
        if len(self._vehicles):
            excuse_the_rammed(self._mobs, self._vehicles, trails)
        stops: Any = world.queue(BehaviourStopped).waiting
        hurts: Any = world.queue(Hurt).waiting
        last_id = int(trails["id"].max()) if len(world.queue(Died).waiting) else NOBODY
        count = after_tick(self._mobs, self._rows, trails, stops, self._found)
        self._excuse_orphans(last_id)
        if len(hurts):
            doubtful = np.zeros(len(hurts), np.int32)
            for hurt in hurts[doubtful[: sift_wounds(self._mobs, hurts, self._ordered, trails, doubtful)]]:
                self._note(victim := self._subject(hurt["entity"]), judge_wound(victim, hurt))
        for blast in world.queue(Exploded).waiting:
            middle = np.array([blast[axis] for axis in "xyz"])
            self._excuse(middle - 2 * blast["power"] - EDIT_MARGIN, middle + 2 * blast["power"] + EDIT_MARGIN)
        for row in self._found[:count].tolist():
            subject = self._subject(trails["id"][row])
            for alarm, judge in JUDGES.items():
                if subject.trail["alarms"] >> alarm & 1 and not subject.is_puppet:
                    self._note(subject, judge(subject))
        changes: Any = world.queue(BlockChanged).waiting
        if len(changes):
            excuse_the_undermined(self._mobs, changes, trails)
            self._look_at_doors(changes)

    def _excuse_orphans(self, last_id: int) -> None:
        """What a death leaves behind, as a slime does, is not to blame for where that happened."""
        self._deaths = [death for death in self._deaths if self._tick - death[0] <= ORPHAN_TICKS]
        for entity in self.world.queue(Died).waiting["entity"].tolist():
            if self.world.has(entity, Position):
                place = np.array(self.world.storage.column(Position)[self.world.row(entity)].tolist())
                self._deaths.append((self._tick, place, last_id))
        for _, place, after in self._deaths:
            self._excuse(place - ORPHAN_RANGE, place + ORPHAN_RANGE, after)

    def _look_at_doors(self, changes: Any) -> None:
        blocks = np.asarray(self.sim.terrain.palette.blocks)
        is_opened = blocks["is_open"][changes["after"]] & (blocks["toggled"][changes["before"]] == changes["after"])
        opened = changes[is_opened & self._trails.records["target"].any()] if is_opened.any() else changes[:0]
        for entity in np.unique(opened["by"]).tolist():
            if self.world.has(entity, Goals):
                self._note(opener := self._subject(entity), judge_opening(opener, opened[opened["by"] == entity]))

    def _excuse(self, low: Any, high: Any, after: int = NOBODY) -> None:
        """Those in a box, with ids after one, are not to blame for what happens to them next."""
        places, rows = self.world.storage.column(Position), self._rows[self.world.storage.ids[self._rows] > after]
        feet = np.stack([places[axis][rows] for axis in "xyz"], axis=1)
        rows = rows[((feet >= low) & (feet <= high)).all(axis=1)]
        self._trails.records["calm"][rows], self._trails.records["anchored"][rows] = 0, False

    def _subject(self, entity: Any) -> AuditSubject:
        return AuditSubject(self.sim, self._trails.records, int(entity))

    def _note(self, subject: AuditSubject, finding: Finding | None) -> None:
        if finding is None:
            return
        (kind, explanation), tick = finding, self._tick
        fault, ticks = _FAULTS.get(kind, (kind, _WOUND))
        last, self._seen_at[subject.entity, fault] = self._seen_at.get((subject.entity, fault)), tick
        if last is None or tick - last > ticks:
            at = (subject.feet.x, subject.feet.y, subject.feet.z)
            self.incidents.append(Incident(kind, subject.name, subject.entity, self.sim.seed, tick, at, explanation))
