"""How flowing fluids carry bodies along."""

from ...components import Attributes, Fins, Navigator
from ...ecs import cold_kernel, kernel
from ...terrain import WATER, Terrain, Vec
from ...terrain.geometry import OPPOSITE, SIDE_X, SIDE_Z, cells_of, grown, length
from ..api.base_body import BaseBody
from ..api.base_mob import BaseMob
from .surroundings import SKIN, fluid_height

WATER_PUSH, LAVA_PUSH = 0.014, 0.0023333333333333335
LEAST_PUSH = 0.0045  # on a body that is still, so that it gets going


@kernel
def is_strong_swimmer(attributes: Attributes, navigator: Navigator) -> bool:
    """For one with no stroke of its own: whether it uses enough of the usual one to make way against a current."""
    return navigator.full_throttle or attributes.speed > 0.8


@kernel
def has_strong_fins(fins: Fins) -> bool:
    return fins.stroke * fins.speed > WATER_PUSH


@kernel
def swims_upstream(mob: BaseMob) -> bool:
    """Whether it can make way against a current."""
    if mob.has(Fins) and mob.get(Fins).stroke:
        return has_strong_fins(mob.get(Fins))
    return is_strong_swimmer(mob.attributes, mob.navigator)


@kernel
def flow_at(terrain: Terrain, x: int, y: int, z: int) -> Vec:
    """The direction in which the fluid of a cell runs, or zeros."""
    block = terrain.block_at(x, y, z)
    across = along = 0.0
    walled = False
    for side in range(4):
        other = terrain.block_at(x + SIDE_X[side], y, z + SIDE_Z[side])
        slope = 0.0
        if other.fluid == block.fluid:
            slope = (block.fluid_amount - other.fluid_amount) / 9
        elif not other.fluid and not other.box_count:
            below = terrain.block_at(x + SIDE_X[side], y - 1, z + SIDE_Z[side])
            slope = (block.fluid_amount - below.fluid_amount + 8) / 9 if below.fluid == block.fluid else 0.0
        across, along = across + SIDE_X[side] * slope, along + SIDE_Z[side] * slope
        walled |= other.sturdy_faces >> OPPOSITE[side] & 1 != 0
    flow = unit_vector(Vec(across, 0.0, along))
    return unit_vector(Vec(flow.x, -6.0, flow.z)) if block.fluid_falls and walled else flow


@kernel
def fluid_runs(terrain: Terrain, x: int, y: int, z: int) -> bool:
    """Whether the fluid in a cell is a current, or falls."""
    block = terrain.block_at(x, y, z)
    return block.fluid_falls or block.fluid_amount < 8 or flow_at(terrain, x, y, z) != Vec(0.0, 0.0, 0.0)


@kernel
def unit_vector(vector: Vec) -> Vec:
    size = length(*vector)
    return Vec(vector.x / size, vector.y / size, vector.z / size) if size > 1e-4 else Vec(0.0, 0.0, 0.0)


@cold_kernel
def drift(body: BaseBody, fluid: int) -> None:
    """Add the current of one fluid to a body's velocity."""
    terrain, velocity, box = body.terrain, body.velocity, grown(body.bounds, -SKIN, -SKIN, -SKIN)
    across = up = along = depth = 0.0
    cells = 0
    first, last = cells_of(box)
    for x in range(first.x, last.x):
        for y in range(first.y, last.y):
            for z in range(first.z, last.z):
                if terrain.block_at(x, y, z).fluid == fluid and y + fluid_height(terrain, x, y, z) >= box.y0:
                    depth = max(depth, y + fluid_height(terrain, x, y, z) - box.y0)
                    flow, share = flow_at(terrain, x, y, z), depth if depth < 0.4 else 1.0
                    across, up, along = across + flow.x * share, up + flow.y * share, along + flow.z * share
                    cells += 1
    size = length(across, up, along)
    if size < 1e-4:
        return
    push = (WATER_PUSH if fluid == WATER else LAVA_PUSH) * (size / cells if body.species.is_player else 1.0)
    if abs(velocity.x) < 0.003 and abs(velocity.z) < 0.003:
        push = max(push, LEAST_PUSH)
    velocity.x += across / size * push
    velocity.y += up / size * push
    velocity.z += along / size * push
