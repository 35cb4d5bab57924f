"""Decide which suspected errors the sound bears out."""
