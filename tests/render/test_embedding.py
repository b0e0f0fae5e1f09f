import numpy as np
import panda3d.core as core
import pytest

from mobkit.render import MobRenderer
from mobkit.render.backend.display import Display


@pytest.fixture
def studio():
    """A scene graph that is not ours, and a function that gives the columns and rows of what it shows."""
    with Display((200, 200)) as display:
        root = core.NodePath("theirs")
        eye = root.attach_new_node(core.Camera("eye"))
        display.output.set_clear_color_active(True)
        display.output.set_clear_depth_active(True)
        display.output.set_clear_color((1, 0, 1, 1))
        display.output.make_display_region().set_camera(eye)

        def shown():
            display.draw()
            return np.nonzero((np.asarray(display.picture()) != (255, 0, 255)).any(2))[::-1]

        yield root, eye, shown


@pytest.mark.parametrize("flat", [False, True])
def test_a_mob_is_drawn_where_the_users_camera_sees_it_under_a_scaled_node(lawn, studio, flat):
    (root, eye, shown), sim = studio, lawn()
    lens = core.OrthographicLens() if flat else core.PerspectiveLens()
    lens.set_film_size(60, 60) if flat else lens.set_fov(40, 40)
    eye.node().set_lens(lens)
    parent = root.attach_new_node("world")
    parent.set_scale(10)
    eye.set_pos(parent, 5, 1, 12)
    eye.look_at(parent, 5, 1, 3)
    cow = sim.spawn("cow", at=(5, 0, 3))
    sim.spawn("player", at=(7, 0, 3), external=True)
    mobs = MobRenderer(sim, parent, eye)
    x, y = shown()
    assert len(x) > 500 and x.mean() == pytest.approx(100, abs=3) and 60 < y.min() < y.max() < 160

    sim.remove(cow)
    mobs.update()
    assert len(shown()[0]) == 0
    mobs.externals = True
    mobs.update()
    assert shown()[0].mean() > 150
    mobs.close()
    assert len(shown()[0]) == 0
