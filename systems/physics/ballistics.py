"""Free flight in closed form, along one axis. `keep` is the share of its velocity that drag leaves a body."""

import math

from ...components import Order
from ...ecs import kernel
from ...terrain import Vec, length


@kernel
def _accelerates_first(order: Order) -> bool:
    """Whether acceleration comes before drag."""
    return order == Order.PAD or order == Order.APD or order == Order.ADP


@kernel
def _series(keep: float, ticks: float) -> float:
    """1 + keep + keep squared..., for this many terms."""
    if keep == 1:
        return ticks
    return -math.expm1(ticks * math.log(keep)) / (1 - keep) if keep > 0 else min(ticks, 1.0)


@kernel
def velocity_after(ticks: float, velocity: float, acceleration: float, keep: float, order: Order) -> float:
    """The velocity along one axis after some ticks of free flight, in blocks a tick.

    Args:
        ticks: How long it flies.
        velocity: At the start, in blocks a tick.
        acceleration: In blocks a tick, each tick. Gravity is negative.
        keep: The share of its velocity that drag leaves it each tick, from 0 to 1.
        order: The order of a tick's three steps, as in its `Motion`.
    """
    gain = acceleration * keep if _accelerates_first(order) else acceleration
    return velocity * keep**ticks + gain * _series(keep, ticks)


@kernel
def position_after(ticks: float, velocity: float, acceleration: float, keep: float, order: Order) -> float:
    """How many blocks a body has gone along one axis. The arguments are those of `velocity_after`.

    Example:
        fallen = -position_after(20, 0.0, -0.04, 0.98, Order.APD)
    """
    gain = acceleration * keep if _accelerates_first(order) else acceleration
    gains = ticks * (ticks - 1) / 2 if keep == 1 else (ticks - _series(keep, ticks)) / (1 - keep)
    total = velocity * _series(keep, ticks) + gain * gains  # of the velocities with which each tick begins
    if order == Order.PAD or order == Order.PDA:
        return total
    if order == Order.APD:
        return total + ticks * acceleration
    if order == Order.DPA:
        return keep * total
    return keep * total + ticks * acceleration * (keep if order == Order.ADP else 1.0)


@kernel
def aim(offset: Vec, speed: float, gravity: float, keep: float, order: Order) -> tuple[bool, Vec]:
    """Find the flatter of the arcs on which a shot reaches a point. `mob.shoot` aims and shoots in one call.

    Args:
        offset: From the shot's start to the point, in blocks.
        speed: In blocks a tick.
        gravity: In blocks a tick, each tick. It is positive downward, as in a `Motion`.
        keep: As for `velocity_after`, and so is `order`.

    Returns:
        Whether the point is in range at that speed, and the velocity to shoot with.
    """
    too_fast, ticks = 0.0, 0.25
    while length(*_launch(offset, ticks, gravity, keep, order)) > speed:
        too_fast, ticks = ticks, ticks * 1.05
        if ticks > 2000:
            return False, Vec(0.0, 0.0, 0.0)
    for _ in range(40):
        middle = (too_fast + ticks) / 2
        if length(*_launch(offset, middle, gravity, keep, order)) > speed:
            too_fast = middle
        else:
            ticks = middle
    return True, _launch(offset, ticks, gravity, keep, order)


@kernel
def _launch(offset: Vec, ticks: float, gravity: float, keep: float, order: Order) -> Vec:
    """The velocity that arrives after exactly this many ticks."""
    carry, drop = position_after(ticks, 1.0, 0.0, keep, order), position_after(ticks, 0.0, -gravity, keep, order)
    return Vec(offset.x / carry, (offset.y - drop) / carry, offset.z / carry)
