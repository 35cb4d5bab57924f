"""Write the networks as one ONNX graph, and check it against torch."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import sqrt
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np
import torch

from inference.errors import GaeulError
from inference.graphs.builder import Array, Graph, write_graph
from inference.runtime import Network, Precision
from inference.speech_text import BANDS, CARD, GRAPH, Card
from training.speech_text.fitting import Cascade
from training.speech_text.network import CHANNELS, HIDDEN, STRIDE, WIDTH
from training.speech_text.words import Word

TOLERANCE = 1e-3
CHECKED_WORDS = 12
NORM_EPSILON = 1e-5


def export_networks(cascade: Cascade, words: Sequence[Word]) -> tuple[Mapping[str, bytes], float]:
    """A bundle's files, and their largest difference from torch on words from the shortest to the longest."""
    networks = {"detection": cascade.detection, "severity": cascade.severity}
    weights = {
        f"{task}.{name}": value.cpu().numpy()
        for task, network in networks.items()
        if network
        for name, value in network.state_dict().items()
    }
    with TemporaryDirectory() as scratch:
        path = Path(scratch) / GRAPH
        write_graph(path, weights.__getitem__, Precision.FP32, partial(_define, cascade=cascade))
        difference = _difference(path, cascade, words)
        files = {each.name: each.read_bytes() for each in path.parent.iterdir()}
    if not difference <= TOLERANCE:
        raise GaeulError("network_parity", difference=f"{difference:.1e}")
    return files | {CARD: msgspec.json.encode(Card(cascade.labels))}, difference


@torch.no_grad()
def _difference(path: Path, cascade: Cascade, words: Sequence[Word]) -> float:
    network, by_length = Network(path), sorted(words, key=lambda word: len(word.mel))
    differences = []
    for place in np.linspace(0, len(words) - 1, CHECKED_WORDS, dtype=int):
        word = by_length[place]
        result = network({"mel": word.mel, "letters": word.letters})
        differences.append(np.abs(result["probabilities"] - cascade.probabilities([word])[0]).max())
        if (attention := cascade.detection.attend([word.mel], [word.letters])[1]) is not None:
            differences.append(np.abs(result["attention"] - attention[0].cpu().numpy()).max())
    return float(np.max(differences))


def _define(graph: Graph, cascade: Cascade) -> None:
    mel, letters = graph.float_input("mel", ["frames", BANDS]), graph.input("letters", np.int64, ["letters"])
    probabilities, attention = _network(graph, "detection", mel, letters)
    if cascade.severity:
        healthy, dysarthric = (graph.op("Gather", probabilities, graph.integers(label)) for label in range(2))
        severity, _ = _network(graph, "severity", mel, letters)
        probabilities = graph.op("Concat", healthy, graph.op("Mul", dysarthric, severity), axis=0)
    graph.output("probabilities", probabilities)
    graph.output("attention", attention)


def _network(graph: Graph, task: str, mel: str, letters: str) -> tuple[str, str]:
    maps = graph.reshape(mel, 1, 1, -1, BANDS)
    for layer in range(len(CHANNELS)):
        name = f"{task}.convolutions.layers.{layer}"
        kernel = (graph.constant(graph.weights(f"{name}.0.{part}")) for part in ("weight", "bias"))
        maps = graph.op("Conv", maps, *kernel, strides=[STRIDE] * 2, pads=[1] * 4)
        parts = "weight", "bias", "running_mean", "running_var"
        norm = (graph.constant(graph.weights(f"{name}.1.{part}")) for part in parts)
        maps = graph.op("Relu", graph.op("BatchNormalization", maps, *norm, epsilon=NORM_EPSILON))
    steps = graph.reshape(graph.op("Transpose", maps, perm=[2, 0, 1, 3]), 0, -1)
    speech = _encoder(graph, f"{task}.speech", steps)
    queries = _encoder(graph, f"{task}.text", graph.lookup(f"{task}.letters", letters))
    scores = graph.op("MatMul", queries, graph.op("Transpose", speech))
    attention = graph.op("Softmax", graph.op("Div", scores, graph.constant(sqrt(WIDTH))))
    context = graph.op("MatMul", attention, speech)
    value = graph.op("Gather", _gru(graph, [f"{task}.summary"], context), graph.constant(-1, np.int64))
    for layer in (0, 2):
        value = graph.op("Relu", graph.linear(value, f"{task}.dense.{layer}"))
    return graph.op("Softmax", graph.linear(value, f"{task}.dense.4")), attention


def _encoder(graph: Graph, name: str, states: str) -> str:
    for layer in range(2):
        states = _gru(graph, [f"{name}.forwards.{layer}", f"{name}.backwards.{layer}"], states)
    return graph.linear(states, f"{name}.dense")


def _gru(graph: Graph, directions: Sequence[str], states: str) -> str:
    def gates(part: str) -> Array:
        """Torch orders them reset, update, new; ONNX update, reset, new."""
        thirds = (np.split(graph.weights(f"{name}.{part}_l0"), 3) for name in directions)
        return np.stack([np.concatenate([update, reset, new]) for reset, update, new in thirds])

    weights = gates("weight_ih"), gates("weight_hh"), np.concatenate([gates("bias_ih"), gates("bias_hh")], axis=1)
    result = graph.op(
        "GRU",
        graph.op("Unsqueeze", states, graph.integers(1)),
        *map(graph.constant, weights),
        direction="bidirectional" if len(directions) == 2 else "forward",
        hidden_size=HIDDEN,
        linear_before_reset=1,
    )
    return graph.reshape(result, 0, -1)
