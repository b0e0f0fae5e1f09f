"""Puts the values of a refusal, and of a condition that is false, into words."""

import ast
import math
import string
from collections.abc import Iterator
from enum import IntEnum
from typing import Any

from ...components import Kind, Name
from ...ecs import Entity, symbol_name
from ...systems.api.memories import Holds
from ...systems.conditions.parser import dotted, sort_of, syntax
from ...systems.sensing.poi_index import site_kinds
from ...systems.sensing.targeting import DETAIL, Rejection
from ..spawner import Spawner

MOST_NAMES = 4  # of a list

_REJECTIONS = {
    Rejection.GONE: "is dead or gone",
    Rejection.ITSELF: "is the mob itself",
    Rejection.PROTECTED: "is invulnerable or lying low",
    Rejection.NOT_IN_SURVIVAL: "is not in survival mode",
    Rejection.PEACEFUL: "cannot be attacked on peaceful",
    Rejection.ALLY: "is an ally",
    Rejection.BANNED: "is among those that it cannot_attack",
    Rejection.PASSENGER: "is its passenger",
    Rejection.NOT_HOLDING: "holds no {:names}",
    Rejection.UNNOTICED: "is too far off to notice",
    Rejection.CONDITION: "fails the condition {:condition}",
    Rejection.BLIND: "cannot be seen while {:condition}",
    Rejection.OUT_OF_SIGHT: "is out of sight",
}


class Wording(string.Formatter):
    """Formats the text of a refusal for one mob. `Body.refuse` lists the formats."""

    def __init__(self, spawner: Spawner, entity: int) -> None:
        self.spawner, self.world, self.linker, self.entity = spawner, spawner.world, spawner.linker, entity

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Entity):
            return self._entity(value, format_spec == "kind")
        if isinstance(value, tuple):
            return ", ".join(map(number, value))
        if isinstance(value, str):
            return value
        match format_spec:
            case "":
                return number(value)
            case "name":
                return symbol_name(value)
            case "names" | "items":
                return either(self.linker.names_at(int(value))) or ("item" if format_spec == "items" else "listed kind")
            case "kinds":
                return either(self.linker.kinds_at(int(value)))
            case "site":
                return list(site_kinds())[int(value)]
            case "condition":
                return self.linker.texts.get(int(value), "")
            case "failed":
                return self.failed(self.linker.texts[int(value)])
            case "rejection":
                return self.format(_REJECTIONS[Rejection(value % DETAIL)], value // DETAIL)
            case _:
                return format(int(value) if format_spec.endswith("d") else value, format_spec)

    def _entity(self, view: Entity, only_kind: bool) -> str:
        if not view.exists:
            return "the one that it remembers"
        entity = int(self.world.storage.ids[view.row])
        kind = str(self.world.get(entity, Kind).name)
        if only_kind:
            return kind
        return f"{kind} {self.world.get(entity, Name).text}" if self.world.has(entity, Name) else f"{kind} #{entity}"

    def failed(self, text: str) -> str:
        """The part of a condition that is false, with the values in it: `health < 0.5 (health is 1)`."""
        tree = syntax(text)
        parts = tree.values if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And) else [tree]
        culprit = next((part for part in parts if not abs(self._value(part)) > 0), None)
        if culprit is None:
            return f"{text} (when it was last tried; it holds now)"
        return self.with_values(text if culprit is tree else ast.unparse(culprit), holds=False)

    def with_values(self, text: str, holds: bool = True) -> str:
        """A condition, and then the value of each name in it."""
        tree = syntax(text)
        if holds and isinstance(tree.operand if isinstance(tree, ast.UnaryOp) else tree, ast.Name):
            return text  # One name speaks for itself.
        values = dict.fromkeys(self._stated(*leaf) for leaf in _leaves(tree, True))
        return f"{text} ({', '.join(values)})" if values else text

    def _value(self, node: ast.expr) -> float:
        return self.spawner.condition(ast.unparse(node)).value(self.world, self.entity)

    def _stated(self, node: ast.expr, is_truth: bool) -> str:
        name, (first, *rest), value = ast.unparse(node), dotted(node), self._value(node)
        holds, sort = self.linker.memories.get(first), sort_of(name, self.linker.memories)
        if holds and holds not in (Holds.NUMBER, Holds.NAME) and not self._value(ast.Name(first)) > 0:
            return f"it remembers no {first}"
        if math.isnan(value):
            return f"it remembers no {first}" if holds and not rest else f"{name} has no value"
        if holds and holds not in (Holds.NUMBER, Holds.NAME) and not rest:
            return f"it remembers {first}"
        if sort is str:
            return f"{name} is {symbol_name(int(value)) or 'empty'}"
        if issubclass(sort, IntEnum):
            return f"{name} is {sort(int(value)).name.lower()}"
        return f"{name} is {str(bool(value)).lower() if is_truth and value in (0, 1) else number(value, 2)}"


def number(value: float, digits: int = 1) -> str:
    """To a tenth, but a small one keeps two figures."""
    return f"{value:.2g}" if abs(value) < 1 else f"{value:.{digits}f}".rstrip("0").rstrip(".")


def either(names: list[str]) -> str:
    """Such as "cod, salmon or squid". A long list is cut short."""
    shown = names if len(names) <= MOST_NAMES else [*names[: MOST_NAMES - 1], f"{len(names) - MOST_NAMES + 1} others"]
    return " or ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def _leaves(node: ast.AST, is_truth: bool) -> Iterator[tuple[ast.expr, bool]]:
    """Each name, and whether it stands for a truth and not for a number."""
    if isinstance(node, ast.Name | ast.Attribute):
        if dotted(node) not in (["true"], ["false"]):
            yield node, is_truth
        return
    is_logic = isinstance(node, ast.BoolOp) or (isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not))
    for child in ast.iter_child_nodes(node):
        yield from _leaves(child, is_logic)
