"""From a file or a microphone to checked speech and its silences."""
