"""The node's logic without ROS: a 20 Hz loop on a base that takes time to speed up and to stop."""

import math
from concurrent.futures import Executor, Future

import numpy as np
import pytest
from escape import floors
from numba.core import event

from roomba_pomdp_node.homing.site import site_of
from roomba_pomdp_node.pilot.guard import CONTROL_PERIOD, Hazard
from roomba_pomdp_node.pilot.pilot import Pilot
from roomba_pomdp_node.pilot.settings import NODE_NAME, NodeSettings
from sweeper_common.assets import asset
from sweeper_common.settings import read_parameters, validate
from sweeper_sim.escape.base import BUILDS, SimulatedBase

STOP = (0.0, 0.0)


class Worker(Executor):
    """Does each job at once, unless it is stalled."""

    stalled = False

    def submit(self, job, *arguments):
        future = Future()
        if not self.stalled:
            try:
                future.set_result(job(*arguments))
            except ValueError as error:
                future.set_exception(error)
        return future


class Robot:
    def __init__(self, pose=(1.5, 1.0, 0.3), build="typical", **settings):
        self.worker, self.now, self.velocity, self.lifted = Worker(), 0.0, np.zeros(2), False
        settings = NodeSettings(goal=floors.FLAT_GOAL, stairs=floors.FLAT_STAIRS, **settings)
        self.pilot = Pilot(settings, self.worker)
        self.pilot.set_map(floors.flat())
        self.pilot.guard.expect("odom")
        terrain = site_of(floors.flat(), floors.FLAT_STAIRS, 0.17).terrain
        self.base = SimulatedBase(terrain, pose, BUILDS[build], np.random.default_rng(0))
        self.run(0.2)
        assert self.pilot.start() is None

    @property
    def status(self):
        return self.pilot.status(self.now).message

    def step(self):
        guard, base = self.pilot.guard, self.base
        self.now += CONTROL_PERIOD
        guard.hear("odom", self.now)
        guard.move(base.odometry)
        for hazard, active in ((Hazard.BUMP, base.bumped), (Hazard.CLIFF, base.cliff), (Hazard.LIFTED, self.lifted)):
            guard.sense(hazard, "any", active, self.now)
        command = self.pilot.tick(self.now)
        self.velocity += np.clip(command - self.velocity, (-0.08, -0.4), (0.08, 0.4))
        base.drive(*self.velocity.tolist(), CONTROL_PERIOD)
        assert not base.fallen
        return command

    def run(self, seconds):
        return [self.step() for _ in range(round(seconds / CONTROL_PERIOD))]

    def finish(self):
        while self.pilot.running:
            self.step()
        return self.status


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("pose", [(1.5, 1.0, 0.3), (6.3, 1.3, -1.5)])
def test_arrives(build, pose):
    robot = Robot(pose, build)
    assert robot.finish() == "arrived"
    assert math.dist(robot.base.pose[:2], floors.FLAT_GOAL) <= 0.5


def test_nothing_is_compiled_once_it_drives():
    robot = Robot()
    robot.step()
    robot.base.drive(0.0, 0.0, 0.1)
    with event.install_recorder("numba:compile") as compilations:
        robot.finish()
    assert [entry.data["dispatcher"].__name__ for _, entry in compilations.buffer] == []


def test_a_stalled_decision_stops_the_robot_within_two_steps():
    robot = Robot((3.2, 2.7, 0.0))
    assert any(command != STOP for command in robot.run(1.0))
    robot.worker.stalled = True
    robot.run(1.1)
    assert set(robot.run(1.0)) == {STOP}


def test_after_being_carried_it_waits_for_start_and_trusts_nothing():
    robot = Robot()
    while not (robot.pilot.decision and robot.pilot.decision.confidence > 0.9):
        robot.step()
    robot.lifted = True
    assert set(robot.run(1.0)) == {STOP}
    robot.base.pose, robot.lifted = (0.8, 0.8, 1.0), False
    assert set(robot.run(1.0)) == {STOP}
    assert "was lifted" in robot.status
    robot.pilot.start()
    robot.run(0.2)
    assert robot.pilot.decision.confidence == 0
    assert robot.finish() == "arrived"
    assert math.dist(robot.base.pose[:2], floors.FLAT_GOAL) <= 0.5


def test_a_second_goal_keeps_what_is_known():
    robot = Robot()
    robot.finish()
    robot.pilot.set_goal((1.0, 1.0))
    robot.pilot.start()
    robot.run(1.0)
    assert robot.pilot.decision.confidence > 0.9
    assert robot.finish() == "arrived"
    assert math.dist(robot.base.pose[:2], (1.0, 1.0)) <= 0.5


def test_the_same_map_again_does_not_disturb_a_trip():
    robot = Robot()
    while not (robot.pilot.decision and robot.pilot.decision.confidence > 0.9):
        robot.step()
    robot.pilot.set_map(floors.flat())
    robot.run(0.5)
    assert robot.pilot.running
    assert robot.pilot.decision.confidence > 0.5


def test_once_stopped_by_hand_a_new_map_does_not_restart_it():
    robot = Robot(autostart=True)
    robot.pilot.stop()
    robot.pilot.set_map(floors.flat())
    assert set(robot.run(1.0)) == {STOP}


def test_gives_up_at_the_time_limit():
    robot = Robot(time_limit=3.0)
    assert "gave up" in robot.finish()
    assert robot.now == pytest.approx(3.3, abs=0.2)


def test_the_shipped_parameters_are_the_defaults():
    path = asset("config/escape.yaml")
    assert validate(NodeSettings, read_parameters(path, NODE_NAME), path) == NodeSettings()
