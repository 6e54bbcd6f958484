import av
import numpy as np

from tests.videos import noisy, scene
from vision.video.decoding import decode, opened
from vision.video.skipping import Skipping

SIZE = (320, 240)


def filmed(path, x264):
    with av.open(str(path), "w") as container:
        options = {"preset": "ultrafast", "x264-params": f"keyint=25:scenecut=0:{x264}"}
        stream = container.add_stream("libx264", 25, options=options, width=SIZE[0], height=SIZE[1])
        image = noisy(scene(), 0)
        for number in range(100):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.roll(image, number, 1), format="bgr24")))
        container.mux(stream.encode())
    return str(path)


def watched(source, lag_s=lambda time: 0):
    """Each decoded frame's number with the count passed over before it. All must look as they do with no skipping."""
    with opened(source) as container:
        whole = [frame.render(SIZE) for frame in decode(container, source)]
    with opened(source) as container:
        skipping, found = Skipping(container.streams.video[0].cctx, 5), {}
        for frame in decode(container, source):
            found[number := round(frame.time * 25)] = skipping.after(frame.time, lag_s(frame.time), frame.time)
            assert np.array_equal(frame.render(SIZE), whole[number])
    return found


def test_frames_that_nothing_is_built_on_are_left_out_while_enough_remain(tmp_path):
    found = watched(filmed(tmp_path / "a.mp4", "bframes=2:b-adapt=0:b-pyramid=none"))
    assert len(found) < 50 and np.diff(list(found)).max() <= 3 and not any(found.values())
    sparse = watched(filmed(tmp_path / "b.mp4", "bframes=7:b-adapt=0:b-pyramid=none"))
    assert set(range(50, 100)) <= set(sparse)


def test_a_decoder_that_stays_behind_jumps_to_a_key_frame_and_says_what_it_missed(tmp_path):
    source = filmed(tmp_path / "a.mp4", "bframes=0")
    assert len(watched(source, lambda time: 1 if 1 <= time < 1.3 else 0)) == 100
    found = watched(source, lambda time: 1 if 1 <= time < 1.9 else 0)
    assert list(found) == [*range(39), *range(50, 100)] and sum(found.values()) == found[50] == 1
