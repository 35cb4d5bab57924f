"""Unlocking the records, and the pages about patients."""
