"""gf2.rank, kernel, solve and row_reduce, and the files that SciPy and NumPy write for them."""

import numpy as np
import pytest
from scipy import sparse

import pivotry
from pivotry import gf2


def reduced(a):
    """The textbook's elimination."""
    a, pivots = a.astype(np.uint8), []
    for column in range(a.shape[1]):
        row = len(pivots)
        ones = row + np.flatnonzero(a[row:, column])
        if ones.size:
            a[[row, ones[0]]] = a[[ones[0], row]]
            a[np.setdiff1d(np.flatnonzero(a[:, column]), [row])] ^= a[row]
            pivots.append(column)
    return a, pivots


def times(a, x):
    return (a.astype(float) @ x.astype(float)) % 2


def of_rank(rows, columns, rank):
    random = np.random.default_rng(rank)
    left, right = random.integers(2, size=(rows, rank)), random.integers(2, size=(rank, columns))
    return times(left, right).astype(np.uint8)


@pytest.mark.parametrize(
    "shape", [(0, 0, 0), (0, 5, 0), (5, 0, 0), (1, 1, 1), (9, 70, 9), (130, 64, 64), (90, 200, 40)]
)
def test_every_call_agrees_with_the_textbook(shape):
    a = of_rank(*shape)
    form, pivots = reduced(a)
    assert gf2.rank(a) == len(pivots)
    found, found_pivots = gf2.row_reduce(a, return_pivots=True)
    np.testing.assert_array_equal(found, form, strict=True)
    assert found_pivots.tolist() == pivots

    basis = gf2.kernel(a)
    assert basis.shape == (a.shape[1], a.shape[1] - len(pivots))
    assert not times(a, basis).any()
    assert len(reduced(basis)[1]) == basis.shape[1]

    b = times(a, np.random.default_rng(1).integers(2, size=(a.shape[1], 3)))
    for sides in (b, b[:, 0]):
        x, proof, rank = gf2.solve(a, sides)
        np.testing.assert_array_equal(times(a, x), sides)
        assert (proof, rank) == (None, len(pivots))


def test_a_system_with_no_solution_gives_its_proof():
    a = of_rank(50, 60, 20)
    b = np.random.default_rng(2).integers(2, size=50)
    x, proof, _ = gf2.solve(a, b)
    assert x is None
    assert not times(proof, a).any()
    assert times(proof, b) == 1


def test_every_form_of_a_matrix_has_the_same_kernel():
    a = (np.random.default_rng(3).random((700, 900)) < 0.002).astype(np.int64)
    basis = gf2.kernel(a)
    assert not times(a, basis).any()
    forms = [a.astype(bool), np.asfortranarray(a), 2.0 - 3 * a, a.tolist(), gf2.Matrix(a.T).T]
    for form in [*forms, sparse.csr_array(a), sparse.csc_matrix(3 * a), sparse.coo_array(a)]:
        np.testing.assert_array_equal(gf2.kernel(form), basis)
    words = gf2.kernel(a, packed=True)
    assert words.dtype == np.uint64
    assert not (gf2.Matrix(a) @ words).any()


def test_misuse_is_named():
    with pytest.raises(ValueError, match="whole numbers"):
        gf2.rank([[0.5]])
    with pytest.raises(ValueError, match="two axes"):
        gf2.kernel([1, 0])
    with pytest.raises(ValueError, match="same rows"):
        gf2.solve([[1, 0]], [1, 0])


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "bsr", "dia"])
@pytest.mark.parametrize("dtype", [bool, np.int8, np.int64, np.float32])
def test_scipys_files_are_read(tmp_path, layout, dtype):
    a = np.random.default_rng(4).integers(-2, 4, size=(6, 9)).astype(dtype)
    matrix = sparse.coo_array(a)
    matrix = matrix.tobsr((2, 3)) if layout == "bsr" else matrix.asformat(layout)
    path = tmp_path / "a.npz"
    for compressed in (True, False):
        sparse.save_npz(path, matrix, compressed=compressed)
        np.testing.assert_array_equal(pivotry.io.read_sparse(path).toarray(), a)
        np.testing.assert_array_equal(pivotry.io.read_sparse(path, gf2=True).toarray(), a % 2)


def test_repeated_entries_in_a_file_are_added_as_scipy_adds_them(tmp_path):
    for values, expected in (([True, True], 1), ([1, 1], 0)):
        sparse.save_npz(tmp_path / "a.npz", sparse.coo_array((values, ([0, 0], [1, 1]))))
        assert gf2.rank(pivotry.io.read_sparse(tmp_path / "a.npz", gf2=True)) == expected


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"indices": [0, 2]}, "'indices' holds 2"),
        ({"indptr": [0, 2, 1]}, "'indptr' does not fit"),
        ({"data": [1.0]}, "'indices' does not fit"),
        ({"data": [1.0, 0.5]}, "not a whole number"),
        ({"data": [1j, 1]}, "complex"),
        ({"shape": [2, 2, 2]}, "3-D"),
        ({"format": b"lil"}, "csr, csc, coo, bsr or dia"),
    ],
)
def test_a_damaged_archive_is_refused(tmp_path, change, cause):
    arrays = {"indices": [0, 1], "indptr": [0, 1, 2], "format": b"csr", "shape": [2, 2]}
    np.savez(tmp_path / "a.npz", **(arrays | {"data": [1, 1]} | change))
    with pytest.raises(ValueError, match=cause):
        pivotry.io.read_sparse(tmp_path / "a.npz", gf2=True)


@pytest.mark.parametrize("dtype", [bool, np.uint8, ">i4", np.float16, np.float64])
def test_dense_arrays_are_read_in_either_order(tmp_path, dtype):
    a = of_rank(130, 201, 100).astype(dtype)
    for array in (a, np.asfortranarray(a)):
        np.save(tmp_path / "a.npy", array)
        for is_gf2 in (True, False):
            found = pivotry.io.read_sparse(tmp_path / "a.npy", gf2=is_gf2)
            np.testing.assert_array_equal(found.toarray(), a)


def test_tensors_give_tensors():
    torch = pytest.importorskip("torch")
    a = torch.tensor([[1, 0, 1], [0, 1, 1]])
    assert gf2.kernel(a).tolist() == gf2.kernel(a.to_sparse(), packed=True).tolist() == [[1]] * 3
    assert torch.equal(gf2.row_reduce(a, return_pivots=True)[1], torch.tensor([0, 1]))
    assert torch.equal(gf2.solve(a, a[:, 2]).x, torch.tensor([1, 1, 0], dtype=torch.uint8))


def test_numbers_without_a_certain_parity_are_refused():
    identity = np.eye(8, dtype=np.uint8)
    for packed in (np.packbits(identity, axis=1), gf2.row_reduce(identity, packed=True)):
        with pytest.raises(ValueError, match="packed bits"):
            gf2.rank(packed)
    with pytest.raises(ValueError, match="parity"):
        gf2.solve([[1, 0], [0, 1]], [2**63 + 1, -1])
    assert gf2.rank([[2**62 + 1, 0]]) == 1
