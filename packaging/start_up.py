"""Runs in the frozen build before main.py."""

import ctypes.util
import os
import sys
from pathlib import Path

# A windowed program has no streams, and libraries write to them without looking.
for stream, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
    if getattr(sys, stream) is None:
        setattr(sys, stream, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115

# On Linux sounddevice asks ldconfig for PortAudio, and ldconfig knows nothing of this folder.
if portaudio := next(Path(__file__).parent.glob("libportaudio.so*"), None):
    find_library = ctypes.util.find_library
    ctypes.util.find_library = lambda name: str(portaudio) if name == "portaudio" else find_library(name)
