"""Says what a mob is doing, what it is not, and why. Asking changes nothing."""

from dataclasses import dataclass, field, replace
from typing import Any

from ...addons.architect.belief_report import Belief, beliefs
from ...components import Controls, Goals, Health, Memory, Route, Task, Tasks, Verdict
from ...components.brain import Agenda, Brain, Lists, MoreMemory
from ...components.mind import FLAGS
from ...components.utility import Utility
from ...ecs import World, symbol_name
from ...systems.api.memories import Holds, unpack_cell
from ...systems.species_registry import Gate
from ...terrain import Terrain
from ..definitions.walk_definition import GATES
from ..linking.brains import CORE, TaskNote
from ..linking.minds import GoalNote, Mind
from ..linking.sequences import SequenceStep
from ..linking.utility import POLICY as UTILITY
from .route import route_trouble
from .scoreboard import Scoreboard, scoreboard

_REASONS = {
    Verdict.CANNOT_START: "its own start test said no",
    Verdict.FINISHED: "it has just finished",
    Verdict.INTERRUPTED: "it was interrupted",
    Verdict.NOT_EVALUATED: "not evaluated yet",
    Verdict.UNLUCKY: "its chance to start did not come up",
    Verdict.EVALUATOR_REFUSED: "its evaluator said no",
}


@dataclass(frozen=True)
class Candidate:
    """One goal or task, and how it fared when it was last considered."""

    name: str
    policy: str  # "targets", "goals", "brain", "group" or "utility"
    priority: int
    state: str  # a `Verdict`, in lower case
    reason: str
    activity: str = ""  # or the action, or "core"
    depth: int = 0  # how many gates it is under
    number: int = 0  # its place in `Goals.verdicts` or, for a task, in `Agenda.verdicts`


@dataclass(frozen=True)
class Explanation:
    running: list[str]
    target: int | None
    candidates: list[Candidate]
    memories: dict[str, Any]
    activity: str | None = None  # of its brain
    utility: Scoreboard | None = None
    beliefs: list[Belief] = field(default_factory=list)  # those of the kinds that it holds, about any player
    # Those that run, as their events name them: no action, and no gate of a brain.
    behaviours: list[str] = field(default_factory=list)
    route: str | None = None  # what is in its way, if it has no route or is stuck


def explain(world: World, entity: int, mind: Mind, holds: dict[str, Holds]) -> Explanation:
    if not world.has(entity, Goals):
        return Explanation([], None, [], {})
    witness = _Witness(world, entity, mind, _memories(world, entity, holds))
    candidates = []
    for number, note in enumerate(mind.goals):
        candidates += [witness.goal(number), *(witness.step(note, step) for step in note.steps)]
    candidates += map(witness.task, mind.tasks)
    behaviours = [each.name for each in candidates if each.state == "running" and not _is_gate(each)]
    board = None
    if mind.table.utility:
        board, candidates = _with_scores(world, entity, mind, candidates)
    running = [candidate.name for candidate in candidates if candidate.state == "running"]
    held = [belief for belief in beliefs(world) if belief.name in mind.beliefs] if mind.beliefs else []
    target = witness.memories.get("attack_target")
    route = route_trouble(world, entity)
    return Explanation(running, target, candidates, witness.memories, witness.activity, board, held, behaviours, route)


def _is_gate(candidate: Candidate) -> bool:
    """A goal's sequence is a behaviour, with events of its own."""
    return candidate.name in GATES and candidate.policy not in ("targets", "goals")


def _with_scores(
    world: World, entity: int, mind: Mind, candidates: list[Candidate]
) -> tuple[Scoreboard, list[Candidate]]:
    """The scores, and the candidates with each action's task given the name and the fate of the action."""
    roots = {task.activity: task for task in candidates if task.policy == UTILITY and not task.depth}
    board = scoreboard(world, entity, mind.table.utility, lambda name: (roots[name].state, roots[name].reason))
    scored = {
        roots[score.action]: replace(roots[score.action], name=score.action, state=score.state, reason=score.reason)
        for score in board.scores
    }
    return board, [scored.get(candidate, candidate) for candidate in candidates]


class _Witness:
    """Puts one mob's verdicts into words."""

    def __init__(self, world: World, entity: int, mind: Mind, memories: dict[str, Any]) -> None:
        self.world, self.entity, self.mind, self.memories = world, entity, mind, memories
        self.tasks = {note.number: note for note in mind.tasks}
        self.dead = world.get(entity, Health).points <= 0
        self.activity = (str(world.get(entity, Brain).activity) or None) if world.has(entity, Brain) else None

    def goal(self, number: int) -> Candidate:
        note, verdict = self.mind.goals[number], Verdict(self.world.get(self.entity, Goals).verdicts[number])
        if verdict in (Verdict.LOCKED_OUT, Verdict.INTERRUPTED):
            reason = self._lost_flag(note) or self._overruled()
        else:
            task = self.world.get(self.entity, Tasks).of[number]
            reason = self._plain(note, verdict, task, self.mind.table.goals_when)
        return Candidate(note.name, note.policy, note.keys.priority, verdict.name.lower(), reason, number=number)

    def step(self, note: GoalNote, step: SequenceStep) -> Candidate:
        verdict = Verdict(self.world.get(self.entity, Goals).verdicts[step.number])
        if verdict is Verdict.NOT_EVALUATED:
            reason = "its sequence has not come to it"
        else:
            reason = self._plain(step, verdict, self.world.get(self.entity, Tasks).of[step.number], "")
        return Candidate(step.name, note.policy, note.keys.priority, verdict.name.lower(), reason, "", 1, step.number)

    def task(self, note: TaskNote) -> Candidate:
        verdict, gates = self._verdict(note), self._gates(note)
        elsewhere = self.activity and note.policy == "brain" and note.activity not in (CORE, self.activity)
        if elsewhere and verdict is not Verdict.RUNNING:
            verdict = Verdict.NOT_EVALUATED
            reason = f"it belongs to {note.activity}, and the activity is {self.activity}"
        elif gates and verdict is Verdict.NOT_EVALUATED:
            reason = f"its gate, {gates[0].name}, has not tried it"
        else:
            reason = self._task_reason(note, verdict)
        state = verdict.name.lower()
        return Candidate(
            note.name, note.policy, note.keys.priority, state, reason, note.activity, len(gates), note.number
        )

    def _task_reason(self, note: TaskNote, verdict: Verdict) -> str:
        match verdict:
            case Verdict.MEMORY_MISSING:
                missing = [name for name in note.keys.present if name not in self.memories]
                return f"a memory is missing: {', '.join(missing or note.keys.present)}"
            case Verdict.MEMORY_PRESENT:
                present = [name for name in note.keys.absent if name in self.memories]
                return f"a memory must be absent: {', '.join(present or note.keys.absent)}"
            case Verdict.CANNOT_START if note.entry.gate is not Gate.NONE:
                return "none of its tasks could start"
            case Verdict.OUTRANKED:
                return self._rival(note) or "it was outranked by a behaviour that has since ended"
            case Verdict.INTERRUPTED:
                return self._rival(note) or _REASONS[verdict]
            case Verdict.LOCKED_OUT:
                return self._rival(note) or self._overruled()
            case _:
                task = self.world.get(self.entity, Agenda).tasks[note.number]
                return self._plain(note, verdict, task, getattr(self.mind.table, note.policy).when)

    def _plain(self, note: GoalNote | SequenceStep | TaskNote, verdict: Verdict, task: Task, switch: str) -> str:
        match verdict:
            case Verdict.RUNNING:
                return f"running for {task.ticks} ticks"
            case Verdict.COOLING_DOWN:
                return f"cooling down for {max(task.ready_at - self.world.clock.tick, 0)} more ticks"
            case Verdict.CONDITION_FALSE:
                return f"its condition is false: {note.keys.when}"
            case Verdict.SWITCHED_OFF:
                return "the mob is dead" if self.dead else f"its policy's condition is false: {switch}"
            case _:
                return _REASONS[verdict]

    def _verdict(self, note: TaskNote) -> Verdict:
        return Verdict(self.world.get(self.entity, Agenda).verdicts[note.number])

    def _gates(self, note: TaskNote) -> list[TaskNote]:
        gate = self.tasks.get(note.entry.parent)
        return [gate, *self._gates(gate)] if gate else []

    def _lost_flag(self, loser: GoalNote) -> str:
        holders = self.world.get(self.entity, Goals).holders[len(FLAGS) * (loser.policy == "goals") :]
        for bit, flag in enumerate(FLAGS):
            if loser.goal.flags >> bit & 1 and holders[bit] and not self.dead:
                holder = self.mind.goals[holders[bit] - 1]
                if holder is not loser and (
                    holder.goal.priority <= loser.goal.priority or not holder.goal.interruptible
                ):
                    return f"lost {flag} to {holder.name}"
        return ""

    def _rival(self, loser: TaskNote) -> str:
        if loser.entry.takes_legs:
            if legs := self.world.get(self.entity, Agenda).legs:
                return f"lost move to {self.tasks[legs - 1].name}"
            if goal := self.world.get(self.entity, Goals).holders[len(FLAGS)]:
                return f"lost move to {self.mind.goals[goal - 1].name}"
        if loser.policy == UTILITY and loser.activity != CORE:
            winner = str(self.world.get(self.entity, Utility).action)
            if winner not in ("", loser.activity) and self._verdict(loser) is Verdict.INTERRUPTED:
                return f"outscored by {winner}"
        if loser.policy == "group" and not loser.entry.core:
            priority = [loser, *self._gates(loser)][-1].entry.priority
            for note in self.mind.tasks:
                contends = note.policy == "group" and not note.entry.core and note.entry.parent < 0
                if contends and note.entry.priority != priority and self._verdict(note) is Verdict.RUNNING:
                    return f"outranked by {note.name}"
        return ""

    def _overruled(self) -> str:
        route = self.world.get(self.entity, Route)
        if self.dead:
            return "the mob is dead"
        if self.world.get(self.entity, Controls).driven:
            return "the mob is being driven"
        if route.ordered:
            return "the mob is under orders"
        return "its controls were taken, by a rider or by a behaviour that has since ended"


def _memories(world: World, entity: int, holds: dict[str, Holds]) -> dict[str, Any]:
    def members(name: str) -> list[float]:
        lists = world.get(entity, Lists).of
        return next(stored.values[: stored.count].tolist() for stored in lists if symbol_name(stored.name) == name)

    def read(name: str, value: float) -> Any:
        match holds.get(name, Holds.NUMBER):
            case Holds.FLAG:
                return bool(value)
            case Holds.NUMBER:
                return float(value)
            case Holds.ENTITY:
                return int(value)
            case Holds.NAME:
                return symbol_name(int(value))
            case Holds.CELL:
                return unpack_cell(world.resource(Terrain), value)
            case Holds.ENTITIES:
                return [int(member) for member in members(name)]
            case Holds.CELLS:
                return [unpack_cell(world.resource(Terrain), member) for member in members(name)]

    memory = world.get(entity, Memory)
    slots = [*memory.slots, *(world.get(entity, MoreMemory).slots if world.has(entity, MoreMemory) else ())]
    live = {symbol_name(slot.name): slot.value for slot in slots[: memory.count] if slot.expires >= world.clock.tick}
    return {name: read(name, value) for name, value in live.items()}
