"""A network's levels as ONNX graphs, by torch's exporter."""

import logging
import warnings
from collections.abc import Callable, Mapping

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from model_export.models.bgm_han import BgmHan
from model_export.models.passage_han import PassageHan
from model_export.onnx_builder import OPSET
from reviewer_app.model.sessions import open_session

type Step = Callable[..., tuple[Tensor, ...]]

_LARGE = 65_536  # numbers in a table, from which it is kept in half precision
_TOLERANCE = 1e-3
# Exporting takes seconds, and networks of one shape differ only in their weights.
_templates: dict[str, onnx.ModelProto] = {}


class _Level(nn.Module):
    def __init__(self, network: nn.Module, step: Step) -> None:
        super().__init__()
        self.network, self.step = network, step

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return self.step(self.network, *inputs)


def passage_han_graphs(network: PassageHan, opening: nn.Linear) -> dict[str, bytes]:
    """`opening` takes a passage's raw features to its vector and its meanings."""
    vectors, sizes = torch.randn(2, 3, network.design.width), torch.rand(2, 3) * 20 + 1
    field = torch.zeros(3, dtype=torch.int64)
    return {
        "tokens": _export(opening, _opened, 1, features=torch.randn(2, opening.in_features)),
        "passages": _export(
            network, PassageHan.read_passages, 2, vectors=vectors, lengths=sizes, field=field[:2]
        ),
        "fields": _export(
            network, PassageHan.read_fields, 2, vectors=vectors, sizes=sizes, field=field
        ),
    }


def bgm_han_graphs(network: BgmHan) -> dict[str, bytes]:
    vectors, tokens = torch.randn(2, 3, network.design.width), torch.ones(2, 3, dtype=torch.int32)
    return {
        "tokens": _export(network, _tokens, 2, tokens=tokens),
        "passages": _export(network, BgmHan.read_passages, 2, vectors=vectors),
        "fields": _export(network, BgmHan.read_fields, 2, vectors=vectors, sizes=torch.ones(2, 3)),
    }


def shorten(network: nn.Module) -> None:
    """Round large tables to half precision, which halves their size in the bundle."""
    for table in network.parameters():
        if table.numel() >= _LARGE:
            table.data = table.data.half().float()


def _opened(opening: nn.Linear, features: Tensor) -> tuple[Tensor]:
    return (opening(features),)


def _tokens(network: BgmHan, tokens: Tensor) -> tuple[Tensor]:
    return (network.read_tokens(tokens),)


def _export(network: nn.Module, step: Step, free_axes: int, **example: Tensor) -> bytes:
    """The first `free_axes` axes of each input vary from call to call."""
    level = _Level(network, step).eval()
    kind = f"{step.__qualname__} {getattr(network, 'design', '')}"
    if kind not in _templates:
        _templates[kind] = _template(level, example, free_axes)
    model = onnx.ModelProto()
    model.CopyFrom(_templates[kind])
    _fill(model, level.state_dict())
    graph = model.SerializeToString()
    inputs = {name: each.numpy() for name, each in example.items()}
    with torch.no_grad():
        wanted = level(*example.values())
    for found, own in zip(open_session(graph, "cpu").run(None, inputs), wanted, strict=True):
        if not np.allclose(found, own.numpy(), _TOLERANCE, _TOLERANCE):
            raise RuntimeError(f"The exported {step.__qualname__} differs from the trained one.")
    return graph


def _template(level: _Level, example: Mapping[str, Tensor], free_axes: int) -> onnx.ModelProto:
    axes = tuple(
        dict.fromkeys(range(min(free_axes, each.dim())), torch.export.Dim.DYNAMIC)
        for each in example.values()
    )
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            level,
            tuple(example.values()),
            input_names=list(example),
            dynamic_shapes=(axes,),
            opset_version=OPSET,
            optimize=False,  # it would fold the weights into constants
            verbose=False,
        )
    assert program
    model = program.model_proto
    for node in model.graph.node:
        del node.metadata_props[:]  # they name the files of the computer that trained
    del model.graph.metadata_props[:], model.graph.value_info[:]
    for value in (*model.graph.input, *model.graph.output):
        if level.step is _opened:  # its sizes are its weights'
            value.type.tensor_type.ClearField("shape")
    used = {name for node in model.graph.node for name in node.input}
    for place in reversed(range(len(model.graph.initializer))):
        if model.graph.initializer[place].name not in used:
            del model.graph.initializer[place]
    return model


def _fill(model: onnx.ModelProto, weights: Mapping[str, Tensor]) -> None:
    """What `shorten` rounded is stored in 16 bits. onnxruntime widens it again on loading."""
    for stored in model.graph.initializer:
        if (name := stored.name) not in weights:
            continue
        table = weights[name].numpy()
        if table.size >= _LARGE and np.array_equal(table.astype(np.float16), table):
            stored.CopyFrom(numpy_helper.from_array(table.astype(np.float16), f"{name}.short"))
            widen = onnx.helper.make_node("Cast", [stored.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
        else:
            stored.CopyFrom(numpy_helper.from_array(table, name))
