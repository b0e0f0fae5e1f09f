"""A condition that Python asks about. It has code of its own, so asking leaves the species' tables as they are."""

from collections.abc import Mapping
from typing import Any

from ...ecs import Callback, World, layout_of
from ..api.memories import Holds
from ..api.mob import Mob
from ..species_registry import Instruction
from .machine import run_code
from .parser import parse


class StandaloneCondition:
    """Making one compiles the facts that it names."""

    def __init__(self, text: str, memories: Mapping[str, Holds]) -> None:
        steps = parse(text.strip() or "true", memories)
        self._views = {Mob, *(step.fact.view for step in steps if step.fact)}
        self.users_kernels = [step.fact.kernel for step in steps if step.fact and not step.fact.ours]
        self._compiled = [kernel.up_to_date for kernel in self.users_kernels]
        self.code = layout_of(Instruction).pack_all(
            step.instruction(step.fact.bind(step.fact.settings()) if step.fact else Callback(), 0) for step in steps
        )

    @property
    def is_stale(self) -> bool:
        """Whether a constant of a user's fact has changed since it was made."""
        return any(kernel.up_to_date is not old for kernel, old in zip(self.users_kernels, self._compiled, strict=True))

    def view(self, world: World, entity: int | None = None) -> Any:
        """What to hand to `run_code`. The world is given the resources that the facts need."""
        for view in self._views:
            world.view(view)
        return world.view(Mob, entity)

    def value(self, world: World, entity: int) -> float:
        return run_code(self.view(world, entity), self.code, 0)
