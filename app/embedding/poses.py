"""Where every entity is to be drawn, part of the way from one tick to the next. It only reads the world."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...components import BoundingBox, Contact, External, Health, Kind, Mode, Navigator, Pose, Position, Rotation
from ...ecs import World, layout_of, symbol, symbol_name
from ...systems.external import TELEPORT
from ...systems.species_registry import SpeciesRegistry
from .axes import heading, to_panda

_SWIM, _FLY = symbol("swim"), symbol("fly")
_PLAIN_ACTIONS = np.array(["idle", "walk", "die"], object)


@dataclass(frozen=True)
class Poses:
    """One array for each field, with a place in it for each entity. They are copies, and yours to keep."""

    id: NDArray[np.int64]
    type: NDArray[Any]  # names, such as "zombie"
    position: NDArray[np.float64]  # x, y and z of the middle of the feet
    yaw: NDArray[np.float32]  # of the body, in degrees
    head: NDArray[np.float32]  # its yaw from the body's, and its pitch
    action: NDArray[Any]  # "idle", "walk", "swim", "fly", "die", or what a behaviour shows, such as "attack" or "graze"
    size: NDArray[np.float64]  # width and height; a baby is smaller
    hurt: NDArray[np.bool_]  # it was hit in the last half second

    def __len__(self) -> int:
        return len(self.id)

    def in_panda_axes(self) -> Self:
        """`position` for `set_pos`, `yaw` for `set_h`, and `head` for the `set_h` and `set_p` of a child node."""
        return replace(self, position=to_panda(self.position), yaw=heading(self.yaw), head=-self.head)


class Places(NamedTuple):
    """The part of a tick that is blended."""

    ids: NDArray[np.int64]
    position: NDArray[np.float64]
    angles: NDArray[np.float32]  # yaw, the head's yaw, pitch


def take_places(world: World) -> Places:
    rows = world.rows(Kind, Position)
    return Places(world.storage.ids[rows], _numbers(world, Position, rows), _numbers(world, Rotation, rows))


def take_poses(world: World, earlier: Places | None, blend: float) -> Poses:
    """`blend` runs from 0, which is `earlier`, to 1, which is now. External entities are always where they were put."""
    rows, (ids, position, angles) = world.rows(Kind, Position), take_places(world)
    if earlier and len(earlier.ids) and blend < 1:
        found, known = matched(ids, earlier.ids)
        moved = position - earlier.position.take(found, 0)
        known &= (np.einsum("ij,ij->i", moved, moved) <= TELEPORT**2) & ~_holds(world, External, rows)
        back = np.repeat(known * (1 - blend), 3).reshape(-1, 3)
        position -= moved * back
        angles -= wrapped(angles - earlier.angles.take(found, 0)) * back.astype(np.float32)
    angles[:, 1] -= angles[:, 0]
    angles = wrapped(angles)
    size = np.stack([_field(world, BoundingBox, name, rows) for name in ("width", "height")], 1)
    types, actions = _types(world, rows), _actions(world, rows)
    return Poses(ids, types, position, angles[:, 0], angles[:, 1:], actions, size, just_hurt(world, rows))


def matched(ids: NDArray[Any], earlier: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """Where each id stood among some earlier ones, and whether it was there at all. Most have not moved."""
    found = np.minimum(np.arange(len(ids)), len(earlier) - 1)
    lost = np.flatnonzero(earlier[found] != ids)
    if len(lost):
        unclaimed = np.concatenate([lost[lost < len(earlier)], np.arange(len(ids), len(earlier)), [0]]).astype(np.intp)
        order = unclaimed[np.argsort(earlier[unclaimed])]
        found[lost] = order[np.searchsorted(earlier[order], ids[lost]).clip(max=len(order) - 1)]
    return found, earlier[found] == ids


def wrapped(degrees: NDArray[Any]) -> NDArray[Any]:
    """From -180 to 180."""
    return degrees - 360 * np.rint(degrees / 360)


def shown_actions(world: World, rows: NDArray[np.int32]) -> NDArray[Any]:
    """The symbol of what each is seen doing: what a behaviour shows, or else swimming or flying, or 0."""
    return _shown(world, rows, _records(world, Contact, rows))


def _shown(world: World, rows: NDArray[np.int32], contact: NDArray[Any]) -> NDArray[Any]:
    pose = _records(world, Pose, rows)
    shown = pose["action"] * (world.clock.tick <= pose["started"] + pose["ticks"])
    adrift = np.flatnonzero(~contact["on_ground"] & ~contact["carried"] & (shown == 0))
    adrift = adrift[_field(world, Health, "points", rows[adrift]) > 0]
    flies = contact["moving"][adrift] & (_field(world, Navigator, "mode", rows[adrift]) == Mode.FLY)
    shown[adrift] = np.where(contact["water_depth"][adrift] > 0, _SWIM, _FLY * flies)
    return shown


def just_hurt(world: World, rows: NDArray[np.int32]) -> NDArray[np.bool_]:
    return _field(world, Health, "hurt_ticks", rows) > 10


def _types(world: World, rows: NDArray[np.int32]) -> NDArray[Any]:
    names = np.array(world.resource(SpeciesRegistry).names or [""], object)
    return names.take(_field(world, Kind, "species", rows), mode="clip")


def _actions(world: World, rows: NDArray[np.int32]) -> NDArray[Any]:
    dead, contact = _field(world, Health, "dead_ticks", rows) > 0, _records(world, Contact, rows)
    walking = contact["moving"] & ~contact["carried"]
    walking &= _holds(world, Navigator, rows)  # An arrow or a minecart moves, and has no legs.
    actions, shown = _PLAIN_ACTIONS.take(np.where(dead, 2, walking)), _shown(world, rows, contact) * ~dead
    busy = np.flatnonzero(shown)
    symbols, which = np.unique(shown[busy], return_inverse=True)
    actions[busy] = np.array([*map(symbol_name, symbols)], object).take(which)
    return actions


def _holds(world: World, component: type, rows: NDArray[np.int32]) -> NDArray[np.bool_]:
    return world.storage.table(layout_of(component)).present.take(rows)


def _field(world: World, component: type, name: str, rows: NDArray[np.int32]) -> NDArray[Any]:
    return world.storage.column(component)[name][rows]


def _records(world: World, component: type, rows: NDArray[np.int32]) -> NDArray[Any]:
    layout = layout_of(component)
    return world.storage.column(component).view(layout.raw).take(rows).view(layout.dtype)


def _numbers(world: World, component: type, rows: NDArray[np.int32]) -> NDArray[Any]:
    """A component of three like fields, as a plain array."""
    column = world.storage.column(component)
    return column.view(column.dtype[0]).reshape(-1, 3).take(rows, 0)
