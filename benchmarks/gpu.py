"""Check a CUDA machine: the graphs' parity, the accuracy given up, and the speed beside faster-whisper in fp16.

python -m benchmarks.gpu ../shared/speech
"""

import argparse
import subprocess
import sys

from inference.runtime import Device, choose_device


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech")
    on_cuda = [parser.parse_args().speech, "--device", Device.CUDA]
    if choose_device("auto") is not Device.CUDA:
        sys.exit("CUDA is not available. gaeul doctor says why.")
    steps = ["pytest", "-q", "tests/recogniser"], ["benchmarks.accuracy", *on_cuda], ["benchmarks.speed", *on_cuda]
    return max([abs(subprocess.call([sys.executable, "-m", *step])) for step in steps])


if __name__ == "__main__":
    sys.exit(main())
