"""Charging, on the real node, with each base's preset against a stand-in for its driver."""

import signal
import time

import pytest

pytest.importorskip("rclpy")

from support import base_stand_ins as bases

from sweeper_cli.robot.base import load_base

pytestmark = pytest.mark.ros


def deploy(make_rig, preset, stand_in, docked=True, **parameters):
    base = load_base(preset)
    rig = make_rig(step=0.5, **base.sweeper_parameters() | {"battery_runtime": 300} | parameters)
    driver = stand_in(rig)
    if docked:
        driver.put_on_dock()
    rig.send_maps(rig.building)
    rig.nav2.start()
    rig.start_node("-r", f"battery_state:={base.topics.battery_state}")
    driver.runtime, runtime = float("inf"), driver.runtime  # starting up takes as long as the machine likes
    rig.await_driving()
    driver.runtime = runtime
    return rig, driver


@pytest.mark.parametrize(
    ("preset", "stand_in", "parameters"),
    [
        ("turtlebot4", bases.Create3, {}),
        ("create2", bases.Create2, {}),
        ("kobuki", bases.Kobuki, {}),
        ("create3", bases.Nav2Docking, {"dock": "nav2"}),
    ],
)
def test_it_undocks_sweeps_returns_in_time_charges_and_carries_on(make_rig, preset, stand_in, parameters):
    rig, driver = deploy(make_rig, preset, stand_in, **parameters)
    driver.charge = 0.6
    rig.expect_status("returning: the battery is low", within=150)
    rig.expect_status("charging", within=80)
    assert 0.1 < driver.lowest_charge < 0.35
    rig.run_until(lambda: not driver.is_docked, "undocking", 120)
    assert driver.charge > 0.88
    rig.expect_sweeping()
    assert (driver.dockings, driver.was_driven_on_the_dock) == (1, False)


def test_failed_docking_is_retried_and_so_is_a_dock_without_power(make_rig):
    rig, driver = deploy(make_rig, "create3", bases.Create3)
    driver.charge, driver.runtime, driver.failures, driver.has_power = 0.15, 2000, 100, False
    rig.expect_status("docking failed", within=60)
    rig.run_until(lambda: rig.level == 2, "error", 60)
    driver.failures = 0
    rig.run_until(lambda: driver.dockings == 1, "docking", 10 + bases.MANOEUVRE_SECONDS)
    rig.run_until(lambda: driver.dockings == 2, "second docking", 120)
    driver.has_power, driver.runtime = True, 100
    rig.run_until(lambda: not driver.is_docked, "undocking", 60)
    rig.expect_sweeping()


def test_the_dock_is_remembered_even_if_the_map_comes_after_undocking(make_rig):
    rig = make_rig(step=0.5, dock="create3")
    driver = bases.Create3(rig, runtime=5400)
    driver.put_on_dock()
    rig.nav2.start()
    rig.start_node()
    rig.await_condition(lambda: not driver.is_docked, "undocking")
    rig.run(5)
    rig.send_maps(rig.building)
    rig.await_driving()
    rig.run_until(lambda: rig.distance_to(bases.DOCK) > 3, "trip away", 600)
    rig.run(50)
    rig.node.stop(signal.SIGKILL)
    rig.start_node()
    rig.await_driving()
    driver.charge = 0.15
    rig.expect_status("charging", within=90)


def test_a_pose_that_froze_during_the_undocking_does_not_misplace_the_dock(make_rig):
    rig, driver = deploy(make_rig, "create3", bases.Create3)
    driver.charge, driver.runtime = 0.15, 2000
    rig.expect_status("charging", within=90)
    driver.charge = 1.0
    rig.expect_status("undocking")
    rig.run(bases.MANOEUVRE_SECONDS - 1)
    rig.devices.remove(rig.send_pose)
    rig.expect_status("the pose is stale")
    rig.devices.append(rig.send_pose)
    rig.expect_sweeping()
    driver.charge = 0.15
    rig.expect_status("charging", within=90)


def test_a_create_2_that_misses_its_dock_is_taken_back(make_rig):
    rig, driver = deploy(make_rig, "create2", bases.Create2)
    driver.charge, driver.runtime, driver.failures = 0.15, 5000, 1
    rig.expect_status("docking failed", within=220)
    rig.run_until(lambda: not driver.is_passive, "return of control", 1, pace=0.05)
    rig.expect_status("charging", within=30)


def test_a_battery_that_goes_silent_sends_the_robot_home_in_time(make_rig):
    rig, driver = deploy(make_rig, "turtlebot4", bases.Create3)
    rig.run(10)
    driver.report = lambda: None
    rig.expect_status("battery_state has gone silent", within=70)
    rig.run_until(lambda: driver.is_docked, "docking", 240)
    assert driver.lowest_charge > 0.08


def test_without_a_dock_it_goes_home_and_never_drives_off_with_the_cable(make_rig):
    rig, driver = deploy(make_rig, "turtlebot3", bases.TurtleBot3, docked=False)
    home = rig.robot.position
    rig.run(30)
    driver.charge = 0.3
    rig.expect_status("parked: charge the robot, unplug it and call resume", within=90)
    assert rig.distance_to(home) < 0.6
    driver.charge = 1.0
    rig.expect_standing()
    rig.call("resume")
    rig.expect_sweeping()


def test_it_rests_on_its_dock_outside_working_hours(make_rig):
    rig, driver = deploy(make_rig, "turtlebot4", bases.Create3)
    rig.run(20)
    opening = rig.clock + 240
    hours = "-".join(time.strftime("%H:%M", time.localtime(t)) for t in (opening, opening + 3600))
    assert rig.set_parameter("working_hours", hours).successful
    rig.expect_status("outside working hours", within=90)
    assert driver.is_docked
    rig.run_until(lambda: not driver.is_docked, "undocking", 250)
    assert rig.clock > opening - 60
    rig.expect_sweeping()
