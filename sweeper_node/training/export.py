"""Turns a network into the file that a robot runs."""

import copy
import io
import warnings
from collections.abc import Mapping

import onnx
import torch
from torch import Tensor, nn


def to_onnx(network: nn.Module, example: Tensor, properties: Mapping[str, str]) -> bytes:
    """The input is `features` and the output `q`. Their first axis may have any length."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # the newer exporter needs one more package
        torch.onnx.export(
            copy.deepcopy(network).cpu(),
            (example,),
            buffer,  # type: ignore[arg-type]
            input_names=["features"],
            output_names=["q"],
            dynamic_axes={"features": {0: "row"}, "q": {0: "row"}},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    onnx.helper.set_model_props(model, dict(properties))
    return bytes(model.SerializeToString())
