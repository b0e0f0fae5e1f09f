from pathlib import Path

import numpy as np
import pytest

from mobkit import InputError
from mobkit.mobs import Library
from mobkit.mobs.definitions.models import built_in_models, sketch
from mobkit.render.backend.texture_array import TextureArray
from mobkit.render.entities.model_mesh import Look, ModelMeshes
from mobkit.render.models.loading import PLAIN, model_named

BOX = "size = [1, 1]\n[boxes.lid]\nbox = [0, 0, 0, 8, 8, 8]\n"


def load_model(path):
    library = Library()
    library.add_file(path, "models")
    return model_named(sketch(library.added[0], library.named["models"]))


@pytest.mark.parametrize("name", sorted(built_in_models()))
def test_every_shipped_model_is_valid_and_shows_something(name):
    model = model_named(name)
    assert model is not PLAIN
    assert model.boxes or model.slots or model.motes


def test_a_type_with_no_model_is_a_plain_box():
    assert model_named("../blocks/natural") is model_named("gryphon") is PLAIN


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (BOX + 'color = "#ffffff"', "boxes.lid.color: unknown key 'color'; did you mean 'colour'?"),
        (BOX + 'pattern = "plank"', "boxes.lid.pattern: unknown pattern 'plank'; did you mean 'planks'?"),
        (BOX + 'joint = "hed"\n[joints.head]', "boxes.lid.joint: unknown joint 'hed'; did you mean 'head'?"),
        (BOX + 'front = ["x."]', "boxes.lid.front: unknown ink 'x'"),
        (BOX + 'front = ["..", "."]', "boxes.lid.front: a drawing is 1 to 16 rows of the same length"),
        (BOX + "top = []", "boxes.lid.top: a drawing is"),
        (BOX.replace("0, 0, 0", "9, 0, 0"), "boxes.lid.box: a box is [x0, y0, z0, x1, y1, z1]"),
        (BOX.replace("[1, 1]", "[1, 0]"), "size[1]: should be greater than 0"),
        (BOX + "[slots.hand]\nat = [0, 0, 0]", "unknown value 'hand'; did you mean 'off_hand'?"),
        ('extends = "humaniod"', "extends: unknown model 'humaniod'; did you mean 'humanoid'?"),
        ('extends = "crate"', "extends: this goes round in a circle: crate -> crate"),
        ("size = [", "not valid TOML"),
    ],
)
def test_a_bad_model_gets_its_file_and_key(tmp_path, text, complaint):
    path = tmp_path / "crate.toml"
    path.write_text(text)
    with pytest.raises(InputError) as error:
        load_model(path)
    assert str(error.value).startswith(f"{path}: ")
    assert complaint in str(error.value)


def test_a_model_keeps_what_it_does_not_change_of_its_parent(tmp_path):
    path = tmp_path / "husk.toml"
    path.write_text('extends = "zombie"\nboxes.head.colour = "#a08c5a"')
    head = load_model(path).boxes["head"]
    assert (head.colour, head.front) == ("#a08c5a", model_named("zombie").boxes["head"].front)


def test_the_model_in_the_manual_is_valid(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "viewer.md").read_text()
    path = tmp_path / "hen.toml"
    path.write_text(manual.split("```toml")[1].split("```")[0])
    assert load_model(path).joints["head"].looks


def test_a_distant_figure_is_one_box_of_its_own_colour():
    textures = TextureArray()
    mesh = ModelMeshes(textures, lambda item: "#ffffff").distant(Look("pig"))
    [layer] = np.unique(mesh["uv"][:, 2])
    red, green, _, _ = textures.layers[int(layer)][0, 0]
    assert len(mesh) == 24
    assert red > green + 0.2
