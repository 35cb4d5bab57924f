"""DysarthricWhisper: tune Whisper to write what was said, with a token for each pause."""
