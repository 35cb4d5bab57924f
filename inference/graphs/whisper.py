"""Whisper as two graphs.

The encoder takes a window of any length up to 30 s and gives the keys and values that the decoder attends to.
The decoder takes any tree of tokens, with its key/value cache, and gives log-probabilities and the attention of
the alignment heads. Heads come first in every cached tensor: keys are (head, channel, position) and values
(head, position, channel).
"""

from collections.abc import Callable

import numpy as np

from inference.graphs.builder import Graph
from inference.recogniser.spec import WhisperSpec

Memory = tuple[str, str, str]
"""Keys, values, and what is added to each key's score."""

EXTRA_CHANNELS = 8  # a GPU's fused attention needs a multiple of this


def define_encoder(graph: Graph, spec: WhisperSpec) -> None:
    """The inputs beside ``mel`` are a ``Layout``."""
    mel = graph.float_input("mel", [1, spec.mel_bands, "mel_frames"])
    states = graph.op("Transpose", graph.reshape(mel, spec.mel_bands, -1))
    for name, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
        states = graph.gelu(graph.convolve(states, name, stride))
    states = graph.add(
        graph.op("Gather", states, graph.input("sources", np.int64, ["audio"])),
        graph.lookup("encoder.embed_positions", graph.input("positions", np.int64, ["audio"])),
    )
    attend = _counting_attention(graph, spec, graph.float_input("log_counts", ["audio"]))
    for layer in range(spec.encoder_layers):
        name = f"encoder.layers.{layer}"
        normed = graph.layer_norm(states, f"{name}.self_attn_layer_norm")
        states = _feed_forward(graph, graph.add(states, attend(normed, f"{name}.self_attn")), name)
    states = graph.layer_norm(states, "encoder.layer_norm")
    graph.output("states", states)
    for layer in range(spec.decoder_layers):
        memory = _keys_and_values(graph, spec, states, f"decoder.layers.{layer}.encoder_attn")
        for name, value in zip(spec.audio_names(layer), memory, strict=True):
            graph.output(name, value, graph.dtype)


def define_decoder(graph: Graph, spec: WhisperSpec) -> None:
    states = graph.add(
        graph.lookup("decoder.embed_tokens", graph.input("tokens", np.int64, ["new"])),
        graph.lookup("decoder.embed_positions", graph.input("positions", np.int64, ["new"])),
    )
    mask = graph.float_input("mask", ["new", "all"])
    log_counts = graph.float_input("log_counts", ["audio"])
    heads, size = spec.heads, spec.head_size
    alignment = []
    for layer in range(spec.decoder_layers):
        name = f"decoder.layers.{layer}"
        normed = graph.layer_norm(states, f"{name}.self_attn_layer_norm")
        keys, values = _keys_and_values(graph, spec, normed, f"{name}.self_attn")
        keys_name, values_name = spec.cache_names(layer)
        keys = graph.op("Concat", graph.input(keys_name, graph.dtype, [heads, size, "past"]), keys, axis=2)
        values = graph.op("Concat", graph.input(values_name, graph.dtype, [heads, "past", size]), values, axis=1)
        graph.output(f"next_{keys_name}", keys, graph.dtype)
        graph.output(f"next_{values_name}", values, graph.dtype)
        states = graph.add(states, _attend(graph, spec, normed, f"{name}.self_attn", (keys, values, mask))[0])

        keys_name, values_name = spec.audio_names(layer)
        audio = (
            graph.input(keys_name, graph.dtype, [heads, size, "audio"]),
            graph.input(values_name, graph.dtype, [heads, "audio", size]),
            log_counts,
        )
        normed = graph.layer_norm(states, f"{name}.encoder_attn_layer_norm")
        attended, attention = _attend(graph, spec, normed, f"{name}.encoder_attn", audio)
        if chosen := [head for at, head in spec.alignment_heads if at == layer]:
            alignment.append(graph.op("Gather", attention, graph.integers(*chosen)))
        states = _feed_forward(graph, graph.add(states, attended), name)
    logits = graph.linear(graph.layer_norm(states, "decoder.layer_norm"), "decoder.embed_tokens", bias=False)
    graph.output("log_probabilities", graph.op("LogSoftmax", graph.cast(logits, np.float32)))
    graph.output("alignment", graph.op("Concat", *alignment, axis=0))


def _keys_and_values(graph: Graph, spec: WhisperSpec, source: str, name: str) -> tuple[str, str]:
    keys = _by_head(graph, spec, graph.linear(source, f"{name}.k_proj", bias=False), [1, 2, 0])
    return keys, _by_head(graph, spec, graph.linear(source, f"{name}.v_proj"), [1, 0, 2])


def _by_head(graph: Graph, spec: WhisperSpec, value: str, order: list[int]) -> str:
    return graph.op("Transpose", graph.reshape(value, -1, spec.heads, spec.head_size), perm=order)


def _attend(graph: Graph, spec: WhisperSpec, source: str, name: str, memory: Memory) -> tuple[str, str]:
    keys, values, bias = memory
    queries = graph.op("Mul", graph.linear(source, f"{name}.q_proj"), graph.constant(spec.head_size**-0.5))
    scores = graph.op("MatMul", _by_head(graph, spec, queries, [1, 0, 2]), keys)
    attention = graph.op("Softmax", graph.add(scores, bias))
    mixed = graph.op("Transpose", graph.op("MatMul", attention, values), perm=[1, 0, 2])
    return graph.linear(graph.reshape(mixed, -1, spec.width), f"{name}.out_proj"), attention


def _feed_forward(graph: Graph, states: str, name: str) -> str:
    wide = graph.gelu(graph.linear(graph.layer_norm(states, f"{name}.final_layer_norm"), f"{name}.fc1"))
    return graph.add(states, graph.linear(wide, f"{name}.fc2"))


def _counting_attention(graph: Graph, spec: WhisperSpec, log_counts: str) -> Callable[[str, str], str]:
    """The quick fused attention takes no bias, so the counts enter the scores as a further channel of each head."""
    scale = spec.head_size**-0.5
    channel = np.zeros((spec.heads, EXTRA_CHANNELS))
    channel[:, 0] = 1
    counted = graph.op("Mul", graph.reshape(log_counts, -1, 1, 1), graph.constant(channel))
    counting = graph.op("Expand", graph.constant(channel / scale), graph.op("Shape", counted))

    def widen(value: str, extra: str) -> str:
        joined = graph.op("Concat", graph.reshape(value, -1, spec.heads, spec.head_size), extra, axis=2)
        return graph.reshape(joined, -1, spec.width + channel.size)

    def attend(source: str, name: str) -> str:
        queries = widen(graph.linear(source, f"{name}.q_proj"), counting)
        keys = widen(graph.linear(source, f"{name}.k_proj", bias=False), counted)
        mixed = graph.attend([queries, keys, graph.linear(source, f"{name}.v_proj")], spec.heads, scale=scale)
        return graph.linear(mixed, f"{name}.out_proj")

    return attend
