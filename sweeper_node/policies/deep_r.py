"""The critic of the `deep_r` policy: a Q-network from `sweeper train`, run by onnxruntime."""

from pathlib import Path

import numpy as np
import onnxruntime

from sweeper_common.arrays import Floats
from sweeper_common.assets import asset
from sweeper_common.errors import InputError
from sweeper_node.planning import features

FORMAT_KEY, FORMAT = "continual_sweeper", f"deep_r/{features.VERSION}"
MAX_BYTES = 100_000_000
REMEDY = "make one with `sweeper train`, or leave 'model' empty for the shipped network"


class QNetwork:
    def __init__(self, model: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # the node shares a small computer
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

    @classmethod
    def load(cls, file: str = "") -> "QNetwork":
        """Read and check an ONNX file; by default the one that ships."""
        path = Path(file).expanduser() if file else asset("models/policies/deep_r.onnx")
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise InputError(f"there is no model of under {MAX_BYTES:,} bytes at {path}; {REMEDY}")
        try:
            network = cls(path.read_bytes())
            found = network._session.get_modelmeta().custom_metadata_map.get(FORMAT_KEY, "unknown")
            sound = (
                found == FORMAT and np.isfinite(network._run(np.ones((2, len(features.FEATURES)), np.float32))).all()
            )
        except Exception as error:  # onnxruntime's errors have no other common base
            raise InputError(f"the model {path} is damaged or is not ONNX; {REMEDY}") from error
        if not sound:
            problem = (
                "gives values that are not numbers" if found == FORMAT else f"has the format {found}, not {FORMAT}"
            )
            raise InputError(f"the model {path} {problem}; {REMEDY}")
        return network

    def __call__(self, options: features.Options) -> Floats:
        return options.unit * self._run(options.features)

    def _run(self, rows: Floats) -> Floats:
        return np.asarray(self._session.run(None, {"features": rows})[0], float)
