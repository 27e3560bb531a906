"""The TF buffer, fed over real topics."""

import math

import pytest

pytest.importorskip("rclpy")

from geometry_msgs.msg import Quaternion
from scipy.spatial.transform import Rotation
from support.messages import transforms
from tf2_msgs.msg import TFMessage

from sweeper_common.ros import qos
from sweeper_common.ros.tf import TransformBuffer

pytestmark = pytest.mark.ros


@pytest.fixture
def buffer(probe):
    return TransformBuffer(probe)


def send(probe, buffer, time, *links):
    probe.await_subscriber(TFMessage, "tf")
    probe.publish("tf", transforms(time, *links, (links[0][0], "sent", time, 0, 0)))
    probe.spin_until(
        lambda: (sent := buffer.lookup(links[0][0], "sent")) and sent.stamp == time, "the transforms to arrive"
    )


def test_a_chain_is_followed_in_either_direction(probe, buffer):
    probe.publish("tf_static", transforms(0, ("base", "camera", 1, 0, 0)), qos.latched())
    send(probe, buffer, 5, ("map", "odom", 10, 0, math.pi / 2), ("odom", "base", 2, 0, 0))
    forward = probe.spin_until(lambda: buffer.lookup("map", "/camera"), "the static link")
    assert forward.pose == pytest.approx((10, 3, math.pi / 2))
    assert forward.stamp == 5
    assert buffer.lookup("camera", "map").apply([(10, 4, 0)])[0] == pytest.approx((1, 0, 0))
    assert buffer.lookup("map", "elsewhere") is None


def test_any_rotation_agrees_with_scipy(probe, buffer):
    turn = Rotation.from_rotvec([0.3, -1.1, 2.0])
    message = transforms(0, ("base", "camera", 0, 0, 0))
    message.transforms[0].transform.rotation = Quaternion(**dict(zip("xyzw", 1.05 * turn.as_quat(), strict=True)))
    probe.publish("tf_static", message, qos.latched())
    mounting = probe.spin_until(lambda: buffer.lookup("base", "camera"), "the static link")
    assert mounting.matrix[:3, :3] == pytest.approx(turn.as_matrix())


def test_a_stamp_is_interpolated_the_short_way_round_and_never_extrapolated(probe, buffer):
    send(probe, buffer, 1, ("map", "base", 0, 0, 3.0))
    send(probe, buffer, 2, ("map", "base", 4, 0, -3.0))
    x, _, yaw = buffer.lookup("map", "base", 1.5).pose
    assert (x, abs(yaw)) == pytest.approx((2, math.pi))
    late = buffer.lookup("map", "base", 9)
    assert (late.pose[0], late.stamp) == (4, 2)


def test_a_reset_clock_replaces_the_history(probe, buffer):
    send(probe, buffer, 100, ("map", "base", 9, 0, 0))
    send(probe, buffer, 1, ("map", "base", 2, 0, 0))
    assert buffer.lookup("map", "base").pose[0] == 2


def test_nan_is_dropped_and_a_loop_of_frames_ends(probe, buffer):
    send(probe, buffer, 1, ("map", "base", 2, 0, 0), ("a", "b", 0, 0, 0), ("b", "a", 0, 0, 0))
    send(probe, buffer, 2, ("map", "base", math.nan, 0, 0))
    assert buffer.lookup("map", "base").pose[0] == 2
    assert buffer.dropped == 1
    assert buffer.lookup("map", "a") is None
