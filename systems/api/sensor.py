"""What a sensor is: something that looks at the world now and then, and writes memory."""

from collections.abc import Callable
from typing import Any, TypeVar, dataclass_transform, overload

from .hooks import Hooked, register
from .parameters import snake_case

T = TypeVar("T")

sensors: dict[str, "Sensor"] = {}


class Sensor(Hooked):
    parameters = {"sense": ("self", "mob")}

    def __init__(self, cls: Any, scan_rate: int, compiled: bool = True) -> None:
        if not hasattr(cls, "sense"):
            raise TypeError(f"the sensor {cls.__name__} needs a method sense(self, mob)")
        if scan_rate < 1:
            raise ValueError(f"scan_rate must be 1 or more, not {scan_rate}")
        super().__init__(cls, snake_case(cls.__name__), {"sense": cls.sense}, compiled)
        self.scan_rate = scan_rate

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
def sensor(*, scan_rate: int = 20, compiled: bool = True) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform()
def sensor(cls: Any = None, /, *, scan_rate: int = 20, compiled: bool = True) -> Any:
    """Declare a sensor. The class's fields are its parameters, and `sense(self, mob: Mob)` does the looking."""

    def declare(cls: type[T]) -> type[T]:
        register(sensors, Sensor(cls, scan_rate, compiled))
        return cls

    return declare if cls is None else declare(cls)
