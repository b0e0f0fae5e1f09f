"""The goal and target selectors. The lowest priority number wins each flag, and goals that share none run together."""

from ...components import Goals, Status, Task, Tasks, Verdict
from ...components.mind import FLAGS
from ...ecs import Column, Phase, Rows, cold_kernel, kernel, system
from ...ecs.jit.prefetching import prefetch, upcoming
from ..api.behaviour import CAN_START, FINISH, INTERRUPT, START, TICK, next_step, verdict_after
from ..api.memories import ATTACK_TARGET
from ..api.mob import Mob
from ..api.way_finder import UNREACHABLE_TARGET, WARY_TICKS
from ..conditions.machine import holds
from ..navigation.following.mount_control import is_steered
from ..species_registry import NO_CONDITION, Goal

FLAG_COUNT = len(FLAGS)
MOVE, LOOK, JUMP, TARGET = (1 << bit for bit in range(FLAG_COUNT))
TARGET_BIT = FLAGS.index("target")


@system(Phase.SELECT, threads=True)
def select_goals(rows: Rows, mobs: Column[Mob], _tasks: Column[Tasks]) -> None:
    """Choose targets, then actions. Idle goals are tried on every other tick; running ones tick on each."""
    for index, row in enumerate(rows):
        mob = mobs[row]
        _call_to_mind(mobs[upcoming(rows, index)])
        state, species = mob.goals, mob.species
        evaluating = (mob.clock.tick + mob.id) % 2 == 0 or not state.started
        if not (evaluating or state.running):
            continue
        state.started = True
        if species.goals_when != NO_CONDITION and not holds(mob, species.goals_when):
            switch_off_goals(mob)
            continue
        denied = denied_flags(mob)
        for selector in range(2):
            first, last = (0, species.targets) if selector == 0 else (species.targets, species.goals)
            if evaluating and first < last:
                _evaluate(mob, first, last, selector * FLAG_COUNT, denied)
            _tick(mob, first, last, denied)


@kernel
def _call_to_mind(mob: Mob) -> None:
    """Fetch its first memories, and the tasks that move it and turn its head."""
    prefetch(mob.memory)
    prefetch(mob.get(Tasks).of, mob.goals.holders[FLAG_COUNT] - 1)
    prefetch(mob.get(Tasks).of, mob.goals.holders[FLAG_COUNT + 1] - 1)


@kernel
def denied_flags(mob: Mob) -> int:
    """The flags that goals cannot have, because the mob is dead or someone else has its controls."""
    if mob.health.points <= 0:
        return -1
    if mob.controls.driven or is_steered(mob):
        return MOVE | LOOK | JUMP
    return MOVE if mob.route.ordered or mob.is_escaping else 0


@cold_kernel
def switch_off_goals(mob: Mob) -> None:
    for number in range(mob.species.goals):
        if mob.goals.running >> number & 1:
            _stop(mob, number, INTERRUPT)
        mob.goals.verdicts[number] = Verdict.SWITCHED_OFF.value


@kernel
def _goal(mob: Mob, number: int) -> Goal:
    return mob.registry.goals[mob.species.first_goal + number]


@kernel
def _task(mob: Mob, number: int) -> Task:
    return mob.get(Tasks).of[number]


@kernel
def _is_denied(goal: Goal, denied: int) -> bool:
    return denied < 0 or goal.flags & denied != 0


@kernel
def _evaluate(mob: Mob, first: int, last: int, locks: int, denied: int) -> None:
    state = mob.goals
    for lock in range(locks, locks + FLAG_COUNT):
        if state.holders[lock] and not state.running >> (state.holders[lock] - 1) & 1:
            state.holders[lock] = 0
    for number in range(first, last):
        if not state.running >> number & 1:
            state.verdicts[number] = _try_start(mob, number, locks, denied)


@kernel
def _try_start(mob: Mob, number: int, locks: int, denied: int) -> int:
    state, goal, task = mob.goals, _goal(mob, number), _task(mob, number)
    if _is_denied(goal, denied) or blocker(mob, state, goal, locks) >= 0:
        return Verdict.LOCKED_OUT.value
    if state.cooling >> number & 1:
        if mob.clock.tick < task.ready_at:
            return Verdict.COOLING_DOWN.value
        state.cooling ^= 1 << number
    if not holds(mob, goal.when):
        return Verdict.CONDITION_FALSE.value
    if not mob.call(goal.behaviour, CAN_START, task):
        return Verdict.CANNOT_START.value
    if goal.flags & TARGET and state.holders[locks + TARGET_BIT] and not _may_retarget(mob, goal, task, locks):
        return Verdict.LOCKED_OUT.value
    for flag in range(FLAG_COUNT):
        if goal.flags >> flag & 1:
            holder = state.holders[locks + flag] - 1
            if holder >= 0 and state.running >> holder & 1:
                _stop(mob, holder, INTERRUPT)
            state.holders[locks + flag] = number + 1
    state.running |= 1 << number
    task.ticks = 0
    mob.call(goal.behaviour, START, task)
    return Verdict.RUNNING.value


@kernel
def blocker(mob: Mob, state: Goals, goal: Goal, locks: int) -> int:
    """A flag that this goal needs and cannot take from its holder, or -1."""
    for flag in range(FLAG_COUNT):
        if goal.flags >> flag & 1 and state.holders[locks + flag]:
            holder = _goal(mob, state.holders[locks + flag] - 1)
            outranks = holder.priority <= goal.priority and not (1 << flag == TARGET and _is_foiled(mob))
            if outranks or not holder.interruptible:
                return flag
    return -1


@kernel
def _is_foiled(mob: Mob) -> bool:
    """Whether it has no way to a target that it must get at. Lower goals may then offer it another."""
    return mob.route.status == Status.NO_ROUTE and 0 < mob.recall(UNREACHABLE_TARGET) == mob.recall(ATTACK_TARGET)


@cold_kernel
def _may_retarget(mob: Mob, goal: Goal, task: Task, locks: int) -> bool:
    """One that has lately chased in vain changes its target only for one that it can reach."""
    prey = mob.find(task.subject)
    if not (mob.remembers(UNREACHABLE_TARGET) and prey.alive) or prey.id == mob.recall(ATTACK_TARGET):
        return goal.priority < _goal(mob, mob.goals.holders[locks + TARGET_BIT] - 1).priority
    mob.begin_choice()
    mob.offer_entity(prey)
    if mob.best_offer(mob.striking_range, False):
        return True
    mob.remember(UNREACHABLE_TARGET, mob.recall(UNREACHABLE_TARGET), WARY_TICKS)
    return False


@kernel
def _tick(mob: Mob, first: int, last: int, denied: int) -> None:
    for number in range(first, last):
        if mob.goals.running >> number & 1:
            goal, task = _goal(mob, number), _task(mob, number)
            if _is_denied(goal, denied):
                _stop(mob, number, INTERRUPT)
            else:
                is_over = goal.until != NO_CONDITION and holds(mob, goal.until)
                step = FINISH if is_over else next_step(mob.call(goal.behaviour, TICK, task))
                if step != TICK:
                    _stop(mob, number, step)
            task.ticks += 1


@cold_kernel
def _stop(mob: Mob, number: int, reason: int) -> None:
    state, goal, task = mob.goals, _goal(mob, number), _task(mob, number)
    state.running ^= 1 << number
    state.verdicts[number] = verdict_after(reason)
    if goal.cooldown:
        state.cooling |= 1 << number
        task.ready_at = mob.clock.tick + mob.draw(goal.cooldown)
    mob.call(goal.behaviour, reason, task)
