"""The shipped robots' sensors and wheels, in real Gazebo."""

import math

import numpy as np
import pytest

pytest.importorskip("rclpy")

from nav_msgs.msg import Odometry
from ros_gz_interfaces.msg import Contacts
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage

from gazebo.harness import Simulation
from sweeper_common.assets import asset
from sweeper_common.maps import load_map
from sweeper_common.ros.messages import from_pose, seconds
from sweeper_sim.gazebo.export import export, map_files, write

pytestmark = [pytest.mark.ros, pytest.mark.gazebo]


def range_on_map(occupancy, x, y, bearing):
    for distance in np.arange(0, 12, 0.005):
        point = x + distance * math.cos(bearing), y + distance * math.sin(bearing)
        if not occupancy.free[occupancy.grid.to_cell(*point)]:
            return distance
    return 12.0


@pytest.mark.parametrize("extruded", [False, True], ids=["floor plan", "extruded map"])
def test_the_lidar_sees_what_the_map_says(probe, extruded):
    occupancy, world, (x, y, heading) = load_map(asset("worlds/apartment.yaml")), "apartment", (12.0, 9.5, 0.7)
    if extruded:
        source, _ = write(map_files(occupancy, "home"), probe.folder)
        [world] = export(source, probe.folder)
    scans, links = probe.record(LaserScan, "/sweeper/scan"), probe.record(TFMessage, "/sweeper/tf")
    Simulation(probe, {"sweeper": (x, y, heading)}, world)
    probe.spin_until(lambda: len(scans) > 2 and links, "scans and TF")

    scan = scans[-1]
    bearings = heading + scan.angle_min + scan.angle_increment * np.arange(len(scan.ranges))
    errors = np.abs(np.minimum(scan.ranges, 12) - [range_on_map(occupancy, x, y, bearing) for bearing in bearings])
    assert np.median(errors) < 0.02
    assert np.mean(errors < 0.1) > 0.93  # a beam that grazes a corner may fall on either side
    assert scan.header.frame_id == "base_scan"
    assert [(link.header.frame_id, link.child_frame_id) for link in links[-1].transforms] == [("odom", "base_link")]


def test_only_the_front_has_a_bumper_and_odometry_runs_on_against_a_wall(probe):
    bumps, wheels = probe.record(Contacts, "/roomba/bumper"), probe.record(Odometry, "/roomba/odom")
    world = Simulation(probe, {"roomba": (12.0, 14.4, math.pi / 2)})  # across the hall, y from 14 to 16

    probe.spin_until(lambda: wheels, "odometry")
    world.drive("roomba", -0.1, 0.0, lambda: from_pose(wheels[-1].pose.pose)[0] < -0.5, "the reverse")
    assert from_pose(wheels[0].pose.pose) == pytest.approx((0, 0, 0), abs=0.1)
    assert world.pose("roomba")[1] == pytest.approx(14.17, abs=0.01)
    assert not bumps

    world.drive("roomba", 0.3, 0.0, lambda: bumps, "a bump")
    world.run_for(0.5)
    assert world.pose("roomba")[1] == pytest.approx(15.83, abs=0.01)


def test_the_cliff_sensors_fire_at_the_edge_and_a_robot_that_ignores_them_falls(probe):
    cliffs = probe.record(LaserScan, "/roomba/cliff", 1000)
    world = Simulation(probe, {"roomba": (26.0, 14.25, 0.0)})  # the top step begins at x = 27
    probe.spin_until(lambda: cliffs, "the cliff sensors")
    world.drive("roomba", 0.3, 0.0, lambda: world.lowest("roomba") < -0.1, "the fall")

    first_drop = next(seconds(scan.header.stamp) for scan in cliffs if math.inf in scan.ranges)
    track = np.array([(seconds(m.header.stamp), m.pose.pose.position.x) for m in world.tracks["roomba"]])
    assert np.interp(first_drop, *track.T) == pytest.approx(27 - 0.175, abs=0.07)


def test_the_wheels_keep_their_grip_in_the_hall(probe):
    wheels = probe.record(Odometry, "/roomba/odom")
    world = Simulation(probe, {"roomba": (12.0, 14.8, 0.0)}, real_time_factor=8.0)  # in line with the stairwell's edge
    world.drive("roomba", 0.3, -1.2, lambda: world.time > 60, "circles")
    world.drive("roomba", 0.0, 0.0, lambda: wheels and abs(wheels[-1].twist.twist.angular.z) < 1e-3, "the stop")
    world.run_for(1.0)
    slip = math.remainder(from_pose(wheels[-1].pose.pose)[2] - world.pose("roomba")[2], math.tau)
    assert abs(slip) < math.radians(8)
