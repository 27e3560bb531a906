"""The `sweeper` command, as users run it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from sweeper_common.assets import asset

ROOT = Path(__file__).parents[2]
SHORT = "--hours", "0.2"
MAP_KEYS = "resolution: 0.1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"


def parameters(text):
    return f"sweeper_node:\n  ros__parameters:\n    {text}\n"


def test_a_seed_fixes_the_result_and_a_parameter_file_changes_it(cli):
    Path("fast.yaml").write_bytes("\ufeff/**:\r\n  ros__parameters:\r\n    Speed: 1\r\n    seed: 5\r\n".encode())
    same, again, shipped, fast = (
        json.loads(cli("simulate", "--json", *SHORT, *extra)[1])
        for extra in (
            ["--seed", "5"],
            ["--seed", "5"],
            ["--seed", "5", "--params", str(asset("config/sweeper.yaml"))],
            ["--params", "fast.yaml"],
        )
    )
    assert same == again == shipped
    assert same["dps"] == same["detections"] / 720 > 0
    assert fast["generated"] == same["generated"]
    assert fast["metres"] > 2 * same["metres"]


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ({}, ["--map", "absent.yaml"], "absent.yaml"),
        ({"m.yaml": "image: gone.pgm\n" + MAP_KEYS}, ["--map", "m.yaml"], "gone.pgm does not exist"),
        (
            {"m.yaml": "image: m.pgm\n" + MAP_KEYS, "m.pgm": "P5 9 9 255\nabc"},
            ["--map", "m.yaml"],
            "m.pgm is not a whole",
        ),
        ({"m.yaml": MAP_KEYS}, ["--map", "m.yaml"], "'image' is missing"),
        ({"m.yaml": "image: m.pgm\n" + MAP_KEYS, "m.pgm": "P2 1 1 255 254"}, ["--map", "m.yaml"], "fits nowhere"),
        ({"m.yaml": "image: [m"}, ["--map", "m.yaml"], "not valid YAML"),
        ({"m.onnx": "not a model"}, ["--model", "m.onnx"], "m.onnx is damaged"),
        ({"p.yaml": parameters("sensor_rnage: 2")}, ["--params", "p.yaml"], "did you mean 'sensor_range'"),
        ({"p.yaml": parameters("speed: -1")}, ["--params", "p.yaml"], "'speed' is -1"),
        ({"p.yaml": parameters("speed: yes")}, ["--params", "p.yaml"], "should be a number"),
        ({"p.yaml": "speed: 1"}, ["--params", "p.yaml"], "ros__parameters"),
        ({"s.yaml": "sources: [{kind: binomial, rte: 1}]"}, ["--scenario", "s.yaml"], "did you mean 'rate'"),
        ({}, ["--scenario", "duts"], "did you mean 'dust'"),
        ({}, ["--policy", "random"], "'policy' is 'random'"),
        ({}, ["--hours", "nan"], "--hours"),
    ],
)
def test_bad_input_gets_one_message(cli, files, arguments, message):
    for name, text in files.items():
        Path(name).write_text(text)
    code, output, errors = cli("simulate", *arguments)
    assert (code, output) == (2, "")
    assert message in errors.splitlines()[-1]
    assert errors.count("error:") == 1


def test_benchmark(cli):
    policies = "--policy", "planner", "--policy", "coverage"
    result = json.loads(cli("benchmark", "sweep", "--json", "--scenario", "dust", "--seeds", "2", *policies, *SHORT)[1])
    alone = [json.loads(cli("simulate", "--json", *policies[2:], "--seed", seed, *SHORT)[1])["dps"] for seed in "01"]
    assert result["scenarios"]["dust"]["coverage"]["dps"] == pytest.approx(sum(alone) / 2)
    gain = result["over"]["coverage"]
    assert gain["low"] < gain["ratio"] < gain["high"]


def test_train_then_use(cli):
    Path("tiny.yaml").write_text("shifts: 2\ncheckpoints: 1\ntest_shifts: 1\nreplay: 1000\n")
    code, _, errors = cli("train", "--settings", "tiny.yaml", "--laps", "0.5", "--out", "run", "--jobs", "1")
    assert code == 0
    assert "as much as planner; keep `policy: planner`" in errors  # two shifts teach next to nothing
    assert [point["shifts"] for point in json.loads(Path("run/deep_r.json").read_text())["curve"]] == [0, 2]
    assert cli("simulate", "--model", "run/deep_r.onnx", *SHORT)[0] == 0


def test_a_second_process_compiles_nothing_and_needs_neither_torch_nor_ros(cli):
    arguments = ["simulate", "--scenario", "litter", *SHORT]
    assert cli(*arguments)[0] == 0
    line = [sys.executable, "-X", "importtime", "-m", "sweeper_cli", *arguments]
    done = subprocess.run(
        line, cwd=ROOT, env=os.environ | {"NUMBA_DEBUG_CACHE": "1"}, capture_output=True, text=True, timeout=600
    )
    assert "data loaded" in done.stdout
    assert "data saved" not in done.stdout
    assert not {"torch", "rclpy"} & {line.split()[-1] for line in done.stderr.splitlines() if line.strip()}


def test_the_demo_runs_from_a_wheel_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT, source, symlinks=True, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build")
    )
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index", "--target"]
    subprocess.run([*install, site, source], check=True, capture_output=True, timeout=600)
    shutil.rmtree(source)
    done = subprocess.run(
        [site / "bin/sweeper", "demo", "--hours", "0.5"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0, done.stderr
    assert all(policy in done.stdout for policy in ("deep_r", "planner", "adt_greedy", "coverage"))
    assert Image.open(tmp_path / "sweeper-output/sweep.png").width > 1000
