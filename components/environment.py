"""What the whole world shares: time of day, weather and rules."""

from enum import IntEnum

from ..ecs import Resource

DAY = 24_000
"""The length of a day and its night, in ticks."""
TICKS_PER_SECOND = 20
"""How many ticks make a second of play."""
TIMES = {"dawn": 23_000, "day": 1_000, "noon": 6_000, "dusk": 12_000, "night": 13_000, "midnight": 18_000}
"""The tick of the day that each named time stands for."""


class Weather(IntEnum):
    """What the sky is doing. Anything but `CLEAR` darkens it and puts out fire."""

    CLEAR = 0
    RAIN = 1
    THUNDER = 2
    SNOW = 3


class Difficulty(IntEnum):
    """How hard mobs are on players. On `PEACEFUL` no mob attacks one."""

    PEACEFUL = 0
    EASY = 1
    NORMAL = 2
    HARD = 3


class Environment(Resource):
    """The sky and the rules."""

    engine_only = ()

    time: float  # ticks into the day: 0 is sunrise, 6000 noon and 18000 midnight
    time_rate: float  # how far `time` moves in a tick
    sun_angle: float  # from the zenith, in turns
    darkening: int  # taken off sky light: 0 by day, 11 by night
    weather: Weather
    difficulty: Difficulty
    max_cramming: int  # how many others a mob can overlap unhurt; 0 for any number

    def __init__(self) -> None:
        self.time, self.time_rate = TIMES["noon"], 1.0
        self.difficulty, self.max_cramming = Difficulty.NORMAL, 24
