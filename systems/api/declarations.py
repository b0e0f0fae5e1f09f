"""What a behaviour or a sensor says that it uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

from ...ecs import symbol_name

Need: TypeAlias = type | int | str  # a component, or a memory by its symbol or its name


@dataclass(frozen=True)
class Declarations:
    """Memories are held by name."""

    components: tuple[type, ...] = ()
    needs: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()  # those that it needs, too
    writes: tuple[str, ...] = ()
    known_as: str = ""

    @classmethod
    def of(
        cls, needs: Sequence[Need] = (), reads: Sequence[Need] = (), writes: Sequence[Need] = (), known_as: str = ""
    ) -> Self:
        needs, reads, writes = ([given] if isinstance(given, Need) else given for given in (needs, reads, writes))
        components = tuple(need for need in needs if isinstance(need, type))
        for component in components:
            if getattr(getattr(component, "__layout__", None), "role", None) != "component":
                raise TypeError(f"`needs` takes memories and classes declared with @component, not {component!r}")
        return cls(components, _names(needs), _names([*needs, *reads]), _names(writes), known_as)


def _names(given: Sequence[Need]) -> tuple[str, ...]:
    return tuple(each if isinstance(each, str) else symbol_name(each) for each in given if not isinstance(each, type))
