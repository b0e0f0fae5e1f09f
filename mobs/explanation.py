"""Says what a mob is doing, what it is not, and why. Asking changes nothing."""

from dataclasses import dataclass
from typing import Any

from ..components import Controls, Goals, Health, Memory, Tasks, Verdict
from ..components.mind import FLAGS
from ..ecs import World, symbol_name
from ..systems.memories import Holds, unpack_cell
from ..terrain import Terrain
from .minds import GoalNote


@dataclass(frozen=True)
class Candidate:
    """One goal, and how it fared when it was last considered."""

    name: str
    policy: str  # "targets" or "goals"
    priority: int
    state: str  # a `Verdict`, in lower case
    reason: str


@dataclass(frozen=True)
class Explanation:
    running: list[str]
    target: int | None
    candidates: list[Candidate]
    memories: dict[str, Any]


def explain(world: World, entity: int, goals: list[GoalNote], holds: dict[str, Holds]) -> Explanation:
    if not world.has(entity, Goals):
        return Explanation([], None, [], {})
    verdicts = map(Verdict, world.get(entity, Goals).verdicts)
    candidates = [
        Candidate(
            note.name,
            note.policy,
            note.keys.priority,
            verdict.name.lower(),
            _reason(world, entity, goals, number, verdict),
        )
        for number, (note, verdict) in enumerate(zip(goals, verdicts, strict=False))
    ]
    memories = _memories(world, entity, holds)
    running = [candidate.name for candidate in candidates if candidate.state == "running"]
    return Explanation(running, memories.get("attack_target"), candidates, memories)


def _reason(world: World, entity: int, goals: list[GoalNote], number: int, verdict: Verdict) -> str:
    task = world.get(entity, Tasks).of[number]
    match verdict:
        case Verdict.RUNNING:
            return f"running for {task.ticks} ticks"
        case Verdict.LOCKED_OUT | Verdict.INTERRUPTED:
            return _who_holds(world, entity, goals, goals[number])
        case Verdict.COOLING_DOWN:
            return f"cooling down for {max(task.ready_at - world.clock.tick, 0)} more ticks"
        case Verdict.CONDITION_FALSE:
            return f"its condition is false: {goals[number].keys.when}"
        case Verdict.CANNOT_START:
            return "its own start test said no"
        case Verdict.FINISHED:
            return "it has just finished"
        case Verdict.NOT_EVALUATED:
            return "not evaluated yet"


def _who_holds(world: World, entity: int, goals: list[GoalNote], loser: GoalNote) -> str:
    if world.get(entity, Health).points <= 0:
        return "the mob is dead"
    holders = world.get(entity, Goals).holders[len(FLAGS) * (loser.policy == "goals") :]
    for bit, flag in enumerate(FLAGS):
        if loser.goal.flags >> bit & 1 and holders[bit]:
            holder = goals[holders[bit] - 1]
            if holder is not loser and (holder.goal.priority <= loser.goal.priority or not holder.goal.interruptible):
                return f"lost {flag} to {holder.name}"
    return (
        "the mob is being driven"
        if world.get(entity, Controls).driven
        else "the mob is under orders, or steered by a rider"
    )


def _memories(world: World, entity: int, holds: dict[str, Holds]) -> dict[str, Any]:
    readers: dict[Holds, Any] = {
        Holds.FLAG: bool,
        Holds.NUMBER: float,
        Holds.ENTITY: int,
        Holds.NAME: lambda value: symbol_name(int(value)),
        Holds.CELL: lambda value: unpack_cell(world.resource(Terrain), value),
    }
    memory = world.get(entity, Memory)
    live = {
        symbol_name(slot.name): slot.value for slot in memory.slots[: memory.count] if slot.expires >= world.clock.tick
    }
    return {name: readers[holds.get(name, Holds.NUMBER)](value) for name, value in live.items()}
