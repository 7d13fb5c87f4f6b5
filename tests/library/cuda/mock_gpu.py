"""Calls the mock GPU, from a process that was started with it in `LD_PRELOAD`."""

import ctypes
import sys

_PROCESS = ctypes.CDLL(None) if sys.platform == "linux" else None
LOADED = hasattr(_PROCESS, "MockGpuBytesTransferred")


def bytes_transferred():
    """Count the bytes that have been copied between the host and the devices so far."""
    _PROCESS.MockGpuBytesTransferred.restype = ctypes.c_int64
    return _PROCESS.MockGpuBytesTransferred()


def move_fields_to_device(matrix):
    """Leave the labels, weights and offsets on the device alone, as if they came from CuPy."""
    _PROCESS.MockGpuMoveFieldsToDevice(matrix.handle)


def sum_ten_ones(mistake):
    """Run a pass with one of the mistakes of mock/self_test.cc."""
    return _PROCESS.MockGpuSumTenOnes(mistake.encode())
