"""The `[terrain]` table of a scene: generated land, or a build with ground round it."""

from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import numpy as np
from pydantic import Field, PrivateAttr, model_validator

from ...ecs import InputError
from ...schema.toml import Normalised, Schema
from ..blocks.catalogue import BUILT_IN, Catalogue
from ..build import Build
from ..editing import paste, place, place_array
from ..voxels import Terrain, check_extent
from .ground import ground_level, outside_cells

Triple: TypeAlias = Annotated[list[int], Field(min_length=3, max_length=3)]

MAX_PAD = 1024
GROUND_DEPTH = 3  # of a pad, under a build that has no ground of its own
HEADROOM = 8  # over a build with a pad


class TerrainPlan(Schema):
    """How to make a terrain: a kind of generated land and its size, or a build with ground round it."""

    kind: Annotated[Literal["void", "flat", "hills", "wilds"], Normalised] = "flat"
    size: Triple = [64, 32, 64]
    origin: Triple | None = None  # the lowest corner; by default x = z = 0 is in the middle, a quarter of the way up
    clearing: Annotated[float, Field(ge=0)] = 0  # the radius of level, open ground round x = z = 0
    file: str = ""  # a build, in place of `kind` and `size`
    start: Triple | None = Field(default=None, alias="from")  # the box to cut out of it, ends included
    end: Triple | None = Field(default=None, alias="to")
    pad: Annotated[int, Field(ge=0, le=MAX_PAD)] = 0  # how far grass reaches beyond the build
    # The y of feet on that grass. By default it is level with the build's own soil and its doorstep.
    ground: int | None = None
    _build: Build | None = PrivateAttr(None)

    @property
    def corner(self) -> list[int]:
        """The lowest cell: the `origin`, or its default."""
        return self.origin or [-(self.size[0] // 2), -max(self.size[1] // 4, 1), -(self.size[2] // 2)]

    @property
    def build(self) -> Build | None:
        """The blocks of its `file`, once `read` has read them, or else None."""
        return self._build

    @model_validator(mode="after")
    def _fits(self) -> "TerrainPlan":
        if self.file:
            if self.model_fields_set & {"kind", "size", "clearing"}:
                raise InputError(
                    "a `file` takes the place of `kind`, `size` and `clearing`; `pad` lays ground round it"
                )
            if (self.start is None) != (self.end is None):
                raise InputError("give both `from` and `to`, or neither")
            if self.ground is not None and not self.pad:
                raise InputError("`ground` is the height of the pad; give `pad` too")
            return self
        if self.pad or self.start or self.end or self.ground is not None:
            raise InputError("`pad`, `ground`, `from` and `to` go with a `file`")
        check_extent(self.corner, self.size)
        if self.kind == "flat" and not self.corner[1] < 0 <= self.corner[1] + self.size[1]:
            raise InputError("flat ground has its top at y = 0, so origin must lie below that and size must reach it")
        return self

    def read(self, folder: Path, catalogue: Catalogue | None = None) -> "TerrainPlan":
        """The plan with its file read, and its true size and origin. `generate` needs this of a plan with a `file`.

        Args:
            folder: Where a relative path starts from.
            catalogue: The known blocks. By default, the built-in ones.

        Raises:
            InputError: The file is missing, corrupt or past a limit.
        """
        if not self.file:
            return self
        from ..importers import read_build

        path = folder / Path(self.file).expanduser()
        build = read_build(path, (self.start, self.end) if self.start and self.end else None, catalogue)
        build.origin = self.origin or build.origin
        return self.of(build, self.pad, self.ground, catalogue).model_copy(update={"file": str(path)})

    @classmethod
    def of(
        cls, build: Build, pad: int = 0, ground: int | None = None, catalogue: Catalogue | None = None
    ) -> "TerrainPlan":
        """The plan of a terrain that holds a build."""
        (x, y, z), (width, height, depth) = build.origin, build.blocks.shape
        check_extent(build.origin, build.blocks.shape)
        plan = cls(kind="void", origin=[x, y, z], size=[width, height, depth])
        plan._build = build
        if pad:
            plan.pad = pad
            plan.ground = y + ground_level(build, plan.catalogue(catalogue)) if ground is None else ground
            bottom, top = min(y, plan.ground - GROUND_DEPTH), max(y + height, plan.ground) + HEADROOM
            plan.origin, plan.size = [x - pad, bottom, z - pad], [width + 2 * pad, top - bottom, depth + 2 * pad]
            check_extent(plan.origin, plan.size)
        return plan

    def catalogue(self, given: Catalogue | None = None) -> Catalogue:
        """A catalogue, with the blocks of the build that it lacks."""
        given = given or BUILT_IN
        return Catalogue(self.build.assumed | given.extra) if self.build and self.build.assumed else given


def lay_out(terrain: Terrain, plan: TerrainPlan) -> None:
    """Put a plan's build in an empty terrain, on its pad."""
    build, ground = plan.build, plan.ground
    assert build
    if ground is not None:
        for block, top in (("grass_block", ground - 1), ("dirt", ground - 2), ("stone", ground - 5)):
            if top >= terrain.y0:
                place(terrain, terrain.origin, (terrain.x1 - 1, top, terrain.z1 - 1), block)
    layers = 0 if ground is None else min(max(ground - build.origin[1], 0), build.blocks.shape[1])
    high = np.add(build.origin, build.blocks[:, :layers].shape).tolist()
    pad = terrain.read(build.origin, high)
    place_array(terrain, build.origin, build.blocks, build.names)
    if layers:  # The air in its box would leave it over a pit, or in a moat.
        outside = outside_cells(build, terrain.palette.catalogue, layers)
        paste(terrain, build.origin, np.where(outside, pad, terrain.read(build.origin, high)))
