"""`camera_node`: turns a camera detector's boxes into positions on the floor, for the sweeper node."""

import numpy as np
from geometry_msgs.msg import Point
from sensor_msgs.msg import CameraInfo
from std_msgs.msg import Header
from vision_msgs.msg import Detection2DArray, Detection3D, Detection3DArray

from sweeper_common.arrays import Floats
from sweeper_common.ros import qos
from sweeper_common.ros.diagnostics import OK, WARN, Diagnostics
from sweeper_common.ros.messages import seconds
from sweeper_common.ros.node import SettingsNode, run_node
from sweeper_common.ros.tf import TransformBuffer
from sweeper_node.patrol.perception.camera import Camera, CameraSettings


class CameraNode(SettingsNode[CameraSettings]):
    """Answers each frame, empty ones too. A frame that it cannot place gets no answer, rather than an empty one."""

    def __init__(self) -> None:
        super().__init__("camera_node", CameraSettings, live={"floor_height", "max_range"})
        self._transforms = TransformBuffer(self)
        self._lens: tuple[str, Floats] | None = None  # the optical frame and the intrinsics
        self._status = WARN, "waiting for detections_2d"
        self._publisher = self.create_publisher(Detection3DArray, "detections", 10)
        self.create_subscription(CameraInfo, "camera_info", self._on_info, qos.best_effort(1))
        self.create_subscription(Detection2DArray, "detections_2d", self._on_boxes, qos.best_effort())
        diagnostics = Diagnostics(self)
        self.create_timer(1.0, lambda: diagnostics.publish(*self._status, {}))

    def _on_info(self, info: CameraInfo) -> None:
        intrinsics = np.reshape(info.k, (3, 3))
        is_calibrated = np.isfinite(intrinsics).all() and np.linalg.det(intrinsics) > 0
        self._lens = (info.header.frame_id, intrinsics) if is_calibrated else None

    def _on_boxes(self, boxes: Detection2DArray) -> None:
        if self._lens is None:
            self._status = WARN, "waiting for the camera_info of a calibrated camera"
            return
        (frame, intrinsics), base = self._lens, self.settings.robot_base_frame
        mounting = self._transforms.lookup(base, frame, seconds(boxes.header.stamp) or None)
        if mounting is None:
            self._status = WARN, f"waiting for TF {base} -> {frame}"
            return
        # An object touches the floor at the middle of its box's lower edge.
        feet = [(d.bbox.center.position.x, d.bbox.center.position.y + d.bbox.size_y / 2) for d in boxes.detections]
        places = Camera(intrinsics, mounting.matrix).on_floor(np.reshape(feet, (-1, 2)), self.settings)
        answer = Detection3DArray(header=Header(frame_id=base, stamp=boxes.header.stamp))
        for box, (x, y, z) in zip(boxes.detections, places.tolist(), strict=True):
            if np.isfinite(x):
                detection = Detection3D(header=answer.header, results=box.results, id=box.id)
                detection.bbox.center.position = Point(x=x, y=y, z=z)
                answer.detections.append(detection)
        self._publisher.publish(answer)
        self._status = OK, "placing detections on the floor"


def main() -> None:
    run_node(CameraNode)


if __name__ == "__main__":
    main()
