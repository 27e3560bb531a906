"""`sweeper escape`, its benchmarks, and `sweeper guide`."""

import json

import pytest
from escape import floors
from PIL import Image


@pytest.fixture
def sweeper(cli, tmp_path):
    """Runs a command line in a folder that holds the flat's map.yaml."""
    floors.save(floors.flat(), tmp_path)
    return lambda line: cli(*line.split())


@pytest.mark.parametrize(("where", "outcome"), [("--config 1", "door"), ("--map map.yaml --goal 6.2 3", "arrived")])
def test_one_trip_saves_an_animation(sweeper, where, outcome):
    code, output, _ = sweeper(f"escape {where} --seed 2 --json")
    assert (code, json.loads(output)["outcome"]) == (0, outcome)
    with Image.open("escape.gif") as animation:
        assert animation.n_frames > 3


def test_a_parameter_file_saved_on_windows_gives_the_same_trip(sweeper, tmp_path):
    text = "/**:\n  ros__parameters:\n    map: map.yaml\n    Goal: [6.2, 3]\n    base: Kobuki\n    seed: 2\n"
    (tmp_path / "mine.yaml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert sweeper("escape --params mine.yaml --json") == sweeper("escape --map map.yaml --goal 6.2 3 --seed 2 --json")


def test_the_benchmark_sets_the_reports_tables_beside_ours(sweeper):
    code, output, _ = sweeper("benchmark escape --seeds 2 --jobs 1")
    assert code == 0
    for expected in ("Table III", "Table IV", "2.32 ± 0.75", "-8.11 ± 1.41", "guided_search"):
        assert expected in output
    with Image.open("escape-returns.png") as plot:
        assert plot.width > plot.height


def test_the_homing_benchmark_draws_goals_when_given_none(sweeper):
    summary = json.loads(sweeper("benchmark homing --map map.yaml --seeds 4 --json")[1])
    assert (summary["trips"], summary["arrived"], summary["false_claim"]) == (4, 4, 0)
    assert summary["search_share"] + summary["controller_share"] > 0.9


def test_a_brief_optimisation_makes_a_guide_that_beats_the_report(sweeper):
    assert sweeper("guide mine.npz --effort 0.03")[0] == 0
    output = sweeper("benchmark escape --policy guide --guide mine.npz --seeds 200 --jobs 1 --json")[1]
    assert json.loads(output)["policies"]["guide"]["return"] > 3.5


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("escape --config 7", "1, 2 or 3"),
        ("escape --map map.yaml", "--goal X Y"),
        ("escape --map map.yaml --goal 4.4 0.4", "in a wall"),
        ("escape --map missing.yaml --goal 1 1", "missing.yaml"),
        ("escape --config 1 --goal 1 1", "fixed room"),
        ("escape --policy mixture", "--config"),
        ("escape --config 1 --animation nowhere/trip.gif", "nowhere"),
        ("benchmark escape --policy mtcs", "did you mean 'mcts'"),
        ("benchmark homing --build slipery", "did you mean 'slippery'"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(sweeper, line, words):
    code, _, errors = sweeper(line)
    assert code == 2
    assert words in errors
