"""Deep R-Learning, and the run that makes a network."""

import dataclasses
import json
import math

import numpy as np
import pytest
import torch
from support.rooms import WEST, scenario, shift, sweeper, two_rooms

from sweeper_common.assets import asset
from sweeper_common.errors import InputError
from sweeper_common.floor import RobotSettings
from sweeper_node.planning.features import FEATURES
from sweeper_node.policies.deep_r import QNetwork
from sweeper_node.training.deep_r.network import GoalScorer, export
from sweeper_node.training.deep_r.settings import TrainingSettings
from sweeper_node.training.deep_r.trainer import Trainer
from sweeper_node.training.learner import Batch, Learner
from sweeper_node.training.replay import Replay
from sweeper_sim.sweep.environment import TrainingGround

EVENTS = scenario({"rate": 0.05, "places": [WEST], "lifetime": 40})
GROUND = TrainingGround((two_rooms(),), (EVENTS,), RobotSettings(), laps=2)
TINY = TrainingSettings(shifts=4, checkpoints=2, test_shifts=1, replay=1000, batch=32, reuse=4, width=8)
torch.set_num_threads(1)


def test_the_learner_finds_the_best_rate_of_a_semi_mdp():
    # From 0, a quick 1 per 2 s stays put; a barren 1 s leads to 1, where 5 per 4 s leads back. The round trip
    # earns 1 a second. The largest reward, 8 in 20 s, is the worst choice.
    rewards, seconds = torch.tensor([[1.0, 0.0], [5.0, 8.0]]), torch.tensor([[2.0, 1.0], [4.0, 20.0]])
    successor, generator = torch.tensor([[0, 1], [0, 1]]), torch.Generator().manual_seed(0)
    table = torch.nn.Embedding.from_pretrained(torch.zeros(2, 2), freeze=False)
    learner = Learner(table, tasks=1, rho_step=0.1)
    for step in range(1500):
        taken = tuple(torch.randint(2, (2, 64), generator=generator))
        batch = Batch(*taken, rewards[taken], seconds[taken], successor[taken], torch.zeros(64, dtype=int))
        learner.learn(batch, learning_rate=0.05 * (1 - step / 1500))
        if step % 10 == 0:
            learner.refresh_target()
    assert table.weight.argmax(dim=1).tolist() == [1, 0]
    assert learner.rho.item() == pytest.approx(1.0, abs=0.03)


def test_transitions_never_cross_from_one_shift_to_the_next():
    replay = Replay(16, (1,))
    for task in range(5):  # which wraps the ring
        steps = torch.arange(6.0)
        columns = {"action": steps, "reward": torch.ones(6), "seconds": 2.0 * (steps < 5)}
        replay.add(task, state=(10 * task + steps)[:, None], **columns)
    batch = replay.sample(200, 3, np.random.default_rng(0))
    assert torch.equal(batch.next_state[:, 0] // 10, batch.task.float())
    assert torch.equal((batch.next_state - batch.state)[:, 0], batch.reward)
    assert torch.equal(batch.seconds, 2 * batch.reward)


@pytest.mark.parametrize("candidates", [1, 8])
def test_the_exported_network_gives_torch_s_values(candidates):
    network = GoalScorer(16)
    rows = np.random.default_rng(0).random((candidates, len(FEATURES)), np.float32)
    assert QNetwork(export(network))._run(rows) == pytest.approx(network(torch.from_numpy(rows)).tolist(), abs=1e-5)


def test_a_resumed_run_ends_with_the_same_network(tmp_path):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    whole.mkdir(), broken.mkdir()
    assert list(Trainer(GROUND, TINY, whole).run()) == [1, 2, 3, 4]
    assert 3 in Trainer(GROUND, TINY, broken).run()  # which stops it one shift after a checkpoint
    halfway = (broken / "deep_r.onnx").read_bytes()
    assert list(Trainer(GROUND, TINY, broken).run()) == [3, 4]
    assert halfway != (broken / "deep_r.onnx").read_bytes() == (whole / "deep_r.onnx").read_bytes()
    assert shift(sweeper(model=str(whole / "deep_r.onnx")), EVENTS, 300).metres > 0

    with pytest.raises(InputError, match="comes from a run with the settings"):
        Trainer(GROUND, TINY.model_copy(update={"seed": 1}), whole)
    with pytest.raises(InputError, match="cannot use the device 'abacus'"):
        Trainer(GROUND, TINY, whole, "abacus")
    (whole / "checkpoint.safetensors").write_bytes(b"half a file")
    with pytest.raises(InputError, match="damaged"):
        Trainer(GROUND, TINY, whole)


def test_shifts_that_need_no_network_teach_the_same_on_two_cores_as_on_one(tmp_path):
    settings = TINY.model_copy(update={"shifts": 21, "guided_share": 1, "checkpoints": 1})
    models = []
    for jobs in (2, 1):
        (tmp_path / str(jobs)).mkdir()
        trainer = Trainer(dataclasses.replace(GROUND, laps=0.2), settings, tmp_path / str(jobs))
        assert list(trainer.run(jobs)) == list(range(1, 22))
        models.append(torch.nn.utils.parameters_to_vector(trainer.network.parameters()).tolist())
    assert models[0] == pytest.approx(models[1], abs=1e-4)


def test_a_network_that_has_diverged_is_refused(tmp_path):
    network = GoalScorer(4)
    network.direct.weight.data[:] = math.nan
    (tmp_path / "bad.onnx").write_bytes(export(network))
    with pytest.raises(InputError, match="not numbers"):
        sweeper(model=str(tmp_path / "bad.onnx"))


def test_the_shipped_network_comes_from_a_finished_run_with_the_default_settings():
    record = json.loads(asset("models/policies/deep_r.json").read_text())
    assert record["settings"] == TrainingSettings().model_dump()
    assert record["environment"] == TrainingGround().describe()
    assert record["curve"][-1]["shifts"] == TrainingSettings().shifts
    assert asset("models/policies/deep_r.onnx").stat().st_size < 2_000_000
