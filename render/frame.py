"""All that is drawn of one tick, copied out so that the next tick can run meanwhile."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..app import Simulation
from ..components import Exploded, Goals, Health, Kind, Name, Route, Weather
from .stances import Stances, take_stances

BLAST_TICKS = 26
MAX_BLASTS = 48


class Blast(NamedTuple):
    tick: int
    place: NDArray[Any]
    power: float


class Goal(NamedTuple):
    name: str
    policy: str
    priority: str
    running: bool
    reason: str


@dataclass
class Report:
    """What the inspector shows of the selected entity."""

    entity: int
    title: str
    health: tuple[float, float] | None = None
    target: str = ""
    goals: tuple[Goal, ...] = ()
    memories: tuple[tuple[str, str], ...] = ()
    route: str = ""
    path: tuple[NDArray[Any], ...] = ()


@dataclass
class Frame:
    """Places count from the terrain's origin."""

    tick: int
    time: float
    sun_angle: float
    weather: Weather
    revisions: NDArray[np.int64]  # for each chunk, a number that changes with its blocks or its light
    stances: Stances
    names: dict[int, str]
    blasts: list[Blast]
    report: Report | None


def take_frame(sim: Simulation, earlier: Frame | None, selected: int | None) -> Frame:
    """The world as it stands. `earlier` is the frame of the tick before."""
    world, sky, terrain = sim.world, sim.environment, sim.terrain
    blasts = [blast for blast in earlier.blasts if sim.tick - blast.tick < BLAST_TICKS] if earlier else []
    exploded = world.queue(Exploded)
    for event in exploded.waiting if world.ticking else exploded.last_tick:
        place = np.subtract([event["x"], event["y"], event["z"]], terrain.origin)
        blasts.append(Blast(sim.tick - 1, place, float(event["power"])))
    return Frame(
        tick=sim.tick,
        time=sky.time,
        sun_angle=sky.sun_angle,
        weather=Weather(sky.weather),
        revisions=terrain.edited + terrain.relit,
        stances=take_stances(sim, earlier.stances if earlier else None),
        names={entity: world.get(entity, Name).text for entity in world.esper.holders.get(Name, ())},
        blasts=blasts[-MAX_BLASTS:],
        report=_report(sim, selected) if selected is not None and selected in world else None,
    )


def _report(sim: Simulation, entity: int) -> Report:
    world, report = sim.world, Report(entity, _title(sim, entity))
    if world.has(entity, Health):
        health = world.get(entity, Health)
        report.health = (health.points, health.maximum)
    if world.has(entity, Goals):
        mind = sim.explain(entity)
        report.target = _title(sim, mind.target) if mind.target else ""
        report.goals = tuple(
            Goal(goal.name, goal.policy, str(goal.priority), goal.state == "running", goal.reason or goal.state)
            for goal in mind.candidates
        )
        report.memories = tuple((name, _shown(value)) for name, value in mind.memories.items())
    if world.has(entity, Route):
        route = sim.route(entity)
        report.route = route.status.replace("_", " ")
        report.path = tuple(np.subtract(node, sim.terrain.origin) for node in route.nodes)
    return report


def _title(sim: Simulation, entity: int) -> str:
    world = sim.world
    kind = f"{world.get(entity, Kind).name if world.has(entity, Kind) else 'entity'} #{entity}"
    return f"{world.get(entity, Name).text} ({kind})" if world.has(entity, Name) else kind


def _shown(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)
