"""Another recogniser, in an environment of its own. Reads a take from each line and answers with a line."""

import json
import resource
import sys
import time


def faster_whisper(folder, device, threads, precision, way):
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    model = WhisperModel(folder, device, compute_type=precision, cpu_threads=threads)
    options = {"beam_size": 1, "temperature": 0, "word_timestamps": True}
    if way == "batched":  # which never goes back over a window's end
        model = BatchedInferencePipeline(model)
    return lambda path, language: "".join(each.text for each in model.transcribe(path, language, **options)[0])


def whisper_timestamped(folder, device, threads):
    import torch
    import whisper_timestamped
    from faster_whisper import decode_audio  # in place of the ffmpeg program

    torch.set_num_threads(threads)
    model = whisper_timestamped.load_model(folder, device)
    options = {"fp16": device == "cuda", "verbose": None}
    return lambda path, language: whisper_timestamped.transcribe(model, decode_audio(path), language, **options)["text"]


def main():
    answers, sys.stdout = sys.stdout, sys.stderr
    transcribe = {"faster-whisper": faster_whisper, "whisper-timestamped": whisper_timestamped}[sys.argv[1]](
        **json.loads(sys.argv[2])
    )
    for line in sys.stdin:
        started = time.perf_counter()
        transcript = transcribe(*json.loads(line))
        memory_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(json.dumps([time.perf_counter() - started, transcript, memory_mb]), file=answers, flush=True)


if __name__ == "__main__":
    main()
