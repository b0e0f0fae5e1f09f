"""Copies out how every entity stands at the end of a tick. It only reads the world."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import components as c
from ...app import Simulation
from ...app.embedding.poses import just_hurt, matched, shown_actions, wrapped
from ...ecs import NOBODY, Array2, Column, InputError, World, kernel, layout_of, symbol_name
from ...mobs.definitions.models import Sketch
from ...systems.external import TELEPORT
from ...terrain import Terrain
from ...terrain.voxels import FULL_LIGHT
from ..models.loading import model_named
from ..models.model_keys import Posture
from .model_mesh import Look

# The three vectors of a transform, which entity.vert blends from one tick to the next.
TRANSFORM = np.dtype(
    [(name, "f4") for name in ("x", "y", "z", "yaw")]
    + [(name, "f4") for name in ("pitch", "roll", "head_yaw", "head_pitch")]
    + [(name, "f4") for name in ("stride", "pace", "posed", "swell")]
)
INSTANCE = np.dtype(
    [(f"{vector}{when}", "f4", 4) for when in ("_before", "") for vector in ("place", "tilt", "gait")]
    + [("size", "f4", 2), ("shade", "f4", 4)]  # width and height; sky light, block light, red flash, white flash
)
_TRANSFORM_WORDS = TRANSFORM.itemsize // 4
_POSE_EASING = 4  # ticks
_STRIDE = 2.7  # radians of leg swing for each block walked


@dataclass
class PoseBuffer:
    """Entities, sorted by look. Places count from the terrain's origin."""

    ids: NDArray[np.int64]
    instances: NDArray[np.float32]  # a row of INSTANCE for each
    looks: list[tuple[Look, slice]]
    burning: NDArray[np.bool_]
    shadowed: NDArray[np.bool_]
    spread: NDArray[np.float32]  # the radius of its motes

    @property
    def fields(self) -> NDArray[Any]:
        return self.instances.view(INSTANCE)[:, 0]

    def places(self, blend: float, indices: Any = slice(None)) -> NDArray[Any]:
        """Where feet are, part of the way through the tick."""
        before, after = self.fields["place_before"][indices, :3], self.fields["place"][indices, :3]
        return before + (after - before) * blend

    def index_of(self, entity: int | None) -> int | None:
        found = np.flatnonzero(self.ids == (entity or NOBODY))
        return int(found[0]) if len(found) else None

    def drifts_of(self, entities: Any) -> NDArray[Any]:
        """How far each moved in the tick. One that is not drawn stood still."""
        if not (len(self.ids) and np.any(entities)):
            return np.zeros((*np.shape(entities), 3))
        at = self._by_id.take(np.searchsorted(self.ids, entities, sorter=self._by_id), mode="clip")
        return (self.places(1, at) - self.places(0, at)) * (self.ids[at] == entities)[..., None]

    @functools.cached_property
    def _by_id(self) -> NDArray[np.intp]:
        return np.argsort(self.ids, kind="stable")

    @contextmanager
    def hiding(self, entity: int | None) -> Iterator[None]:
        """Within this an entity has no size, so that it is not drawn round a camera in its head."""
        sizes, hidden = self.fields["size"], np.flatnonzero(self.ids == entity) if entity else []
        kept, sizes[hidden] = sizes[hidden], 0
        yield
        sizes[hidden] = kept


def take_poses(sim: Simulation, earlier: PoseBuffer | None) -> PoseBuffer:
    """`earlier` is from the tick before, for motion to carry on from."""
    world = sim.world
    rows, looks = _sorted_by_look(sim, world.rows(c.Position, c.BoundingBox))
    ids = world.storage.ids.take(rows)
    position, box, rotation, health = (
        world.storage.column(cls).take(rows) for cls in (c.Position, c.BoundingBox, c.Rotation, c.Health)
    )
    lying = np.flatnonzero(_field(world, c.Stature, "lying", rows))  # Its pose lowers it, so it is not squashed too.
    box["height"][lying] = _field(world, c.Stature, "height", rows[lying])
    instances = np.zeros((len(rows), INSTANCE.itemsize // 4), np.float32)
    fields, now = instances.view(INSTANCE)[:, 0], np.zeros(len(rows), TRANSFORM)
    for axis, start in zip("xyz", sim.terrain.origin, strict=True):
        now[axis] = position[axis] - start
    now["yaw"], now["head_pitch"] = rotation["yaw"], rotation["pitch"]
    now["head_yaw"] = wrapped(rotation["head_yaw"] - rotation["yaw"])
    fields["size"][:, 0], fields["size"][:, 1] = box["width"], box["height"]
    fields["shade"][:, :2] = _light(sim.terrain, position, box)
    fields["shade"][:, 2] = just_hurt(world, rows) | (health["dead_ticks"] > 0)
    shadowed = _field(world, c.Contact, "on_ground", rows) & (health["dead_ticks"] == 0)

    fuse = _field(world, c.Explosive, "fuse", rows)
    fields["shade"][:, 3] = (fuse > 0) & (fuse // 5 % 2 == 0)
    now["swell"] = np.where(fuse > 0, (1 - fuse / 10).clip(0) * 0.25, 0)
    before, known = _recalled(ids, earlier)
    for look, span in looks:
        model, transform, age = model_named(look.model), now[span], sim.tick + ids[span] * 37
        shadowed[span] &= model.shadow and not look.sitting
        if model.aims:
            transform["pitch"] = transform["head_pitch"]
        if model.spin:
            transform["yaw"] = age * model.spin % 360
        if model.bob:
            transform["y"] += (1 + np.sin(age / 10)) * model.bob / 32
        if look.sitting and "sit" in model.poses:
            _assume(model.poses["sit"], transform, 1.0, box["height"][span] / model.size[1])
        if look.pose:
            held = before["posed"][span] * known[span]
            transform["posed"] = _pose_weight(world.storage.column(c.Pose).take(rows[span]), sim.tick, held)
        if posture := model.poses.get(look.pose):
            _assume(posture, transform, transform["posed"], box["height"][span] / model.size[1])
            if posture.flashes:
                fields["shade"][span, 3] = sim.tick // 3 % 2
        if model.wobbles:
            missing = 1 - health["points"][span] / np.maximum(health["maximum"][span], 1e-9)
            transform["roll"] = np.sin(age * 1.3) * 22 * missing.clip(0, 1) * (health["maximum"][span] > 0)
            fields["shade"][span, 2] = 0
        elif health["dead_ticks"][span].any():
            fallen = np.sqrt((health["dead_ticks"][span] / 12).clip(0, 1))
            transform["roll"] = fallen * 90
            transform["y"] += fallen * box["width"][span] * 0.4

    _carry_on(now, before, known)
    instances[:, :_TRANSFORM_WORDS], instances[:, _TRANSFORM_WORDS : 2 * _TRANSFORM_WORDS] = _words(before), _words(now)
    burning = _field(world, c.Burning, "ticks_left", rows) > 0
    spread = np.maximum(_field(world, c.Cloud, "radius", rows), box["width"] / 2)
    return PoseBuffer(ids, instances, looks, burning, shadowed, spread)


def _recalled(ids: NDArray[Any], earlier: PoseBuffer | None) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """The transforms that the tick began with, and which of the entities had one."""
    if earlier is None or not len(earlier.ids):
        return np.zeros(len(ids), TRANSFORM), np.zeros(len(ids), np.bool_)
    found, known = matched(ids, earlier.ids)
    before = earlier.instances[found, _TRANSFORM_WORDS : 2 * _TRANSFORM_WORDS].view(TRANSFORM)[:, 0]
    return before, known


def _carry_on(now: NDArray[Any], before: NDArray[Any], known: NDArray[np.bool_]) -> None:
    """Move the legs on, and make `before` a transform that `now` can be blended from."""
    walked = np.hypot(now["x"] - before["x"], now["z"] - before["z"])
    before["stride"] %= 2 * np.pi
    now["pace"] = before["pace"] + (np.minimum(walked * 6, 1) - before["pace"]) * 0.4
    now["stride"] = before["stride"] + np.minimum(walked, 0.3) * _STRIDE + now["pace"] * 0.1
    before["yaw"] = now["yaw"] - wrapped(now["yaw"] - before["yaw"])
    jumped = ~known | (np.maximum(walked, abs(now["y"] - before["y"])) > TELEPORT)
    now["pace"][jumped] = 0
    before[jumped] = now[jumped]


def _assume(posture: Posture, transform: NDArray[Any], weight: Any, scale: NDArray[Any]) -> None:
    yaw, blocks = np.radians(transform["yaw"]), weight * scale / 16
    transform["x"] -= np.sin(yaw) * posture.advance * blocks
    transform["y"] += posture.rise * blocks
    transform["z"] += np.cos(yaw) * posture.advance * blocks
    transform["pitch"] += posture.pitch * weight
    transform["swell"] += posture.swell * weight


def _sorted_by_look(sim: Simulation, rows: NDArray[np.int32]) -> tuple[NDArray[np.int32], list[tuple[Look, slice]]]:
    world = sim.world
    traits = {slot: _field(world, c.Equipment, slot, rows) for slot in layout_of(c.Equipment).fields}
    traits["stack"] = _field(world, c.ItemStack, "item", rows)
    traits["block"] = _field(world, c.FallingBlock, "state", rows)
    traits["kind"] = _field(world, c.Kind, "name", rows)
    traits["sitting"] = _field(world, c.Rider, "vehicle", rows) != NOBODY
    traits["pose"] = shown_actions(world, rows)
    keys = np.zeros(len(rows), np.int64)
    for trait in traits.values():
        keys = keys * 1_000_000_007 + trait
    order = np.argsort(keys, kind="stable")
    _, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    return rows[order], [
        (_look(sim, {name: int(trait[order[start]]) for name, trait in traits.items()}), slice(start, start + count))
        for start, count in zip(starts.tolist(), counts.tolist(), strict=True)
    ]


def _look(sim: Simulation, traits: dict[str, int]) -> Look:
    kind, pose, sitting, block = (traits.pop(name) for name in ("kind", "pose", "sitting", "block"))
    items = [(slot, symbol_name(item)) for slot, item in traits.items() if item]
    if 0 < block < len(sim.terrain.palette.states):
        items.append(("block", str(sim.terrain.palette.states[block])))
    action = "" if sitting and symbol_name(pose) == "sit" else symbol_name(pose)  # a rider sits only once
    blocks = sim.terrain.palette.catalogue if sim.terrain.palette.catalogue.extra else None
    return Look(_model_of(sim, symbol_name(kind)), tuple(items), action, bool(sitting), blocks)


def _model_of(sim: Simulation, kind: str) -> str | Sketch:
    try:
        return sim.model_of(kind)
    except InputError:
        return kind  # an entity that was put together from components has no definition


def _pose_weight(pose: NDArray[Any], tick: int, held: NDArray[Any]) -> NDArray[Any]:
    """From 0 up to 1 as a pose begins, and down again as it ends. One that is renewed goes on from what it `held`."""
    elapsed, easing = tick - pose["started"], np.clip(pose["ticks"] / 2, 1, _POSE_EASING)
    shown = np.minimum(np.maximum(elapsed, held * easing + 1), pose["ticks"] - elapsed) / easing
    return np.where((elapsed <= pose["ticks"]) & (pose["action"] != 0), shown, held + 1 / _POSE_EASING).clip(0, 1)


def _light(terrain: Terrain, position: Any, box: Any) -> NDArray[np.float32]:
    levels = np.empty((len(position), 2), np.float32)
    read_light(terrain, position, box, levels)
    return levels


@kernel
def read_light(
    terrain: Terrain, feet: Column[c.Position], boxes: Column[c.BoundingBox], levels: Array2[np.float32]
) -> None:
    """The light of the cell that each body stands in, or of the one that its top is in if that has none.

    Feet sink a little into soul sand, which is dark inside.
    """
    for n in range(len(feet)):
        x, z = int(np.floor(feet[n].x)), int(np.floor(feet[n].z))
        sky, lamp = terrain.light_at(x, int(np.floor(feet[n].y)), z)
        if sky == 0 and lamp == 0:
            sky, lamp = terrain.light_at(x, int(np.floor(feet[n].y + boxes[n].height)), z)
        levels[n, 0], levels[n, 1] = sky / FULL_LIGHT, lamp / FULL_LIGHT


def _field(world: World, component: type, name: str, rows: NDArray[np.int32]) -> NDArray[Any]:
    return world.storage.column(component)[name][rows]


def _words(transforms: NDArray[Any]) -> NDArray[np.float32]:
    return transforms.view(np.float32).reshape(-1, _TRANSFORM_WORDS)
