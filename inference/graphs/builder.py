"""The layers that Whisper, BERT and wav2vec2 share, in each precision."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from inference.runtime import Precision

Array = NDArray[Any]
Weights = Callable[[str], Array]
"""A checkpoint's tensor by name. Raises KeyError for one that it lacks."""

CONTRIB = "com.microsoft"
OPSET = 18  # CUDA's kernels lag behind newer ones, and a node without a kernel would run on the CPU
INLINE_BYTES = 1024
PAGE_BYTES = 4096
TO_THE_END = 1 << 30


class Graph:
    """Collects nodes and streams weights to a file beside the graph. Activations are (position, channel)."""

    def __init__(self, data: BinaryIO, weights: Weights, precision: Precision) -> None:
        self.weights = weights
        self.precision = precision
        self.dtype = np.dtype(np.float16 if precision is Precision.FP16 else np.float32)
        self._data = data
        self._nodes: list[onnx.NodeProto] = []
        self._tensors: list[TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []
        self._output_names: dict[str, str] = {}
        self._quantised: dict[str, tuple[str, str]] = {}

    def input(self, name: str, dtype: Any, shape: Sequence[int | str]) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, _onnx_type(dtype), shape))
        return name

    def float_input(self, name: str, shape: Sequence[int | str]) -> str:
        """An input from the host, which sends fp32 whatever the precision."""
        return self.cast(self.input(name, np.float32, shape), self.dtype)

    def output(self, name: str, value: str, dtype: Any = np.float32) -> None:
        """The value itself takes the name, since a cast to the same type would be kept as a copy."""
        as_it_is = dtype == self.dtype and value not in self._output_names
        self._output_names[value if as_it_is else self.cast(value, dtype)] = name
        self._outputs.append(helper.make_tensor_value_info(name, _onnx_type(dtype), None))

    def op(self, kind: str, *inputs: str, domain: str = "", **attributes: Any) -> str:
        name = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], domain=domain, **attributes))
        return name

    def cast(self, value: str, dtype: Any) -> str:
        return self.op("Cast", value, to=_onnx_type(dtype))

    def constant(self, value: Any, dtype: Any = None) -> str:
        array = np.asarray(value, dtype=dtype or self.dtype, order="C")
        name = f"constant{len(self._tensors)}"
        if array.nbytes <= INLINE_BYTES:
            self._tensors.append(numpy_helper.from_array(array, name))
            return name
        self._data.write(bytes(-self._data.tell() % PAGE_BYTES))
        tensor = TensorProto(name=name, data_type=_onnx_type(array.dtype), dims=array.shape)
        tensor.data_location = TensorProto.EXTERNAL
        place = {"location": Path(self._data.name).name, "offset": self._data.tell(), "length": array.nbytes}
        for key, entry in place.items():
            tensor.external_data.add(key=key, value=str(entry))
        self._data.write(array.data)
        self._tensors.append(tensor)
        return name

    def integers(self, *values: int) -> str:
        return self.constant(values, np.int64)

    def add(self, left: str, right: str) -> str:
        return self.op("Add", left, right)

    def gelu(self, value: str) -> str:
        return self.op("Gelu", value, domain=CONTRIB)

    def reshape(self, value: str, *shape: int) -> str:
        return self.op("Reshape", value, self.integers(*shape))

    def lookup(self, name: str, indices: str) -> str:
        """Rows of an embedding table. The table is mapped from disk, so only the rows used take memory."""
        stored = np.float32 if self.precision is Precision.FP32 else np.float16
        return self.cast(self.op("Gather", self.constant(self.weights(f"{name}.weight"), stored), indices), self.dtype)

    def layer_norm(self, value: str, name: str, epsilon: float = 1e-5) -> str:
        scale, bias = (self.constant(self.weights(f"{name}.{part}")) for part in ("weight", "bias"))
        return self.op("LayerNormalization", value, scale, bias, epsilon=epsilon)

    def linear(self, value: str, name: str, *, bias: bool = True) -> str:
        weight = self.weights(f"{name}.weight").T
        if self.precision is Precision.INT8:
            product = self._integer_product(value, weight)
        else:
            product = self.op("MatMul", value, self.constant(weight))
        return self.add(product, self.constant(self.weights(f"{name}.bias"))) if bias else product

    def convolve(self, value: str, name: str, stride: int = 1) -> str:
        """Over positions, as one product in floating point. cuDNN would plan afresh for each length of take."""
        kernel = self.weights(f"{name}.weight")
        channels, taps = kernel.shape[1:]
        edge = self.constant(np.zeros((taps // 2, channels)))
        padded = self.op("Concat", edge, value, edge, axis=0)
        shifted = (
            self.op("Slice", padded, *map(self.integers, (tap, tap + 1 - taps or TO_THE_END, 0, stride)))
            for tap in range(taps)
        )
        product = self.op(
            "MatMul", self.op("Concat", *shifted, axis=1), self.constant(kernel.T.reshape(-1, len(kernel)))
        )
        return self.add(product, self.constant(self.weights(f"{name}.bias")))

    def attend(self, parts: Sequence[str], heads: int, **attributes: float) -> str:
        """``parts`` are the queries, keys and values."""
        batched = (self.op("Unsqueeze", part, self.integers(0)) for part in parts)
        mixed = self.op("MultiHeadAttention", *batched, domain=CONTRIB, num_heads=heads, **attributes)
        return self.op("Squeeze", mixed, self.integers(0))

    def post_norm_layer(self, value: str, heads: int, names: Sequence[str], epsilon: float) -> str:
        """A layer of BERT or wav2vec2. ``names`` are its projections and norms, in the order that they run."""
        query, key, carried, mix, first_norm, widen, narrow, second_norm = names
        attended = self.attend([self.linear(value, name) for name in (query, key, carried)], heads)
        value = self.layer_norm(self.add(value, self.linear(attended, mix)), first_norm, epsilon)
        fed = self.linear(self.gelu(self.linear(value, widen)), narrow)
        return self.layer_norm(self.add(value, fed), second_norm, epsilon)

    def _integer_product(self, value: str, weight: Array) -> str:
        """Each position has a scale of its own, so a token's result never depends on the tokens batched with it."""
        if value not in self._quantised:
            peak = self.op("ReduceMax", self.op("Abs", value), self.integers(-1))
            peak = self.op("Max", peak, self.constant(1e-12))
            unit = self.op("Div", value, peak)
            rounded = self.op("QuantizeLinear", unit, self.constant(1 / 127), self.constant(128, np.uint8))
            self._quantised[value] = rounded, peak
        rounded, peak = self._quantised[value]
        steps, step = quantise_columns(weight)
        scales = self.constant(1 / 127), self.constant(step)
        zero = self.constant(128, np.uint8)
        product = self.op("MatMulIntegerToFloat", rounded, self.constant(steps, np.int8), *scales, zero, domain=CONTRIB)
        return self.op("Mul", product, peak)

    def model(self) -> onnx.ModelProto:
        for names in (side for node in self._nodes for side in (node.input, node.output)):
            names[:] = [self._output_names.get(name, name) for name in names]
        graph = helper.make_graph(self._nodes, "gaeul", self._inputs, self._outputs, self._tensors)
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=10)


def write_graph(path: Path, weights: Weights, precision: Precision, define: Callable[[Graph], None]) -> None:
    with path.with_suffix(".data").open("wb") as data:
        graph = Graph(data, weights, precision)
        define(graph)
    path.write_bytes(graph.model().SerializeToString())


def quantise_columns(weight: Array) -> tuple[Array, Array]:
    """Whole steps and each column's step size.

    Processors without VNNI add neighbouring products in 16 bits. Keeping each pair of weights within 127 steps
    means that sum cannot saturate, so every processor gives the same result.
    """
    reach = np.maximum(np.abs(weight).max(axis=0), np.abs(weight[0::2] + weight[1::2]).max(axis=0))
    step = np.maximum(reach, 1e-12) / 127
    return np.rint(weight / step).astype(np.int8), step


def _onnx_type(dtype: Any) -> int:
    return int(helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))
