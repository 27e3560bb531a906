"""What an operator can do to a running node."""

import pytest

pytest.importorskip("rclpy")

from geometry_msgs.msg import PointStamped, PoseStamped
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient
from std_msgs.msg import Bool

from sweeper_common.ros import qos
from sweeper_common.ros.messages import to_header, to_pose

pytestmark = pytest.mark.ros


def test_pause_and_resume(rig):
    assert rig.call("pause")
    rig.expect_standing()
    assert (rig.status, rig.nav2.goals[-1].ending) == ("paused", "canceled")
    assert rig.call("resume")
    rig.expect_sweeping(within=2)


def test_it_yields_to_a_goal_from_rviz(rig):
    rviz = ActionClient(rig.probe, NavigateToPose, "navigate_to_pose")
    rig.await_condition(rviz.server_is_ready, "the action server")
    rviz.send_goal_async(NavigateToPose.Goal(pose=PoseStamped(header=to_header("map", 0), pose=to_pose(11.25, 0.75))))
    rig.await_condition(lambda: rig.nav2.current and rig.nav2.current.point == (11.25, 0.75), "the operator's goal")
    goal = rig.nav2.current
    rig.expect_status("yielding to an operator", within=2)
    rig.run_until(lambda: goal.ending, "end of the operator's goal", 120)
    assert goal.ending == "succeed"
    rig.expect_standing(4)
    rig.expect_sweeping(within=6)
    assert rig.count("goals_failed") == 0


def test_it_never_drives_while_the_escape_node_does(rig):
    rig.connect(Bool, "roomba_pomdp_node/driving", qos.latched())
    rig.probe.publish("roomba_pomdp_node/driving", Bool(data=True))
    rig.expect_standing()
    assert rig.status == "yielding to the escape node"
    rig.probe.publish("roomba_pomdp_node/driving", Bool(data=False))
    rig.expect_sweeping()


def test_suggest_only_publishes_goals_and_can_be_switched_while_running(make_rig):
    rig = make_rig(suggest_only=True)
    suggestions = rig.probe.record(PoseStamped, "sweeper_node/goal", qos.latched())
    rig.send_maps(rig.building)
    rig.nav2.start()
    rig.start_node()
    rig.await_condition(lambda: suggestions, "a suggestion")
    rig.run(10)
    assert (rig.nav2.goals, rig.status) == ([], "suggesting goals only")

    assert rig.set_parameter("suggest_only", False).successful
    rig.await_driving()
    assert "restart" in rig.set_parameter("sensor_range", 3.0).reason
    assert "like 08:00-18:00" in rig.set_parameter("working_hours", "mornings").reason
    assert rig.set_parameter("suggest_only", True).successful
    rig.expect_standing()


def test_a_clicked_point_is_an_event_and_the_robot_waits_there_for_the_task(make_rig):
    rig = make_rig(wait_at="event", task_timeout=30).start()
    events, tasks = (rig.probe.record(PointStamped, f"sweeper_node/{name}") for name in ("events", "task"))
    rig.connect(PointStamped, "clicked_point")
    for number, point in enumerate([(10.0, 1.0), (1.0, 5.0)], 1):
        rig.probe.publish(
            "clicked_point", PointStamped(header=to_header("map", rig.clock), point=to_pose(*point).position)
        )
        rig.expect_status("waiting for task_done", within=90)
        rig.expect_standing()
        assert rig.distance_to(point) < 0.8
        assert [(each.point.x, each.point.y) for each in (events[-1], tasks[-1])] == [point, point]
        assert len(events) == len(tasks) == number
        if number == 1:
            assert rig.call("task_done")
        rig.expect_sweeping(within=2 if number == 1 else 25)
    assert not rig.call("task_done")

    assert rig.set_parameter("wait_at", "goal").successful
    rig.expect_status("waiting for task_done", within=90)
    assert rig.nav2.goals[-1].ending == "succeed"
