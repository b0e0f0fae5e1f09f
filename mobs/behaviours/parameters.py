"""Types of parameter that several behaviours take."""

from typing import Annotated, TypeAlias

from annotated_types import Interval

Count: TypeAlias = Annotated[int, Interval(ge=1, le=255)]
Points: TypeAlias = Annotated[float, Interval(ge=0, le=1e9)]
Radius: TypeAlias = Annotated[int, Interval(ge=0, le=256)]
