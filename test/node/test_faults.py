"""After each fault the robot is safe, the diagnostics name the cause, and sweeping resumes within 10 s."""

import math

import numpy as np
import pytest

pytest.importorskip("rclpy")

from geometry_msgs.msg import PoseArray, PoseWithCovarianceStamped
from nav_msgs.msg import OccupancyGrid
from support import nav2_stand_in as fates
from support.messages import pose_array, transforms

from sweeper_common.maps import Grid, OccupancyMap
from sweeper_common.ros import qos
from sweeper_common.ros.messages import to_header, to_occupancy_grid, to_pose

pytestmark = pytest.mark.ros


def test_nav2_restarts_in_the_middle_of_a_goal(rig):
    rig.nav2.crash()
    rig.await_status("waiting for Nav2")
    rig.nav2.start()
    rig.step(pace=1.0)  # discovery takes real time
    rig.expect_sweeping()
    assert rig.count("goals_failed") == 0


def test_nav2_falls_silent_or_can_reach_nothing(rig):
    for fate, cause in [(fates.LOST, "Nav2 has stopped answering"), (fates.Fate(1, 208), "no goal can be reached")]:
        rig.nav2.always = fate
        rig.expect_status(cause, within=120)
        rig.run(300)
        assert cause in rig.status
        rig.nav2.always = None
        rig.expect_sweeping()


def test_an_error_clears_even_if_the_best_goal_is_where_the_robot_stands(make_rig):
    cupboard = np.pad(np.zeros((7, 7), np.int8), 1, constant_values=100)
    rig = make_rig(OccupancyMap(Grid(cupboard.shape, 0.1), cupboard), start=(0.42, 0.42), step=1.0)
    rig.nav2.always = fates.Fate(1, 208)
    rig.start().place(rig.nav2.goals[-1].point)
    rig.run(30)
    assert rig.level > 0
    rig.nav2.always = None
    rig.run_until(lambda: rig.status == "sweeping", "clean status", 10, pace=0.02)


def test_the_pose_goes_stale_or_turns_to_nan_or_jumps(rig):
    def send_nan():
        rig.probe.publish("tf", transforms(rig.clock, ("odom", "base_link", math.nan, 0, 0)))

    for broken in ([], [send_nan]):
        rig.devices = broken
        rig.expect_status("the pose is stale", within=4)
        rig.expect_standing()
        rig.devices = [rig.send_pose]
        rig.expect_sweeping()
    assert rig.count("dropped_transforms") > 40

    rig.place((11.05 if rig.robot.position[0] < 6 else 1.05, 1.05))
    rig.expect_status("the pose jumped", within=1)
    rig.expect_sweeping()


def test_amcl_pose_serves_where_there_is_no_tf(make_rig):
    rig = make_rig()

    def send_amcl_pose():
        message = PoseWithCovarianceStamped(header=to_header("map", rig.clock))
        message.pose.pose = to_pose(*rig.robot.pose)
        rig.probe.publish("amcl_pose", message, qos.latched())

    rig.devices = [send_amcl_pose]
    rig.start().run(60)
    assert rig.robot.metres > 10


def test_the_clock_pauses_resets_or_leaps(rig):
    rig.probe.spin_until(lambda: any("clock stands still" in status for status in rig.statuses), "the complaint")
    rig.expect_sweeping()
    for clock, cause in [(5.0, "the clock went back"), (1.5e9, "the clock leapt ahead")]:
        rig.clock = clock
        rig.send_pose()
        rig.synchronise()
        rig.expect_status(cause, within=1)
        rig.expect_sweeping()
    assert rig.count("goals_failed") == 0


@pytest.mark.parametrize("trap", ["an obstacle", "a keepout zone"])
def test_the_robot_starts_where_nav2_cannot_plan(make_rig, trap):
    rig = make_rig(start=(6.05, 1.05) if trap == "an obstacle" else (0.55, 0.55))
    mask = np.zeros_like(rig.building.occupancy)
    mask[:10, :10] = 100
    rig.send_grid("keepout_filter_mask", OccupancyMap(rig.building.grid, mask))
    rig.nav2.always = fates.Fate(5, 208)
    rig.start().await_status(f"the robot is inside {trap}")
    rig.run(120)
    assert len({goal.point for goal in rig.nav2.goals}) < len(rig.nav2.goals) / 2  # tried again, not given up
    rig.nav2.always = None
    rig.place((2.05, 3.05))
    rig.expect_sweeping()


def test_detections_flood_in(rig):
    rig.connect(PoseArray, "detections", 1000)
    rng = np.random.default_rng(0)

    def flood():
        for point in rng.uniform(1, 5, (250, 2)):  # 1,000 a second
            rig.probe.publish("detections", pose_array(rig.clock + 0.1, [point]))

    rig.devices.append(flood)
    metres = rig.robot.metres
    rig.run_until(lambda: "detections flood in" in rig.status, "complaint", 30, pace=0.25)
    rig.run(10)
    assert rig.robot.metres > metres + 1
    rig.devices.remove(flood)
    rig.expect_sweeping()


def test_bad_messages_are_counted_and_dropped(rig):
    rig.connect(PoseArray, "detections")
    rig.probe.publish("detections", pose_array(rig.clock, [(math.nan, 1), (math.inf, 1), (500, 1), (2, 2)]))
    rig.probe.publish("detections", pose_array(rig.clock, [(3, 3)], frame="nowhere"))
    rig.expect_status("no TF for the frame 'nowhere'")
    rig.run(2)
    assert [rig.count(name) for name in ("dropped_nan", "dropped_off_map", "dropped_without_tf", "events")] == [
        2,
        1,
        1,
        1,
    ]

    short = to_occupancy_grid(rig.building.grid, rig.building.occupancy[1:], to_header("map", rig.clock))
    rig.probe.publisher(OccupancyGrid, "global_costmap/costmap").publish(short)
    rig.expect_status("ignoring global_costmap/costmap: a map of 120 x 60 cells came with 7080 values")
    rig.expect_sweeping()


def test_a_map_where_the_robot_fits_nowhere_stops_it_until_a_better_one_comes(rig):
    rig.send_grid("global_costmap/costmap", OccupancyMap(rig.building.grid, np.full((60, 120), 99, np.int8)))
    rig.expect_status("fits nowhere")
    rig.expect_standing()
    rig.send_maps(rig.building)
    rig.expect_sweeping()
