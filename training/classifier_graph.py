"""Write a selected classifier as ONNX, in the form that a grader's ``network`` has."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from onnx import TensorProto, compose, helper, numpy_helper
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType

from inference.errors import GaeulError
from inference.grading.grader import Values
from inference.runtime import Network
from training.selection import PROBABILITY_FLOOR, Classifier

OPSETS = {"": 17, "ai.onnx.ml": 3}
TOLERANCE = 1e-3


def classifier_graph(classifier: Classifier, matrix: Values) -> bytes:
    """From ``features`` to calibrated ``probabilities`` over every level. Checked on the rows of ``matrix``."""
    graph = _convert(classifier)
    with TemporaryDirectory() as scratch:
        (path := Path(scratch) / "grader.onnx").write_bytes(graph)
        found = Network(path)({"features": matrix.astype(np.float32)})["probabilities"]
    # The mean, since a value that lies on a tree's threshold can fall to the other side in 32 bits.
    if not (difference := np.abs(found - classifier.probabilities(matrix)).mean()) <= TOLERANCE:
        raise GaeulError("network_parity", difference=f"{difference:.1e}")
    return graph


def _convert(classifier: Classifier) -> bytes:
    estimator = classifier.estimator
    model = to_onnx(
        estimator,
        name="grader",
        initial_types=[("features", FloatTensorType([None, estimator.n_features_in_]))],
        options={"zipmap": False},
        target_opset=OPSETS,
    )
    model = compose.add_prefix(model, "estimator_", rename_inputs=False)
    constants = {
        "to_levels": np.eye(classifier.classes)[estimator.classes_],
        "floor": PROBABILITY_FLOOR,
        "sharpness": classifier.sharpness,
    }
    graph = model.graph
    graph.initializer.extend(
        numpy_helper.from_array(np.array(value, np.float32), name) for name, value in constants.items()
    )
    graph.node.extend(
        [
            helper.make_node("MatMul", ["estimator_probabilities", "to_levels"], ["by_level"]),
            helper.make_node("Add", ["by_level", "floor"], ["floored"]),
            helper.make_node("Log", ["floored"], ["logarithms"]),
            helper.make_node("Mul", ["logarithms", "sharpness"], ["logits"]),
            helper.make_node("Softmax", ["logits"], ["probabilities"]),
        ]
    )
    del graph.output[:]
    graph.output.append(helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, [None, classifier.classes]))
    return bytes(model.SerializeToString())
