"""Keeping a long-lived process small."""

import ctypes
import platform

_M_MMAP_THRESHOLD = -3
_LARGE_BYTES = 4 * 1024 * 1024


def give_back_large_blocks() -> None:
    """Left to itself, glibc keeps what a large mail took, and does so once for each thread that touched the mail."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
