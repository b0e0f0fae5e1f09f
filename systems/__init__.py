"""What happens each tick, and the API for writing more."""

from .blocks import changes, fluids, hazards, support  # noqa: F401  (declares the built-in reactions)
