import numpy as np
import pytest

from mobkit.components import (
    BoundingBox,
    Burning,
    Cloud,
    Equipment,
    Explosive,
    FallingBlock,
    Health,
    ItemStack,
    Kind,
    Name,
    Pose,
    Position,
    Rider,
    Rotation,
)
from mobkit.mobs.definitions.models import built_in_models
from mobkit.render.models.loading import model_named

MIDDLE = (0.5, 0, 0.5)


@pytest.fixture
def meadow(stage):
    return stage()


def put(lawn, kind, *components, at=MIDDLE, size=None, yaw=0):
    """A bare entity, which no system moves."""
    box = BoundingBox(*size or model_named(kind).size)
    return lawn.prop(Kind(name=kind), Position(*at), Rotation(yaw, yaw), box, *components)


def outline(lawn, kind, *components, **options):
    """The rows, columns and colours of the pixels that an entity covers."""
    made = []
    shown = lawn.changed_by(lambda: made.append(put(lawn, kind, *components, **options)))
    lawn.world.remove(*made)
    return shown


def test_every_model_is_seen(meadow):
    contents = ItemStack("stone"), FallingBlock(meadow.sim.terrain.palette.number("sand"))
    covered = {name: len(outline(meadow, name, *contents, yaw=50)[0]) for name in sorted(built_in_models())}
    assert min(covered.values()) > 20, covered


def test_a_type_with_no_model_fills_its_bounding_box(meadow):
    rows, columns, _ = outline(meadow, "gryphon", size=(2, 0.5))
    assert (columns.max(), rows.max()) == pytest.approx(
        (meadow.pixel_of((1.5, 0.5, 1.5))[0], meadow.pixel_of((1.5, 0, 1.5))[1]), abs=2
    )
    assert rows.min() == pytest.approx(meadow.pixel_of((0.5, 0.5, -0.5))[1], abs=2)


def test_a_model_is_scaled_to_its_bounding_box(meadow):
    adult, baby = (np.ptp(outline(meadow, "player", size=size)[0]) for size in ((0.6, 1.8), (0.3, 0.9)))
    assert baby == pytest.approx(adult / 2, rel=0.1)


def test_yaw_90_faces_west(meadow):
    _, columns, _ = outline(meadow, "zombie", yaw=90)
    assert 160 - columns.min() > 2 * (columns.max() - 160)  # its arms reach out


def test_an_arrow_points_along_its_pitch(meadow):
    level = outline(meadow, "arrow", at=(0.5, 1, 0.5), yaw=90)
    diving = outline(meadow, "arrow", Rotation(90, 90, 90), at=(0.5, 1, 0.5))
    assert np.ptp(level[1]) > 2 * np.ptp(level[0])
    assert np.ptp(diving[0]) > 2 * np.ptp(diving[1])
    assert diving[0].min() < level[0].min() - 20  # its tail is up


def test_the_head_turns_apart_from_the_body(meadow):
    rotation = meadow.world.get(put(meadow, "player"), Rotation)
    rows, _, _ = meadow.changed_by(lambda: setattr(rotation, "head_yaw", 60))
    assert len(rows) > 100
    assert rows.max() < meadow.pixel_of((0.5, 1.2, 0.5))[1]


def test_legs_swing_while_walking_and_settle_afterwards(meadow):
    position = meadow.world.get(put(meadow, "player", at=(1.5, 0, 0.5), yaw=90), Position)
    shins = meadow.pixel_of((0.5, 0.35, 0.5))[1]

    def stride(move):
        position.x -= move
        meadow.sim.step(1)
        row = meadow.look()[shins]
        return np.ptp(np.flatnonzero(row[:, 1] < 100))

    walking, standing = [stride(0.15) for _ in range(12)], [stride(0) for _ in range(12)]
    assert max(walking) > 2 * standing[-1]


def test_motion_is_blended_between_ticks_even_when_rows_move(meadow):
    first, walker = put(meadow, "pig", at=(5, 0, 5)), put(meadow, "pig")
    meadow.sim.step(1)
    meadow.world.remove(first)
    meadow.world.get(walker, Position).x += 1
    meadow.sim.step(1)
    poses = meadow.viewer.thread.frame.poses
    assert poses.places(0.25, poses.index_of(walker)) + meadow.sim.terrain.origin == pytest.approx((0.75, 0, 0.5))


def test_a_grazing_sheep_lowers_its_head(meadow):
    upright, grazing = (outline(meadow, "sheep", Pose(action, 40, -10), yaw=90) for action in ("", "graze"))
    assert grazing[0][grazing[1] < 130].min() > upright[0][upright[1] < 130].min() + 15


def test_an_attack_raises_the_arm_until_it_is_over(meadow):
    still, striking, done = (
        outline(meadow, "player", pose, yaw=90)[1].min()
        for pose in (Pose(), Pose("attack", 6, -3), Pose("attack", 6, -20))
    )
    assert striking < still - 10
    assert done == still


def test_a_hurt_mob_flashes_red(meadow):
    calm, hurt = (outline(meadow, "sheep", Health(hurt_ticks=ticks))[2].mean(0) for ticks in (10, 11))
    assert hurt[0] - hurt[1] > calm[0] - calm[1] + 60


def test_the_dead_fall_over(meadow):
    rows, columns, _ = outline(meadow, "player", Health(dead_ticks=18))
    assert np.ptp(columns) > 1.5 * np.ptp(rows)


def test_a_damaged_boat_wobbles_and_does_not_flash(meadow):
    whole, damaged = (outline(meadow, "boat", Health(points, 4, hurt_ticks=20)) for points in (4, 1))
    assert np.ptp(damaged[0]) != np.ptp(whole[0])
    assert damaged[2].mean(0) == pytest.approx(whole[2].mean(0), abs=20)


def test_a_burning_mob_is_in_flames(meadow):
    zombie = put(meadow, "zombie")
    *_, colours = meadow.changed_by(lambda: meadow.world.add(zombie, Burning(100)))
    assert len(colours) > 800
    assert colours[:, 0].mean() > 220


def test_lit_tnt_flashes_white(meadow):
    dark, lit = (outline(meadow, "tnt", Explosive(fuse=fuse))[2].mean() for fuse in (45, 40))
    assert lit > dark + 60


def test_held_and_worn_items_show_in_their_places(meadow):
    equipment = meadow.world.get(put(meadow, "player", Equipment()), Equipment)
    helmet, _, _ = meadow.changed_by(lambda: setattr(equipment, "head", "iron_helmet"))
    _, wheat, _ = meadow.changed_by(lambda: setattr(equipment, "main_hand", "wheat"))
    assert helmet.max() < meadow.pixel_of((0.5, 1.3, 0.5))[1]
    assert wheat.max() < 160  # its right hand, as it faces the camera


def test_an_entity_with_no_type_and_an_item_with_no_definition_are_still_drawn(meadow):
    rows, _, _ = meadow.changed_by(lambda: meadow.world.create(Position(3, 0, 0), BoundingBox()))
    assert len(rows) > 500
    assert len(outline(meadow, "item", ItemStack("moonstone"))[0]) > 50


def test_a_block_item_is_a_small_block(meadow):
    rows, _, colours = outline(meadow, "item", ItemStack("blue_wool"))
    assert 10 < np.ptp(rows) < 30
    assert colours.mean(0).argmax() == 2


def test_a_rider_sits(meadow):
    pig = put(meadow, "pig", at=(9, 0, 9))
    standing, sitting = (np.ptp(outline(meadow, "player", *more, at=(0.5, 1, 0.5))[0]) for more in ([], [Rider(pig)]))
    assert sitting < standing * 0.85


def test_a_cloud_spreads_over_its_radius(meadow):
    small, large = (np.ptp(outline(meadow, "area_effect_cloud", Cloud(radius=r))[1]) for r in (0.75, 2))
    assert large > 2 * small


def test_an_entity_is_lit_by_its_cell(meadow):
    in_the_open = outline(meadow, "sheep")[2].mean()
    meadow.sim.fill((-9, 4, -9), (9, 4, 9), "stone")
    assert outline(meadow, "sheep")[2].mean() < in_the_open * 0.6


def test_a_name_is_shown_as_plain_text_overhead(meadow):
    def tag(text):
        sheep = put(meadow, "sheep")
        rows, columns, _ = meadow.changed_by(lambda: meadow.world.add(sheep, Name(text)))
        meadow.world.remove(sheep)
        assert rows.max() < meadow.pixel_of((0.5, 1.3, 0.5))[1]
        return np.ptp(columns)

    assert tag("Dolly##%s%n") > tag("Dolly") + 30


def test_a_crowd_is_drawn_in_full_only_near_the_camera(stage):
    lawn = stage(at=(0, 9, 18), look_at=(0, 0, 0), size=(640, 480))
    for x, z in np.mgrid[-15:15, -15:15].reshape(2, -1).T:
        put(lawn, "sheep", at=(x, 0, z))
    lawn.look()
    counts = [path.get_instance_count() for path in lawn.viewer.crowd.root.get_children() if not path.is_hidden()]
    assert len(counts) == 2
    assert lawn.viewer.crowd.most_models - 5 <= max(counts) < sum(counts) < 900
