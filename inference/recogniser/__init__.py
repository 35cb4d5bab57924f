"""Whisper on ONNX Runtime: transcript, word times and the likelihood of any text."""
