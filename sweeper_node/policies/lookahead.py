"""The policies that use the belief: a search offers candidate goals, and a critic says what each is worth."""

import math
from collections.abc import Callable

import numpy as np

from sweeper_common.arrays import Floats, Ints
from sweeper_node.belief.belief import Belief
from sweeper_node.belief.forecast import STEPS, joined
from sweeper_node.planning.features import Options, describe
from sweeper_node.planning.revisit import RevisitLimit
from sweeper_node.planning.routes import AFTERMATH, Roads, Start
from sweeper_node.planning.search import search
from sweeper_node.policies.policy import Decision, Situation

HORIZON = 0.21  # laps, but always enough to cross the floor
REVIEW = 1 / 12  # horizons after which a goal is weighed again
SHORTEST_LEG = 1 / 40  # horizons to a goal, unless the route turns off sooner
MOVES = 125  # of the search, for each decision

Critic = Callable[[Options], Floats]  # each candidate's value, in detections


def route_worth(options: Options) -> Floats:
    """The critic of the `planner` policy, which takes the search's own sums at their word."""
    return options.route_worth


class Lookahead:
    def __init__(self, belief: Belief, critic: Critic, limit: RevisitLimit | None, rng: np.random.Generator) -> None:
        floor, robot, roadmap = belief.floor, belief.floor.robot, belief.floor.roadmap
        self.belief, self.critic, self.limit, self.rng = belief, critic, limit, rng
        horizon = max(HORIZON * floor.lap, 1.2 * float(roadmap.seconds.max()), 12 * floor.hop)
        self.roads = Roads(
            seconds=roadmap.seconds,
            next_hop=roadmap.next_hop,
            places=np.column_stack(np.divmod(floor.viewpoints, floor.grid.shape[1])[::-1]).astype(float),
            neighbour_starts=roadmap.hops.indptr,
            neighbours=roadmap.hops.indices,
            width=floor.grid.shape[1],
            horizon=horizon,
            turn_rate=robot.turn_rate,
            half_angle=floor.sensor.half_angle,
            shortest_leg=max(SHORTEST_LEG * horizon, 2 * robot.goal_tolerance / robot.speed),
        )
        self._times = np.linspace(0, (1 + AFTERMATH) * horizon, STEPS + 1)
        self._goal = -1
        self._unit, self._dps = 0.0, 0.0  # running means: of what routes gather, and of what they find per second
        self._onward: Ints = np.zeros(0, np.int16)

    def decide(self, situation: Situation) -> Decision:
        t, here, heading, arrived, usable = situation
        belief, horizon, robot = self.belief, self.roads.horizon, self.belief.floor.robot
        sites, prizes = belief.forecast(t, self._times, horizon)
        if self.limit:
            prizes = joined(prizes, self.limit.prizes(t, self._dps))

        stops = self._onward if arrived or self._goal in (-1, here) else np.append(np.int16(self._goal), self._onward)
        start = Start(here, math.cos(heading), math.sin(heading))
        found = search(self.roads, start, sites, prizes, usable, stops, MOVES * (1 if len(stops) else 3), self.rng)
        if not len(found.goal):
            self._goal, self._onward = int(np.where(usable, self.roads.seconds[here], np.inf).argmin()), stops[:0]
            return Decision(self._goal, REVIEW * horizon)

        gathered = float(found.worth[0, 0] + found.worth[0, 2]) + 1e-9
        self._unit += (gathered - self._unit) * (0.05 if gathered < 3 * self._unit else 0.5 if self._unit else 1)
        self._dps += 0.02 * (float(found.worth[0, 0]) / horizon - self._dps)
        features = describe(
            found,
            sites,
            prizes,
            self._unit,
            horizon,
            here,
            self._goal,
            belief.people.distances(t, found.goal),
            belief.people.share,
            robot.sensor_range / robot.speed,
        )
        values = self.critic(Options(features, self._unit, found.worth.sum(axis=1), t, belief))
        best = int(values.argmax())
        self._goal, self._onward = int(found.goal[best]), found.onward[best][found.onward[best] >= 0]
        review_in = found.seconds[best] if self._goal == here else REVIEW * horizon
        rivals = tuple(zip(found.goal.tolist(), values.tolist(), strict=True))
        return Decision(self._goal, review_in, found.heading[best], rivals)
