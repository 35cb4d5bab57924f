"""A guided visit, from consent to its summary."""
