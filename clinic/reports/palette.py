"""The colours of results. Those for text have a contrast of at least 4.5:1 on white and on ``TINT``."""

INK = "#1f2a30"
MUTED = "#55626a"
ACCENT = "#1d5c63"
WRONG = "#b3261e"
ADDED = "#6a3d9a"
PAUSE = "#8a5200"

TINT = "#f1f5f5"
BAND = "#c9dfdc"
RULE = "#c3cccf"
