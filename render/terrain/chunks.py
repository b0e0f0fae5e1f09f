"""Keeps the chunks within sight meshed and up to date, the nearest first."""

import time
from concurrent.futures import Future, wait
from typing import Any, NamedTuple

import numpy as np
import panda3d.core as core
from numpy.typing import NDArray

from ...terrain.sections import SIDE
from ..backend import gpu
from ..backend.quads import NORMALS
from ..backend.texture_array import TextureArray
from ..simulation_thread import SimulationThread
from .blocks import BlockLooks, DrawPass
from .mesher import Chunk, Mesh, mesh_chunk
from .shadows import casts_shadow

_NOT_MESHED = -1
# A flock grazes faster than chunks can be meshed, so those beyond _NEAR wait a while between meshes.
_NEAR = 48  # blocks
_WAIT = 0.2  # seconds for each further block
_PATIENCE = 0.1  # seconds for which a frame waits for a job, so as to show the user's edit
_FACES = list(DrawPass)[: len(NORMALS)]


class _Meshed(NamedTuple):
    chunk: Chunk
    revision: int
    mesh: Mesh
    planes: list[float]


class Chunks:
    """Meshing reads the terrain, so it happens between ticks. Only the upload is left to the frame."""

    def __init__(self, root: Any, thread: SimulationThread, textures: TextureArray, shadows: bool = False) -> None:
        self.thread, self.looks, self._shadows = thread, BlockLooks(textures), shadows
        self.nodes: dict[Chunk, dict[DrawPass, Any]] = {}
        self._revisions = np.full(thread.sim.terrain.edited.shape, _NOT_MESHED)
        self._meshed_at = np.full(self._revisions.shape, -np.inf)
        self._urgent = np.zeros(self._revisions.shape, bool)  # edited by the user, and not yet ordered
        self._job: Future[list[_Meshed]] | None = None
        # For each solid group: how far along its normal the eye must be to see any of it, and whether it is.
        self._planes = np.full((*self._revisions.shape, len(NORMALS)), np.inf, np.float32)
        self._facing = np.zeros(self._planes.shape, bool)
        solid, cutout, water = (root.attach_new_node(name) for name in ("solid", "cutout", "water"))
        self._parents: dict[DrawPass, Any] = {DrawPass.CUTOUT: cutout, DrawPass.WATER: water}
        self._parents |= dict.fromkeys(_FACES, solid)
        solid.set_shader(gpu.shader("terrain", "solid", shadows))
        cutout.set_shader(gpu.shader("terrain", "cutout", shadows))
        casts_shadow(solid)
        casts_shadow(cutout)
        water.set_shader(gpu.shader("water", "translucent"))
        solid.set_bin("nearest_first", 0)
        cutout.set_two_sided(True)
        water.set_two_sided(True)
        gpu.blend(water, 10)

    def update(self, eye: NDArray[Any], reach: float, seconds: float) -> None:
        """Take in what has been meshed, and spend about so long on what is still wanted."""
        patience = _PATIENCE if self.thread.edits else 0
        while self.thread.edits:
            self._urgent |= self.thread.edits.popleft()
        self._collect(patience)  # This job may have begun before the edit.
        if not self._job:
            self._order(eye, reach, seconds)
            self._collect(patience)
        self._hide_what_looks_away(eye)

    def _hide_what_looks_away(self, eye: NDArray[Any]) -> None:
        # The sun sees faces that the eye does not.
        facing = self._planes < (np.inf if self._shadows else (NORMALS @ eye).astype(np.float32))
        for x, z, face in np.argwhere(facing != self._facing).tolist():
            path = self.nodes[x, z][DrawPass(face)]
            (path.unstash if facing[x, z, face] else path.stash)()
        self._facing = facing

    def _order(self, eye: NDArray[Any], reach: float, seconds: float) -> None:
        x, z = ((np.arange(count) + 0.5) * SIDE for count in self._revisions.shape)
        distance = np.hypot(x[:, None] - eye[0], z - eye[2])
        for x, z in np.argwhere((distance > reach + 3 * SIDE) & (self._revisions != _NOT_MESHED)).tolist():
            self._replace((x, z), _NOT_MESHED, {})
        urgent, self._urgent = self._urgent, np.zeros_like(self._urgent)
        self._job = self.thread.read(lambda: self._mesh(distance, urgent, reach, seconds))

    def _mesh(self, distance: NDArray[Any], urgent: NDArray[Any], reach: float, seconds: float) -> list[_Meshed]:
        """Every urgent chunk, and then as many others as there is time for."""
        sim, deadline, meshes = self.thread.sim, time.perf_counter() + seconds, []
        terrain, revisions = sim.terrain, sim.chunk_stamps()
        stale = (distance < reach + SIDE) & (self._revisions != revisions)
        if self.thread.is_running:
            is_due = time.monotonic() - self._meshed_at > (distance - _NEAR) * _WAIT
            stale &= (self._revisions == _NOT_MESHED) | is_due | urgent
        self.looks.follow(terrain.palette)
        for x, z in np.argwhere(stale)[np.lexsort((distance[stale], ~urgent[stale]))].tolist():
            if meshes and not urgent[x, z] and time.perf_counter() > deadline:
                break
            mesh = mesh_chunk(terrain, self.looks, (x, z))
            planes = [(mesh[face]["vertex"] @ NORMALS[face]).min() if face in mesh else np.inf for face in _FACES]
            meshes.append(_Meshed((x, z), int(revisions[x, z]), mesh, planes))
        return meshes

    def _collect(self, patience: float) -> None:
        if self._job and wait([self._job], patience).done:
            job, self._job = self._job, None
            for meshed in job.result():
                self._replace(*meshed)

    def _replace(self, chunk: Chunk, revision: int, mesh: Mesh, planes: Any = np.inf) -> None:
        self._revisions[chunk], self._planes[chunk], self._facing[chunk] = revision, planes, False
        self._meshed_at[chunk] = time.monotonic()
        for path in self.nodes.pop(chunk, {}).values():
            path.remove_node()
        for group, vertices in mesh.items():
            node = gpu.quad_node(vertices)
            node.set_bounds_type(core.BoundingVolume.BT_box)
            path = self.nodes.setdefault(chunk, {})[group] = self._parents[group].attach_new_node(node)
            if group in _FACES:
                path.stash()
