"""POMCP (Silver and Veness, 2010), with the settings that the report used."""

from __future__ import annotations

import math

import numpy as np

from roomba_pomdp_node.report.qmdp import DISCOUNT
from roomba_pomdp_node.room import world
from roomba_pomdp_node.room.arena import Arena, lattice_index, transition
from sweeper_common.arrays import Floats, Ints, compiled, inlined

SIMULATIONS, DEPTH, EXPLORATION = 1000, 20, 1.0
RANDOM_ROLLOUTS = np.empty((0, 0, 0), np.int8)


@inlined
def _select(visits: Ints, values: Floats, node: int) -> int:
    """UCB. Untried actions come first, from a random one on."""
    count, total = visits.shape[1], 0
    for action in range(count):
        total += visits[node, action]
    if total < count:
        action = int(np.random.random() * count)
        while visits[node, action]:
            action = (action + 1) % count
        return action
    best, highest, reach = 0, -math.inf, EXPLORATION * math.sqrt(math.log(total))
    for action in range(count):
        bound = values[node, action] + reach / math.sqrt(visits[node, action])
        if bound > highest:
            best, highest = action, bound
    return best


@compiled
def pomcp(arena: Arena, poses: Floats, actions: Floats, rollout_actions: Ints, seed: int) -> int:
    """The index of the best action, from one simulation for each pose.

    `rollout_actions` gives the action for each lattice pose, or is RANDOM_ROLLOUTS.
    """
    np.random.seed(seed)
    nodes, count = 1, len(actions)
    visits, values = np.zeros((poses.shape[1] + 1, count), np.int32), np.zeros((poses.shape[1] + 1, count))
    children = np.zeros((poses.shape[1] + 1, count, 2), np.int32)  # by action and bumper; 0 is none
    path, rewards = np.empty((DEPTH, 2), np.int64), np.empty(DEPTH)
    for simulation in range(poses.shape[1]):
        pose = world.pose_at(poses, simulation)
        touching, node, in_tree, steps, status = world.in_contact(arena.room, pose[0], pose[1]), 0, 0, 0, 0
        dice = int(np.random.random() * 2**32)
        while steps < DEPTH and status == 0:
            if node >= 0:
                action = _select(visits, values, node)
            elif rollout_actions.size:
                action = rollout_actions[lattice_index(pose)]
            else:
                dice = (dice * 1664525 + 1013904223) & 0xFFFFFFFF  # a congruential step is quicker than a fresh draw
                action = dice * count >> 32
            pose, bumped, status = transition(arena, pose, actions[action, 0], actions[action, 1])
            rewards[steps], touching, steps = world.reward(touching, bumped, status), bumped, steps + 1
            if node >= 0:
                path[in_tree, 0], path[in_tree, 1], in_tree = node, action, in_tree + 1
                child = children[node, action, int(bumped)]
                if child == 0:  # grow the tree by one node, and roll out from it
                    children[node, action, int(bumped)], nodes = nodes, nodes + 1
                node = child or -1

        total = 0.0
        for depth in range(steps - 1, -1, -1):
            total = rewards[depth] + DISCOUNT * total
            if depth < in_tree:
                node, action = path[depth, 0], path[depth, 1]
                visits[node, action] += 1
                values[node, action] += (total - values[node, action]) / visits[node, action]
    return int(values[0].argmax())
