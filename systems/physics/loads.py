"""What riders make of the mob under them: a larger body, and one that jumps higher when asked."""

from ...components import Load, Rider
from ...ecs import kernel
from ..api.base_body import AnyBody, BaseBody
from ..api.base_mob import BaseMob


@kernel
def first_rider(vehicle: AnyBody) -> AnyBody:
    """Whoever has the front seat. Ask whether it `exists`."""
    rider = vehicle.find(vehicle.contact.rider)
    is_on = rider.exists and rider.has(Rider) and rider.get(Rider).vehicle == vehicle.id
    return rider if is_on else vehicle.find(0)


@kernel
def is_loaded(body: BaseBody) -> bool:
    """Whether its `Load` holds. That is left as it was when the last rider goes."""
    return body.contact.rider != 0 and body.has(Load) and first_rider(body).exists


@kernel
def stack_size(body: BaseBody) -> tuple[float, float]:
    """The width and the height, in blocks, of the space that it needs together with the mobs that ride on it."""
    box = body.box
    if not is_loaded(body):
        return box.width, box.height
    return max(box.width, body.get(Load).width), max(box.height, body.get(Load).height)


@kernel
def jump_strength_of(mob: BaseMob) -> float:
    """Left to itself, it uses no more than its `own_jump`."""
    is_asked = mob.controls.driven or (is_loaded(mob) and mob.get(Load).urged)
    return mob.attributes.jump_strength if is_asked else min(mob.attributes.jump_strength, mob.navigator.own_jump)
