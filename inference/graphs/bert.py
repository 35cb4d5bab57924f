"""Any BERT, for BERTScore and filler similarity."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from inference.graphs.builder import Graph

LAYER_PARTS = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
)


def define_bert(graph: Graph, config: Mapping[str, Any]) -> None:
    """BERTScore reads three quarters of the way up: layer 9 of 12, as the bert-score package does."""
    layers, epsilon = config["num_hidden_layers"], config.get("layer_norm_eps", 1e-12)
    states = graph.add(
        graph.lookup("embeddings.word_embeddings", graph.input("tokens", np.int64, ["length"])),
        graph.lookup("embeddings.position_embeddings", graph.input("positions", np.int64, ["length"])),
    )
    states = graph.add(states, graph.constant(graph.weights("embeddings.token_type_embeddings.weight")[0]))
    states = graph.layer_norm(states, "embeddings.LayerNorm", epsilon)
    for layer in range(layers):
        names = [f"encoder.layer.{layer}.{part}" for part in LAYER_PARTS]
        states = graph.post_norm_layer(states, config["num_attention_heads"], names, epsilon)
        if layer + 1 == max(1, layers * 3 // 4):
            graph.output("scored_states", states)
    graph.output("final_states", states)
