"""Finds conditions that can never hold, by trying every case that their comparisons can tell apart."""

import ast
import itertools
import math
import operator
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from ...ecs import InputError
from ...schema.toml import normal_name
from .parser import dotted, links_of, syntax

MAX_CASES = 4096  # with more, a condition is taken to be possible

Bounds: TypeAlias = Mapping[str, tuple[float, float]]
Case: TypeAlias = dict[str, Any]

_TESTS = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: lambda a, b: a == a and b == b and a != b,  # Nothing is true of a missing value.
}
_OPPOSITES = {"night": "day"}


def can_hold(texts: list[str], bounds: Bounds, unless: str = "") -> bool:
    """False only if some conditions are never all true while `unless` is false. `bounds` limits named values."""
    cases = _Cases()
    try:
        tests = [cases.test(syntax(text)) for text in texts if text.strip()]
        spoiler = cases.test(syntax(unless or "false"))
    except (InputError, RecursionError, OverflowError):
        return True  # The parser has its own complaint.
    choices = {name: _values(marks, bounds.get(name)) for name, marks in cases.marks.items()}
    if math.prod(map(len, choices.values())) > MAX_CASES:
        return True
    every = (dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values()))
    return any(all(test(case) for test in tests) and not spoiler(case) for case in every)


def _values(marks: set[Any], bounds: tuple[float, float] | None) -> list[Any]:
    """One at each mark, and one in each gap between them."""
    numbers = [mark for mark in marks if not isinstance(mark, str)]
    near = {value for n in numbers for value in (math.nextafter(n, -math.inf), n, math.nextafter(n, math.inf))}
    words = [mark for mark in marks if isinstance(mark, str)]
    if bounds and not words:
        return [value for value in {*near, *bounds} if bounds[0] <= value <= bounds[1]]
    return [*near, *words, *["\0"] * bool(words), math.nan]


class _Cases:
    """Turns a tree into a test of a case. Whatever is not a name against a constant is a truth of its own."""

    def __init__(self) -> None:
        self.marks: dict[str, set[Any]] = {}

    def test(self, node: ast.expr) -> Callable[[Case], bool]:
        match node:
            case ast.BoolOp(op=joint, values=values):
                tests, combine = [self.test(value) for value in values], all if isinstance(joint, ast.And) else any
                return lambda case: combine(test(case) for test in tests)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                inner = self.test(operand)
                return lambda case: not inner(case)
            case ast.Name(id=name) if name.lower() in _OPPOSITES:
                return self.test(ast.UnaryOp(ast.Not(), ast.Name(_OPPOSITES[name.lower()])))
            case ast.Compare(ops=[_, _, *_]):
                return self.test(ast.BoolOp(ast.And(), links_of(node)))
            case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in _TESTS:
                marks = [mark for side in (left, right) if (mark := _constant(side)) is not None]
                sides = [self._value(side, marks) for side in (left, right) if marks]
                if sides and all(sides):
                    return lambda case: _compared(_TESTS[type(op)], *(side(case) for side in sides if side))
        if value := self._value(node, [0]):
            return lambda case: _compared(_TESTS[ast.NotEq], value(case), 0)
        self.marks[key := ast.dump(node)] = {"yes"}
        return lambda case: case[key] == "yes"

    def _value(self, node: ast.expr, marks: list[Any]) -> Callable[[Case], Any] | None:
        if (constant := _constant(node)) is not None:
            return lambda _: constant
        if not isinstance(node, ast.Name | ast.Attribute):
            return None
        self.marks.setdefault(name := ".".join(dotted(node)), set()).update(marks)
        return lambda case: case[name]


def _compared(test: Callable[[Any, Any], bool], a: Any, b: Any) -> bool:
    if isinstance(a, str) != isinstance(b, str) and test is not _TESTS[ast.NotEq]:
        return False
    return test(a, b)


def _constant(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value=str(text)):
            return normal_name(text) or 0.0
        case ast.Constant(value=int(number) | float(number)):
            return float(number)
        case ast.Name(id=name) if name.lower() in ("true", "false"):
            return float(name.lower() == "true")
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(number) | float(number))):
            return -float(number)
    return None
