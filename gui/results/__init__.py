"""A result on screen, and its report."""
