"""wav2vec2-base's encoder, one of the paper's baselines."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from inference.audio.recording import RATE_HZ, Samples
from inference.bundles.library import fetch_checkpoints
from inference.graphs.builder import Graph, write_graph
from inference.graphs.checkpoint import Checkpoint
from inference.runtime import Network, Precision

CHECKPOINT = "wav2vec2-base-960h"
SHORTEST_SAMPLES = RATE_HZ // 2
LAYER_PARTS = (
    "attention.q_proj",
    "attention.k_proj",
    "attention.v_proj",
    "attention.out_proj",
    "layer_norm",
    "feed_forward.intermediate_dense",
    "feed_forward.output_dense",
    "final_layer_norm",
)


class Wav2Vec2:
    """Its graph is written in ``folder``."""

    def __init__(self, folder: Path, precision: Precision = Precision.INT8) -> None:
        weights, path = Checkpoint(fetch_checkpoints([CHECKPOINT])[0]), folder / "wav2vec2.onnx"
        write_graph(path, weights, precision, partial(_define, config=weights.config))
        self._network = Network(path)

    def states(self, samples: Samples) -> Samples:
        """The last layer's output, shaped (20 ms frame, channel)."""
        scaled = (samples - samples.mean()) / max(float(samples.std()), 1e-9)
        padded = np.pad(scaled, (0, max(SHORTEST_SAMPLES - len(scaled), 0)))
        return np.asarray(self._network({"samples": padded[None, None]})["states"])


def _define(graph: Graph, config: Mapping[str, Any]) -> None:
    epsilon = config["layer_norm_eps"]
    states = graph.layer_norm(_frames(graph, config), "feature_projection.layer_norm", epsilon)
    states = graph.linear(states, "feature_projection.projection")
    states = graph.layer_norm(graph.add(states, _positions(graph, config, states)), "encoder.layer_norm", epsilon)
    for layer in range(config["num_hidden_layers"]):
        names = [f"encoder.layers.{layer}.{part}" for part in LAYER_PARTS]
        states = graph.post_norm_layer(states, config["num_attention_heads"], names, epsilon)
    graph.output("states", states)


def _frames(graph: Graph, config: Mapping[str, Any]) -> str:
    """These convolutions stay in floating point: in int8 they triple the error of the whole model."""
    states = graph.float_input("samples", [1, 1, "length"])
    for layer, stride in enumerate(config["conv_stride"]):
        name = f"feature_extractor.conv_layers.{layer}"
        states = graph.op("Conv", states, graph.constant(graph.weights(f"{name}.conv.weight")), strides=[stride])
        if layer == 0:
            scale, bias = (graph.constant(graph.weights(f"{name}.layer_norm.{part}")) for part in ("weight", "bias"))
            states = graph.op("InstanceNormalization", states, scale, bias)
        states = graph.gelu(states)
    return graph.op("Transpose", graph.reshape(states, config["conv_dim"][-1], -1))


def _positions(graph: Graph, config: Mapping[str, Any], states: str) -> str:
    name = "encoder.pos_conv_embed.conv"
    gain, direction = (graph.weights(f"{name}.parametrizations.weight.original{part}") for part in (0, 1))
    kernel = gain * direction / np.sqrt((direction**2).sum(axis=(0, 1), keepdims=True))
    width = kernel.shape[2]
    mixed = graph.op(
        "Conv",
        graph.reshape(graph.op("Transpose", states), 1, len(kernel), -1),
        graph.constant(kernel),
        graph.constant(graph.weights(f"{name}.bias")),
        pads=[width // 2, (width - 1) // 2],
        group=config["num_conv_pos_embedding_groups"],
    )
    return graph.op("Transpose", graph.reshape(graph.gelu(mixed), len(kernel), -1))
