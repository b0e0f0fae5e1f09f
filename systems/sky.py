"""Day, night and weather, and the light that they leave."""

import math

from ..components import DAY, Environment, Weather
from ..ecs import Phase, kernel, system
from ..terrain import Vec, cell_of, clamp
from .api.base_body import BaseBody


@system(Phase.LIFE)
def turn_sky(environment: Environment) -> None:
    """Move the sun on by one tick."""
    set_time(environment, environment.time + environment.time_rate)


@kernel
def set_time(environment: Environment, time: float) -> None:
    environment.time = time - DAY * math.floor(time / DAY)
    since_noon = time / DAY - 0.25 - math.floor(time / DAY - 0.25)
    environment.sun_angle = (2 * since_noon + (1 - math.cos(math.pi * since_noon)) / 2) / 3
    brightness = clamp(0.5 + 2 * math.cos(2 * math.pi * environment.sun_angle), 0.0, 1.0)
    if environment.weather != Weather.CLEAR:
        brightness *= 11 / 16
    if environment.weather == Weather.THUNDER:
        brightness *= 11 / 16
    environment.darkening = int(11 * (1 - brightness))


@kernel
def is_day(environment: Environment) -> bool:
    return environment.darkening < 4


@kernel
def light_around(body: BaseBody, point: Vec) -> int:
    """The light at a point, from 0 to 15, allowing for the time of day."""
    sky, lamp = body.terrain.light_at(*cell_of(point))
    return max(lamp, sky - body.environment.darkening)


@kernel
def brightness_around(body: BaseBody, point: Vec) -> float:
    """How bright a point looks, from 0 to 1. It passes a half at light 12."""
    level = light_around(body, point) / 15
    return level / (4 - 3 * level)


@kernel
def sees_sky(body: BaseBody) -> bool:
    """Whether nothing shades its eyes from above."""
    x, y, z = cell_of(body.eyes)
    return y >= body.terrain.sky_height(x, z)


@kernel
def is_wet(body: BaseBody) -> bool:
    """Whether it is in water, or out in rain or snow."""
    if body.contact.water_depth > 0:
        return True
    if body.environment.weather == Weather.CLEAR or not sees_sky(body):
        return False
    x, y, z = cell_of(body.eyes)
    # Glass lets the sky through, but not the rain.
    for above in range(y + 1, body.terrain.y1):
        if body.terrain.block_at(x, above, z).box_count:
            return False
    return True
