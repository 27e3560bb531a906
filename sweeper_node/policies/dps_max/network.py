"""A trained `dps_max` network, run without torch."""

from functools import cached_property
from pathlib import Path

from pydantic import ValidationError

from sweeper_common.arrays import Floats
from sweeper_common.errors import InputError
from sweeper_common.maps import OccupancyMap
from sweeper_node.policies.dps_max.canvas import Canvas
from sweeper_node.policies.model import Model

FORMAT, CANVAS_KEY = "dps_max/1", "canvas"


class MapNetwork(Model):
    format = FORMAT
    remedy = (
        "make one with `sweeper train --policy dps_max --map MAP.yaml --scenario FILE`, "
        "and set 'model' to its dps_max.onnx"
    )

    @classmethod
    def load(cls, file: str, occupancy: OccupancyMap | None = None) -> "MapNetwork":
        """Given a map, it refuses a network that was trained on another."""
        if not file:
            raise InputError(f"the policy dps_max needs a network that was trained for this map; {cls.remedy}")
        network = cls.read(Path(file).expanduser())
        try:
            canvas = network.canvas
        except ValidationError as error:
            raise InputError(f"the model {file} does not say which map it is for; {cls.remedy}") from error
        if occupancy and not canvas.fits(occupancy):
            raise InputError(f"the model {file} was trained on another map; {cls.remedy}")
        return network

    @cached_property
    def canvas(self) -> Canvas:
        return Canvas.model_validate_json(self.properties.get(CANVAS_KEY, ""))

    def values(self, state: Floats, t: float, detections: int) -> Floats:
        return self._run(state[None]).ravel()
