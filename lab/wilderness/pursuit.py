"""One run in the wilderness, in this process."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import numpy as np

from ...app import Simulation
from ..reports.plots import Trail, draw
from ..reports.results import Failure, Outcome, Result
from ..scenarios.rotation import Turn
from .actors import Actor, across
from .grading import Grader
from .guide import Guide
from .land import prepare
from .scenario import MINUTE, TARGET_HEALTH, Outing
from .sites import Point, TrailPoint
from .target_route import TargetRoute

DAWDLE, WALK, RUN = 0.3, 0.42, 0.75  # of a villager's speed; it panics at the last
STROLL = 0.45  # of a player's, who would otherwise outwalk any hunter
LONG_LEAD = 10.0  # blocks
RALLY_LEVEL, RALLY_TICKS = 5, 80  # of speed, after the first hit on a leg: enough to outrun a slowing blow
LONGEST_LEG = 200  # ticks, after which another begins
SAMPLE_TICKS = 4


class Pursuit:
    """A hunter and its target on one seed's land, which is restored and fingerprinted first."""

    def __init__(self, outing: Outing, seed: int | None = None, systems: Iterable[Any] = ()) -> None:
        self.outing, self.course = outing, outing.course
        self.sim = sim = Simulation(outing.scene, outing.seeds[0] if seed is None else seed)
        self.land = prepare(sim.seed)
        self.land.restore(sim.terrain)
        for system in systems:
            sim.add_system(system)
        self.target_route = TargetRoute(sim, self.land, self.course)
        self._stops = self.target_route.stops()
        self.hunter = Actor(sim, sim.spawn(self.course.hunter, self._footing(next(self._stops)), name="hunter"))
        self._stop = next(self._stops)
        self.target = Actor(sim, sim.spawn("quarry", self._footing(self._stop), name="target"))
        self.grader = Grader(sim, self.course, self.hunter, self.target, self.target_route.chasms)
        self.guide = Guide(sim, self.target, "quarry")
        self.target_failure: Failure | None = None
        self.movement = [(0, *self.hunter.feet, *self.target.feet)]
        self._rallied = (-1, 0)  # on which leg, and at which tick

    @property
    def is_over(self) -> bool:
        """Whether its time is up, or the hunter or the target is lost."""
        return self.sim.tick >= self.outing.ticks or self.grader.hunter_is_lost or bool(self.target_failure)

    def step(self) -> None:
        """Run one tick, grade it, and lead the target on."""
        sim = self.sim
        sim.step()
        self.hunter.look()
        self.target.look()
        self.grader.look()
        if trouble := self.target.fate or self._lead_target():
            place = ", ".join(f"{value:.1f}" for value in self.target.feet)
            self.target_failure = Failure("the target", f"at {place}", sim.tick, trouble, [self.target.entity])
        if sim.tick % SAMPLE_TICKS == 0 or self.is_over:
            self.movement.append((sim.tick, *self.hunter.feet, *self.target.feet))

    def finish(self) -> Outcome:
        """Run to the end."""
        while not self.is_over:
            self.step()
        return self.outcome

    def rehearse(self) -> None:
        """Compile what a run would need. The pursuit is of no use afterwards."""
        self.step()

    def _lead_target(self) -> str:
        """Says what has gone wrong, if anything has."""
        if self.grader.hit_at == self.sim.tick:
            self._take_hit()
        if self.course.target == "roaming":
            return ""
        self.target_route.stage(self.hunter, self.target, self.grader)
        if self.guide.follow():
            self._stop = next(self._stops)
            self.guide.send(self._footing(self._stop), self._pace(self._stop))
        elif self._stop.runs:
            self.guide.hurry(self._pace(self._stop))
        return self.guide.failure

    def _pace(self, stop: TrailPoint) -> float:
        """The target is there to be caught, so it does not add to a long lead."""
        if self.course.target == "player":
            return STROLL
        if across(self.hunter.feet, self.target.feet) < LONG_LEAD:
            return RUN if stop.runs else WALK
        return WALK if stop.runs else DAWDLE

    def _take_hit(self) -> None:
        """The first on a leg heals the target and speeds it up. Any more make it run."""
        sim, (leg, tick) = self.sim, self._rallied
        if leg != self.guide.legs or sim.tick - tick >= LONGEST_LEG:
            self._rallied = (self.guide.legs, sim.tick)
            self.grader.heal_target(TARGET_HEALTH)
            sim.give_effect(self.target.entity, "speed", RALLY_LEVEL, RALLY_TICKS)
        elif self.course.target != "roaming":
            self.guide.hurry(RUN, harried=True)

    def _footing(self, stop: TrailPoint) -> Point:
        """On whatever snow lies there."""
        return stop.x + 0.5, stop.y + self.sim.terrain.block_at(stop.x, stop.y, stop.z).top, stop.z + 0.5

    # The verdict

    @property
    def outcome(self) -> Outcome:
        """How it came out, such as "passed" or "target_failed". Until it is over, it is "aborted"."""
        if not self.is_over:
            return "aborted"
        if self.course.target != "guided":
            return "observed"
        if self.grader.failures:
            return "failed"  # What the target does later does not excuse it.
        return "target_failed" if self.target_failure else "scenario_incomplete" if self._missed() else "passed"

    @property
    def failures(self) -> list[Failure]:
        """Why it is not a pass, in order of time."""
        ended = [self.target_failure] if self.target_failure else []
        missed = self._missed() if self.sim.tick >= self.outing.ticks else []
        return [*self.grader.failures, *ended, *missed] if self.course.target == "guided" else []

    def _missed(self) -> list[Failure]:
        missed = [event for event in self.target_route.required if event not in self.target_route.events]
        return [Failure("required", "", self.sim.tick, f"time ran out before {event}", []) for event in missed]

    def report(self, result: Result) -> None:
        """Fill in a result, all but its outcome."""
        grader, result.failures = self.grader, self.failures
        cut_short = [*grader.failures[-1:] * grader.hunter_is_lost, *filter(None, [self.target_failure])]
        result.details = {
            "fingerprint": self.land.fingerprint,
            "minutes": [asdict(minute) | {"travel": round(minute.travel, 2)} for minute in grader.minutes],
            "events": self.target_route.events,
            "broken": grader.broken,
            "placed": grader.placed,
            "detours": self.guide.detours,
            "warnings": [*grader.warnings, *self.guide.warnings, *map(str, cut_short * (not result.failures))],
        }
        # The minute before the first failure, or else the first five.
        last = result.failures[0].tick if result.failures else 5 * MINUTE
        first = last - MINUTE if result.failures else 0
        samples = np.array([sample for sample in self.movement if first <= sample[0] <= last])
        trails = [Trail(self.course.hunter, samples[:, :4]), Trail("target", samples[:, [0, 4, 5, 6]])]
        edits = [(cell, placed) for tick, cell, placed in grader.edits if first <= tick <= last]
        marks = ([cell for cell, placed in edits if placed == wanted] for wanted in (False, True))
        result.plot = draw(self.sim.terrain, Turn(0), trails, *marks)

    def attachments(self) -> dict[str, bytes]:
        """For a recording."""
        header = "\t".join(["tick", *(f"{who}_{axis}" for who in ("hunter", "target") for axis in "xyz")])
        lines = ("\t".join(f"{value:g}" for value in sample) for sample in self.movement)
        return {"movement.tsv": "\n".join([header, *lines, ""]).encode()}
