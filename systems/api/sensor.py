"""What a sensor is: something that looks at the world now and then, and writes memory."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, dataclass_transform, overload

from ...ecs import Phase
from .declarations import Declarations, Need
from .hooks import Hooked, register
from .parameters import snake_case

T = TypeVar("T")

sensors: dict[str, "Sensor"] = {}


class Sensor(Hooked):
    parameters = {"sense": ("self", "mob")}
    phases = (Phase.SENSE,)

    def __init__(self, cls: Any, scan_rate: int, compiled: bool, name: str, declared: Declarations) -> None:
        if not hasattr(cls, "sense"):
            raise TypeError(f"the sensor {cls.__name__} needs a method sense(self, mob)")
        if scan_rate < 1:
            raise ValueError(f"scan_rate must be 1 or more, not {scan_rate}")
        super().__init__(cls, name or snake_case(cls.__name__), {"sense": cls.sense}, compiled)
        self.scan_rate, self.declared = scan_rate, declared

    def driver(self) -> Callable[..., float]:
        sense = self.hooks["sense"]

        def run(settings: Any, mob: Any) -> float:
            sense(settings, mob)
            return 0.0

        return run

    def answer(self, settings: Any, mob: Any, *args: Any) -> float:
        self.hooks["sense"].py_func(settings, mob)
        return 0.0


@overload
def sensor(cls: type[T], /) -> type[T]: ...
@overload
def sensor(
    *,
    scan_rate: int = 20,
    needs: Sequence[Need] = (),
    reads: Sequence[int | str] = (),
    writes: Sequence[int | str] = (),
    name: str = "",
    known_as: str = "",
    compiled: bool = True,
) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform()
def sensor(cls: Any = None, /, *, scan_rate: int = 20, compiled: bool = True, name: str = "", **declared: Any) -> Any:
    """Declare a sensor. The class's fields are its parameters, and `sense(self, mob: Mob)` does the looking.

        CROWD = memory("crowd", Holds.NUMBER)

        @sensor(scan_rate=10, writes=[CROWD])
        class Crowding:
            range: Distance = 4.0

            def sense(self, mob: Mob) -> None:
                mob.remember(CROWD, mob.count_near(mob.kind.name, mob.feet, self.range, 100))

    Two static methods are optional. `memory_bounds(keys)` is given the parameters as a file writes them, and tells
    `mobkit check` which situations can arise. It returns a dict by the names of memories: for a number, the least and
    the most that it can be, and for a flag, a condition that holds whenever that is set. `report_beliefs(world)`
    returns a list of `Belief`, for `sim.beliefs()`. `explain` shows those that are named after a memory which one of
    the sensor's parameters declares.

    Args:
        scan_rate: The default number of ticks between scans. Each mob starts at its own point in the cycle.
        needs: As for `behaviour`, as are `reads`, `writes`, `name`, `known_as` and `compiled`.

    Raises:
        TypeError: It has no method `sense`.
        ValueError: `scan_rate` is less than 1.
    """

    def declare(cls: type[T]) -> type[T]:
        register(sensors, Sensor(cls, scan_rate, compiled, name, Declarations.of(**declared)))
        return cls

    return declare if cls is None else declare(cls)
