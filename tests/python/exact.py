"""An exact oracle, and the families of matrices that trouble elimination."""

from fractions import Fraction

import numpy as np


def rational(a):
    return np.vectorize(lambda x: Fraction(float(x)), otypes=[object])(a)


def invert(a):
    """The determinant and the inverse in fractions. A singular matrix has None for the second."""
    n = len(a)
    rows = [list(row) for row in np.hstack([rational(a), rational(np.eye(n))])]
    det = Fraction(1)
    for k in range(n):
        pivot = next((i for i in range(k, n) if rows[i][k]), None)
        if pivot is None:
            return Fraction(0), None
        rows[k], rows[pivot] = rows[pivot], rows[k]
        det *= rows[k][k] if pivot == k else -rows[k][k]
        rows[k] = [x / rows[k][k] for x in rows[k]]
        for i, row in enumerate(rows):
            if i != k and row[k]:
                rows[i] = [x - row[k] * y if y else x for x, y in zip(row, rows[k], strict=True)]
    return det, np.array(rows, dtype=object)[:, n:]


def backward_error(a, x, b):
    """The largest |b - a x| / (|a| |x| + |b|) of any row and column."""
    a, x, b = rational(a), rational(x), rational(b)
    pairs = zip(abs(b - a @ x).flat, (abs(a) @ abs(x) + abs(b)).flat, strict=True)
    return float(max((residual / size for residual, size in pairs if size), default=0))


def unit_lower(n):
    return np.eye(n) - np.tril(np.ones((n, n)), -1)


def kernel(n, jitter):
    x = np.linspace(0, 10, n)
    return np.exp(-((x[:, None] - x) ** 2) / 2) + jitter * np.eye(n)


def full(rng, n):
    return rng.normal(size=(n, n))


def sparse(rng, n):
    a = rng.normal(size=(n, n)) * (rng.random((n, n)) < 2 / n)
    return rng.permutation(a + np.diag(rng.uniform(2, 4, n)))


def triangular(rng, n):
    a = np.triu(rng.integers(-3, 4, (n, n)), 1) + np.diag(rng.uniform(1, 2, n))
    return a if rng.random() < 0.5 else a.T


def graded(rng, n):
    """Each entry has a size of its own, which no choice of units undoes."""
    return sparse(rng, n) * 10.0 ** rng.integers(-9, 10, (n, n))


def growth(rng, n):
    a = unit_lower(n)
    a[:, -1] = rng.uniform(0.5, 1, n)
    return a if rng.random() < 0.5 else a.T


def vandermonde(rng, n):
    if rng.random() < 0.5:
        return np.vander(rng.uniform(-3, 10, n))
    return np.vander(rng.uniform(1.5, 10) ** (np.arange(n) * min(1, 8 / n)))


def gaussian_kernel(rng, n):
    x = rng.uniform(0, n / 4, n)
    return np.exp(-((x[:, None] - x) ** 2) / 2) + 10.0 ** -rng.uniform(2, 12) * np.eye(n)


def singular_integers(rng, n):
    rank = rng.integers(max(n - 2, 1), n)
    return (rng.integers(-4, 5, (n, rank)) @ rng.integers(-4, 5, (rank, n))).astype(float)


FAMILIES = (full, sparse, triangular, graded, growth, vandermonde, gaussian_kernel)


def in_wild_units(rng, a, most):
    """Scales the rows, the columns, both or neither, by powers of two up to 2**most."""
    rows, columns = rng.integers(-most, most + 1, (2, len(a))) * rng.integers(0, 2, (2, 1))
    return np.ldexp(a, rows[:, None] + columns)
