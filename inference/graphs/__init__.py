"""ONNX graphs written straight from a checkpoint, so that set-up needs no torch."""
