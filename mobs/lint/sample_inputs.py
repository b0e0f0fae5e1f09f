"""What some conditions read, and made-up values for `sampling` to try. It needs no world, and compiles nothing."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from ...components import DAY
from ...ecs import layout_of, symbol, symbol_name
from ...ecs.declarations.records import components
from ...systems.api.memories import Holds
from ...systems.conditions import machine as op
from ...systems.conditions.parser import ParsedInstruction, parse

Values: TypeAlias = NDArray[np.float64]  # one for each sample
Key: TypeAlias = tuple[Any, ...]

_RANGES = {"health": (0.0, 1.0), "light": (0.0, 15.0), "time": (0.0, float(DAY))}
_DISTANCES = (op.DISTANCE, op.CELL_DISTANCE)
_OPERATORS: dict[int, Any] = {
    op.ADD: np.add,
    op.SUBTRACT: np.subtract,
    op.MULTIPLY: np.multiply,
    op.DIVIDE: np.divide,
    op.LESS: np.less,
    op.AT_MOST: np.less_equal,
    op.MORE: np.greater,
    op.AT_LEAST: np.greater_equal,
    op.EQUAL: np.equal,
    op.UNEQUAL: lambda a, b: (a < b) | (a > b),
}


@dataclass
class SampledValue:
    """Something that a condition reads: a fact, a field, a memory's value, or whether a memory is there."""

    chance: float | None = None  # of being true, if it is a truth value
    low: float = -math.inf
    high: float = math.inf
    usual: float = 1.0  # how large it tends to be
    whole: bool = False
    topped_up: float = 0.0  # the share of samples in which it is at its highest
    thresholds: set[float] = field(default_factory=set)  # the numbers that it is ranked against
    matches: set[float] = field(default_factory=set)  # and those that it is tested for

    def draw(self, random: np.random.Generator, count: int, wild: bool) -> Values:
        """Each stretch between thresholds is as likely as any other. With `wild`, some values are far from usual."""
        if self.chance is not None:
            return (random.random(count) < self.chance).astype(float)
        top = self.high if self.high - max(self.low, 0) <= DAY else 2 * max([self.usual / 2, *self.thresholds])
        bottom = max(self.low, min([0.0, *(2 * mark - 1 for mark in self.thresholds if mark <= 0)]))
        edges = np.unique(np.clip([bottom, top, *self.thresholds], self.low, self.high))
        values = np.interp(random.random(count), np.linspace(0, 1, len(edges)), edges)
        values[random.random(count) < self.topped_up] = top
        if wild:
            far = random.choice([-1, 1], count) * 10 ** random.uniform(-3, 9, count)
            values = np.select(
                [random.random(count) < 0.2 for _ in range(2)], [far, random.choice(edges, count)], values
            )
        if self.matches:
            matching = random.random(count) * (len(self.matches) + 1 + len(self.thresholds)) < len(self.matches)
            values = np.where(matching, random.choice(sorted(self.matches), count), values)
        return np.clip(np.round(values) if self.whole else values, self.low, self.high)


class SampledValues:
    """Gathers the inputs of conditions as they are read. Unless it is tied, each varies by itself."""

    def __init__(self, memories: Mapping[str, Holds], ranges: Mapping[str, tuple[float, float]], reach: float) -> None:
        """`ranges` are those of memories that are numbers, and `reach` is how far off things tend to be."""
        self.memories, self.reach = memories, reach
        self.ranges = {symbol(name): ends for name, ends in ranges.items()}
        self.all: dict[Key, SampledValue] = {}
        self._ties: dict[Key, list[ParsedInstruction]] = {}

    def read(self, text: str, default: str = "true") -> list[ParsedInstruction]:
        steps = parse(text.strip() or default, self.memories)
        for at, step in enumerate(steps):
            if op.CONSTANT < step.operation < op.ADD:
                if name := _memory_of(step):
                    likely = self.memories[symbol_name(name)] is not Holds.FLAG
                    self.all.setdefault((name,), SampledValue(chance=0.85 if likely else 0.4))
                self.all.setdefault(_key(step), self._input(step))
            elif op.LESS <= step.operation <= op.UNEQUAL:
                constant, other = sorted(steps[at - 2 : at], key=lambda operand: operand.operation)
                if constant.operation == op.CONSTANT < other.operation < op.ADD:
                    known = self.all[_key(other)]
                    (known.matches if step.operation >= op.EQUAL else known.thresholds).add(constant.number)
        return steps

    def tie(self, flag: str, condition: str) -> None:
        """Say that a flag is only ever remembered while a condition holds."""
        if (symbol(flag),) in self.all:
            self.all[symbol(flag),].chance = 0.9
            self._ties[symbol(flag),] = self.read(condition)

    def reconciled(self, samples: Mapping[Key, Values]) -> dict[Key, Values]:
        tied = {key: samples[key] * is_true(evaluate_all(steps, samples)) for key, steps in self._ties.items()}
        return {**samples, **tied}

    def add_coin(self, name: str, chance: float) -> Key:
        self.all["coin", name] = SampledValue(chance)
        return "coin", name

    def draw(self, random: np.random.Generator, count: int, wild: bool = False) -> dict[Key, Values]:
        return {key: known.draw(random, count, wild) for key, known in self.all.items()}

    def _input(self, step: ParsedInstruction) -> SampledValue:
        if step.operation in (op.VISIBLE, op.CELL_VISIBLE) or (step.fact and step.fact.result is bool):
            return SampledValue(chance=0.5)
        if step.operation in _DISTANCES:
            return SampledValue(low=0.0, usual=self.reach / 2)
        if step.operation == op.COUNT:
            return SampledValue(low=1.0, usual=8.0, whole=True)
        if step.fact:
            low, high = _RANGES.get(step.fact.name, (-math.inf, math.inf))
            return SampledValue(
                None, low, high, whole=step.fact.result is not float, topped_up=0.5 * (step.fact.name == "health")
            )
        if step.operation in (op.INTEGER, op.FLOAT32, op.FLOAT64):
            return _field_input(step)
        return SampledValue(None, *self.ranges.get(step.offset, (-math.inf, math.inf)))


def _field_input(step: ParsedInstruction) -> SampledValue:
    layout = next(layout for layout in map(layout_of, components.values()) if layout.slot == step.slot)
    name = next(name for name in layout.fields if layout.dtype.fields[name][1] == step.offset)  # pyright: ignore
    declared = layout.fields[name]
    if declared.base is bool:
        return SampledValue(chance=0.5)
    usual = max(2.0 * abs(float(layout.blank[name][0])), 1.0)
    low, high = cast(tuple[float, float], (declared.low, declared.high))
    is_unbounded_byte = step.operation == op.INTEGER and high == np.iinfo(np.int8).max
    return SampledValue(None, low, math.inf if is_unbounded_byte else high, usual, step.operation == op.INTEGER)


def _memory_of(step: ParsedInstruction) -> int:
    """The memory without which a step's value is missing, or 0."""
    return step.subject or (step.offset if op.RECALL <= step.operation <= op.CELL_BLOCK else 0)


def _key(step: ParsedInstruction) -> Key:
    if step.operation in (op.EXISTS, op.REMEMBERS):
        return (_memory_of(step),)
    return step.operation, step.subject, step.slot, step.offset, step.fact


def is_true(values: Values) -> NDArray[np.bool_]:
    return np.abs(values) > 0


def evaluate_all(steps: list[ParsedInstruction], samples: Mapping[Key, Values]) -> Values:
    """What the condition machine would give for each sample."""
    count = len(next(iter(samples.values())))
    stack: list[Values] = []
    jumps: list[tuple[ParsedInstruction, Values]] = []
    for at, step in enumerate(steps):
        while jumps and jumps[-1][0].offset == at:
            jump, first = jumps.pop()
            stack[-1] = np.where(is_true(first) == (jump.operation == op.OR), first, stack[-1])
        if step.operation < op.ADD:
            stack.append(np.full(count, float(step.number)) if step.operation == op.CONSTANT else _load(step, samples))
        elif step.operation < op.NOT:
            with np.errstate(all="ignore"):
                stack[-2:] = [_OPERATORS[step.operation](*stack[-2:]).astype(float)]
        elif step.operation == op.NOT:
            stack[-1] = np.where(is_true(stack[-1]), 0.0, 1.0)
        elif step.operation != op.END:
            jumps.append((step, stack.pop()))
    return stack[-1]


def _load(step: ParsedInstruction, samples: Mapping[Key, Values]) -> Values:
    values, name = samples[_key(step)], _memory_of(step)
    missing = 0.0 if step.operation in (op.REMEMBERS, op.COUNT) else math.nan
    return np.where(samples[name,], values, missing) if name else values
