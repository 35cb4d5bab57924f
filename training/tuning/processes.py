"""The processes that accelerate has launched, which may be just this one."""

import torch
from accelerate import Accelerator


def join_processes() -> Accelerator:
    # Unless told that they run on the CPU, several processes there each take themselves for the only one.
    return Accelerator(cpu=not torch.cuda.is_available())
