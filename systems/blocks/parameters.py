"""Types of parameter that several of the shipped reactions take."""

from typing import Annotated, TypeAlias

import numpy as np
from annotated_types import Interval

from ...schema.toml import Name, Names
from ..api.parameters import Linked

Points: TypeAlias = Annotated[float, Interval(ge=0, le=1e9)]  # of health
Count: TypeAlias = Annotated[int, np.int32, Interval(ge=0, le=255)]
Cause: TypeAlias = Annotated[int, np.int32, Linked(Name, "cause")]  # of damage, as a symbol
Effect: TypeAlias = Annotated[int, np.int32, Linked(Name, "effect")]
Item: TypeAlias = Annotated[int, np.int32, Linked(Name, "item")]
# Written as properties. Stored as a list in the registry: the block's states with each mix of their values.
Variants: TypeAlias = Annotated[int, np.int32, Linked(Names, "block_states")]
