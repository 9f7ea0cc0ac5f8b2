"""A trained member as four torch modules, and as the ONNX graphs that scoring runs."""

import io
import warnings
from collections.abc import Sequence

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from model_export.direct import DirectPaths, tree_inputs
from model_export.network import BgmHan
from model_export.table import curves_of
from reviewer_app.model.bundle import Layout
from reviewer_app.model.member import Graphs
from reviewer_app.model.style import WEIGHTINGS
from reviewer_app.model.texts import TERMS_A_TOKEN

PATHS = ("network", "wording", "shape", "facts", "trees")
_OPSET = 20
_LARGE = 4096


class TokensGraph(nn.Module):
    def __init__(self, network: BgmHan, evidence: np.ndarray) -> None:
        super().__init__()
        self.network = network
        self.evidence = _fixed(evidence)
        shorten(self)

    def forward(self, tokens: Tensor, terms: Tensor) -> tuple[Tensor]:
        return (self.network.read_tokens(tokens, self.evidence[terms]),)

    def example(self) -> dict[str, Tensor]:
        tokens = torch.zeros(2, 3, dtype=torch.int32)
        return {"tokens": tokens, "terms": torch.zeros(2, 3, TERMS_A_TOKEN, dtype=torch.int32)}


class PassagesGraph(nn.Module):
    def __init__(self, network: BgmHan) -> None:
        super().__init__()
        self.network = network

    def forward(self, vectors: Tensor, lengths: Tensor, field: Tensor) -> tuple[Tensor, Tensor]:
        return self.network.read_passages(vectors, lengths, field)

    def example(self) -> dict[str, Tensor]:
        return {
            "vectors": torch.zeros(2, 3, self.network.design.width),
            "lengths": torch.ones(2, 3),
            "field": torch.zeros(2, dtype=torch.int64),
        }


class WordingGraph(nn.Module):
    def __init__(self, weights: np.ndarray) -> None:
        super().__init__()
        self.weights = _fixed(weights)
        shorten(self)

    def forward(self, terms: Tensor, values: Tensor, ends: Tensor) -> tuple[Tensor]:
        """Score texts whose terms lie end to end. Doubles keep one text from blurring the next."""
        zero = torch.zeros(1, dtype=torch.float64)
        running = torch.cat([zero, (self.weights[terms] * values).sum(1).double()]).cumsum(0)
        at_ends = torch.cat([zero, running[ends]])
        return ((at_ends[1:] - at_ends[:-1]).float(),)

    def example(self) -> dict[str, Tensor]:
        terms = torch.zeros(3, dtype=torch.int32)
        return {"terms": terms, "values": torch.ones(3, WEIGHTINGS), "ends": torch.tensor([1, 3])}


class FieldsGraph(nn.Module):
    """The network's top level, the other direct paths, and the calibrated blend of them all."""

    def __init__(self, network: BgmHan, layout: Layout, direct: DirectPaths) -> None:
        super().__init__()
        self.network, self.layout = network, layout
        self.forest = direct.forest
        self.intercept = direct.linear.intercept
        self.curve_weights = _fixed(direct.linear.curves)
        self.label_weights = _fixed(direct.linear.labels)
        is_shape = np.arange(direct.linear.curves.shape[1]) >= len(layout.facts)
        self.is_shape = _fixed(is_shape)
        self.blend = _fixed(np.zeros(1 + len(PATHS)))

    def forward(
        self, vectors: Tensor, sizes: Tensor, wording: Tensor, measures: Tensor, labels: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        by_measure = (curves_of(measures) * self.curve_weights).sum(1)  # [B, measures]
        by_label = self.label_weights[labels]  # [B, slots]
        shape = (by_measure * self.is_shape).sum(1)
        facts = by_measure.sum(1) - shape + by_label.sum(1) + self.intercept
        trees = self.forest(tree_inputs(measures, labels, by_label))
        if self.layout.text_fields:
            network, attention = self.network.read_fields(vectors, sizes)
        else:
            network, attention = torch.zeros_like(facts), sizes
        paths = torch.stack([network, wording.sum(1), shape, facts, trees], 1)
        return self.blend[0] + paths @ self.blend[1:], paths, attention

    def example(self) -> dict[str, Tensor]:
        layout, fields = self.layout, len(self.layout.text_fields)
        return {
            "vectors": torch.zeros(2, fields, self.network.design.width),
            "sizes": torch.ones(2, fields),
            "wording": torch.zeros(2, fields),
            "measures": torch.zeros(2, len(layout.facts) + len(layout.shapes)),
            "labels": torch.zeros(2, len(layout.slots), dtype=torch.int64),
        }


Graph = TokensGraph | PassagesGraph | WordingGraph | FieldsGraph


def run_in_torch(modules: dict[str, Graph]) -> Graphs:
    def run(level: str, inputs: dict[str, np.ndarray]) -> Sequence[np.ndarray]:
        with torch.no_grad():
            outputs = modules[level](
                **{name: torch.from_numpy(each) for name, each in inputs.items()}
            )
        return [output.numpy() for output in outputs]

    return run


def to_onnx(module: Graph) -> bytes:
    example = module.example()
    free = (
        1 if isinstance(module, FieldsGraph | WordingGraph) else 2
    )  # leading axes that vary from call to call
    axes = {
        name: {axis: f"{name}_{axis}" for axis in range(min(free, tensor.dim()))}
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


def shorten(module: nn.Module) -> None:
    """Round large tables to half precision, which halves their size in the bundle."""
    for table in module.parameters():
        if table.numel() >= _LARGE:
            table.data = table.data.half().float()


def _store_short(model: onnx.ModelProto) -> onnx.ModelProto:
    """Store what `shorten` rounded in 16 bits. onnxruntime widens it again on loading."""
    for stored in model.graph.initializer:
        table, name = numpy_helper.to_array(stored), stored.name
        if table.dtype == np.float32 and table.size >= _LARGE:
            short = table.astype(np.float16)
            if np.array_equal(short, table):
                stored.CopyFrom(numpy_helper.from_array(short, f"{name}.short"))
                widen = helper.make_node("Cast", [stored.name], [name], to=onnx.TensorProto.FLOAT)
                model.graph.node.insert(0, widen)
    return model


def _fixed(array: np.ndarray) -> nn.Parameter:
    return nn.Parameter(torch.tensor(array, dtype=torch.float32), requires_grad=False)
