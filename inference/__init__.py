"""Audio in, Assessment out."""

__version__ = "0.1.0"
