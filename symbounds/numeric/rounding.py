"""A narrow ball, as the mpmath number that a user is handed."""

from typing import Any

from mpmath import mp
from mpmath.libmp import MPZ, normalize

from symbounds.numeric.precision import Real


def rounded_mpf(x: Real, digits: int) -> Any:
    """The midpoint, rounded to the bits that mpmath itself keeps for this many digits."""
    mantissa, exponent = x.mid().man_exp()
    size = int(mantissa)
    bits = int((digits + 1) * 3.3219280948873626 + 0.5)
    return mp.make_mpf(normalize(int(size < 0), MPZ(abs(size)), int(exponent), size.bit_length(), bits, "n"))
