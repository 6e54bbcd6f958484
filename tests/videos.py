"""Small videos, made on the spot."""

import av
import cv2
import numpy as np


def scene(seed=0, size_wh=(320, 240)):
    """A floor with things on it."""
    random = np.random.default_rng(seed)
    image = np.full((size_wh[1], size_wh[0], 3), 120, np.uint8)
    for _ in range(150):
        corner = random.integers(0, size_wh)
        far = corner + random.integers(5, size_wh[0] // 10, 2)
        cv2.rectangle(image, corner.tolist(), far.tolist(), random.integers(20, 235, 3).tolist(), -1)
    return image


def noisy(image, seed, deviation=3):
    return cv2.add(image, np.random.default_rng(seed).normal(0, deviation, image.shape), dtype=cv2.CV_8U)


def write_video(path, images, fps=10, codec="libx264", rotation=0, mirrored=False, **container_options):
    with av.open(str(path), "w", container_options=container_options) as container:
        stream = container.add_stream(codec, fps, options={"preset": "ultrafast", "g": "10"})
        stream.cctx.height, stream.cctx.width = images[0].shape[:2]
        if rotation or mirrored:
            stream.set_display_rotation(rotation, hflip=mirrored)
        for image in images:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="bgr24")))
        container.mux(stream.encode())
    return path


def write_clip(path, frames=30, **options):
    return write_video(path, [noisy(scene(), number) for number in range(frames)], **options)
