import numpy as np
import pytest

from mobkit.components import BoundingBox, FallingBlock, ItemStack, Kind, Pose, Position, Rider, Rotation
from mobkit.render.models.loading import PLAIN, model_named
from mobkit.schema.toml import DATA

TYPES = sorted(path.stem for path in (DATA / "mobs").rglob("*.toml"))
MOBS = sorted(path.stem for path in (DATA / "mobs").glob("*.toml"))
POSES = {
    "attack": ["skeleton", "pillager", "spider", "slime", "wolf", "bee", "iron_golem", "hoglin", "warden", "frog"],
    "graze": ["cow", "horse", "chicken"],
    "sit": ["wolf", "villager", "piglin"],
    "swell": ["creeper"],
    "sleep": ["villager", "player"],
    "admire": ["piglin"],
    "roar": ["warden", "ravager"],
    "sniff": ["warden"],
    "boom": ["warden"],
    "roll": ["armadillo"],
}


@pytest.fixture
def studio(stage):
    return stage(at=(0.5, 2, 4), look_at=(0.5, 1, 0.5))


def put(studio, kind, *components, yaw=50, head_yaw=50):
    """A bare entity, scaled to two blocks or less."""
    size = np.array(model_named(studio.sim.model_of(kind)).size)
    box = BoundingBox(*size * min(2 / size.max(), 2))
    return studio.prop(Kind(name=kind), Position(0.5, 0, 0.5), Rotation(yaw, head_yaw), box, *components)


def pixels_moved(studio, kind, component):
    """How much a component changes one entity. Two entities would differ anyway, by how they bob."""
    entity = put(studio, kind)
    rows, _, _ = studio.changed_by(lambda: studio.world.add(entity, component))
    studio.world.remove(entity)
    return len(rows)


def portrait(studio, kind, *components, **angles):
    entity = put(studio, kind, *components, **angles)
    picture = studio.look()
    studio.world.remove(entity)
    return picture


def differing(one, other):
    return abs(one - other).max(2) > 12


def test_every_shipped_type_has_a_model_that_is_seen(studio):
    assert [kind for kind in TYPES if model_named(studio.sim.model_of(kind)) is PLAIN] == []
    empty, contents = studio.look(), (ItemStack("stone"), FallingBlock(studio.sim.terrain.palette.number("sand")))
    assert [kind for kind in TYPES if differing(portrait(studio, kind, *contents), empty).sum() < 50] == []


def test_every_mob_has_a_gait_or_a_beat(studio):
    joints = {kind: model_named(studio.sim.model_of(kind)).joints.values() for kind in MOBS}
    assert [kind for kind in MOBS if not any(joint.swing or joint.beat or joint.spin for joint in joints[kind])] == []


def test_every_mob_with_a_head_turns_it(studio):
    stiff = [kind for kind in MOBS if pixels_moved(studio, kind, Rotation(50, 0)) < 50]
    assert stiff == ["big_slime", "happy_ghast", "slime", "tiny_slime"]


@pytest.mark.parametrize("pose", POSES)
def test_a_pose_changes_the_picture(studio, pose):
    for kind in POSES[pose]:
        assert pixels_moved(studio, kind, Pose(pose, 40, -10)) > 100, kind


def test_a_pose_that_a_model_lacks_does_nothing(studio):
    idle, juggling = (portrait(studio, "villager", Pose(pose, 40, -10), head_yaw=0) for pose in ("", "juggle"))
    assert np.array_equal(idle, juggling)


def test_a_sleeper_lies_across_the_place_where_it_stood(studio):
    rows, columns = np.nonzero(differing(portrait(studio, "villager", Pose("sleep", 40, -10), yaw=90), studio.look()))
    assert np.ptp(columns) > 2 * np.ptp(rows)
    assert columns.mean() == pytest.approx(160, abs=12)


def test_a_rider_that_is_told_to_sit_sits_no_deeper(studio):
    seat = Rider(studio.prop(Position(9, 0, 9)))
    assert np.array_equal(portrait(studio, "piglin", seat), portrait(studio, "piglin", seat, Pose("sit", 40, -10)))


def test_a_pose_that_is_renewed_every_tick_is_held(studio):
    villager = studio.prop(Kind(name="villager"), Position(0.5, 0, 0.5), BoundingBox(0.6, 1.95), Pose("sit", 40))
    for _ in range(6):
        studio.world.get(villager, Pose).started = studio.sim.tick
        studio.sim.step(1)
    poses = studio.viewer.thread.frame.poses
    assert poses.places(1)[0, 1] + studio.sim.terrain.origin[1] == pytest.approx(-0.5)


@pytest.mark.parametrize("kind", ["cod", "dolphin", "happy_ghast", "slime", "axolotl"])
def test_fins_and_tails_beat_while_a_mob_stays_put(studio, kind):
    def figure():
        return differing(portrait(studio, kind), studio.look())

    first = figure()
    studio.sim.step(4)
    assert (first != figure()).sum() > 30


def test_only_the_models_on_show_are_read(stage):
    model_named.cache_clear()
    portrait(stage(), "cow")
    assert model_named.cache_info().currsize == 1


def test_two_types_that_share_a_model_are_both_drawn(studio):
    left, right = put(studio, "slime"), put(studio, "big_slime")
    studio.world.get(left, Position).x, studio.world.get(right, Position).x = -1, 2
    for entity in (left, right):
        rows, _, _ = studio.changed_by(lambda entity=entity: setattr(studio.world.get(entity, Position), "y", 0.5))
        assert len(rows) > 100
