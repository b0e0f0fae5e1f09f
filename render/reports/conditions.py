"""The conditions that refuse or hold an action, as a reader would say them."""

import ast
from collections.abc import Mapping

from ...ecs import InputError
from ...systems.api.memories import Holds
from ...systems.conditions.parser import dotted, syntax

_RELATIONS = {ast.Lt: "under", ast.LtE: "at most", ast.Gt: "over", ast.GtE: "at least", ast.NotEq: "not"}


def condition_in_words(condition: str, memories: Mapping[str, Holds]) -> str:
    """What is already in words, such as "it is cooling down", stays as it is."""
    try:
        return _said(syntax(condition), memories)
    except InputError:
        return condition


def _said(node: ast.expr, memories: Mapping[str, Holds]) -> str:
    """A part that has no plainer form, such as a sum, is left as it was written."""

    def part(inner: ast.expr) -> str:
        return f"({_said(inner, memories)})" if isinstance(inner, ast.BoolOp) else _said(inner, memories)

    match node:
        case ast.Name(id=name):
            return name.replace("_", " ")
        case ast.Attribute(value=owner, attr=name):
            return f"{part(owner)}'s {name.replace('_', ' ')}"
        case ast.BoolOp(op=operator, values=values):
            return (" and " if isinstance(operator, ast.And) else " or ").join(map(part, values))
        case ast.UnaryOp(op=ast.Not(), operand=ast.Name(id=name)) if name.endswith(("ible", "able")):
            *subject, quality = name.split("_")
            return " ".join([*subject, "not", quality])
        case ast.UnaryOp(op=ast.Not(), operand=ast.Name() | ast.Attribute() | ast.BoolOp() as operand):
            return f"{'no' if _is_thing(operand, memories) else 'not'} {part(operand)}"
        case ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]):
            return f"{part(left)} is {part(right)}"
        case ast.Compare(left=left, ops=[ast.In()], comparators=[ast.List(elts=choices)]):
            return f"{part(left)} is one of {', '.join(map(part, choices))}"
        case ast.Compare(left=left, ops=[operator], comparators=[right]) if type(operator) in _RELATIONS:
            if isinstance(left, ast.Attribute) and left.attr == "distance" and isinstance(right, ast.Constant):
                return f"{_RELATIONS[type(operator)]} {right.value} blocks from {part(left.value)}"
            return f"{part(left)} is {_RELATIONS[type(operator)]} {part(right)}"
        case _:
            return ast.unparse(node)


def _is_thing(node: ast.expr, memories: Mapping[str, Holds]) -> bool:
    """Whether it names a memory that holds something, and is no mere flag."""
    return isinstance(node, ast.Name) and memories.get(dotted(node)[0], Holds.FLAG) is not Holds.FLAG
