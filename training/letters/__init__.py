"""Fit the head that hears letters in Whisper's encoding."""
