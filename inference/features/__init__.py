"""Numbers that describe a take: the 42 of the paper, the clinical measures, and the waveform set."""
