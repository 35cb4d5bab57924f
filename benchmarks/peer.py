"""faster-whisper, which needs an environment of its own. Reads a take from each line and answers with a line."""

import json
import resource
import sys
import time

from faster_whisper import WhisperModel

model_folder, device, threads = sys.argv[1:]
model = WhisperModel(
    model_folder, device, compute_type="float16" if device == "cuda" else "int8", cpu_threads=int(threads)
)
for line in sys.stdin:
    path, language = json.loads(line)
    started = time.perf_counter()
    segments, _ = model.transcribe(path, language, beam_size=1, temperature=0, word_timestamps=True)
    transcript = "".join(segment.text for segment in segments)
    memory_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps([time.perf_counter() - started, transcript, memory_mb]), flush=True)
