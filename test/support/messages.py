"""Messages that tests send, from plain numbers."""

from geometry_msgs.msg import PoseArray, Transform, TransformStamped, Vector3
from tf2_msgs.msg import TFMessage

from sweeper_common.ros.messages import to_header, to_pose, to_quaternion


def transforms(time, *links):
    """Each link is (parent, child, x, y, yaw)."""
    return TFMessage(
        transforms=[
            TransformStamped(
                header=to_header(parent, time),
                child_frame_id=child,
                transform=Transform(translation=Vector3(x=float(x), y=float(y)), rotation=to_quaternion(yaw)),
            )
            for parent, child, x, y, yaw in links
        ]
    )


def pose_array(time, points, frame="map"):
    return PoseArray(header=to_header(frame, time), poses=[to_pose(x, y) for x, y in points])
