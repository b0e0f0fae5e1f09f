"""Types of parameter that several of the shipped reactions take."""

from typing import Annotated, TypeAlias

import numpy as np
from annotated_types import Interval

from ...schema.toml import Names
from ..api.parameters import Linked

Count: TypeAlias = Annotated[int, np.int32, Interval(ge=0, le=255)]
# Written as properties. Stored as a list in the registry: the block's states with each mix of their values.
Variants: TypeAlias = Annotated[int, np.int32, Linked(Names, "block_states")]
