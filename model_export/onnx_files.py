"""From torch modules to ONNX files, with their large tables in half precision."""

import io
import warnings

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from model_export.graphs import LARGE, EncoderGraph, Graph

_OPSET = 20


def to_onnx(module: Graph | EncoderGraph) -> bytes:
    example = module.example()
    axes = {
        name: {axis: f"{name}_{axis}" for axis in range(min(module.free_axes, tensor.dim()))}
        for name, tensor in example.items()
    }
    graph = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter takes a tenth of a second a graph, where the newer takes seconds.
        torch.onnx.export(
            module.eval(),
            tuple(example.values()),
            graph,  # type: ignore[arg-type]
            input_names=list(example),
            dynamic_axes=axes,
            opset_version=_OPSET,
            dynamo=False,
        )
    return _store_short(onnx.load_from_string(graph.getvalue())).SerializeToString()


def _store_short(model: onnx.ModelProto) -> onnx.ModelProto:
    """Store what `shorten` rounded in 16 bits. onnxruntime widens it again on loading."""
    for stored in model.graph.initializer:
        table, name = numpy_helper.to_array(stored), stored.name
        if table.dtype == np.float32 and table.size >= LARGE:
            short = table.astype(np.float16)
            if np.array_equal(short, table):
                stored.CopyFrom(numpy_helper.from_array(short, f"{name}.short"))
                widen = helper.make_node("Cast", [stored.name], [name], to=onnx.TensorProto.FLOAT)
                model.graph.node.insert(0, widen)
    return model
