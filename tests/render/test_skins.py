import numpy as np
import pytest
from PIL import Image

from mobkit import InputError
from mobkit.app.scene import load_scene
from mobkit.render.backend.texture_array import TextureArray
from mobkit.render.entities.model_mesh import Look, ModelMeshes
from mobkit.render.models.loading import check_looks, model_named
from mobkit.render.models.skins import template

RED, GREEN, BLUE, GREY = (255, 0, 0), (0, 255, 0), (0, 0, 255), (90, 90, 90)


def wearer(folder, pixels=None, keys=""):
    if pixels is not None:
        Image.fromarray(pixels).save(folder / "a.png")
    (folder / "a.toml").write_text(keys + '\nskin = "a.png"' * (pixels is not None))
    return load_scene(folder / "a.toml").library


def colours_facing(model, normal, where):
    """The colours on the faces that look one way, and whose middles pass a test."""
    textures = TextureArray()
    quads = ModelMeshes(textures, lambda item: "#ffffff").full(Look(model)).reshape(-1, 4)
    faces = [quad for quad in quads if tuple(quad["normal"][0, :3]) == normal and where(*quad["vertex"].mean(0))]
    layers = [textures.layers[int(quad["uv"][0, 2])][..., :3] for quad in faces]
    return {tuple(pixel) for layer in layers for pixel in np.rint(layer * 255).reshape(-1, 3).tolist()}


def skin(height=64, scale=1):
    pixels = np.zeros((height, 64, 4), np.uint8)
    pixels[:16, :32] = pixels[16:32, :56] = pixels[48:, 16:48] = (*GREY, 255)
    pixels[8:16, 8:16, :3], pixels[20:32, 44:48, :3], pixels[52:, 36:40, :3] = RED, GREEN, BLUE
    return pixels.repeat(scale, 0).repeat(scale, 1)


@pytest.mark.parametrize(("height", "scale", "left_arm"), [(64, 1, BLUE), (64, 4, BLUE), (32, 1, GREEN)])
def test_one_of_the_games_skins_fits_a_mob_with_no_model(tmp_path, height, scale, left_arm):
    model = wearer(tmp_path, skin(height, scale)).model_of("a")
    assert colours_facing(model, (0, 0, 1), lambda x, y, z: y > 1.4) == {RED}
    assert colours_facing(model, (0, 0, -1), lambda x, y, z: y > 1.4) == {GREY}
    assert colours_facing(model, (0, 0, 1), lambda x, y, z: x < -0.3) == {GREEN}
    assert colours_facing(model, (0, 0, 1), lambda x, y, z: x > 0.3) == {left_arm}


def test_a_hat_is_painted_over_the_face(tmp_path):
    pixels = skin()
    pixels[8:10, 40:48] = (*BLUE, 255)
    assert colours_facing(wearer(tmp_path, pixels).model_of("a"), (0, 0, 1), lambda x, y, z: y > 1.4) == {RED, BLUE}


def test_a_template_fits_the_model_that_it_was_made_from(tmp_path):
    pixels = np.rint(template(model_named("pig")) * 255).astype(np.uint8)
    pixels[..., :3] = np.where(pixels[..., 3:], GREEN, RED)
    model = wearer(tmp_path, pixels, 'extends = "pig"').model_of("a")
    for normal in ((0, 0, 1), (1, 0, 0), (0, 1, 0), (0, -1, 0)):
        assert colours_facing(model, normal, lambda *_: True) == {GREEN}


def test_models_of_one_name_in_two_libraries_stay_apart(tmp_path):
    keys = 'model = {{ size = [1, 1], boxes.a = {{ box = [0, 0, 0, 8, 8, 8], pattern = "plain", colour = "{}" }} }}'
    red, blue = (wearer(tmp_path, keys=keys.format(colour)).model_of("a") for colour in ("#ff0000", "#0000ff"))
    assert [colours_facing(model, (0, 0, 1), lambda *_: True) for model in (red, blue)] == [{RED}, {BLUE}]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('model = { extends = "pigg" }', "model.extends: .*did you mean 'pig'"),
        ('model = { extends = "pig", boxes.head.joint = "haed" }', "model.boxes.head.joint: .*did you mean 'head'"),
        ('fixed = true\nblocks.b.texture.pattern = "brics"', "blocks.b.texture.pattern: .*did you mean 'bricks'"),
    ],
)
def test_mistakes_are_named(tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        check_looks(wearer(tmp_path, keys=keys))
