"""Puts what is believed of players into words."""

from dataclasses import dataclass

from ...ecs import World, symbol_name
from .player_beliefs import Dossier, Dossiers, acted_on, faded


@dataclass(frozen=True)
class Belief:
    """One thing that mobs have come to think of one player."""

    player: str  # its name or, if it has none, its id
    name: str
    confidence: float  # from 0 to 1
    acted_on: float  # what scores use: the confidence with which the encounter began
    evidence: list[str]  # the latest first


def beliefs(world: World) -> list[Belief]:
    """All of them, those about players who have left included."""
    dossiers = world.resource(Dossiers)
    return [belief for place in range(dossiers.count) for belief in _read(dossiers.of[place], world.clock.tick)]


def _read(dossier: Dossier, now: int) -> list[Belief]:
    return [
        Belief(
            symbol_name(dossier.account) or str(dossier.entity),
            symbol_name(held.name),
            faded(held.confidence, held.weighed_at, held.supported_at, now),
            acted_on(dossier, held.name, now),
            [
                f"{'supported' if seen.bearing > 0 else 'contradicted'} at tick {seen.tick}, seen by {seen.witness}"
                for seen in held.evidence
                if seen.bearing
            ],
        )
        for held in dossier.beliefs
        if held.name
    ]
