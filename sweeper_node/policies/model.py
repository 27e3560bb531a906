"""A network from `sweeper train`, run by onnxruntime."""

from pathlib import Path
from typing import ClassVar, TypeVar

import numpy as np
import onnxruntime

from sweeper_common.arrays import Floats
from sweeper_common.errors import InputError

FORMAT_KEY = "continual_sweeper"
MAX_BYTES = 100_000_000

AnyModel = TypeVar("AnyModel", bound="Model")


class Model:
    format: ClassVar[str]  # POLICY/VERSION
    remedy: ClassVar[str]  # how to come by a good file

    def __init__(self, model: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # the node shares a small computer
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self.properties: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    @classmethod
    def read(cls: type[AnyModel], path: Path) -> AnyModel:
        """Read and check an ONNX file."""
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise InputError(f"there is no model of under {MAX_BYTES:,} bytes at {path}; {cls.remedy}")
        try:
            network = cls(path.read_bytes())
            found, shape = network.properties.get(FORMAT_KEY, "unknown"), network._session.get_inputs()[0].shape
            sound = found == cls.format and np.isfinite(network._run(np.ones((2, *shape[1:]), np.float32))).all()
        except Exception as error:  # onnxruntime's errors have no other common base
            raise InputError(f"the model {path} is damaged or is not ONNX; {cls.remedy}") from error
        if found != cls.format:
            raise InputError(f"the model {path} has the format {found}, not {cls.format}; {cls.remedy}")
        if not sound:
            raise InputError(f"the model {path} gives values that are not numbers; {cls.remedy}")
        return network

    def _run(self, rows: Floats) -> Floats:
        return np.asarray(self._session.run(None, {"features": rows})[0], float)
