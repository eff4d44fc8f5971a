"""Settings for glibc's allocator, which by default retains about 40 MB that images have freed."""

import asyncio
import ctypes
import platform

# M_ARENA_MAX, M_MMAP_THRESHOLD and M_TRIM_THRESHOLD. Between trims, images reuse pages: new ones cost 3 ms an image.
_MALLOC_OPTIONS = {-8: 1, -3: 8 << 20, -1: 32 << 20}
_TRIM_INTERVAL_SECONDS = 2
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def configure_allocator() -> None:
    """Set `_MALLOC_OPTIONS`. Call it before any thread starts. Does nothing without glibc."""
    if _GLIBC:
        for option, value in _MALLOC_OPTIONS.items():
            _GLIBC.mallopt(option, value)


async def trim_heap_forever() -> None:
    """Periodically return the free pages inside the heap to the system. Returns at once without glibc."""
    while _GLIBC:
        await asyncio.sleep(_TRIM_INTERVAL_SECONDS)
        _GLIBC.malloc_trim(0)
