"""What a scene does with `terrain.file`."""

import functools
import logging
from pathlib import Path

import numpy as np

from ...ecs.errors import printable
from ...schema.toml import Problems
from ...terrain import Catalogue, TerrainPlan
from ...terrain.importers import is_build, is_world

_SURFACE_DEPTH, _FURTHEST_CAMERA = 48, 110  # blocks


def read_terrain(plan: TerrainPlan, source: str, blocks: Catalogue) -> TerrainPlan:
    """Read the file that a plan names, if any, and log what had to be assumed."""
    problems = Problems("" if is_build(Path(source)) else source)
    with problems.at("terrain.file" if problems.source else ""):
        plan = plan.read(Path(source).parent, blocks)
    problems.raise_any()
    for note in plan.build.notes if plan.build else ():
        _tell_once(f"{Path(plan.file).name}: {note}")
    return plan


def framing(plan: TerrainPlan, blocks: Catalogue) -> dict[str, list[float]] | None:
    """The keys of a camera that sees all of a build, or the surface of a region."""
    if not plan.build:
        return None
    low, high = np.add(plan.build.occupied(plan.catalogue(blocks)), plan.build.origin)
    if is_world(Path(plan.file)):
        low[1] = max(low[1], high[1] - _SURFACE_DEPTH)
    middle, distance = (low + high) / 2, np.clip(1.12 * np.linalg.norm(high - low), 8, _FURTHEST_CAMERA)
    return {"at": (middle + distance * np.array([0.5, 0.5, 0.85])).tolist(), "look_at": middle.tolist()}


@functools.cache
def _tell_once(note: str) -> None:
    logging.getLogger("mobkit").warning(printable(note))
