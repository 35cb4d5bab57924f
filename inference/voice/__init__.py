"""The voice tasks: a sustained vowel, and syllable repetition."""
