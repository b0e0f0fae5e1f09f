"""The one neighbour search: every body, sorted by the square of ground that it stood over as the tick began."""

import math
from collections.abc import Iterator

import numpy as np

from ...components import BoundingBox, Kind, Position
from ...ecs import (
    Array,
    Cache,
    Column,
    Float32,
    InputError,
    Int16,
    Int32,
    Phase,
    Rows,
    kernel,
    layout_of,
    record,
    system,
)
from ...ecs.declarations.records import enlarged
from ...ecs.jit.prefetching import prefetch
from ...ecs.jit.runs import runs
from ...terrain import MAX_COORDINATE, Box

MAX_SPECIES = 1024
SMALLEST_CELL = 2.0
CELLS_PER_BODY = 3
LEAD = 24  # rows
FEW = 4  # bodies are sooner tried than the cells round a box are found


@record
class Neighbour:
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    half_width: Float32 = 0.0
    height: Float32 = 0.0
    row: Int32 = 0
    species: Int16 = 0
    solid: bool = False
    pushable: bool = False


class Grid(Cache):
    """Cells are sized to the crowd, so a rebuild takes time in proportion to it and not to the terrain."""

    bodies: Column[Neighbour]
    count: int
    starts: Array[np.int32]  # where each cell's bodies begin
    by_species: Column[Neighbour]  # the same again, without a species that makes up most of them
    species_starts: Array[np.int32]
    headcounts: Array[np.int32]  # by species
    ranks: Array[np.int32]  # for each row, how many rows before it are bodies
    cells: Array[np.int32]  # by rank
    x0: float
    z0: float
    scale: float  # cells per block
    across: int
    along: int
    margin: float  # half the width of the widest body
    solids: int

    def __init__(self) -> None:
        self.bodies = self.by_species = layout_of(Neighbour).zeros(0)
        self.starts = self.ranks = self.cells = np.zeros(0, np.int32)
        self.species_starts, self.headcounts = np.zeros(MAX_SPECIES + 1, np.int32), np.zeros(MAX_SPECIES, np.int32)

    def reserve(self, rows: int) -> None:
        self.bodies, self.by_species = enlarged(self.bodies, rows), enlarged(self.by_species, rows)
        self.starts = enlarged(self.starts, 4 * CELLS_PER_BODY * rows + 16)
        self.ranks, self.cells = enlarged(self.ranks, rows), enlarged(self.cells, rows)

    def rows_moved(self) -> None:
        self.count = self.across = self.along = self.solids = 0
        self.species_starts[:] = self.headcounts[:] = 0

    @kernel
    def near(self, box: Box) -> Iterator[Neighbour]:
        """Every body that touches a box, and others that are only beside, above or below it."""
        first, end, width = _strips(self, box)
        return runs(self.bodies, self.starts, first, end, self.along, width)

    @kernel
    def near_of(self, species: int, box: Box) -> Iterator[Neighbour]:
        """Those of `near`, or all of one species if that is fewer. Either way, test each one's species and place."""
        headcount = self.headcounts[species]
        if not _is_majority(self, species) and (headcount <= FEW or headcount < _crowd_near(self, box)):
            return runs(self.by_species, self.species_starts, species, species + 1, 1, 1)
        return self.near(box)

    @kernel
    def cell_at(self, x: float, z: float) -> int:
        return int((x - self.x0) * self.scale) * self.along + int((z - self.z0) * self.scale)


@kernel
def _is_majority(grid: Grid, species: int) -> bool:
    return 2 * grid.headcounts[species] > grid.count


@kernel
def _crowd_near(grid: Grid, box: Box) -> int:
    (first, end, width), crowd = _strips(grid, box), 0
    while first < end:
        first, crowd = first + grid.along, crowd + grid.starts[first + width] - grid.starts[first]
    return crowd


@kernel
def _strips(grid: Grid, box: Box) -> tuple[int, int, int]:
    """Of the strips of cells under a box: where the first begins, where one past the last would, and their length."""
    first_x, end_x = _cells(grid, box.x0 - grid.margin - grid.x0, box.x1 + grid.margin - grid.x0, grid.across)
    first_z, end_z = _cells(grid, box.z0 - grid.margin - grid.z0, box.z1 + grid.margin - grid.z0, grid.along)
    return first_x * grid.along + first_z, end_x * grid.along + first_z, end_z - first_z


@kernel
def _cells(grid: Grid, low: float, high: float, cells: int) -> tuple[int, int]:
    """The range of cells along one axis between two offsets."""
    first, end = min(max(0.0, low * grid.scale), cells), min(max(0.0, high * grid.scale + 1), cells)
    return int(first), int(end)


@kernel
def box_of(neighbour: Neighbour) -> Box:
    x, y, z, half = neighbour.x, neighbour.y, neighbour.z, neighbour.half_width
    return Box(x - half, y, z - half, x + half, y + neighbour.height, z + half)


@kernel
def _fit(grid: Grid, rows: Rows, position: Column[Position]) -> None:
    x0 = z0 = math.inf
    x1 = z1 = -math.inf
    for row in rows:
        x, z = position[row].x, position[row].z
        if not abs(x) + abs(position[row].y) + abs(z) <= 3 * MAX_COORDINATE:
            raise InputError("a system or a behaviour gave an entity a position that is NaN, infinite or huge")
        x0, x1 = x if x < x0 else x0, x if x > x1 else x1
        z0, z1 = z if z < z0 else z0, z if z > z1 else z1
    cells = CELLS_PER_BODY * len(rows)
    size = max(SMALLEST_CELL, math.sqrt((x1 - x0) * (z1 - z0) / cells), (x1 - x0 + z1 - z0) / cells)
    grid.x0, grid.z0, grid.scale = x0, z0, 1 / size
    grid.across, grid.along = int((x1 - x0) * grid.scale) + 1, int((z1 - z0) * grid.scale) + 1


@system(Phase.INPUT)
def sort_neighbours(
    rows: Rows, position: Column[Position], box: Column[BoundingBox], kind: Column[Kind], grid: Grid
) -> None:
    """Rebuild the grid with two counting sorts."""
    _fit(grid, rows, position)
    _count(grid, rows, position, kind)
    starts, species_starts, cells, last = grid.starts, grid.species_starts, grid.cells, len(rows) - 1
    widest, solids = 0.0, 0
    for rank, row in enumerate(rows):
        prefetch(starts, cells[min(rank + 2 * LEAD, last)])
        prefetch(grid.bodies, starts[cells[min(rank + LEAD, last)] + 1])
        size, species, cell = box[row], kind[row].species, cells[rank] + 1
        _describe(grid.bodies[starts[cell]], row, species, position[row], size)
        starts[cell] += 1
        if not _is_majority(grid, species):
            _describe(grid.by_species[species_starts[species + 1]], row, species, position[row], size)
            species_starts[species + 1] += 1
        widest = size.width if size.width > widest else widest
        solids += size.solid
    grid.margin, grid.solids = widest / 2, solids


@kernel
def _count(grid: Grid, rows: Rows, position: Column[Position], kind: Column[Kind]) -> None:
    """Leave each start one place up. Placing the bodies moves it home."""
    starts, cells, grid.count = grid.starts, grid.cells, len(rows)
    for cell in range(grid.across * grid.along + 2):
        starts[cell] = 0
    for species in range(MAX_SPECIES):
        grid.headcounts[species] = 0
    for rank, row in enumerate(rows):
        grid.ranks[row], cells[rank] = rank, grid.cell_at(position[row].x, position[row].z)
    for rank, row in enumerate(rows):
        starts[cells[rank] + 2] += 1
        grid.headcounts[kind[row].species] += 1
    for cell in range(grid.across * grid.along):
        starts[cell + 2] += starts[cell + 1]
    listed = 0
    for species in range(MAX_SPECIES):
        grid.species_starts[species + 1] = listed
        listed += 0 if _is_majority(grid, species) else grid.headcounts[species]


@kernel
def _describe(body: Neighbour, row: int, species: int, place: Position, size: BoundingBox) -> None:
    body.x, body.y, body.z, body.row, body.species = place.x, place.y, place.z, row, species
    body.half_width, body.height = size.width / 2, size.height
    body.solid, body.pushable = size.solid, size.pushable and not size.ghost
