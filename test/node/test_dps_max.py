"""The real node with the slides' method."""

import pytest
from support.buildings import two_rooms
from support.rooms import scenario

from sweeper_node.patrol.settings import NodeSettings
from sweeper_node.training.dps_max.settings import DpsMaxSettings
from sweeper_node.training.dps_max.trainer import DpsMaxTrainer
from sweeper_sim.slides.site import TrainingSite
from sweeper_sim.sweep import Trial

pytestmark = pytest.mark.ros


def test_the_node_patrols_a_costmap_with_a_network_trained_on_the_map(make_rig, tmp_path):
    events = scenario({"rate": 0.2, "places": [(10.5, 4.5)], "lifetime": 10})
    brief = DpsMaxSettings(shifts=12, updates=30, checkpoints=1, test_shifts=1, replay=1000, side=8, width=4)
    list(DpsMaxTrainer(TrainingSite(Trial(two_rooms(), None, NodeSettings(), events, 1)), brief, tmp_path).run())
    rig = make_rig(policy="dps_max", model=str(tmp_path / "dps_max.onnx"), merge_radius=0, step=0.5).start()
    world = rig.play(events, seed=1)
    rig.run_until(lambda: world.detected >= 15, "detections", 200)
    assert rig.count("goals_failed") == 0
