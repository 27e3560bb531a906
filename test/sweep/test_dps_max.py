"""The slides' method: its reward, its state, its training, and its experiments."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from support.buildings import costmap_of, save_map
from support.rooms import EAST, WEST, scenario, shift, sweeper, two_rooms

from sweeper_common.errors import InputError
from sweeper_common.maps import Grid, OccupancyMap
from sweeper_node import Sweeper, SweeperSettings
from sweeper_node.policies.dps_max.canvas import BLOCKED, COSTMAP, PERSON, POSITION, TRACE, Canvas
from sweeper_node.policies.dps_max.network import MapNetwork
from sweeper_node.training.dps_max.network import EncoderDecoder, export
from sweeper_node.training.dps_max.reward import Totals
from sweeper_node.training.dps_max.settings import DpsMaxSettings
from sweeper_node.training.dps_max.trainer import DpsMaxTrainer
from sweeper_node.training.learner import Batch, Gate, Learner
from sweeper_sim.slides.grids import ROBOT, grid_map
from sweeper_sim.slides.site import TrainingSite
from sweeper_sim.sweep import Trial

YARD = OccupancyMap(Grid((8, 8), 1.0), np.zeros((8, 8), np.int8))
TWO_CELLS = scenario(*({"rate": 0.1, "places": [place], "bound": 1} for place in ((1.5, 1.5), (5.5, 1.5))))
TINY = "shifts: 2\ncheckpoints: 1\ntest_shifts: 1\nreplay: 1000\nupdates: 2\n"
torch.set_num_threads(1)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 50), st.floats(0.1, 1000)), min_size=1, max_size=200))
def test_proposition_1(trips):
    detections, seconds = torch.tensor(trips, dtype=torch.float64).T
    n, phi, t = torch.arange(len(trips)), detections.cumsum(0), seconds.cumsum(0)
    rewards = Totals(n, phi - detections, t - seconds).reward(detections, seconds)
    assert rewards[0] == 0
    # The sum telescopes to N times the detections per second, less a constant for the first reward's being 0.
    assert ((rewards.cumsum(0) + phi[0] / t[0]) / (n + 1)).tolist() == pytest.approx((phi / t).tolist(), abs=1e-6)


def test_algorithm_1_with_that_reward_finds_the_best_rate_of_a_semi_mdp():
    # From 0, 1 per 2 s stays put and a barren second leads to 1. There, 5 per 4 s leads back and 12 per 20 s stays.
    # The round trip earns 1 a second, the best. Staying at 1 earns most per decision.
    detections, seconds = torch.tensor([[[1.0, 0], [5, 12]], [[2, 1], [4, 20]]], dtype=torch.float64)
    table = torch.nn.Embedding.from_pretrained(torch.zeros(2, 2), freeze=False)
    learner, generator = Learner(table, 1, 0.05, gate=Gate(2, of_next_state=True)), torch.Generator().manual_seed(0)
    policies = []
    for _ in range(8):
        state, totals = 0, torch.zeros(3, dtype=torch.float64)
        for _ in range(200):  # an action is the state that it leads to
            action = int(table.weight[state].argmax())
            state, totals = action, totals + torch.tensor([1, detections[state, action], seconds[state, action]])
        for step in range(100):
            taken = tuple(torch.randint(2, (2, 64), generator=generator))
            reward = Totals(*totals).reward(detections[taken], seconds[taken]).float()
            learner.learn(Batch(*taken, reward, torch.ones(64), taken[1], torch.zeros(64, dtype=int)), 0.03)
            if step % 5 == 0:
                learner.refresh_target()
        policies.append(table.weight.argmax(dim=1).tolist())
    assert policies[-3:] == [[1, 0]] * 3
    assert learner.rho.item() == pytest.approx(1.0, abs=0.05)


@pytest.mark.parametrize(("delta", "rho"), [(0.5, 0.1 * 1), (5, 0.1 * (1 + 7) / 2)])
def test_line_12_lets_only_transitions_between_equal_values_move_rho(delta, rho):
    table = torch.nn.Embedding.from_pretrained(torch.tensor([[0.0], [3.0]]), freeze=False)
    learner, zeros = Learner(table, 1, 0.1, gate=Gate(delta, of_next_state=True)), torch.zeros(2, dtype=int)
    learner.learn(Batch(zeros, zeros, torch.tensor([1.0, 4.0]), torch.ones(2), torch.tensor([0, 1]), zeros), 0.01)
    assert learner.rho.item() == pytest.approx(rho)


class Eastward:
    """Keeps each state, and wants the cell in the yard's far corner."""

    def __init__(self):
        self.canvas, self.states = Canvas.over(YARD, Sweeper(YARD, ROBOT).floor, 8, 1, person=True), []

    def values(self, state, t, detections):
        self.states.append(state)
        return np.arange(64.0)


def test_the_state_is_the_slides_and_an_action_is_a_whole_trip():
    critic = Eastward()
    robot = Sweeper(YARD, ROBOT.model_copy(update={"policy": "dps_max"}), cell_critic=critic)
    robot.observe(0, 0.5, 0.5, [])
    assert robot.goal() == (7.5, 7.5)
    robot.observe(3, 3.5, 0.5, [(3.5, 0.5)], [(1.5, 6.5)])
    assert (robot.goal(), len(critic.states)) == ((7.5, 7.5), 1)
    robot.observe(14, 7.5, 7.5, [], [(2.5, 6.5)])
    assert robot.goal() == (6.5, 7.5)  # never its own cell
    state = critic.states[1]
    assert np.argwhere(state[COSTMAP] == BLOCKED).tolist() == [[7, 7]]
    assert state[POSITION, 0, 0] == 1 == 2 * state[POSITION, 7, 0]
    assert np.argwhere(state[TRACE]).tolist() == [[0, 3]]
    assert state[TRACE, 0, 3] == pytest.approx(math.exp(-11 / 14))
    assert state[PERSON].argmax() == 6 * 8 + 2


def test_training_finds_the_cells_where_events_happen(tmp_path):
    trial = Trial(YARD, None, ROBOT, TWO_CELLS, 2000)
    brief = DpsMaxSettings(shifts=20, updates=40, checkpoints=1, test_shifts=1, replay=2000, recent=200, width=4)
    list(DpsMaxTrainer(TrainingSite(trial), brief, tmp_path).run())
    trained = trial.with_settings(policy="dps_max", model=str(tmp_path / "dps_max.onnx")).run()
    assert trained.dps > 0.1  # which no robot gets from one cell; a tour of the yard gets 0.03


def test_a_run_with_the_slides_own_rewards_resumes(tmp_path):
    literal = DpsMaxSettings(shifts=4, updates=2, checkpoints=2, test_shifts=1, replay=1000, recent=0, width=2)
    site, whole, broken = TrainingSite(Trial(YARD, None, ROBOT, TWO_CELLS, 1)), tmp_path / "whole", tmp_path / "broken"
    whole.mkdir(), broken.mkdir()
    list(DpsMaxTrainer(site, literal, whole).run())
    assert 3 in DpsMaxTrainer(site, literal, broken).run()
    assert list(DpsMaxTrainer(site, literal, broken).run()) == [3, 4]
    assert (broken / "dps_max.onnx").read_bytes() == (whole / "dps_max.onnx").read_bytes()


def test_a_network_fits_its_own_map_at_any_resolution_and_no_other(tmp_path):
    canvas = Canvas.over(two_rooms(), sweeper(policy="coverage").floor, 24, 1, person=False)
    network, file = EncoderDecoder(canvas, 4), tmp_path / "model.onnx"
    network.bias.data[canvas.cells(np.array([EAST]))] = 10
    network.own.data.normal_(std=0.1, generator=torch.Generator().manual_seed(0))
    file.write_bytes(export(network, canvas))
    state = np.random.default_rng(0).random(canvas.state_shape, np.float32)
    expected = network(torch.from_numpy(state[None]))[0].tolist()
    assert MapNetwork.load(str(file)).values(state, 0, 0) == pytest.approx(expected, abs=1e-5)

    robot = sweeper(costmap_of(two_rooms(0.05)), policy="dps_max", model=str(file))
    robot.observe(0, *WEST, [])
    assert math.dist(robot.goal(), EAST) < 1
    limited = sweeper(policy="dps_max", model=str(file), max_revisit=1000)
    assert shift(limited, scenario({"rate": 0.01}), 2500).worst_gap <= 1200
    with pytest.raises(InputError, match="trained on another map"):
        Sweeper(grid_map(0), SweeperSettings(policy="dps_max", model=str(file)))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate --policy dps_max", "`sweeper train --policy dps_max --map"),
        ("train --policy dps_max", "give one --scenario"),
        ("train --policy coverage", "only deep_r and dps_max"),
        ("benchmark sweep --slides liter", "did you mean 'litter'"),
        ("benchmark sweep --slides all --policy deep_r", "leave those out"),
    ],
)
def test_bad_input_gets_one_message(cli, line, message):
    code, output, errors = cli(*line.split())
    assert (code, output) == (2, "")
    assert message in errors.splitlines()[-1]


def test_train_then_use(cli):
    Path("tiny.yaml").write_text(TINY)
    place = "--policy", "dps_max", "--map", str(save_map(two_rooms(), Path())), "--scenario", "dust"
    code, _, errors = cli("train", *place, "--settings", "tiny.yaml", "--laps", "1", "--jobs", "1", "--out", "run")
    assert code == 0
    assert "Give it 'places'" in errors
    assert json.loads(cli("simulate", *place, "--model", "run/dps_max.onnx", "--hours", "0.1", "--json")[1])["metres"]
    assert "has the format dps_max/1" in cli("simulate", "--model", "run/dps_max.onnx")[2]


def test_the_benchmark_trains_once_and_scores_each_contestant(cli):
    Path("tiny.yaml").write_text(TINY)
    line = "benchmark sweep --slides litter --seeds 2 --hours 0.1 --settings tiny.yaml --jobs 1 --out run"
    result = json.loads(cli(*line.split(), "--json")[1])["experiments"]["litter"]
    assert list(result["over"]) == ["dps_max_no_person", "adt_greedy"]
    models = sorted(Path("run").glob("litter/grid0/*/dps_max.onnx"))
    assert [MapNetwork.load(str(model)).canvas.person for model in models] == [True, False]
    written = [model.stat().st_mtime_ns for model in models]
    output = cli(*line.split(), "--report", "slides.html")[1]
    assert [model.stat().st_mtime_ns for model in models] == written
    baseline = f"{result['scenarios']['grid0']['adt_greedy']['dps']:.4f}"
    assert baseline in output
    assert baseline in Path("slides.html").read_text()
    assert Image.open("run/slides.png").width > 500
