"""Grades the hunter from what happens in the world, and never from what the hunter says of itself."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from ...app import Simulation
from ...components import BlockChanged, Hurt, Rotation
from ...terrain import Cell
from ..reports.results import Failure
from .actors import Actor
from .scenario import MINUTE, Course
from .sites import Zone

LEAST_TRAVEL = 12.0  # blocks of the target's, in each minute
PROGRESS, PATIENCE = 2.0, 600  # blocks from where it was; ticks in which to make them, or a hit
WINDOW, MOST_WARNINGS = 200, 3  # ticks; of one kind
SPIN_DEGREES, SPIN_BLOCKS = 540, 6  # more turning than this in less ground than that
CIRCLING_BLOCKS, CIRCLING_CELLS = 8, 6  # more ground than this over fewer cells than that
_BURNS = ("in_fire", "on_fire", "lava", "hot_floor")


@dataclass
class Minute:
    hits: int = 0
    travel: float = 0.0  # of the target
    snowfall: int = 0  # layers
    grade: Literal["passed", "failed", "unfinished", "observed"] = "unfinished"


class Grader:
    """A minute that fails stays failed, and the run goes on. It ends early only if the hunter is lost for good."""

    def __init__(self, sim: Simulation, course: Course, hunter: Actor, target: Actor, chasms: list[Zone]) -> None:
        self.sim, self.course, self.hunter, self.target, self.chasms = sim, course, hunter, target, chasms
        self.failures: list[Failure] = []
        self.minutes = [Minute()]
        self.warnings: list[str] = []
        self.hunter_is_lost = False
        self.hit_at = -1  # the tick of the latest hit
        self.edits: list[tuple[int, Cell, bool]] = []  # the tick, the cell, and whether a block was placed
        self.broken = self.placed = 0
        self._own_blocks: set[Cell] = set()
        self._struck, self._health, self._travelled = False, target.health, 0.0
        self._anchor, self._progress_at = hunter.feet, 0
        self._yaw = float(hunter.read(Rotation)["yaw"])
        self._turned, self._walked, self._cells = 0.0, 0.0, set[tuple[int, int]]()
        self._warned: Counter[str] = Counter()
        sim.on(Hurt, self._hear_hurt)
        sim.on(BlockChanged, self._hear_block)

    def fail(self, check: str, reason: str) -> None:
        if all((failure.check, failure.reason) != (check, reason) for failure in self.failures):
            self.failures.append(Failure(check, "", self.sim.tick, reason, [self.hunter.entity]))

    def look(self) -> None:
        """Judge the tick that has just run."""
        tick, minute = self.sim.tick, self.minutes[-1]
        if self._struck and self.target.health < self._health:
            minute.hits, self.hit_at = minute.hits + 1, tick
        self._struck, self._health = False, self.target.health
        minute.travel = self.target.travelled - self._travelled
        if fate := self._fate():
            self.hunter_is_lost = True
            return self.fail("the hunter", fate)
        self._watch_progress()
        self._watch_antics()
        if tick % MINUTE == 0:
            self._grade(minute)

    def heal_target(self, points: float) -> None:
        self.sim.set(self.target.entity, "Health", points=points)
        self._health = points

    def _fate(self) -> str:
        if any(zone.holds(self.hunter.feet) for zone in self.chasms):
            return self.hunter.fate or "it fell into the ravine or the moat"
        return self.hunter.fate

    def _grade(self, minute: Minute) -> None:
        faults = [] if minute.hits else ["the hunter landed no hit"]
        if minute.travel < LEAST_TRAVEL:
            faults.append(f"the target walked {minute.travel:.1f} of {LEAST_TRAVEL:.0f} blocks")
        if self.course.snowfall and not minute.snowfall:
            faults.append("no snow fell")
        if faults:
            self.fail(f"minute {len(self.minutes)}", " and ".join(faults))
        minute.grade = "observed" if self.course.target != "guided" else "failed" if faults else "passed"
        self._travelled = self.target.travelled
        if len(self.minutes) < self.course.minutes:
            self.minutes.append(Minute())

    def _watch_progress(self) -> None:
        tick = self.sim.tick
        if self.hit_at == tick or math.dist(self.hunter.feet, self._anchor) >= PROGRESS:
            self._anchor, self._progress_at = self.hunter.feet, tick
        elif tick - self._progress_at == PATIENCE:
            self.fail("the hunter", f"it made no progress for {PATIENCE} ticks")

    def _watch_antics(self) -> None:
        (x, _, z), yaw = self.hunter.feet, float(self.hunter.read(Rotation)["yaw"])
        self._turned, self._yaw = self._turned + abs(math.remainder(yaw - self._yaw, 360)), yaw
        self._cells.add((math.floor(x), math.floor(z)))
        if self.sim.tick % WINDOW:
            return
        ground = self.hunter.travelled - self._walked
        if self._turned > SPIN_DEGREES and ground < SPIN_BLOCKS:
            self._warn("spinning")
        if ground > CIRCLING_BLOCKS and len(self._cells) < CIRCLING_CELLS:
            self._warn("circling")
        self._turned, self._walked, self._cells = 0.0, self.hunter.travelled, set()

    def _warn(self, antic: str) -> None:
        self.warnings.append(f"the hunter was {antic} at tick {self.sim.tick}")
        self._warned[antic] += 1
        if self._warned[antic] == MOST_WARNINGS:
            self.fail("the hunter", f"it drew {MOST_WARNINGS} warnings for {antic}")

    def _hear_hurt(self, hurt: Hurt) -> None:
        cause = str(hurt.cause)
        if (hurt.entity, hurt.by, cause) == (self.target.entity, self.hunter.entity, "attack"):
            self._struck = True
        elif hurt.entity == self.hunter.entity and cause in _BURNS:
            self.fail("the hunter", "it was burned")

    def _hear_block(self, change: BlockChanged) -> None:
        """Only the hunter breaks blocks here, and only it and the weather place them."""
        before, after = (self.sim.terrain.palette.states[state] for state in (change.before, change.after))
        cell, minutes = Cell(change.x, change.y, change.z), self.course.minutes
        if after.name == "snow":
            self.minutes[-1].snowfall += 1
        elif after.name == "air" and cell in self._own_blocks:
            self._own_blocks.remove(cell)  # It takes back its own scaffold.
        elif after.name == "air":
            self.broken += 1
            self.edits.append((self.sim.tick, cell, False))
            budget = 32 + 24 * minutes if self.course.may_break is None else self.course.may_break
            if self.broken == budget + 1:
                self.fail("the hunter", f"it broke {before.name} at {list(cell)}, beyond the {budget} blocks allowed")
        elif after.name != before.name and after.boxes:
            self.placed += 1
            self.edits.append((self.sim.tick, cell, True))
            self._own_blocks.add(cell)
            if self.placed > (budget := 64 + 32 * minutes):
                self.fail("the hunter", f"it placed more than {budget} blocks")
