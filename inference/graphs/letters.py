"""A small CTC head that reads letters off Whisper's encoding."""

from inference.graphs.builder import Graph


def define_letters(graph: Graph, width: int) -> None:
    narrowed = graph.gelu(graph.convolve(graph.float_input("states", ["frames", width]), "narrow"))
    spelt = graph.convolve(graph.gelu(graph.convolve(narrowed, "mix")), "spell")
    graph.output("log_probabilities", graph.op("LogSoftmax", spelt))
