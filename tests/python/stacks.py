"""Seeded stacks of matrices, and how answers for them are compared."""

import numpy as np
from numpy.testing import assert_allclose


def draw(seed, shape, dtype):
    rng = np.random.default_rng(seed)
    if np.dtype(dtype).kind in "iu":
        return rng.integers(0, 3, shape).astype(dtype)
    parts = rng.uniform(-1, 1, (2, *shape))
    return (parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)


def regular(seed, stack, n, dtype):
    """Well conditioned, with rows that need exchanging, and in floating point a modest det."""
    a = draw(seed, (*stack, n, n), dtype)
    if a.dtype.kind in "iu":
        a += (n + 5) * np.eye(n, dtype=dtype)
    else:
        a = a / (2 * n + 1) + np.eye(n, dtype=dtype)
    return a[..., np.random.default_rng(seed).permutation(n), :]


def laid_out(place, a, form):
    if form == "transposed" and a.ndim > 1:
        return place.put(np.ascontiguousarray(a.swapaxes(-1, -2))).swapaxes(-1, -2)
    if form == "strided":
        return place.put(np.repeat(a, 2, axis=-1))[..., ::2]
    return place.put(a)


def assert_like(actual, expected):
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    tolerance = 1000 * np.finfo(expected.dtype).eps
    assert_allclose(actual, expected, tolerance, tolerance * np.abs(expected).max(initial=0))
