"""What a reaction is: something that a block does when it is touched, landed on, used, washed or updated."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, dataclass_transform, overload

from ...ecs import Entity, Phase, layout_of, unknown
from ...ecs.jit.checks.access import Scope
from ...terrain.blocks.reactions import ReactionEntry, Trigger
from ..api.body import Body
from ..api.hooks import Hooked, register
from ..api.parameters import snake_case

T = TypeVar("T")

BY_BODIES = ("on_touch", "on_step", "on_land", "on_use")
ANY_TRIGGER = tuple(trigger.key for trigger in Trigger)

reactions: dict[str, "Reaction"] = {}


class Reaction(Hooked):
    parameters = {"react": ("self", "body", "block")}

    def __init__(
        self, cls: Any, on: Sequence[str], inline: bool = False, compiled: bool = True, name: str = ""
    ) -> None:
        if not hasattr(cls, "react"):
            raise TypeError(f"the reaction {cls.__name__} needs a method react(self, body, block)")
        self.on = [f"on_{key.removeprefix('on_')}" for key in ([on] if isinstance(on, str) else on)]
        for key in self.on:
            if key not in ANY_TRIGGER:
                raise unknown("trigger", key, ANY_TRIGGER)
        for first in cls.react.__code__.co_varnames[1:2]:
            cls.react.__annotations__.setdefault(first, Body)
        super().__init__(cls, name or snake_case(cls.__name__), {"react": cls.react}, compiled)
        if taken := layout_of(cls).fields.keys() & ReactionEntry.model_fields.keys():
            raise TypeError(f"every reaction takes the key {taken.pop()}, so {cls.__name__} cannot have such a field")
        self.inline = inline
        self.scope, self.phases = (Scope.OWN_ENTITY, (Phase.PHYSICS,)) if inline else (Scope.WORLD, ())

    @property
    def needs(self) -> list[type]:
        """The components that its view asks for, beyond those of every body."""
        return [cls for cls in self.view.__layout__.components if cls not in Body.__layout__.components]

    def driver(self) -> Callable[..., float]:
        react: Any = self.hooks["react"]
        flags = tuple(layout_of(cls).slot + 1 for cls in self.needs)  # where `peek` finds whether it has each
        is_choosy = bool(flags)

        def run(settings: Any, mob: Any) -> float:
            if is_choosy and mob.exists:
                for flag in flags:
                    if not mob.peek(flag, 1, 0) & 1:
                        return 0.0
            react(settings, mob, mob.reacting)
            return 0.0

        return run

    def answer(self, settings: Any, mob: Entity, *args: Any) -> float:
        if not mob.exists or all(map(mob.has, self.needs)):
            self.hooks["react"].py_func(settings, mob, mob.reacting)  # pyright: ignore[reportAttributeAccessIssue]
        return 0.0


@overload
def reaction(cls: type[T], /) -> type[T]: ...
@overload
def reaction(
    *, on: Sequence[str] = BY_BODIES, inline: bool = False, compiled: bool = True, name: str = ""
) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform()
def reaction(
    cls: Any = None, /, *, on: Sequence[str] = BY_BODIES, inline: bool = False, compiled: bool = True, name: str = ""
) -> Any:
    """Declare a reaction, which a block's TOML can then name in snake case. The class's fields are its parameters.

        @reaction
        class Launch:
            speed: float = 1.0

            def react(self, body: Mob, block: ReactingBlock) -> None:
                body.velocity.y = self.speed

    `body` is whatever set it off. Annotate it as `Mob` to pass over items and the like, or as `Body` to have
    them all. For `on_fall` and `on_impact` it is the falling block. For `on_wash` and `on_update` it is nobody: its
    `exists` is false, and it serves only to reach the terrain, `spawn` and the like.

    Args:
        on: The keys under which a block may name it. By default, "on_touch", "on_step", "on_land" and "on_use".
        inline: Run it in the middle of the body's move, perhaps on a thread, where it may write only to that body.
            By default, reactions run one at a time after all bodies have moved, so a block that changes itself
            reacts to only one of them.
        compiled: With False, `react` is plain Python, which is slower and can do anything.
        name: What TOML calls it. By default, the class's name in snake case.

    Raises:
        TypeError: It has no `react`, or a field is called `do`, `when`, `side` or `delay`.
        InputError: `on` names no trigger.
    """

    def declare(cls: type[T]) -> type[T]:
        register(reactions, Reaction(cls, on, inline, compiled, name))
        return cls

    return declare if cls is None else declare(cls)
