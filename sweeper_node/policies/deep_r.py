"""The critic of the `deep_r` policy: a Q-network that scores the search's goals."""

from pathlib import Path

from sweeper_common.arrays import Floats
from sweeper_common.assets import asset
from sweeper_node.planning import features
from sweeper_node.policies.model import Model

FORMAT = f"deep_r/{features.VERSION}"


class QNetwork(Model):
    format = FORMAT
    remedy = "make one with `sweeper train`, or leave 'model' empty for the shipped network"

    @classmethod
    def load(cls, file: str = "") -> "QNetwork":
        """By default, the one that ships."""
        return cls.read(Path(file).expanduser() if file else asset("models/policies/deep_r.onnx"))

    def __call__(self, options: features.Options) -> Floats:
        return options.unit * self._run(options.features)
