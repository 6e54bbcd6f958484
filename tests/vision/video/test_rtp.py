import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import av
import numpy as np
import pytest

from tests.videos import noisy, scene
from vision.video.decoding import frame_rate, opened, packets
from vision.video.rtp import START, SYNTAXES, FrameEnds

SIZE = (320, 240)
X264 = {"preset": "ultrafast", "tune": "zerolatency", "g": "5", "qp": "24", "threads": "1"}
X265 = {"preset": "ultrafast", "tune": "zerolatency", "g": "5", "x265-params": "log-level=none:pools=none"}


def decoded(container, url):
    for packet in packets(container, url):
        with suppress(av.error.InvalidDataError):  # before the first key frame
            yield from packet.decode()


@pytest.mark.parametrize(
    ("codec", "options", "held"),
    [
        ("libx264", X264, 0),
        ("libx264", X264 | {"x264-params": "slices=3"}, 0),
        ("libx265", X265, 0),
        ("libx264", X264 | {"x264-params": "slice-max-size=3000"}, 1),
        ("mpeg4", {"g": "5"}, 1),
    ],
)
def test_frames_come_whole_and_where_their_end_can_be_told_before_the_next_is_sent(mediamtx, codec, options, held):
    url, image, sent, last = f"{mediamtx.url}/gate", noisy(scene(), 0, 6), [], []
    announced, done = threading.Event(), threading.Event()

    def publish():
        with av.open(url, "w", "rtsp", container_options={"rtsp_transport": "tcp"}) as output:
            stream = output.add_stream(codec, 5, options=options, width=SIZE[0], height=SIZE[1])
            output.start_encoding()
            decoder = av.CodecContext.create(stream.cctx.codec.canonical_name, "r")
            decoder.extradata = stream.cctx.extradata
            while not (last and len(sent) > last[0]) and not done.wait(0.005 if last else 0.05):
                frame = av.VideoFrame.from_ndarray(np.roll(image, len(sent), axis=1), format="bgr24")
                frame.pts = len(sent)
                (packet,) = stream.encode(frame)
                sent.append(decoder.decode(packet)[0].to_ndarray(format="gray").tobytes())
                output.mux(packet)
                announced.set()
            done.wait()  # with the stream open: its end would release the last frame

    with ThreadPoolExecutor(1) as pool:
        pool.submit(publish)
        try:
            assert announced.wait(60)
            with opened(url) as container:
                numbers = []
                for frame in decoded(container, url):
                    last[:] = last or [len(sent) + 30]
                    if numbers or frame.key_frame:
                        numbers.append(sent.index(frame.to_ndarray(format="gray").tobytes()))
                    if numbers[-1:] == [last[0] - held]:
                        break
                assert numbers == list(range(numbers[0], last[0] - held + 1)) and frame_rate(container) == 5
        finally:
            done.set()


@pytest.mark.parametrize("seed", range(20))
def test_an_end_is_never_guessed_in_a_stream_that_is_cut_unevenly(seed):
    random, ends = np.random.default_rng(seed), FrameEnds(SYNTAXES["h264"])
    for stamp in range(200):
        if seed % 2:  # pieces of about one size, as WebRTC cuts them
            units = [np.array_split(np.ones(size := random.integers(100, 9000), np.uint8), size // 1400 + 1)]
        else:  # any number of slices
            units = [np.split(np.ones(2000, np.uint8), [1400]) for _ in range(random.integers(1, 4))]
        pieces = [(b"" if at else START + b"\x41") + part.tobytes() for unit in units for at, part in enumerate(unit)]
        assert not any([ends.after(piece, stamp) for piece in pieces][:-1])
