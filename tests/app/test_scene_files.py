import pytest

from mobkit.app.scene import SceneTable
from mobkit.app.scene.mob_files import is_mob_file, is_scene_file
from mobkit.mobs.definitions.mob_keys import MobTable


@pytest.mark.parametrize(
    ("own", "other", "is_own"), [(SceneTable, MobTable, is_scene_file), (MobTable, SceneTable, is_mob_file)]
)
def test_one_key_of_its_own_shows_what_sort_a_file_is(own, other, is_own):
    assert [key for key in own.model_fields if key not in other.model_fields and not is_own({key: 0})] == []
