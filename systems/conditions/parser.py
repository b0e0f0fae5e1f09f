"""Turns the text of a condition into instructions."""

import ast
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, cast, get_args

from ...components import Controls, Gaze, Goals, Memory, Pose, Route, Utility
from ...components.brain import Agenda, Brain
from ...ecs import Callback, Identity, InputError, layout_of, symbol, unknown
from ...ecs.declarations.fields import Named
from ...ecs.declarations.records import components_by_any_name
from ...schema.toml import normal_name
from ..api.fact import Fact, facts
from ..api.memories import Holds
from ..api.parameters import snake_case
from ..species_registry import Instruction
from . import machine as op

MAX_LENGTH = 2000
MAX_NESTING = op.MAX_DEPTH - 2

_ARITHMETIC = {ast.Add: op.ADD, ast.Sub: op.SUBTRACT, ast.Mult: op.MULTIPLY, ast.Div: op.DIVIDE}
_ORDERINGS = {ast.Lt: op.LESS, ast.LtE: op.AT_MOST, ast.Gt: op.MORE, ast.GtE: op.AT_LEAST}
_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")  # as a word processor bends them
_ALIASES = {"target": "attack_target"}
# Minds change these while other mobs think, so reading them of another mob would depend on timing.
# What a mob writes as it thinks, and another therefore may not read.
PRIVATE_COMPONENTS = (Agenda, Brain, Controls, Gaze, Goals, Identity, Memory, Pose, Route, Utility)


@dataclass
class ParsedInstruction:
    """An instruction whose fact is not yet compiled, and whose jumps count from the start of its condition."""

    operation: int
    subject: int = 0
    slot: int = 0
    size: int = 0
    offset: int = 0
    number: float = 0.0
    fact: Fact | None = None

    def instruction(self, fact: Callback, start: int) -> Instruction:
        """As it is run, in a condition that starts at some place in the code."""
        offset = self.offset + start * (self.operation in (op.AND, op.OR))
        return Instruction(fact, self.operation, self.subject, self.slot, self.size, offset, self.number)


def parse(text: str, memories: Mapping[str, Holds], on_other: bool = False) -> list[ParsedInstruction]:
    """The steps of a condition. With `on_other`, it is about someone whom the mob only sees."""
    parser = _Parser(memories, on_other)
    parser.value(syntax(text), 0)
    return [*parser.steps, ParsedInstruction(op.END)]


def sort_of(text: str, memories: Mapping[str, Holds]) -> type:
    """What an expression gives: float, str for a name, or an enum."""
    return _Parser(memories, False).value(syntax(text), 0)


def syntax(text: str) -> ast.expr:
    """The tree of a condition, before any name in it is looked up."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"a condition can be {MAX_LENGTH} characters long")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(" ".join(text.lower().translate(_QUOTES).split()), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        advice = "; use == to compare, and the words and, or, not" if set(text) & set("=&|!") else ""
        raise InputError(
            f"cannot read the condition {text[:80]!r}: {getattr(error, 'msg', 'too deep')}{advice}"
        ) from None


class _Parser:
    """Methods that push a value return its sort: float, str for a name, or an enum."""

    def __init__(self, memories: Mapping[str, Holds], on_other: bool) -> None:
        self.memories, self.on_other = memories, on_other
        self.steps: list[ParsedInstruction] = []

    def value(self, node: ast.expr, depth: int, like: Any = str) -> Any:
        if depth > MAX_NESTING:
            raise InputError(f"a condition can nest {MAX_NESTING} deep")
        match node:
            case ast.Constant(value=str(text)):
                return self._word(normal_name(text), like)
            case ast.Constant(value=int(number) | float(number)) if abs(number) < 1e300:
                self.steps.append(ParsedInstruction(op.CONSTANT, number=number))
            case ast.Name() | ast.Attribute():
                return self._name(dotted(node))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                self.value(operand, depth + 1)
                self.steps.append(ParsedInstruction(op.NOT))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                self._binary(ast.Constant(0), op.SUBTRACT, operand, depth)
            case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _ARITHMETIC:
                self._binary(left, _ARITHMETIC[type(operator)], right, depth)
            case ast.BoolOp(op=operator, values=values):
                self._chain(op.AND if isinstance(operator, ast.And) else op.OR, values, depth)
            case ast.Compare(left=left, ops=[operator], comparators=[right]):
                self._compare(left, operator, right, depth)
            case ast.Compare():
                self._chain(op.AND, links_of(node), depth)
            case _:
                raise InputError(
                    f"a condition cannot contain {type(node).__name__}; it has names, numbers and operators"
                )
        return float

    def _chain(self, operation: int, nodes: list[ast.expr], depth: int) -> None:
        jumps = [ParsedInstruction(operation) for _ in nodes[1:]]
        self.value(nodes[0], depth + 1)
        for jump, node in zip(jumps, nodes[1:], strict=True):
            self.steps.append(jump)
            self.value(node, depth + 1)
        for jump in jumps:
            jump.offset = len(self.steps)

    def _binary(self, left: ast.expr, operation: int, right: ast.expr, depth: int) -> None:
        if (self.value(left, depth + 1), self.value(right, depth + 1)) != (float, float):
            raise InputError("names can only be compared with ==, != and in")
        self.steps.append(ParsedInstruction(operation))

    def _compare(self, left: ast.expr, operator: ast.cmpop, right: ast.expr, depth: int) -> None:
        if type(operator) in _ORDERINGS:
            self._binary(left, _ORDERINGS[type(operator)], right, depth)
        elif isinstance(operator, ast.Eq | ast.NotEq):
            if isinstance(left, ast.Constant):
                left, right = right, left
            sort = self.value(left, depth + 1)
            if self.value(right, depth + 1, sort) is not sort:
                raise InputError("a name cannot be compared with a number")
            self.steps.append(ParsedInstruction(op.EQUAL if isinstance(operator, ast.Eq) else op.UNEQUAL))
        elif isinstance(operator, ast.In | ast.NotIn) and isinstance(right, ast.List | ast.Tuple) and right.elts:
            if not isinstance(left, ast.Name | ast.Attribute):
                raise InputError("`in` needs a fact, a memory or a field on its left")
            join, test = (op.OR, ast.Eq()) if isinstance(operator, ast.In) else (op.AND, ast.NotEq())
            self._chain(join, [ast.Compare(left, [test], [choice]) for choice in right.elts], depth)
        else:
            raise InputError("compare with <, <=, >, >=, ==, != or `in [...]`")

    def _word(self, word: str, like: Any) -> Any:
        if not issubclass(like, IntEnum):
            self.steps.append(ParsedInstruction(op.CONSTANT, number=symbol(word)))
            return str
        if word.upper() not in like.__members__:
            raise unknown(like.__name__.lower(), word, map(str.lower, like.__members__))
        self.steps.append(ParsedInstruction(op.CONSTANT, number=like[word.upper()]))
        return like

    def _name(self, path: list[str]) -> Any:
        first = path[0]
        if path in (["true"], ["false"]):
            step, sort = ParsedInstruction(op.CONSTANT, number=first == "true"), float
        elif first in self.memories and not self.on_other:
            step, sort = self._memory(first, path[1:])
        else:
            step, sort = self._property(path, self.on_other, [] if self.on_other else [*self.memories, *_ALIASES])
        self.steps.append(step)
        return sort

    def _memory(self, name: str, rest: list[str]) -> tuple[ParsedInstruction, Any]:
        holds = self.memories[name]
        own = ParsedInstruction(op.REMEMBERS, slot=layout_of(Memory).slot, offset=symbol(name))
        if holds in (Holds.ENTITIES, Holds.CELLS) and rest == ["count"]:
            return replace(own, operation=op.COUNT), float
        if holds in (Holds.CELL, Holds.CELLS) and rest:
            operations = {"distance": op.CELL_DISTANCE, "visible": op.CELL_VISIBLE, "block": op.CELL_BLOCK}
            if ".".join(rest) not in operations:
                raise unknown(f"property of {name}", ".".join(rest), list(operations))
            return replace(own, operation=operations[rest[0]]), str if rest == ["block"] else float
        if holds in (Holds.ENTITY, Holds.ENTITIES):
            relations = {(): op.EXISTS, ("distance",): op.DISTANCE, ("visible",): op.VISIBLE}
            if tuple(rest) in relations:
                step, sort = ParsedInstruction(relations[tuple(rest)]), float
            else:
                step, sort = self._property(rest, True, ["distance", "visible"])
            step.subject = symbol(name)
            return step, sort
        if rest:
            raise InputError(f"the memory {name} holds a {holds.value}, which has no {rest[0]!r}")
        operation = op.RECALL if holds in (Holds.NUMBER, Holds.NAME) else op.REMEMBERS
        return replace(own, operation=operation), str if holds is Holds.NAME else float

    def _property(self, path: list[str], of_other: bool, also_known: list[str]) -> tuple[ParsedInstruction, Any]:
        """A fact, or a field of a component."""
        named = {snake_case(name): cls for name, cls in components_by_any_name().items()}
        if len(path) == 1 and path[0] in facts:
            fact = facts[path[0]]
            needed = fact.view.__layout__.components[-1]  # It stands for all that the view names.
            return ParsedInstruction(op.FACT, slot=layout_of(needed).slot, fact=fact), _sort(fact.result)
        if len(path) != 2 or path[0] not in named:
            fields = [f"{name}.{field}" for name, cls in named.items() for field in layout_of(cls).fields]
            raise unknown("fact", ".".join(path), [*facts, *also_known, *fields])
        layout = layout_of(named[path[0]])
        field = layout.fields.get(path[1])
        if field is None or not field.is_scalar:
            raise unknown(f"field of {path[0]}", path[1], [name for name, f in layout.fields.items() if f.is_scalar])
        if of_other and layout.cls in PRIVATE_COMPONENTS:
            raise InputError(f"a mob cannot see another's {path[0]}")
        size = field.dtype.itemsize
        operation = op.INTEGER if field.dtype.kind != "f" else op.FLOAT32 if size == 4 else op.FLOAT64
        offset = cast(Any, layout.dtype.fields)[field.name][1]
        return ParsedInstruction(operation, 0, layout.slot, layout.dtype.itemsize, offset, size), _sort(field.hint)


def links_of(chain: ast.Compare) -> list[ast.expr]:
    """`a < b < c` as `a < b` and `b < c`."""
    links = zip([chain.left, *chain.comparators], chain.ops, chain.comparators, strict=False)
    return [ast.Compare(left, [operator], [right]) for left, operator, right in links]


def dotted(node: ast.expr) -> list[str]:
    """The parts of a name, such as `target.health`."""
    path: list[str] = []
    while isinstance(node, ast.Attribute):
        path.insert(0, node.attr.lower())
        node = node.value
    if not isinstance(node, ast.Name):
        raise InputError("a dot must follow the name of a component or a memory")
    return [_ALIASES.get(node.id.lower(), node.id.lower()), *path]


def _sort(hint: Any) -> Any:
    if Named in get_args(hint):
        return str
    return hint if isinstance(hint, type) and issubclass(hint, IntEnum) else float
