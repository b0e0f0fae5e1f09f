"""From numpy arrays to Panda3D's nodes, shaders and textures."""

import functools
from pathlib import Path
from typing import Any

import numpy as np
import panda3d.core as core
from numpy.typing import NDArray

from ..terrain.patterns import SIDE
from .texture_array import TextureArray

SHADERS = Path(__file__).with_name("shaders")
_CLOCK_PERIOD = 48_000  # ticks; short enough for 32 bits to hold a fraction, and a whole lap of the clouds
_NUMBERS = {"f": core.Geom.NT_float32, "u": core.Geom.NT_uint8}


@functools.cache
def shader(vertex: str, fragment: str, shadows: bool = False) -> Any:
    """A program from two files in `shaders/`, each with the `.glsl` files in front of it."""

    def source(stage: str, name: str) -> str:
        texts = [(SHADERS / part).read_text() for part in ("common.glsl", "shadows.glsl", name)]
        return "\n".join(["#version 330 core", f"#define {stage}", "#define SHADOWS" * shadows, *texts])

    return core.Shader.make(
        core.Shader.SL_GLSL, source("VERTEX", f"{vertex}.vert"), source("FRAGMENT", f"{fragment}.frag")
    )


@functools.cache
def vertex_format(vertex: np.dtype[Any], instance: np.dtype[Any] | None = None) -> Any:
    """The format whose columns are the fields of a dtype. Shaders find them by name."""
    layout = core.GeomVertexFormat()
    for divisor, dtype in enumerate([vertex] if instance is None else [vertex, instance]):
        array = core.GeomVertexArrayFormat()
        for name, (field, offset, *_) in (dtype.fields or {}).items():
            contents = core.Geom.C_point if name == "vertex" else core.Geom.C_other
            array.add_column(name, field.shape[0], _NUMBERS[field.base.kind], contents, offset)
        array.set_divisor(divisor)
        layout.add_array(array)
    return core.GeomVertexFormat.register_format(layout)


def vertex_data(vertices: NDArray[Any], instance: np.dtype[Any] | None = None) -> Any:
    data = core.GeomVertexData("vertices", vertex_format(vertices.dtype, instance), core.Geom.UH_static)
    data.modify_array_handle(0).copy_data_from(vertices.view(np.uint8))
    return data


def triangles(data: Any, indices: NDArray[Any]) -> Any:
    """A Geom of the triangles whose corners are listed."""
    primitive = core.GeomTriangles(core.Geom.UH_static)
    primitive.set_index_type(core.Geom.NT_uint32)
    primitive.modify_vertices().modify_handle().copy_data_from(np.ascontiguousarray(indices, np.uint32))
    geom = core.Geom(data)
    geom.add_primitive(primitive)
    return geom


def quad_node(vertices: NDArray[Any], instance: np.dtype[Any] | None = None) -> Any:
    """A node that draws every four vertices as a quad."""
    quads = len(vertices) // 4
    node = core.GeomNode("quads")
    node.add_geom(triangles(vertex_data(vertices, instance), _quad_corners(1 << quads.bit_length())[: 6 * quads]))
    return node


@functools.cache
def _quad_corners(quads: int) -> NDArray[np.uint32]:
    return (np.arange(0, 4 * quads, 4)[:, None] + (0, 1, 2, 0, 2, 3)).astype(np.uint32).ravel()


def never_cull(node: Any) -> Any:
    """For a node whose shader moves its vertices, so that their bounds mean nothing."""
    node.set_bounds(core.OmniBoundingVolume())
    node.set_final(True)
    return node


def blend(path: Any, order: int) -> None:
    """Draw a node over all that is opaque, without hiding what is drawn later."""
    path.set_transparency(core.TransparencyAttrib.M_alpha)
    path.set_depth_write(False)
    path.set_bin("fixed", order)


def clock(tick: int, blend: float) -> tuple[float, float]:
    """The uniform of that name, part of the way through a tick."""
    return (tick - 1 + blend) % _CLOCK_PERIOD, blend


class Batch:
    """One mesh, drawn many times in one call."""

    def __init__(self, parent: Any, vertices: NDArray[Any], instance: np.dtype[Any]) -> None:
        self.path = parent.attach_new_node(never_cull(quad_node(vertices, instance)))
        self.path.hide()

    def draw(self, instances: NDArray[Any]) -> None:
        if not len(instances):
            self.path.hide()  # an instance count of 0 would draw one
            return
        geom = self.path.node().modify_geom(0)
        array = geom.modify_vertex_data().modify_array(1)
        array.set_usage_hint(core.Geom.UH_stream)
        array.modify_handle().copy_data_from(instances.view(np.uint8))
        geom.set_bounds(core.OmniBoundingVolume())
        self.path.set_instance_count(len(instances))
        self.path.show()


class Uniforms:
    """The vec4 inputs that all shaders share. They change in place, which leaves render states cached."""

    def __init__(self, root: Any) -> None:
        self._root = root
        self._values: dict[str, Any] = {}

    def set(self, **values: Any) -> None:
        for name, value in values.items():
            if name not in self._values:
                self._values[name] = core.PTA_LVecBase4f.empty_array(1)
                self._root.set_shader_input(name, self._values[name])
            self._values[name][0] = core.LVecBase4f(*(*value, 0, 0, 0)[:4])


class GpuTextures:
    """The texture that holds every picture. Mipmaps stop far ones glittering, and cost a CPU a tenth of a frame."""

    def __init__(self, root: Any, textures: TextureArray, mipmaps: bool = True) -> None:
        self.textures, self._count = textures, 0
        self.texture = core.Texture("textures")
        self.texture.set_magfilter(core.SamplerState.FT_nearest)
        self.texture.set_minfilter(
            core.SamplerState.FT_nearest_mipmap_nearest if mipmaps else core.SamplerState.FT_nearest
        )
        root.set_shader_input("textures", self.texture)

    def update(self) -> None:
        if self._count != len(self.textures.layers):
            layers = self.textures.as_bgra()
            self._count = len(layers)
            self.texture.setup_2d_texture_array(
                SIDE, SIDE, len(layers), core.Texture.T_unsigned_byte, core.Texture.F_rgba8
            )
            self.texture.set_ram_image(layers)
