import numpy as np
import pytest

from vision.calibration import check_lens, solve
from vision.camera import CameraModel
from vision.errors import InputError

SIZE = (1088, 704)
SPREAD = np.array(
    [(0.1, 0.35), (0.9, 0.3), (0.95, 0.9), (0.05, 0.95), (0.5, 0.55), (0.3, 0.75), (0.7, 0.7), (0.45, 0.3)]
)
SLANTED = CameraModel.looking_at((2, 3, 8), (10, 8, 0), 75, SIZE)
DOWNWARD = CameraModel.looking_at((5, 5, 11), (5, 5, 0), 80, SIZE)


def pairs(camera, count=8):
    pixels = SPREAD[:count] * camera.image_size
    return pixels, camera.to_floor(pixels)


def worst_miss_m(found, camera, height_m=0.0):
    steps = np.stack(np.meshgrid(np.linspace(0.1, 0.9, 7), np.linspace(0.35, 0.9, 5)), axis=-1) * camera.image_size
    return np.linalg.norm(found.to_floor(steps, height_m) - camera.to_floor(steps, height_m), axis=1).max()


def random_camera(rng):
    position = np.array([*rng.uniform(-50, 50, 2), rng.uniform(3, 14)])
    bearing, reach_m = rng.uniform(0, 2 * np.pi), rng.uniform(0.4, 1.5) * position[2]
    target = (*position[:2] + reach_m * np.array([np.cos(bearing), np.sin(bearing)]), 0)
    return CameraModel.looking_at(position, target, rng.uniform(45, 100), SIZE)


@pytest.mark.parametrize("count", [4, 8])
@pytest.mark.parametrize("seed", range(12))
def test_exact_points_give_back_the_camera(seed, count):
    camera = random_camera(np.random.default_rng(seed))
    found = solve(*pairs(camera, count), SIZE)
    assert found.height_m == pytest.approx(camera.position[2], rel=0.02)
    assert found.model.focal_px == pytest.approx(camera.focal_px, rel=0.03)
    assert worst_miss_m(found.model, camera) < 0.03


def test_the_stated_error_is_what_further_clicks_show():
    rng, stated, real = np.random.default_rng(0), [], []
    for _ in range(40):
        camera = random_camera(rng)
        pixels, floor = pairs(camera)
        found = solve(pixels + rng.normal(0, 2, pixels.shape), floor, SIZE)
        again = found.model.to_floor(pixels + rng.normal(0, 2, pixels.shape))
        stated.append(found.error_m**2)
        real.append(np.mean(np.sum((again - floor) ** 2, axis=1)))
    assert np.sqrt(np.mean(stated) / np.mean(real)) == pytest.approx(1, abs=0.25)


def test_site_coordinates_in_the_millions_change_nothing():
    pixels, floor = pairs(SLANTED)
    shift = np.array([4_500_000, 5_400_000])
    near, far = solve(pixels, floor, SIZE), solve(pixels, floor + shift, SIZE)
    assert far.model.to_floor(pixels) - shift == pytest.approx(near.model.to_floor(pixels), abs=1e-3)


def test_a_camera_looking_straight_down_maps_the_floor_and_asks_for_its_height():
    pixels, floor = pairs(DOWNWARD)
    pixels += np.random.default_rng(1).normal(0, 1, pixels.shape)
    unsure, told = solve(pixels, floor, SIZE), solve(pixels, floor, SIZE, height_m=11)
    assert unsure.height_is_open
    assert worst_miss_m(unsure.model, DOWNWARD) < 0.1
    assert not told.height_is_open
    assert worst_miss_m(told.model, DOWNWARD, height_m=1.7) < 0.1


def test_a_wide_lens_is_straightened_and_a_plain_one_is_left_alone():
    barrel = CameraModel(SLANTED.matrix, [-0.25, 0.07, 0, 0, 0], SLANTED.rotation, SLANTED.translation, SIZE)
    found = solve(*pairs(barrel), SIZE)
    assert found.lens_solved
    assert worst_miss_m(found.model, barrel) < 0.1
    assert not solve(*pairs(SLANTED), SIZE).lens_solved


def test_a_sub_stream_that_squeezes_the_picture_asks_for_the_height_and_is_then_right():
    squeezed = CameraModel.looking_at((2, 3, 8), (10, 8, 0), 75, (1920, 1080)).resized((704, 576))
    assert solve(*pairs(squeezed), squeezed.image_size).height_is_open
    found = solve(*pairs(squeezed), squeezed.image_size, height_m=8)
    assert worst_miss_m(found.model, squeezed, height_m=1.7) < 0.05


@pytest.mark.parametrize("wrong", range(8))
def test_a_point_that_is_a_little_off_is_named_the_worst(wrong):
    pixels, floor = pairs(SLANTED)
    pixels[wrong] += (12, -9)
    assert solve(pixels, floor, SIZE).worst == wrong


@pytest.mark.parametrize("wrong", range(8))
def test_a_point_on_the_wrong_spot_is_refused_by_number(wrong):
    pixels, floor = pairs(SLANTED)
    floor[wrong] += (5, -4)
    with pytest.raises(InputError, match=f"do not match the others: {wrong + 1}\\."):
        solve(pixels, floor, SIZE)


@pytest.mark.parametrize("count", [4, 8])
@pytest.mark.parametrize("camera", [SLANTED, DOWNWARD])
def test_a_mirrored_set_is_refused(camera, count):
    pixels, floor = pairs(camera, count)
    with pytest.raises(InputError, match="mirror image"):
        solve(pixels, floor * (1, -1), SIZE)


@pytest.mark.parametrize(
    ("pixels", "cause"),
    [
        ([(100, 300), (900, 300), (900, 600)], "four point pairs"),
        ([(100, 300), (300, 400), (500, 500), (700, 600)], "The points lie along one line"),
        ([(100, 300), (300, 400), (500, 500), (900, 300)], "All the points but one"),
        ([(500, 400), (520, 400), (520, 420), (500, 420)], "bunched together"),
        ([(100, 300), (900, 300), (900, 600), (100, 300)], "Points 1 and 4 are on the same spot"),
        ([(100, 300), (900, 300), (1200, 600), (100, 600)], "Point 3 lies outside"),
    ],
)
def test_a_degenerate_set_is_refused_with_its_cause(pixels, cause):
    with pytest.raises(InputError, match=cause):
        solve(pixels, SLANTED.to_floor(pixels), SIZE)


def test_four_points_in_a_crossed_order_are_refused():
    pixels, floor = pairs(SLANTED, 4)
    with pytest.raises(InputError, match="No camera could see"):
        solve(pixels, floor[[1, 0, 2, 3]], SIZE)


def test_a_plan_in_millimetres_is_noticed():
    pixels, floor = pairs(SLANTED)
    with pytest.raises(InputError, match="plan is in metres"):
        solve(pixels, floor * 1000, SIZE)


def test_a_mounting_height_that_the_points_contradict_is_refused():
    with pytest.raises(InputError, match=r"8\.0 m above the floor, not 3 m"):
        solve(*pairs(SLANTED), SIZE, height_m=3)


@pytest.mark.parametrize(("position", "target"), [((0, 0, -8), (5, 5, 0)), ((0, 0, 8), (1, 0, 30))])
def test_a_ready_made_calibration_that_sees_no_floor_is_refused(position, target):
    with pytest.raises(InputError, match="floor"):
        check_lens(CameraModel.looking_at(position, target, 60, SIZE))
