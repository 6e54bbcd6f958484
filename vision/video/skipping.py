"""Sparing the decoder the frames that no one will look at, and that no later frame is built on."""

import math

from av.video.codeccontext import VideoCodecContext

BEHIND_S = 0.5
PATIENCE_S = 0.5  # the burst after a stall in the network is decoded sooner


class Skipping:
    """Most cameras build each frame on the one before. Then all must be decoded, or all up to the next key frame."""

    def __init__(self, decoder: VideoCodecContext, fps: float) -> None:
        self._decoder, self._fps = decoder, fps
        self._time = -math.inf
        self._behind_since = math.inf
        self._may_thin = decoder.codec.canonical_name == "h264"  # H.265's higher layers may use its "unused" frames

    def after(self, time: float, lag_s: float, now: float) -> int:
        """Take note of a decoded frame. Returns how many wanted ones were passed over before it, to catch up."""
        gap, self._time = (time - self._time) * self._fps, time  # in wanted frames
        skipping = self._decoder.skip_frame
        self._behind_since = min(self._behind_since, now) if lag_s > BEHIND_S else math.inf
        self._may_thin &= not (skipping == "NONREF" and gap > 0.9)
        # A decoder that reorders would hold each key frame back until the next.
        if now - self._behind_since > PATIENCE_S and not self._decoder.has_b_frames:
            self._decoder.skip_frame = "NONKEY"
        elif self._may_thin and (skipping == "NONREF" or gap < 0.35):
            self._decoder.skip_frame = "NONREF"
        else:
            self._decoder.skip_frame = "DEFAULT"
        return max(0, round(gap) - 1) if skipping == "NONKEY" else 0
