"""Random numbers as hashes, so that no draw depends on the order of work or on the thread that does it."""

from .jit.kernel import kernel

_32_BITS = 0xFFFFFFFF


@kernel
def mix(key: int, value: int) -> int:
    """Hash two numbers to 32 bits."""
    bits = ((key & _32_BITS) * 0x2C1B3C6D + (value & _32_BITS) + 0x9E3779B9) & _32_BITS
    bits = (bits ^ (bits >> 16)) * 0x21F0AAAD & _32_BITS
    bits = (bits ^ (bits >> 15)) * 0x735A2D97 & _32_BITS
    return bits ^ (bits >> 15)


@kernel
def unit(key: int, value: int) -> float:
    """Hash two numbers to a float from 0 up to 1."""
    return mix(key, value) / 4294967296.0
