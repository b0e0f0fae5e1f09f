"""Says what a mob is doing, what it is not, and why. Asking changes nothing."""

from dataclasses import dataclass, field, replace
from typing import Any

from ...components import Controls, Goals, Health, Kind, Refuge, Route, Status, Task, Tasks, Utility, Verdict
from ...components.brain import Agenda, Brain
from ...components.mind import FLAGS
from ...systems.api.behaviour import behaviours
from ...systems.species_registry import Gate
from ..definitions.walk_definition import GATES
from ..linking.brains import CORE, TaskNote
from ..linking.minds import GoalNote, Mind
from ..linking.sequences import OF_GOALS, SequenceStep
from ..linking.utility import POLICY as UTILITY
from ..spawner import Spawner
from .beliefs import Belief, beliefs_kept_by
from .labels import Labels
from .memories import memories_of
from .route import route_trouble
from .scoreboard import Scoreboard, scoreboard
from .start_tests import StartTests
from .wording import Wording, number

_REASONS = {
    Verdict.FINISHED: "it has just finished",
    Verdict.FAILED: "it has just given up",
    Verdict.INTERRUPTED: "it was interrupted",
    Verdict.NOT_EVALUATED: "not evaluated yet",
}
_ESCAPES = {
    Refuge.AIR: "is swimming for air",
    Refuge.WATER: "is going back to water before it dries out",
    Refuge.CALM: "is making its way out of a current",
    Refuge.BANK: "is swimming for the bank",
}


@dataclass(frozen=True)
class Candidate:
    """One goal or task, and how it fared when it was last considered.

    Attributes:
        name: Of its behaviour, or of its action under a utility policy.
        label: The name with the arguments that tell it from others, such as "nearest(of = player)".
        state: A `Verdict` in lower case, such as "running", "cannot_start" or "locked_out".
        reason: The cause in words, such as "no player within 35 blocks".
    """

    name: str
    policy: str  # "targets", "goals", "brain", "group" or "utility"
    priority: int
    state: str
    reason: str
    activity: str = ""  # or the action, or "core"
    depth: int = 0  # how many gates it is under
    number: int = 0  # its place in `Goals.verdicts` or, for a task, in `Agenda.verdicts`
    label: str = ""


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
    route: str | None = None  # what is in its way, if it has no route, is stuck or waits in a queue
    quirks: dict[str, Any] = field(default_factory=dict)  # the values that the scene's `quirks` gave it, by key


def explain(spawner: Spawner, entity: int) -> Explanation:
    world = spawner.world
    kind = spawner.type_of(str(world.get(entity, Kind).name))
    mind = kind.mind
    if not world.has(entity, Goals):
        return Explanation([], None, [], {})
    witness = _Witness(Wording(spawner, entity), mind, memories_of(world, entity, spawner.linker.memories))
    candidates = []
    for index, note in enumerate(mind.goals):
        candidates += [witness.goal(index), *(witness.step(note, step) for step in note.steps)]
    candidates += map(witness.task, mind.tasks)
    board = None
    if mind.table.utility:
        board, candidates = _with_scores(witness.wording, mind, candidates)
    running = [candidate.name for candidate in candidates if candidate.state == "running"]
    held = beliefs_kept_by(world, mind.sensors)
    target = witness.memories.get("attack_target")
    route = route_trouble(world, entity)
    return Explanation(
        running,
        target,
        candidates,
        witness.memories,
        witness.activity,
        board,
        held,
        running_behaviours(spawner, entity),
        route,
        dict(kind.definition.quirks),
    )


def running_behaviours(spawner: Spawner, entity: int) -> list[str]:
    """As their events name them: a goal's sequence is one, and a gate of a brain is not."""
    world = spawner.world
    if not world.has(entity, Goals):
        return []
    mind, verdicts = spawner.type_of(str(world.get(entity, Kind).name)).mind, world.get(entity, Goals).verdicts
    goals = [each for n, goal in enumerate(mind.goals) for each in ((n, goal), *((s.number, s) for s in goal.steps))]
    names = [note.name for number, note in goals if verdicts[number] == Verdict.RUNNING]
    verdicts = world.get(entity, Agenda).verdicts if mind.tasks else []
    return names + [t.name for t in mind.tasks if verdicts[t.number] == Verdict.RUNNING and t.name not in GATES]


def _with_scores(wording: Wording, mind: Mind, candidates: list[Candidate]) -> tuple[Scoreboard, list[Candidate]]:
    """The scores, and the candidates with each action's task given the name and the fate of the action."""
    roots = {task.activity: task for task in candidates if task.policy == UTILITY and not task.depth}
    board = scoreboard(wording, mind.table.utility, lambda name: (roots[name].state, roots[name].reason))
    scored = {
        roots[score.action]: replace(
            roots[score.action], name=score.action, label=score.action, state=score.state, reason=score.reason
        )
        for score in board.scores
    }
    return board, [scored.get(candidate, candidate) for candidate in candidates]


class _Witness:
    """Puts one mob's verdicts into words."""

    def __init__(self, wording: Wording, mind: Mind, memories: dict[str, Any]) -> None:
        world, entity = self.world, self.entity = wording.world, wording.entity
        self.wording, self.mind, self.memories, self.start_tests = wording, mind, memories, StartTests(wording)
        self.label = Labels(mind).of
        self.tasks = {note.number: note for note in mind.tasks}
        self.dead = world.get(entity, Health).points <= 0
        self.activity = (str(world.get(entity, Brain).activity) or None) if world.has(entity, Brain) else None

    def goal(self, index: int) -> Candidate:
        note, verdict = self.mind.goals[index], Verdict(self.world.get(self.entity, Goals).verdicts[index])
        if verdict in (Verdict.LOCKED_OUT, Verdict.INTERRUPTED):
            reason = self._lost_flag(note) or self._overruled()
        else:
            task = self.world.get(self.entity, Tasks).of[index]
            reason = self._plain(note, verdict, task, self.mind.table.goals_when)
        state, label = verdict.name.lower(), self.label(note)
        return Candidate(note.name, note.policy, note.keys.priority, state, reason, number=index, label=label)

    def step(self, note: GoalNote, step: SequenceStep) -> Candidate:
        verdict = Verdict(self.world.get(self.entity, Goals).verdicts[step.number])
        if verdict is Verdict.NOT_EVALUATED:
            reason = "its sequence has not come to it"
        else:
            reason = self._plain(step, verdict, self.world.get(self.entity, Tasks).of[step.number], "")
        state, label = verdict.name.lower(), self.label(step)
        return Candidate(step.name, note.policy, note.keys.priority, state, reason, "", 1, step.number, label)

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
            note.name,
            note.policy,
            note.keys.priority,
            state,
            reason,
            note.activity,
            len(gates),
            note.number,
            self.label(note),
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
            case Verdict.UNLUCKY:
                return f"it starts by chance, {number(100 * note.keys.chance_to_start)}% at each try"
            case Verdict.EVALUATOR_REFUSED if note.evaluator:
                task = self.world.get(self.entity, Agenda).tasks[note.number + 1]
                cause = self.start_tests.why_not(*note.evaluator, task)
                return f"its evaluator, {note.evaluator[0].name}, says no: {cause}"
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
                return f"its condition is false: {self.wording.failed(note.keys.when)}"
            case Verdict.CANNOT_START:
                call = (note.goal if isinstance(note, GoalNote) else note.entry).behaviour
                return self.start_tests.why_not((OF_GOALS | behaviours)[note.name], call, task)
            case Verdict.SWITCHED_OFF:
                return (
                    "the mob is dead"
                    if self.dead
                    else f"its policy's condition is false: {self.wording.failed(switch)}"
                )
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
                    return f"lost {flag} to {self.label(holder)}"
        return ""

    def _rival(self, loser: TaskNote) -> str:
        if loser.entry.takes_legs:
            if legs := self.world.get(self.entity, Agenda).legs:
                return f"lost move to {self.label(self.tasks[legs - 1])}"
            if goal := self.world.get(self.entity, Goals).holders[len(FLAGS)]:
                return f"lost move to {self.label(self.mind.goals[goal - 1])}"
        if loser.policy == UTILITY and loser.activity != CORE:
            winner = str(self.world.get(self.entity, Utility).action)
            if winner not in ("", loser.activity) and self._verdict(loser) is Verdict.INTERRUPTED:
                return f"outscored by {winner}"
        if loser.policy == "group" and not loser.entry.core:
            priority = [loser, *self._gates(loser)][-1].entry.priority
            for note in self.mind.tasks:
                contends = note.policy == "group" and not note.entry.core and note.entry.parent < 0
                if contends and note.entry.priority != priority and self._verdict(note) is Verdict.RUNNING:
                    return f"outranked by {self.label(note)}"
        return ""

    def _overruled(self) -> str:
        route = self.world.get(self.entity, Route)
        if self.dead:
            return "the mob is dead"
        if self.world.get(self.entity, Controls).driven:
            return "the mob is being driven"
        if route.refuge and route.status == Status.MOVING:
            return f"the mob {_ESCAPES[route.refuge]}"
        if route.ordered:
            return "the mob is under orders"
        return "its controls were taken, by a rider or by a behaviour that has since ended"
