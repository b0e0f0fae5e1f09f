"""Players who leave the world, and come back as they were."""

from typing import Any

import numpy as np

from ... import components as c
from ...components import Account
from ...ecs import InputError, Resource, World, layout_of, unknown
from ...ecs.declarations.records import RecordLayout, components
from ...ecs.snapshot.migration import record_in
from ...mobs.linking.prefab import component_named
from ..engine import Engine
from .entities import spawn

# What it was in the middle of doing does not come back with it.
_PASSING = (c.Asleep, c.Contact, c.Controls, c.Gaze, c.LastHurt, c.Pose, c.Velocity)


class LoggedOutPlayers(Resource):
    """For each player who has logged out: its type, its last id, and its components by name."""

    saved_as = "Absentees"

    players: dict[str, dict[str, Any]]

    def __init__(self) -> None:
        self.players = {}


def log_out(world: World, player: int) -> None:
    world.row(player)
    if not world.has(player, Account):
        raise InputError(f"only a player that was spawned with a name can log out, and entity {player} is not one")
    if world.get(player, c.Health).points <= 0:
        raise InputError(f"entity {player} is dead, and so cannot log out")
    kept = {
        cls.__name__: _fields(layout_of(cls), world.storage.column(cls)[world.row(player)])
        for cls in world.components(player)
        if _is_kept(cls)
    }
    absentee = {"mob": str(world.get(player, c.Kind).name), "id": player, "components": kept}
    world.resource(LoggedOutPlayers).players[str(world.get(player, Account).name)] = absentee
    world.remove(player)


def log_in(engine: Engine, name: str) -> int:
    """Spawn a player where it stood, and give it all that it left with, its pets included."""
    world, players = engine.world, engine.world.resource(LoggedOutPlayers).players
    if name not in players:
        raise unknown("logged-out player", name, players)
    at = [players[name]["components"]["Position"][axis] for axis in "xyz"]
    [player], was = spawn(engine, players[name]["mob"], 1, at=at, name=name), players.pop(name)
    for component, fields in was["components"].items():
        layout = layout_of(components[component])
        world.storage.write(layout, [world.row(player)], _record(layout, fields))
    owners = world.storage.column(c.Allegiance)["owner"]
    owners[owners == was["id"]] = player
    return player


def _is_kept(cls: type) -> bool:
    try:
        return cls is c.Effects or (cls not in _PASSING and component_named(cls.__name__) is cls)
    except InputError:
        return False  # The engine keeps it, or it is a plain object.


def _fields(layout: RecordLayout, stored: Any) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, field in layout.fields.items():
        if inner := record_in(field.hint):
            values[name] = [_fields(inner, member) for member in np.atleast_1d(stored[name])]
        else:
            value = field.decode(stored[name])
            values[name] = value if isinstance(value, str) else stored[name].tolist()
    return values


def _record(layout: RecordLayout, values: dict[str, Any]) -> Any:
    nested = {name: record_in(layout.fields[name].hint) for name in values}
    record = layout.pack({name: value for name, value in values.items() if not nested[name]}, defaults=True)
    for name, members in values.items():
        if inner := nested[name]:
            record[name] = np.concatenate([_record(inner, member) for member in members])
    return record
