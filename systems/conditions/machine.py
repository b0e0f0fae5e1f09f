"""Runs a parsed condition. A value that is missing is NaN: it is false, and so is every comparison with it."""

import math

import numpy as np

from ...components import Goals
from ...ecs import Column, cold_kernel, kernel
from ...terrain import is_clear
from ..api.base_mob import STACK_SIZE, BaseMob
from ..api.memory_lists import list_length
from ..sensing.touch import shows_to
from ..species_registry import NO_CONDITION, Instruction

MAX_DEPTH = 32

# Each of these pushes a value. All but the first are about a subject.
CONSTANT, FACT, INTEGER, FLOAT32, FLOAT64, RECALL, REMEMBERS, COUNT, CELL_DISTANCE, CELL_VISIBLE, CELL_BLOCK = range(11)
EXISTS, DISTANCE, VISIBLE = range(11, 14)
# These replace the top two values with one.
ADD, SUBTRACT, MULTIPLY, DIVIDE, LESS, AT_MOST, MORE, AT_LEAST, EQUAL, UNEQUAL = range(14, 24)
# AND and OR jump to `offset` if the top value settles the matter, and drop it otherwise.
NOT, AND, OR, END = range(24, 28)


@kernel
def holds(mob: BaseMob, condition: int) -> bool:
    """Whether a `Condition` parameter is true of this entity. The empty condition always is."""
    return condition == NO_CONDITION or abs(evaluate(mob, condition)) > 0


@cold_kernel
def evaluate(mob: BaseMob, expression: int) -> float:
    """The value of a `Condition` parameter for this entity, as a number. A missing value is NaN."""
    return run_code(mob, mob.registry.code, expression)


@kernel
def run_code(mob: BaseMob, code: Column[Instruction], start: int) -> float:
    # A fact may evaluate conditions of its own, so each evaluation takes its own stretch of the stack.
    values, base = mob.stack.values, mob.stack.top
    mob.stack.top = (base + MAX_DEPTH) % STACK_SIZE
    top, at = base - 1, start
    while True:
        step = code[at]
        at += 1
        if step.operation < ADD:
            top += 1
            values[top] = step.number if step.operation == CONSTANT else _load(mob, step)
        elif step.operation < NOT:
            top -= 1
            values[top] = _combine(step.operation, values[top], values[top + 1])
        elif step.operation == NOT:
            values[top] = not abs(values[top]) > 0
        elif step.operation == END:
            mob.stack.top = base
            return values[top]
        elif (abs(values[top]) > 0) == (step.operation == OR):
            at = step.offset
        else:
            top -= 1


@kernel
def _load(mob: BaseMob, step: Instruction) -> float:
    subject = mob
    if step.subject:
        if not mob.has(Goals):
            return math.nan
        subject = mob.recall_entity(step.subject)
    if not subject.exists or (step.slot and not subject.peek(step.slot + 1, 1, 0) & 1):
        return math.nan
    if step.operation == FACT:
        return subject.call(step.fact)
    if step.operation <= FLOAT64:
        return _decode(step, subject.peek(step.slot, step.size, step.offset))
    if step.operation == RECALL:
        return subject.recall(step.offset) if subject.remembers(step.offset) else math.nan
    if step.operation == REMEMBERS:
        return subject.remembers(step.offset)
    if step.operation == COUNT:
        return list_length(subject, step.offset)
    if step.operation <= CELL_BLOCK:
        found, place = subject.recall_place(step.offset)
        if not found:
            return math.nan
        if step.operation == CELL_VISIBLE:
            return shows_to(mob.terrain, subject.feet, subject.box.height, place)
        return subject.distance_to(place) if step.operation == CELL_DISTANCE else mob.terrain.block_around(place).name
    if step.operation == DISTANCE:
        return mob.distance_to(subject.feet)
    return step.operation == EXISTS or is_clear(mob.terrain, mob.eyes, subject.eyes)


@kernel
def _decode(step: Instruction, bits: int) -> float:
    if step.operation == FLOAT64:
        return np.int64(bits).view(np.float64)  # pyright: ignore[reportReturnType]
    spare = 64 - 8 * int(step.number)
    bits = np.int64(bits) << spare >> spare  # pyright: ignore[reportAssignmentType]
    return float(np.int32(bits).view(np.float32)) if step.operation == FLOAT32 else float(bits)


@kernel
def _combine(operation: int, a: float, b: float) -> float:
    if operation == ADD:
        return a + b
    if operation == SUBTRACT:
        return a - b
    if operation == MULTIPLY:
        return a * b
    if operation == DIVIDE:
        return a / b
    less = a < b and operation in (LESS, AT_MOST, UNEQUAL)
    more = a > b and operation in (MORE, AT_LEAST, UNEQUAL)
    return less or more or (a == b and operation in (AT_MOST, AT_LEAST, EQUAL))
