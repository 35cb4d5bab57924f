"""Data that ships with the application: protocols, norms, graders, the font and translations."""

from pathlib import Path

ROOT = Path(__file__).parent
PRIMER = ROOT / "primer.flac"  # "Mother chose a big fish", spoken by the public-domain Piper voice ljspeech
