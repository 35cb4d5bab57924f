"""Corpora, speaker splits, fine-tuning, fitting, evaluation and export."""
