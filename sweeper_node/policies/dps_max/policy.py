"""Draws the slides' state, and drives to the cell of highest value."""

import math
from typing import Protocol

import numpy as np

from sweeper_common.arrays import Floats, Ints, Mask
from sweeper_node.belief.belief import Belief
from sweeper_node.policies.dps_max.canvas import BLOCKED, COSTMAP, PERSON, POSITION, TRACE, Canvas
from sweeper_node.policies.policy import Decision, Situation

NEAR = 0.15  # longest trips, over which a person's mark falls to 1/e
RIVALS = 8  # goals that a decision reports


class CellCritic(Protocol):
    @property
    def canvas(self) -> Canvas: ...

    def values(self, state: Floats, t: float, detections: int) -> Floats:
        """One for each cell. The time and the detections so far are for training, which makes rewards of them."""


class DpsMax:
    """It reads only sightings from the belief, and none of its estimates."""

    def __init__(self, belief: Belief, critic: CellCritic) -> None:
        self.belief, self.floor, self.critic, self.canvas = belief, belief.floor, critic, critic.canvas
        floor, grid = self.floor, self.canvas.grid
        self._size = math.prod(grid.shape)
        self._patch_cells = self.canvas.cells(floor.patch_points)
        self._viewpoint_cells = self.canvas.cells(floor.viewpoint_points)
        off_centre = floor.viewpoint_points - grid.to_points(grid.to_cells(floor.viewpoint_points))
        self._outermost_first = np.argsort(-np.linalg.norm(off_centre, axis=1), kind="stable")
        patch_share = (floor.patches.stride * floor.grid.resolution / grid.resolution) ** 2
        free = patch_share * np.bincount(self._patch_cells, minlength=self._size)[: self._size]
        self._cost = 0.5 * BLOCKED * (1 - free.clip(max=1))
        self._detected = np.full(self._size + 1, -np.inf)  # when, in each cell
        self._counted, self._time = np.zeros_like(belief.tally), -math.inf
        self._goal, self._due = -1, -math.inf  # the trip under way, and when it should end

    def decide(self, situation: Situation) -> Decision:
        t, here, _, arrived, usable = situation
        if not arrived and t < self._due and usable[self._goal]:
            return Decision(self._goal)  # an action of the semi-MDP is a whole trip
        goals = self._goals(usable)
        cells = np.flatnonzero((goals >= 0) & (goals != here))
        if not len(cells):  # the patrol area is one cell, or lies off the canvas
            return Decision(int(np.where(usable, self.floor.roadmap.seconds[here], np.inf).argmin()))
        self._note_detections(t)
        values = self.critic.values(self._state(t, here, goals), t, int(self._counted.sum()))
        best = cells[np.argsort(-values[cells])[:RIVALS]]
        self._goal = int(goals[best[0]])
        self._due = t + float(self.floor.roadmap.seconds[here, self._goal])
        rivals = tuple(zip(goals[best].tolist(), values[best].tolist(), strict=True))
        return Decision(self._goal, rivals=rivals)

    def _goals(self, usable: Mask) -> Ints:
        """Each cell's usable viewpoint nearest to its centre, or -1."""
        goals, viewpoints = np.full(self._size + 1, -1), self._outermost_first[usable[self._outermost_first]]
        goals[self._viewpoint_cells[viewpoints]] = viewpoints
        return goals[:-1]

    def _note_detections(self, t: float) -> None:
        """A detection dates from the last look at its patch, which was on the trip that has just ended."""
        patches = np.flatnonzero(self.belief.tally > self._counted)
        times = np.maximum(self.belief.watch.seen[patches], self._time)
        np.maximum.at(self._detected, self._patch_cells[patches], times)
        self._counted, self._time = self.belief.tally.copy(), t

    def _state(self, t: float, here: int, goals: Ints) -> Floats:
        """[plane, row, column]. A position is drawn as the trip time from it to each cell."""
        canvas, seconds, is_goal = self.canvas, self.floor.roadmap.seconds, goals >= 0
        state = np.zeros((canvas.state_shape[0], self._size), np.float32)
        state[COSTMAP] = np.where(is_goal & (goals != here), self._cost, BLOCKED)
        state[POSITION] = np.where(is_goal, seconds[here, goals] / canvas.span, 1)
        state[TRACE] = np.exp((self._detected[:-1] - t) / canvas.fade)
        for track in self.belief.people.tracks if canvas.person else ():
            mark = np.exp((track.time - t) / canvas.fade - seconds[track.viewpoint, goals] / (NEAR * canvas.span))
            state[PERSON] = np.maximum(state[PERSON], is_goal * mark)
        return state.reshape(canvas.state_shape)
