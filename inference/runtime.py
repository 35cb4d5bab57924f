"""Run ONNX graphs on the CPU or a CUDA device."""

import ctypes
import io
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from inference.errors import GaeulError

CUDA_PROVIDER = "CUDAExecutionProvider"
FATAL_ONLY = 4


class Device(StrEnum):
    CPU = "cpu"
    CUDA = "cuda"


class Precision(StrEnum):
    INT8 = "int8"
    FP16 = "fp16"
    FP32 = "fp32"


class CudaFailure(GaeulError):
    """The GPU could not load or run a graph, most often because its memory is full."""

    def __init__(self, code: str = "cuda_failed") -> None:
        super().__init__(code)


class Network:
    """A loaded graph. Outputs named in ``kept`` stay on the device, to be fed to a later run."""

    def __init__(self, path: Path, device: Device = Device.CPU, kept: Collection[str] = (), threads: int = 0) -> None:
        ort = _onnxruntime()
        options = ort.SessionOptions()
        options.intra_op_num_threads = threads or int(os.environ.get("GAEUL_THREADS", "0"))
        # Networks take turns on the same cores, so idle threads must not spin between runs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # No two takes have the same length, so a memory plan made for one is never used again.
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.use_env_allocators", "1")
        cuda = [(CUDA_PROVIDER, {"arena_extend_strategy": "kSameAsRequested"})] if device is Device.CUDA else []
        with _failing_on(device):
            self._session = ort.InferenceSession(
                path.as_posix(), options, providers=[*cuda, "CPUExecutionProvider"], enable_fallback=False
            )
        if cuda and CUDA_PROVIDER not in self._session.get_providers():
            raise CudaFailure
        self._outputs = {
            output.name: device if output.name in kept else Device.CPU for output in self._session.get_outputs()
        }
        self._device, self._kept = device, kept

    def __call__(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        with _failing_on(self._device):
            binding = self._session.io_binding()
            for name, value in inputs.items():
                if isinstance(value, np.ndarray):
                    binding.bind_cpu_input(name, value)
                else:
                    binding.bind_ortvalue_input(name, value)
            for name, device in self._outputs.items():
                binding.bind_output(name, device.value)
            self._session.run_with_iobinding(binding)
        values = zip(self._outputs, binding.get_outputs(), strict=True)
        return {name: value if name in self._kept else value.numpy() for name, value in values}


@contextmanager
def _failing_on(device: Device) -> Iterator[None]:
    """A full GPU is reported by the arena, by cuBLAS or by the driver, in their own words and under no common type."""
    try:
        yield
    except Exception:
        if device is Device.CUDA:
            raise CudaFailure from None
        raise


def choose_device(wanted: str) -> Device:
    """``auto`` takes CUDA where it works. ``cuda`` never falls back."""
    if wanted != Device.CPU and _cuda_works():
        return Device.CUDA
    if wanted == Device.CUDA:
        raise GaeulError("cuda_unavailable")
    return Device.CPU


@cache
def _cuda_works() -> bool:
    """The provider is listed even without a driver or NVIDIA's libraries, so place a tensor on the device."""
    ort = _onnxruntime()
    if CUDA_PROVIDER not in ort.get_available_providers() or not _has_driver():
        return False
    with redirect_stdout(io.StringIO()):  # it prints what it cannot find, and stdout carries the results
        ort.preload_dlls()
    try:
        ort.OrtValue.ortvalue_from_numpy(np.zeros(1, np.float32), "cuda")
    except Exception:  # onnxruntime's errors share no narrower base
        return False
    return True


def _has_driver() -> bool:
    try:
        return bool(ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1").cuInit(0) == 0)
    except OSError:
        return False


@cache
def _onnxruntime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from threadpoolctl import threadpool_limits

    # NumPy's products are small, and its threads would go on spinning on the cores that the networks need next.
    threadpool_limits(1, "blas")
    onnxruntime.disable_telemetry_events()
    onnxruntime.set_default_logger_severity(FATAL_ONLY)
    # One pool for all the networks, since they take turns: each would otherwise keep its own high-water mark.
    pool = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    onnxruntime.create_and_register_allocator(pool, onnxruntime.OrtArenaCfg({}))
    return onnxruntime
