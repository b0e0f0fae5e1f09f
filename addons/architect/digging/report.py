"""What a digger has planned and chosen, for people and overlays to read. Asking changes nothing."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mobkit import Cell, World
from mobkit.components import BoundingBox

from .components import Digging, Ice, Intent, Itinerary, Job, Mining, Outcome, Passage, Replanning
from .moves import STEP
from .node_pool import FAR, NodePool


class StepReport(NamedTuple):
    place: tuple[float, float, float]  # of the feet
    kind: str  # "walk", "breach", "scaffold_up", "scaffold_bridge" or "dig_down"


class CandidateReport(NamedTuple):
    cell: Cell
    intent: str
    outcome: str


@dataclass(frozen=True)
class DiggingReport:
    phase: str  # "idle", "walking", "digging" or "no_route"
    job: str  # "none", "mining" or "building"
    steps: list[StepReport]  # from the end of the stretch that it is walking
    candidates: list[CandidateReport]  # of its latest choice of a block to break,
    chosen_at: int  # which it made on this tick
    mining: Cell | None
    progress: float  # through that block, from 0 to 1
    ice: list[Cell]
    broken: int
    placed: int
    expansions: int  # of all its searches


def report_digging(world: World, entity: int) -> DiggingReport | None:
    """None for an entity that does not dig."""
    if not world.has(entity, Digging):
        return None
    digging, mining = world.get(entity, Digging), world.get(entity, Mining)
    plan, ice = world.get(entity, Itinerary), world.get(entity, Ice)
    middle = 0.5 * (np.ceil(world.get(entity, BoundingBox).width) % 2)
    at_work = digging.job == Job.MINING
    return DiggingReport(
        phase=digging.phase.name.lower(),
        job=digging.job.name.lower(),
        steps=[
            StepReport((float(x + middle), y + rise, float(z + middle)), Passage(passage).name.lower())
            for x, y, z, rise, passage in plan.stops[max(plan.next - 1, 0) : plan.count].tolist()
        ],
        candidates=[
            CandidateReport(Cell(x, y, z), Intent(intent).name.lower(), Outcome(outcome).name.lower())
            for x, y, z, intent, outcome, _ in mining.candidates[: mining.count].tolist()
        ],
        chosen_at=mining.chosen_at,
        mining=Cell(mining.x, mining.y, mining.z) if at_work else None,
        progress=mining.ticks / mining.needed if at_work else 0.0,
        ice=[Cell(x, y, z) for x, y, z, *_ in ice.blocks[: ice.count].tolist()],
        broken=digging.broken,
        placed=digging.placed,
        expansions=world.get(entity, Replanning).expansions,
    )


def searched_cells(world: World, entity: int, limit: int = 4096) -> NDArray[np.float64]:
    """A row for each cell that a digger's search has expanded: x, y, z, and its cost to the goal in blocks."""
    pool = world.resource(NodePool)
    nodes = pool.nodes[: pool.count]
    nodes = nodes[(nodes["owner"] == entity) & (nodes["cost"] < FAR)][:limit]
    return np.column_stack([nodes["x"], nodes["y"], nodes["z"], nodes["cost"] / STEP])
