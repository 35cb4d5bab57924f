"""Compare a transcript with its prompt by sound."""
