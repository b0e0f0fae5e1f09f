"""What passes between the systems that end a night."""

from ..ecs import request
from .environment import TIMES


@request
class SkipNight:
    """Every player is fast asleep. The system `skip_night` sets the time and wakes them.

    A system that runs between `sleep` and `skip_night` can take the request to prevent that, or send it on.
    """

    time: float = float(TIMES["dawn"])  # the tick of the day at which they wake
