"""Draws the entities that are in sight, with one call for each look."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..backend import gpu
from ..input.camera import Camera
from ..models.loading import model_named
from ..terrain.shadows import casts_shadow
from .model_mesh import Look, ModelMeshes
from .pose_buffer import INSTANCE, PoseBuffer

_SMALLEST_MODEL = 5  # pixels; a smaller entity is drawn as one box
_MOST_IDLE_BATCHES = 256


class Crowd:
    """The `most_models` entities that look largest are drawn in full, and the rest as one box each."""

    def __init__(self, root: Any, meshes: ModelMeshes, most_models: int, shadows: bool = False) -> None:
        self.meshes, self.most_models = meshes, most_models
        self.root = root.attach_new_node("crowd")
        self.root.set_shader(gpu.shader("entity", "cutout", shadows))
        self._batches: dict[tuple[Look, bool], gpu.Batch] = {}
        self._flames = self._batch(meshes.flames(), (1, 1))
        self._flames.path.set_two_sided(True)
        self._shadows = self._batch(meshes.shadow(), (1, 1))
        self._shadows.path.set_shader(gpu.shader("entity", "translucent"))
        gpu.blend(self._shadows.path, 0)

    def draw(self, poses: PoseBuffer, camera: Camera, reach: float, tick: int) -> None:
        fields = poses.fields
        x, y, depth = camera.project(fields["place"][:, :3])
        extent = np.maximum(fields["size"][:, 0], fields["size"][:, 1])
        scale = camera.focal_length / np.maximum(depth, 1e-3)
        # Models may stick out of their boxes, and are drawn up to a tick behind.
        (width, height), margin = camera.size, (extent + 2) * scale
        seen = (abs(x - width / 2) < width / 2 + margin) & (abs(y - height / 2) < height / 2 + margin)
        seen &= (depth > -extent - 2) & (depth < reach * 1.5)
        pixels = extent * scale * seen
        least = _SMALLEST_MODEL
        if np.count_nonzero(pixels > least) > self.most_models:
            least = np.partition(pixels, -self.most_models - 1)[-self.most_models - 1]
        full = pixels > least

        # Types that share a model can share a look, and so a batch.
        groups: dict[tuple[Look, bool], list[NDArray[Any]]] = {}
        for look, span in poses.looks:
            for in_full, picked in ((True, full[span]), (False, seen[span] & ~full[span])):
                if picked.any():
                    groups.setdefault((look, in_full), []).append(poses.instances[span].compress(picked, 0))
        for key, parts in groups.items():
            self._batch_for(*key).draw(parts[0] if len(parts) == 1 else np.concatenate(parts))
        idle = self._batches.keys() - groups.keys()
        for key in idle:
            self._batches[key].path.hide()
            if len(idle) > _MOST_IDLE_BATCHES:
                self._batches.pop(key).path.remove_node()
        self._shadows.draw(poses.instances.compress(full & poses.shadowed, 0))
        self._flames.draw(_flickering(poses.instances.compress(seen & poses.burning, 0), tick // 2))

    def _batch_for(self, look: Look, in_full: bool) -> gpu.Batch:
        if (look, in_full) not in self._batches:
            mesh = self.meshes.full(look) if in_full else self.meshes.distant(look)
            self._batches[look, in_full] = batch = self._batch(mesh, model_named(look.model).size)
            casts_shadow(batch.path)
            batch.path.set_two_sided(bool(look.items))  # a held flower is a pair of sheets
        return self._batches[look, in_full]

    def _batch(self, mesh: NDArray[Any], size: Any) -> gpu.Batch:
        batch = gpu.Batch(self.root, mesh, INSTANCE)
        batch.path.set_shader_input("drawn_size", tuple(size))
        return batch


def _flickering(instances: NDArray[np.float32], beat: int) -> NDArray[np.float32]:
    """Flames jump to a new height and a new quarter turn with each beat."""
    fields = instances.view(INSTANCE)[:, 0]
    chance = np.random.default_rng(beat).random(len(fields))
    fields["size"][:, 1] *= 0.85 + chance * 0.25
    fields["shade"][:, 2:] = 0
    for name in ("place", "place_before"):
        fields[name][:, 3] += beat % 4 * 90
    return instances
