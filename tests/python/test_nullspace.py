"""Null spaces, against SciPy's products and a plain elimination."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy import sparse

from pivotry import gf2


def rank_mod_2(a):
    basis = {}
    for row in np.packbits(a.astype(np.uint8) % 2, axis=1):
        bits = int.from_bytes(row.tobytes(), "big")
        while bits and bits.bit_length() in basis:
            bits ^= basis[bits.bit_length()]
        if bits:
            basis[bits.bit_length()] = bits
    return len(basis)


def random_matrix(seed, rows, columns, weight=20):
    places = np.random.default_rng(seed).integers(0, rows, columns * weight)
    lines = np.ones(places.size, int), places, np.arange(columns + 1) * weight
    return sparse.csc_array(lines, shape=(rows, columns))


@pytest.mark.parametrize("method", ["lanczos", "wiedemann"])
@settings(max_examples=25)
@given(st.integers(0, 2**32), st.integers(1, 300), st.integers(0, 300), st.integers(1, 9))
def test_small_matrices(place, method, seed, rows, columns, weight):
    a = random_matrix(seed, rows, columns, weight).toarray()
    x = place.get(gf2.nullspace(place.put(a), method=method, seed=seed, **place.keywords))
    assert (x.dtype, x.shape) == (np.uint8, (columns, min(64, columns - rank_mod_2(a))))
    assert not (a @ x % 2).any()
    assert rank_mod_2(x.T) == x.shape[1]


def test_an_unknown_method_is_refused():
    with pytest.raises(ValueError, match="wiedemann"):
        gf2.nullspace([[1, 1]], method="gauss")


def test_a_large_matrix_gives_the_same_vectors_in_any_form(place):
    a = random_matrix(1, 6000, 6100)
    x = gf2.nullspace(a, **place.keywords)
    assert not (a @ x % 2).any()
    assert rank_mod_2(x.T) == 64
    assert_array_equal(gf2.nullspace(gf2.Matrix(a.T).T), x)
    assert (gf2.nullspace(a, seed=1) != x).any()

    words = gf2.nullspace(a, packed=True)
    assert_array_equal(words[:, None] >> np.arange(64, dtype=np.uint64) & np.uint64(1), x)
    assert not (gf2.Matrix(a) @ words).any()


def test_no_dependency():
    assert gf2.nullspace(sparse.eye(5)).shape == (5, 0)
    assert_array_equal(gf2.nullspace(sparse.eye(5), packed=True), np.zeros(5))


def test_a_file_that_is_no_checkpoint_is_refused_and_kept(tmp_path):
    path = tmp_path / "notes"
    path.write_text("mine" * 100)
    with pytest.raises(ValueError, match="checkpoint"):
        gf2.nullspace([[1, 1]], checkpoint=path)
    assert path.read_text() == "mine" * 100
    with pytest.raises(ValueError, match="ordinary file"):
        gf2.nullspace([[1, 1]], checkpoint=tmp_path)
