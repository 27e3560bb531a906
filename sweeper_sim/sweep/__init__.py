"""The built-in simulator for sweeping: scenarios, the events that they make, and a robot that drives to goals."""

from sweeper_sim.sweep.robot import Robot
from sweeper_sim.sweep.scenario import Scenario, load_scenario
from sweeper_sim.sweep.shift import Shift, run_shift
from sweeper_sim.sweep.trial import Trial
from sweeper_sim.sweep.world import EventWorld

__all__ = ["EventWorld", "Robot", "Scenario", "Shift", "Trial", "load_scenario", "run_shift"]
