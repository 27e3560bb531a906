"""The guide: a finite-state plan that needs no belief, and is the search's rollout policy.

A guide is a graph of phases. A phase lists commands that are played while the bumper reads the same,
the last one repeating. When the bumper flips, the place reached in the list picks the next phase.
A *cursor* is that place: phase * PHASE_LENGTH + position. Play starts at cursor 0.
"""

from __future__ import annotations

import zipfile
from dataclasses import astuple
from pathlib import Path
from typing import NamedTuple

import numpy as np

from roomba_pomdp_node.room import world
from roomba_pomdp_node.room.world import Layout, Room
from sweeper_common.arrays import Floats, Ints, Mask, compiled, inlined
from sweeper_common.errors import InputError

FORMAT_VERSION = 1
PHASE_LENGTH = 16
BATCH = 256  # episodes played side by side; they fit the first-level cache
NOISE_PERIOD = 1 << 12


class Guide(NamedTuple):
    """Arrays indexed by cursor."""

    speed: Floats
    turn_rate: Floats
    link: Ints  # the cursor to go to if the bumper flips after this command
    touching: Mask  # what the bumper reads while this phase plays

    def select(self, cursors: Ints) -> Guide:
        """A copy of these entries, with their links as they were."""
        return Guide(self.speed[cursors], self.turn_rate[cursors], self.link[cursors], self.touching[cursors])


@inlined
def advance(guide: Guide, cursor: int, bumped: bool) -> int:
    """The cursor after its command was played and `bumped` was felt."""
    onward = cursor + (cursor & (PHASE_LENGTH - 1) != PHASE_LENGTH - 1)
    link: int = guide.link[cursor]
    return onward if bumped == guide.touching[cursor] else link


def command_noise(noisy: bool, rng: np.random.Generator) -> Floats:
    """A table [speed, turn rate; NOISE_PERIOD]. Plans compared on one table meet the same luck."""
    widths = np.array([[world.SPEED_NOISE], [world.TURN_NOISE]]) * noisy
    return np.asarray(widths * rng.uniform(-1.0, 1.0, (2, NOISE_PERIOD)))


@inlined
def noise_index(episode: int, time: int) -> int:
    return (episode * 37 + time * (2 * (episode >> 12) + 1)) & (NOISE_PERIOD - 1)


# Rows of the scratch array in which a batch is played.
_SPEED, _TURN_RATE, _BUMPED, _STATUS = 4, 5, 6, 7


@compiled
def _step_batch(room: Room, batch: Floats, count: int) -> None:
    """Constant offsets into one flat array let the compiler prove that the rows do not overlap."""
    for i in range((count + 7) & ~7):  # whole SIMD registers are quicker than a remainder
        pose = batch[i], batch[BATCH + i], batch[2 * BATCH + i], batch[3 * BATCH + i]
        pose, bumped, status = world.step(room, pose, batch[_SPEED * BATCH + i], batch[_TURN_RATE * BATCH + i])
        batch[i], batch[BATCH + i], batch[2 * BATCH + i], batch[3 * BATCH + i] = pose
        batch[_BUMPED * BATCH + i], batch[_STATUS * BATCH + i] = bumped, status


@compiled
def play(
    room: Room,
    guide: Guide,
    poses: Floats,
    span: tuple[int, int],
    cursor: int,
    noise: Floats,
    horizon: int,
) -> Floats:
    """The return of following the guide from `cursor`, for each pose in columns `span` of `poses`.

    An episode still running at `horizon` is charged the rest of the room's time limit.
    """
    returns = np.zeros(span[1] - span[0])
    batch = np.ones(8 * BATCH)
    episodes, cursors = np.empty(BATCH, np.uint32), np.empty(BATCH, np.uint32)
    for first in range(span[0], span[1], BATCH):
        running = min(BATCH, span[1] - first)
        for i in range(running):
            episodes[i], cursors[i] = first + i - span[0], cursor
            batch[i], batch[BATCH + i], batch[2 * BATCH + i], batch[3 * BATCH + i] = world.pose_at(poses, first + i)
        for time in range(horizon):
            for i in range(running):
                luck = noise_index(span[0] + episodes[i], time)
                batch[_SPEED * BATCH + i] = guide.speed[cursors[i]] + noise[0, luck]
                batch[_TURN_RATE * BATCH + i] = guide.turn_rate[cursors[i]] + noise[1, luck]
            _step_batch(room, batch, running)
            kept = 0
            for i in range(running):
                bumped, status = batch[_BUMPED * BATCH + i] > 0.0, batch[_STATUS * BATCH + i]
                returns[episodes[i]] += world.reward(guide.touching[cursors[i]], bumped, status)
                episodes[kept], cursors[kept] = episodes[i], advance(guide, cursors[i], bumped)
                for row in range(4):
                    batch[row * BATCH + kept] = batch[row * BATCH + i]
                kept += status == 0.0
            running = kept
            if running == 0:
                break
        for i in range(running):
            returns[episodes[i]] += world.STEP_REWARD * (world.HORIZON - horizon)
    return returns


@compiled
def play_phase(room: Room, guide: Guide, poses: Floats, entry: int, noise: Floats) -> tuple[Ints, Floats, Floats]:
    """Play each pose until the bumper flips: the position in the phase at which it did, the pose, and the rewards.

    The position is -1 if the episode ended, or if the phase ran out, which is charged as a lost episode.
    """
    count, touching = poses.shape[1], guide.touching[entry]
    exits, after, rewards = np.full(count, -1), poses.copy(), np.full(count, world.STEP_REWARD * world.HORIZON)
    batch, episodes = np.ones(8 * BATCH), np.empty(BATCH, np.uint32)
    for first in range(0, count, BATCH):
        running = min(BATCH, count - first)
        for i in range(running):
            episodes[i] = first + i
            batch[i], batch[BATCH + i], batch[2 * BATCH + i], batch[3 * BATCH + i] = world.pose_at(poses, first + i)
        for time in range(PHASE_LENGTH):
            for i in range(running):
                luck = noise_index(episodes[i], time + PHASE_LENGTH * touching)
                batch[_SPEED * BATCH + i] = guide.speed[entry + time] + noise[0, luck]
                batch[_TURN_RATE * BATCH + i] = guide.turn_rate[entry + time] + noise[1, luck]
            _step_batch(room, batch, running)
            kept = 0
            for i in range(running):
                bumped, status, episode = batch[_BUMPED * BATCH + i] > 0.0, batch[_STATUS * BATCH + i], episodes[i]
                if status or bumped != touching:
                    exits[episode] = -1 if status else time
                    rewards[episode] = time * world.STEP_REWARD + world.reward(touching, bumped, status)
                    for row in range(4):
                        after[row, episode] = batch[row * BATCH + i]
                else:
                    episodes[kept] = episode
                    for row in range(4):
                        batch[row * BATCH + kept] = batch[row * BATCH + i]
                    kept += 1
            running = kept
            if running == 0:
                break
    return exits, after, rewards


def shipped_name(config: int, noisy: bool) -> str:
    return f"config{config}-{'noisy' if noisy else 'exact'}.npz"


def _fingerprint(layout: Layout) -> Floats:
    return np.hstack(astuple(layout))


def save_guide(path: Path, guide: Guide, layout: Layout) -> None:
    """Write an .npz file that records the room for which the guide was made."""
    with path.open("wb") as file:
        np.savez_compressed(file, version=FORMAT_VERSION, layout=_fingerprint(layout), **guide._asdict())


def load_guide(path: Path, layout: Layout) -> Guide:
    """Read a guide and check it, since compiled code follows its links without checking."""
    try:
        with np.load(path) as file:
            if file["version"] != FORMAT_VERSION:
                raise ValueError(f"its format is version {file['version']}, not {FORMAT_VERSION}")
            if not np.array_equal(file["layout"], _fingerprint(layout)):
                raise ValueError("it was made for another room")
            kinds = (np.float64, np.float64, np.int64, np.bool_)
            guide = Guide(*(file[name].astype(kind) for name, kind in zip(Guide._fields, kinds, strict=True)))
        size = guide.link.size
        whole = size > 0 and size % PHASE_LENGTH == 0 and all(array.shape == (size,) for array in guide)
        if not (whole and np.isfinite(guide[:2]).all() and 0 <= guide.link.min() <= guide.link.max() < size):
            raise ValueError("its tables are damaged")
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(f"cannot use the guide {path}: {error}. `sweeper guide` makes one") from error
    return guide
