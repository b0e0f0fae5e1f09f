"""What a sensor is: something that looks at the world now and then, and writes memory."""

from collections.abc import Callable
from typing import Any, TypeVar, dataclass_transform

from .parameters import Part, snake_case

T = TypeVar("T")

sensors: dict[str, "Sensor"] = {}


class Sensor(Part):
    def __init__(self, cls: Any, scan_rate: int) -> None:
        super().__init__(cls, snake_case(cls.__name__), {"sense": cls.sense})
        self.scan_rate = scan_rate

    def driver(self) -> Callable[..., float]:
        sense = self.hooks["sense"]

        def run(settings: Any, mob: Any) -> float:
            sense(settings, mob)
            return 0.0

        return run


@dataclass_transform()
def sensor(*, scan_rate: int = 20) -> Callable[[type[T]], type[T]]:
    """Declare a sensor. The class's fields are its parameters, and `sense(self, mob: Mob)` is compiled."""

    def declare(cls: type[T]) -> type[T]:
        declared = Sensor(cls, scan_rate)
        sensors[declared.name] = declared
        return cls

    return declare
