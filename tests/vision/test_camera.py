import cv2
import numpy as np
import pytest

from vision.camera import CameraModel

LENSES = [(), (-0.3, 0.08, 0, 0), (0.2, -0.05, 0.002, -0.003, 0.01), (0.4, 0.1, 0, 0, 0, 0.7, 0.15, 0)]


def camera(distortion, seed):
    rng = np.random.default_rng(seed)
    level = CameraModel.looking_at((*rng.uniform(-9, 9, 2), rng.uniform(3, 12)), (0, 0, 0), 70, (1280, 720))
    return CameraModel(level.matrix, distortion, level.rotation, level.translation, level.image_size)


@pytest.mark.parametrize("distortion", LENSES)
@pytest.mark.parametrize("seed", range(3))
def test_projection_agrees_with_opencv_and_leads_back_to_the_floor(distortion, seed):
    model = camera(distortion, seed)
    xyz = np.column_stack([np.random.default_rng(seed).uniform(-3, 3, (50, 2)), np.full(50, 1.2)])
    xyz = xyz[model.in_view(xyz)]
    assert len(xyz) > 10
    expected, _ = cv2.projectPoints(
        xyz, model.rotation, model.translation, model.matrix, np.array(distortion or [0.0] * 4, float)
    )
    assert model.project(xyz) == pytest.approx(expected[:, 0], abs=1e-6)
    assert model.to_floor(model.project(xyz), 1.2) == pytest.approx(xyz[:, :2], abs=0.002)


def test_what_is_behind_the_camera_or_folded_in_by_the_lens_model_is_not_in_view():
    level = CameraModel.looking_at((0, 0, 2), (10, 0, 2), 70, (1280, 720))
    model = CameraModel(level.matrix, (-0.3, 0, 0, 0), level.rotation, level.translation, level.image_size)
    assert 0 < model.project([(1, 1.8, 2)])[0, 0] < 1280
    assert model.in_view([(5, 0, 2), (-5, 0, 2), (1, 1.8, 2)]).tolist() == [True, False, False]


def test_a_pixel_above_the_horizon_is_nowhere_on_the_floor():
    assert np.isnan(CameraModel.looking_at((0, 0, 2), (10, 0, 2), 70, (1280, 720)).to_floor([(640, 100)])).all()
