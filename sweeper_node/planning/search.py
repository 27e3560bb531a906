"""Simulated annealing over lists of stops. It keeps the best route that it meets for each first goal."""

import math
from typing import NamedTuple

import numpy as np

from sweeper_common.arrays import Floats, Ints, Mask, compiled
from sweeper_node.belief.forecast import BONUS, STEPS, STOCK, Prizes, Sites
from sweeper_node.planning.moves import Menu, mutate
from sweeper_node.planning.routes import (
    EAST,
    EXTRA,
    FOUND,
    NORTH,
    TIME,
    Roads,
    Route,
    Start,
    appraise,
    first_leg,
    index_by_viewpoint,
    trace,
)

MOST_STOPS, MOST_STEPS, MOST_CANDIDATES = 48, 1024, 8
HEAT = 0.005  # the first temperature, as a share of the best route's worth
PULL = 0.8  # a power on each place's worth that gives the chance of trying it, so modest places get a turn


class Candidates(NamedTuple):
    """Goals to choose from, best first, each with the best route found that starts there."""

    goal: Ints
    seconds: Floats  # to the goal, or of the wait if it is the robot's own viewpoint
    heading: Floats  # on arrival, in the grid's frame
    worth: Floats  # [candidate, field of Worth]
    first_leg: Floats  # [candidate, (found, bonus)]
    found_early: Floats  # in the first half of the horizon
    onward: Ints  # [candidate, the stops after the goal, padded with -1]


def search(
    roads: Roads,
    start: Start,
    sites: Sites,
    prizes: Prizes,
    usable: Mask,
    stops: Ints,
    moves: int,
    rng: np.random.Generator,
) -> Candidates:
    """Improve on `stops`. A goal that is not `usable` is never offered, so there may be no candidate."""
    promise = np.concatenate((sites.first[:, STEPS // 3], prizes.worth[:, STOCK] + prizes.worth[:, BONUS]))
    menu = Menu(np.concatenate((sites.lookouts, prizes.lookouts)), (np.maximum(promise, 0) ** PULL).cumsum(), usable)
    route = Route(
        np.empty(MOST_STEPS, np.int64),
        np.empty(MOST_STEPS, np.int64),
        np.empty((MOST_STEPS, 5)),
        np.empty(len(sites.cell)),
        np.empty(len(prizes.cell), np.bool_),
    )
    return _anneal(roads, start, sites, prizes, menu, route, stops[:MOST_STOPS], moves, rng)


@compiled
def _anneal(
    roads: Roads,
    start: Start,
    sites: Sites,
    prizes: Prizes,
    menu: Menu,
    route: Route,
    stops: Ints,
    moves: int,
    rng: np.random.Generator,
) -> Candidates:
    usable = menu.usable
    site_index = index_by_viewpoint(sites.lookouts, len(usable))
    prize_index = index_by_viewpoint(prizes.lookouts, len(usable))
    best = np.full(len(usable), -np.inf)  # by first goal
    best_stops, best_counts = np.empty((len(usable), MOST_STOPS), np.int16), np.zeros(len(usable), np.int64)
    current, trial = np.empty(MOST_STOPS, np.int16), np.empty(MOST_STOPS, np.int16)
    count, value, record = _copy(stops, current), -math.inf, 0.0
    for move in range(moves):
        tried = _copy(current[:count], trial)
        for _ in range((move > 0) * (1 + (rng.random() < 0.4))):
            tried = mutate(roads, start.viewpoint, menu, trial, tried, rng)
        steps = trace(roads, start, trial[:tried], route)
        tried = min(route.stops[steps - 1] + 1, tried)
        worth = appraise(roads, sites, site_index, prizes, prize_index, route, steps)
        goal, total = route.viewpoints[first_leg(roads, start, route, steps, worth)], sum(worth)
        if not usable[goal]:
            continue
        if total > best[goal]:
            best[goal], best_counts[goal], record = total, _copy(trial[:tried], best_stops[goal]), max(record, total)
        if total - value >= HEAT * record * (1 - move / moves) * math.log(1 - rng.random()):
            count, value = _copy(trial[:tried], current), total

    goals = _distinct_goals(roads, start.viewpoint, best)
    candidates = Candidates(
        goals,
        np.zeros(len(goals)),
        np.zeros(len(goals)),
        np.zeros((len(goals), 3)),
        np.zeros((len(goals), 2)),
        np.zeros(len(goals)),
        np.full((len(goals), MOST_STOPS), -1, np.int16),
    )
    for row, goal in enumerate(goals):
        chosen = best_stops[goal, : best_counts[goal]]
        steps = trace(roads, start, chosen, route)
        worth = appraise(roads, sites, site_index, prizes, prize_index, route, steps)
        leg, log = first_leg(roads, start, route, steps, worth), route.log
        candidates.seconds[row], candidates.heading[row] = log[leg, TIME], math.atan2(log[leg, NORTH], log[leg, EAST])
        for field, amount in enumerate(worth):
            candidates.worth[row, field] = amount
        for step in range(steps):
            candidates.found_early[row] += (log[step, TIME] < roads.horizon / 2) * log[step, FOUND]
            candidates.first_leg[row, 0] += (step <= leg) * log[step, FOUND]
            candidates.first_leg[row, 1] += (step <= leg) * log[step, EXTRA]
        _copy(chosen[route.stops[leg] :], candidates.onward[row])
    return candidates


@compiled
def _copy(stops: Ints, target: Ints) -> int:
    """Returns their count. Assigning to a slice would take seconds to compile."""
    for slot, stop in enumerate(stops):
        target[slot] = stop
    return len(stops)


@compiled
def _distinct_goals(roads: Roads, origin: int, best: Floats) -> Ints:
    """The best few goals, less those that lie much the same way as a better one."""
    seconds, goals = roads.seconds, [0][:0]
    while len(goals) < MOST_CANDIDATES and max(best) > -np.inf:
        goal = int(best.argmax())
        goals.append(goal)
        for other in range(len(best)):
            if seconds[goal, other] <= 0.4 * seconds[origin, goal]:
                best[other] = -np.inf
    return np.array(goals)
