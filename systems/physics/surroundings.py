"""What a body stands on and in."""

import math

from ...components import Controls
from ...ecs import cold_kernel, kernel
from ...terrain import LAVA, WATER, Block, Box, Cell, Terrain, Vec, cell_of, cells_of, grown, overlap
from ..api.base_body import BaseBody

AWAKE = 1.0  # as a `resting_fall`, it matches no body that lies still
SKIN = 0.001  # a body does not touch fluid or harm that comes no further into it than this


@kernel
def is_surveyed(body: BaseBody) -> bool:
    """Whether the last survey still holds: nothing has moved or resized the body, or changed a block near it."""
    footing, position = body.footing, body.position
    same_place = (footing.x == position.x) & (footing.y == position.y) & (footing.z == position.z)
    return same_place and footing.girth == body.box.width + body.box.height and footing.revision == _revision(body)


@kernel
def _revision(body: BaseBody) -> int:
    if body.box.width > 4:
        return body.terrain.revision  # It reaches beyond what counts as near.
    return body.terrain.revision_at(math.floor(body.position.x), math.floor(body.position.z))


@kernel
def survey(body: BaseBody) -> None:
    """Fill in `Contact` and `Footing` for where the body is now."""
    contact, footing, feet = body.contact, body.footing, body.feet
    revision = _revision(body)
    unchanged = footing.revision == revision
    contact.entangled = contact.buried = False
    contact.water_depth = contact.lava_depth = 0.0
    box = grown(body.bounds, -SKIN, -SKIN, -SKIN)
    if not (unchanged and is_in_the_open(body, box)):
        _look_round(body, box)
    same_cell = (math.floor(feet.x) == math.floor(footing.x)) & (math.floor(feet.z) == math.floor(footing.z))
    if not unchanged & footing.on_cube & same_cell & (feet.y == footing.y):
        _look_down(body)
    contact.climbing = contact.entangled and block_of(body).climbable
    contact.eye_fluid = _fluid_around(body.terrain, body.eyes) if contact.entangled else 0
    footing.x, footing.y, footing.z = feet
    footing.girth, footing.revision, footing.resting_fall = body.box.width + body.box.height, revision, AWAKE


@kernel
def is_in_the_open(body: BaseBody, box: Box) -> bool:
    """Whether a box lies in cells that the last survey found empty. Most steps of a walk do."""
    clear = body.footing
    across = (box.x0 >= clear.x0) & (box.x1 <= clear.x1) & (box.z0 >= clear.z0) & (box.z1 <= clear.z1)
    return across & (box.y0 >= clear.y0) & (box.y1 <= clear.y1)


@kernel
def is_on_known_ground(body: BaseBody, box: Box) -> bool:
    """Whether a box stands on the whole block that the last survey found underfoot."""
    at = body.footing
    return at.on_cube & (box.y0 == at.y) & (box.x0 < at.x) & (at.x < box.x1) & (box.z0 < at.z) & (at.z < box.z1)


@kernel
def _look_round(body: BaseBody, box: Box) -> None:
    footing, is_empty = body.footing, True
    first, last = cells_of(box)
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            is_empty &= body.terrain.block_at(x, first.y - 1, z).top <= 1  # a fence reaches up from the cell below
            for y in range(first.y, last.y):
                block = body.terrain.block_at(x, y, z)
                if block.box_count or not block.plain:
                    is_empty = False
                    _note(body, box, block, x, y, z)
    footing.x0, footing.y0, footing.z0 = first
    footing.x1, footing.y1, footing.z1 = last if is_empty else first


@kernel
def _look_down(body: BaseBody) -> None:
    terrain, footing, feet = body.terrain, body.footing, body.feet
    x, y, z = cell_of(feet)
    footing.feet = terrain.state_at(x, y, z)
    footing.on_cube = feet.y == y and terrain.block_at(x, y - 1, z).cube
    if body.contact.on_ground and not footing.on_cube:
        x, z = _supporting_column(terrain, body.bounds, x, z)
    footing.floor = terrain.state_at(x, math.floor(feet.y - 0.2), z)
    footing.ground = terrain.state_at(x, math.floor(feet.y - 0.500001), z)


@cold_kernel
def _note(body: BaseBody, box: Box, block: Block, x: int, y: int, z: int) -> None:
    contact = body.contact
    contact.entangled |= not block.plain
    for number in range(block.box_count):
        contact.buried |= overlap(box, body.terrain.box_of(block, number, x, y, z))
    depth = y + fluid_height(body.terrain, x, y, z) - box.y0 if block.fluid else 0.0
    if block.fluid == WATER and depth > contact.water_depth:
        contact.water_depth = depth
    if block.fluid == LAVA and depth > contact.lava_depth:
        contact.lava_depth = depth


@kernel
def fluid_height(terrain: Terrain, x: int, y: int, z: int) -> float:
    """How much of a cell its fluid fills."""
    block = terrain.block_at(x, y, z)
    return 1.0 if block.fluid and terrain.block_at(x, y + 1, z).fluid == block.fluid else block.fluid_amount / 9


@cold_kernel
def _fluid_around(terrain: Terrain, point: Vec) -> int:
    x, y, z = cell_of(point)
    return terrain.block_at(x, y, z).fluid if point.y < y + fluid_height(terrain, x, y, z) else 0


@kernel
def _supporting_column(terrain: Terrain, box: Box, x: int, z: int) -> tuple[int, int]:
    """Of the blocks that a box rests on, the column of that nearest its middle."""
    soles, nearest, found = Box(box.x0, box.y0 - 1e-6, box.z0, box.x1, box.y0, box.z1), math.inf, (x, z)
    first, last = cells_of(soles)
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            gap = (x + 0.5 - (box.x0 + box.x1) / 2) ** 2 + (z + 0.5 - (box.z0 + box.z1) / 2) ** 2
            for y in range(first.y - 1, last.y):
                block = terrain.block_at(x, y, z)
                for number in range(block.box_count):
                    if gap < nearest and overlap(soles, terrain.box_of(block, number, x, y, z)):
                        nearest, found = gap, (x, z)
    return found


@kernel
def floor_of(body: BaseBody) -> Block:
    """The block that it lands on."""
    return body.terrain.palette.blocks[body.footing.floor]


@kernel
def floor_cell(body: BaseBody) -> Cell:
    """Where that block is."""
    x, _, z = cell_of(body.feet)
    if not body.footing.on_cube:
        x, z = _supporting_column(body.terrain, body.bounds, x, z)
    return Cell(x, math.floor(body.position.y - 0.2), z)


@kernel
def is_sneaking(body: BaseBody) -> bool:
    return body.has(Controls) and body.get(Controls).sneak


@kernel
def ground_of(body: BaseBody) -> Block:
    """The block that decides its grip: under a carpet or a slab, the one below."""
    return body.terrain.palette.blocks[body.footing.ground]


@kernel
def block_of(body: BaseBody) -> Block:
    """The block that its feet are in."""
    return body.terrain.palette.blocks[body.footing.feet]
