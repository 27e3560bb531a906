"""Detectors as they really behave: repeating, jittering, late, in their own frame, and now and then dead."""

import math

import numpy as np
import pytest

pytest.importorskip("rclpy")

from geometry_msgs.msg import PointStamped, PoseArray, Quaternion
from sensor_msgs.msg import CameraInfo
from std_msgs.msg import String
from support.messages import pose_array, transforms
from vision_msgs.msg import Detection2D, Detection2DArray, Detection3D, Detection3DArray, ObjectHypothesisWithPose

from sweeper_common.ros import qos
from sweeper_common.ros.messages import to_header, to_pose

pytestmark = pytest.mark.ros


def result(name, score=0.9):
    hypothesis = ObjectHypothesisWithPose()
    hypothesis.hypothesis.class_id, hypothesis.hypothesis.score = name, score
    return hypothesis


def detection(x, y, name="litter", score=0.9):
    message = Detection3D(results=[result(name, score)])
    message.bbox.center = to_pose(x, y)
    return message


def seen_from(pose, point):
    east, north, cos, sin = point[0] - pose[0], point[1] - pose[1], math.cos(pose[2]), math.sin(pose[2])
    return east * cos + north * sin, north * cos - east * sin


@pytest.mark.parametrize("every_frame", [True, False])
def test_each_object_is_one_event_until_it_is_taken_away(make_rig, every_frame):
    rig = make_rig(policy="coverage", step=0.5).start()
    events = rig.probe.record(PointStamped, "sweeper_node/events")
    rig.connect(Detection3DArray, "detections", qos.best_effort())
    rng = np.random.default_rng(0)
    objects = [(x + 0.5 * step, y) for x, y in [(1.5, 1.5), (2, 4.5), (8.5, 2), (9, 4.5)] for step in range(3)]

    def detect():
        near = [point for point in objects if rig.distance_to(point) < 2 and rng.random() < 0.8]
        found = [detection(*seen_from(rig.robot.pose, rng.normal(point, 0.07))) for point in near]
        if found or every_frame:
            rig.probe.publish(
                "detections", Detection3DArray(header=to_header("base_link", rig.clock), detections=found)
            )

    rig.devices.append(detect)
    rig.run(300)
    assert len(events) == rig.count("events") == 12
    assert rig.status == "sweeping"

    taken, objects[:] = objects[:], []
    rig.run(200)
    objects[:] = taken
    rig.run(120)
    assert len(events) == 24


def test_detections_are_filtered_and_placed_where_the_robot_was_at_their_stamp(make_rig):
    rig = make_rig(classes=["Litter", 39], min_score=0.5).start()
    events = rig.probe.record(PointStamped, "sweeper_node/events")
    rig.connect(Detection3DArray, "detections")
    then, pose = rig.clock, rig.robot.pose
    rig.run_until(lambda: rig.distance_to(pose[:2]) > 1, "motion", 15)
    in_a_result = Detection3D(results=[result("39")])
    in_a_result.results[0].pose.pose = to_pose(*seen_from(pose, (4, 4)))
    found = [detection(*seen_from(pose, (3, 2))), in_a_result, detection(1, 1, "cat"), detection(1, 0, score=0.4)]
    rig.probe.publish("detections", Detection3DArray(header=to_header("base_link", then), detections=found))
    rig.run_until(lambda: events, "event", 5, pace=0.02)
    rig.run(2)
    assert np.array([(e.point.x, e.point.y) for e in events]) == pytest.approx(np.array([(3, 2), (4, 4)]))


@pytest.mark.parametrize(
    ("settings", "is_drawn"),
    [
        ("class_weights: {Spill: 20, 39: 0.1}", True),
        ("zones: [[6, 0, 12, 6.0, 20], [0, 0, 6, 6, 0.1]]", True),
        ("class_weights: {Spill: 0.1, 39: 20}", False),
    ],
)
def test_weights_from_a_parameter_file_choose_the_room(make_rig, tmp_path, settings, is_drawn):
    (tmp_path / "mine.yaml").write_text(f"sweeper_node:\n  ros__parameters:\n    {settings}\n")
    rig = make_rig(step=1.0, merge_radius=0, max_revisit=math.inf, seed=1)
    rig.send_maps(rig.building)
    rig.nav2.start()
    rig.start_node("--params-file", tmp_path / "mine.yaml")
    rig.await_driving()
    rig.connect(Detection3DArray, "detections")
    seconds_with_spills = 0
    for second in range(300):  # events that are lost unless the robot is there
        found = [detection(1.5, 3, "39")] if rig.distance_to((1.5, 3)) < 2 and second % 2 else []
        found += [detection(10.5, 3, "spill")] if rig.distance_to((10.5, 3)) < 2 and second % 6 == 0 else []
        rig.probe.publish("detections", Detection3DArray(header=to_header("map", rig.clock), detections=found))
        rig.step()
        seconds_with_spills += second >= 200 and rig.robot.position[0] > 6
    assert (seconds_with_spills > 50) == is_drawn
    assert rig.set_parameter("class_weights", "{spill: 2}").successful
    assert "like {litter: 2" in rig.set_parameter("class_weights", "spill").reason


def test_a_detector_that_falls_silent_is_reported_and_teaches_nothing(make_rig):
    rig = make_rig().start()
    rig.connect(PoseArray, "detections")

    def see_nothing():
        rig.probe.publish("detections", pose_array(rig.clock, []))

    rig.devices.append(see_nothing)
    rig.run(20)
    rig.devices.remove(see_nothing)
    rig.expect_status("the detector has gone silent", within=4)
    rates, metres = rig.event_rate(), rig.robot.metres
    rig.run(60)
    assert rig.robot.metres > metres + 10
    assert np.abs(rig.event_rate().occupancy - rates.occupancy).max() <= 2
    rig.devices.append(see_nothing)
    rig.expect_sweeping()
    rig.run(60)
    assert np.abs(rig.event_rate().occupancy - rates.occupancy).max() > 2

    rig.probe.publisher(String, "people")
    rig.await_status("cannot read people: it is std_msgs/msg/String")


def test_the_camera_node_puts_boxes_on_the_floor(probe):
    probe.start_node("sweeper_node.ros.camera_node")
    answers = probe.record(Detection3DArray, "detections")
    mounting = transforms(0, ("base_link", "optical", 0.1, 0, 0))
    mounting.transforms[0].transform.translation.z = 0.25
    mounting.transforms[0].transform.rotation = Quaternion(x=-0.5, y=0.5, z=-0.5, w=0.5)  # looking straight ahead
    probe.publish("tf_static", mounting, qos.latched())
    info = CameraInfo(header=to_header("optical", 7), k=[500.0, 0.0, 320.0, 0.0, 500.0, 240.0, 0.0, 0.0, 1.0])

    boxes = Detection2DArray(header=to_header("optical", 7))
    for name, u, lower_edge in [("left", 70, 365), ("sky", 320, 100), ("far", 320, 245), ("horizon", 320, 240)]:
        box = Detection2D(results=[result(name)])
        box.bbox.center.position.x, box.bbox.center.position.y, box.bbox.size_y = float(u), lower_edge - 20.0, 40.0
        boxes.detections.append(box)

    def send_frame():
        probe.publish("camera_info", info)
        probe.publish("detections_2d", boxes)
        return answers

    probe.spin_until(send_frame, "an answer")
    assert answers[0].header == to_header("base_link", 7)
    (found,) = answers[0].detections
    place = found.bbox.center.position
    assert found.results[0].hypothesis.class_id == "left"
    assert (place.x, place.y, place.z) == pytest.approx((1.1, 0.5, 0))
