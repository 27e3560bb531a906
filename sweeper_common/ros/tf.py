"""A small TF buffer, fed from `tf` and `tf_static` in the node's namespace."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from rclpy.node import Node
from tf2_msgs.msg import TFMessage

from sweeper_common.arrays import Floats
from sweeper_common.ros import qos
from sweeper_common.ros.messages import seconds
from sweeper_common.ros.polling import Inbox

HISTORY = 1000  # samples kept per frame: 20 s at 50 Hz
MAX_FRAMES = 1000


class Sample(NamedTuple):
    """A frame's place in its parent. A static one has an infinite stamp."""

    stamp: float
    parent: str
    translation: tuple[float, float, float]
    quaternion: tuple[float, float, float, float]


@dataclass(frozen=True)
class Transform:
    """A rigid motion, `matrix` (4, 4), and the stamp of its stalest moving link in seconds."""

    matrix: Floats
    stamp: float

    def apply(self, points: ArrayLike) -> Floats:
        """Take points (n, 3) from the source frame to the target frame."""
        return np.asarray(np.dot(points, self.matrix[:3, :3].T) + self.matrix[:3, 3])

    @property
    def pose(self) -> tuple[float, float, float]:
        """The source frame's x, y and yaw in the target frame."""
        yaw = math.atan2(self.matrix[1, 0], self.matrix[0, 0])
        return float(self.matrix[0, 3]), float(self.matrix[1, 3]), yaw


class TransformBuffer:
    """`tf` is read, and the arithmetic done, only for a lookup, which is far rarer than a message."""

    def __init__(self, node: Node) -> None:
        self.dropped = 0  # transforms refused for NaN, a null rotation, or too many frames
        self._history: dict[str, deque[Sample]] = {}
        self._inbox = Inbox(node, TFMessage, "tf", qos.best_effort(HISTORY))
        node.create_subscription(TFMessage, "tf_static", self._receive_static, qos.latched(100))

    def lookup(self, target: str, source: str, stamp: float | None = None) -> Transform | None:
        """The transform from `source` to `target`, or None if no chain joins them.

        Each link is interpolated at `stamp` and held at the ends of its history, never
        extrapolated; None takes the latest. The result's stamp tells how far the data reached.
        """
        for message in self._inbox.take():
            self._receive(message)
        at = math.inf if stamp is None else stamp
        source_frames, target_frames = self._ancestry(source), self._ancestry(target)
        common = next((frame for frame in source_frames if frame in target_frames), None)
        if common is None:
            return None
        up = source_frames[: source_frames.index(common)]
        down = target_frames[: target_frames.index(common)]
        matrix = np.linalg.solve(self._compose(down, at), self._compose(up, at)) if down else self._compose(up, at)
        return Transform(matrix, min([at, *(self._history[f][-1].stamp for f in up + down)]))

    def _ancestry(self, frame: str) -> list[str]:
        frames = [frame.lstrip("/")]
        while (samples := self._history.get(frames[-1])) and samples[-1].parent not in frames:
            frames.append(samples[-1].parent)
        return frames

    def _compose(self, frames: list[str], stamp: float) -> Floats:
        matrix = np.eye(4)
        for frame in frames:
            matrix = _interpolate(self._history[frame], stamp) @ matrix
        return matrix

    def _receive_static(self, message: TFMessage) -> None:
        self._receive(message, static=True)

    def _receive(self, message: TFMessage, *, static: bool = False) -> None:
        for link in message.transforms:
            t, q = link.transform.translation, link.transform.rotation
            sample = Sample(
                math.inf if static else seconds(link.header.stamp),
                link.header.frame_id.lstrip("/"),
                (t.x, t.y, t.z),
                (q.x, q.y, q.z, q.w),
            )
            self._store(link.child_frame_id.lstrip("/"), sample)

    def _store(self, frame: str, sample: Sample) -> None:
        is_rigid = math.isfinite(sum(sample.translation)) and 0.9 < math.hypot(*sample.quaternion) < 1.1
        if not is_rigid or (frame not in self._history and len(self._history) >= MAX_FRAMES):
            self.dropped += 1
            return
        samples = self._history.setdefault(frame, deque(maxlen=HISTORY))
        # An earlier stamp means that the clock went back, so what came "later" is void.
        while samples and samples[-1].stamp >= sample.stamp:
            samples.pop()
        samples.append(sample)


def _interpolate(samples: deque[Sample], stamp: float) -> Floats:
    index = bisect_left(samples, stamp, key=attrgetter("stamp"))
    before, after = samples[max(index - 1, 0)], samples[min(index, len(samples) - 1)]
    if before is after or after.stamp == math.inf:
        return _matrix(after.translation, after.quaternion)
    share = (stamp - before.stamp) / (after.stamp - before.stamp)
    # q and -q are one rotation: blend with the nearer.
    sign = math.copysign(1.0, np.dot(before.quaternion, after.quaternion))
    quaternion = np.dot([1 - share, sign * share], [before.quaternion, after.quaternion])
    return _matrix(np.dot([1 - share, share], [before.translation, after.translation]), quaternion)


def _matrix(translation: Sequence[float], quaternion: Sequence[float]) -> Floats:
    """The quaternion may have any length. scipy's Rotation would cost a tenth of the sweeper node's tick."""
    x, y, z, w = quaternion
    s = 2 / (x * x + y * y + z * z + w * w)
    return np.array(
        [
            [1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), translation[0]],
            [s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), translation[1]],
            [s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), translation[2]],
            [0.0, 0.0, 0.0, 1.0],
        ]
    )
