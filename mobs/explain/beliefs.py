"""What mobs believe of players, as the sensors that keep beliefs report it."""

from dataclasses import dataclass

from ...ecs import World
from ...systems.api.sensor import sensors
from ..definitions.walk_definition import PartUse, names_in


@dataclass(frozen=True)
class Belief:
    """One thing that mobs have come to think of one player.

    Attributes:
        player: Its name or, if it has none, its id.
        name: Of the memory in which mobs hold the belief.
        confidence: From 0 to 1.
        acted_on: What scores use: the confidence with which the encounter began.
        evidence: In words, the latest first.
    """

    player: str
    name: str
    confidence: float
    acted_on: float
    evidence: list[str]


def all_beliefs(world: World) -> list[Belief]:
    reports = [getattr(sensor.settings, "report_beliefs", None) for sensor in sensors.values()]
    return [belief for report in reports if report for belief in report(world)]


def beliefs_kept_by(world: World, uses: list[PartUse]) -> list[Belief]:
    """Those that some uses of sensors write into a mob's memory."""
    keepers = [use for use in uses if hasattr(use.part.settings, "report_beliefs")]
    names = {name for use in keepers for *_, value in use.linked("new_memory") for name in names_in(value)}
    return [belief for belief in all_beliefs(world) if belief.name in names] if names else []
