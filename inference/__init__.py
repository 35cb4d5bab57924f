"""Audio in, Assessment out."""

__version__ = "0.2.0"
