"""The time of day, the weather, and sleeping."""

import math

from ... import components as c
from ...ecs import InputError, symbol, unknown
from ...schema.toml import normal_name
from ...systems import sky
from ...systems.api.mob import Mob
from ..engine import Engine, require
from ..scene.keys import time_of_day
from .movement import stop


def set_time(environment: c.Environment, time: float | str) -> None:
    if not math.isfinite(tick := time_of_day(time)):
        raise InputError(f"a time must be finite, not {time}")
    sky.set_time(environment, tick % c.DAY)


def set_weather(environment: c.Environment, weather: str) -> None:
    if normal_name(weather).upper() not in c.Weather.__members__:
        raise unknown("weather", weather, map(str.lower, c.Weather.__members__))
    environment.weather = c.Weather[normal_name(weather).upper()]
    set_time(environment, environment.time)


def sleep(engine: Engine, player: int) -> bool:
    require(engine.world, Mob, player)
    if sky.is_day(engine.environment):
        return False
    stop(engine.world, player)
    engine.world.add(player, c.Asleep(engine.tick), c.Pose(symbol("sleep"), c.FOREVER, engine.tick))
    return True
