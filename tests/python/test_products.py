"""Sparse products, real and over GF(2), against SciPy."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import pivotry

SEEDS = st.integers(0, 2**32)
SHAPES = st.tuples(st.integers(0, 90), st.integers(0, 90))
FORMS = st.sampled_from([sparse.csr_array, sparse.csc_matrix, sparse.coo_array, np.asarray])
WIDTHS = st.sampled_from([(), (0,), (1,), (2,), (4,), (7,), (8,), (19,)])
REALS = st.sampled_from(["f4", "f8", "i4"])


def small_integers(rng, shape):
    return rng.integers(-3, 4, shape) * (rng.random(shape) < 0.3)


@given(SEEDS, SHAPES, FORMS, WIDTHS, REALS, REALS)
def test_real(place, seed, shape, form, width, matrix_type, vector_type):
    rng = np.random.default_rng(seed)
    a = small_integers(rng, shape).astype(matrix_type)
    matrix = pivotry.sparse.Matrix(form(a), **place.keywords)
    for ours, dense in ((matrix, a), (matrix.T, a.T)):
        assert ours.shape == dense.shape
        x = rng.normal(0, 5, (dense.shape[1], *width)).astype(vector_type)
        y = place.get(ours @ place.put(x))
        assert y.dtype == ("f4" if matrix_type == vector_type == "f4" else "f8")
        assert_allclose(y, dense @ x, atol=1e4 * np.finfo(y.dtype).eps)


@given(SEEDS, SHAPES, FORMS, WIDTHS, st.sampled_from(["?", "u1", "i4", "i8", "u8"]))
def test_zeros_and_ones_mod_2(place, seed, shape, form, width, dtype):
    rng = np.random.default_rng(seed)
    a = small_integers(rng, shape)
    matrix = pivotry.gf2.Matrix(form(a), **place.keywords)
    for ours, dense in ((matrix, a), (matrix.T, a.T)):
        x = rng.integers(0, 2, (dense.shape[1], *width))
        y = place.get(ours @ place.put(x.astype(dtype)))
        assert y.dtype == dtype
        assert_array_equal(y, dense @ x % 2)


@pytest.mark.parametrize("words", [1, 3, 8])
def test_a_vector_in_each_bit(place, rng, words):
    a = small_integers(rng, (300, 200))
    x = rng.integers(0, 2**64, (200, words), dtype=np.uint64)
    y = place.get(pivotry.gf2.Matrix(sparse.csr_array(a), **place.keywords) @ place.put(x))
    x_bits, y_bits = (np.unpackbits(block.view(np.uint8), axis=1) for block in (x, y))
    assert_array_equal(y_bits, a @ x_bits % 2)


@pytest.mark.parametrize("values", [[1, 1, 1], [0.5, 0.5, 1], [True, True, True]])
def test_repeated_entries_count_as_in_scipy(values):
    a = sparse.csr_array((values, [0, 0, 1], [0, 3]), shape=(1, 2))
    assert_array_equal(pivotry.gf2.Matrix(a) @ np.eye(2, dtype=int), a.toarray() % 2)
    assert_array_equal(pivotry.sparse.Matrix(a) @ np.eye(2), a.toarray())
    assert a.nnz == 3


@pytest.mark.parametrize("make", [pivotry.sparse.Matrix, pivotry.gf2.Matrix])
def test_a_matrix_is_a_value(make):
    a = sparse.csr_array([[1.0, 0, 1], [0, 1, 0]])
    matrix = make(a)
    a.data[:], a.indices[:] = 0, 0
    assert_allclose(matrix @ [1, 1, 0], [1, 1])
    assert_allclose(np.array([1, 0]) @ matrix, [1, 0, 1])
    assert_allclose(np.array([[1, 0], [1, 1]]) @ matrix.T.T, [[1, 0, 1], [1, 1, 1]])
    assert_allclose(pickle.loads(pickle.dumps(matrix.T)) @ [1, 0], [1, 0, 1])
    with pytest.raises(ValueError, match="shapes"):
        matrix @ [1, 1]
    with pytest.raises(TypeError, match="complex"):
        matrix @ [1j, 0, 0]
    with pytest.raises(TypeError, match="complex"):
        make(a * 1j)
    with pytest.raises(ValueError, match="two axes"):
        make([1, 2])


@pytest.mark.parametrize("entry", [0.5, np.nan, np.inf])
def test_gf2_takes_only_whole_numbers(entry):
    with pytest.raises(ValueError, match="whole numbers"):
        pivotry.gf2.Matrix([[1, entry]])
