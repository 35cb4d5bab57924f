"""Change from visit to visit."""
