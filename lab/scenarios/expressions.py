"""The condition language, as checks speak it.

The lab takes its own readings (functions, and fields that a rotation changes), writes them to a component, and
has the engine evaluate a condition in which that component's fields stand in for them.
"""

import ast
import inspect
import warnings
from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...ecs import InputError, component, layout_of, unknown
from ...systems.conditions.parser import MAX_LENGTH, parse
from .readings import FUNCTIONS, TURNED_FIELDS, Reading
from .scenario_world import ScenarioScope, ScenarioWorld

MAX_READINGS = 16
_SLOTS = [f"r{number}" for number in range(MAX_READINGS)]
Readings = component(
    type("Readings", (), {"__annotations__": dict.fromkeys(_SLOTS, float), "__doc__": "The lab's working space."})
)


class Expression:
    """A condition that has been checked. It remembers its totals, so each use of one needs its own."""

    def __init__(self, text: str, scope: ScenarioScope) -> None:
        rewriter = _Rewriter(scope)
        self.text = rewriter.rewrite(text)
        self._readings = [reading for _, reading in rewriter.readings.values()]
        parse(self.text, scope.memories)

    def values(self, stage: ScenarioWorld, entities: list[int]) -> NDArray[np.float64]:
        """Call it once a tick, since each call adds to the totals of these entities."""
        if not entities:
            return np.zeros(0)
        if self._readings:
            records = layout_of(Readings).zeros(len(entities))
            for slot, reading in zip(_SLOTS, self._readings, strict=False):
                records[slot] = reading(stage, entities)
            # Straight to the table, since the world's cached queries have no reason to go.
            stage.world.storage.table(layout_of(Readings)).write(stage.rows(entities), records)
        return stage.evaluate(self.text, entities)

    def holds(self, stage: ScenarioWorld, entities: list[int]) -> list[bool]:
        return (np.abs(self.values(stage, entities)) > 0).tolist()


def _total(term: Expression) -> Reading:
    sums: dict[int, float] = defaultdict(float)

    def read(stage: ScenarioWorld, entities: list[int]) -> NDArray[Any]:
        for entity, value in zip(entities, term.values(stage, entities).tolist(), strict=True):
            sums[entity] += value
        return np.array([sums[entity] for entity in entities])

    return read


class _Rewriter(ast.NodeTransformer):
    def __init__(self, scope: ScenarioScope) -> None:
        self.scope = scope
        self.readings: dict[str, tuple[str, Reading]] = {}  # the slot of each, by its text

    def rewrite(self, text: str) -> str:
        """Text that cannot be read is left as it is, for the engine's parser to say why."""
        if len(text) > MAX_LENGTH:
            return text
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.unparse(self.visit(ast.parse(" ".join(text.split()), mode="eval")))
        except InputError:
            raise
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return text

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        name = ast.unparse(node).lower()
        if name in TURNED_FIELDS:
            return self._stand_in(name, TURNED_FIELDS[name])
        if any(name.endswith(f".{field}") for field in TURNED_FIELDS):
            raise InputError(f"{name} would change with the rotation; check that entity itself, or use distance()")
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = ast.unparse(node.func).lower()
        if name == "total":
            if len(node.args) != 1 or node.keywords:
                raise InputError("total takes one expression, as in total(just.turned)")
            return self._stand_in(ast.unparse(node), _total(Expression(ast.unparse(node.args[0]), self.scope)))
        if name not in FUNCTIONS:
            raise unknown("function", name, [*FUNCTIONS, "total"])
        try:
            arguments = [ast.literal_eval(argument) for argument in node.args]
            inspect.signature(FUNCTIONS[name]).bind(self.scope, *arguments, **{str(k.arg): 0 for k in node.keywords})
        except (TypeError, ValueError):
            wanted = 'a point or a "name"' if name == "distance" else "a cell, or two"
            raise InputError(f"{name} takes {wanted}, as in {name}([1, 0, 2])") from None
        return self._stand_in(ast.unparse(node), FUNCTIONS[name](self.scope, *arguments))

    def _stand_in(self, text: str, reading: Reading) -> ast.expr:
        if text not in self.readings:
            if len(self.readings) == MAX_READINGS:
                raise InputError(f"a condition can have {MAX_READINGS} different functions and coordinates")
            self.readings[text] = (_SLOTS[len(self.readings)], reading)
        return ast.Attribute(ast.Name("readings"), self.readings[text][0])
