"""SciPy's keywords of inv and solve, and NumPy's subclasses."""

import numpy as np
import pytest
import scipy.linalg
from stacks import assert_like, draw

import pivotry


def mirrored(a, lower, conjugates):
    strict = np.tril(a, -1) if lower else np.triu(a, 1)
    mirror = strict.swapaxes(-1, -2)
    diagonal = a * np.eye(a.shape[-1])
    return strict + (mirror.conj() + diagonal.real if conjugates else mirror + diagonal)


MEANINGS = {
    **dict.fromkeys([None, "gen", "general", "banded"], lambda a, lower: a),
    **dict.fromkeys(["sym", "symmetric"], lambda a, lower: mirrored(a, lower, False)),
    **dict.fromkeys(
        ["her", "hermitian", "pos", "positive definite"], lambda a, lower: mirrored(a, lower, True)
    ),
    "diagonal": lambda a, lower: a * np.eye(a.shape[-1]),
    "tridiagonal": lambda a, lower: np.tril(np.triu(a, -1), 1),
    "lower triangular": lambda a, lower: np.tril(a),
    "upper triangular": lambda a, lower: np.triu(a),
}


@pytest.mark.parametrize("assume_a", MEANINGS)
@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("dtype", ["f8", "c16"])
def test_only_the_entries_that_are_named_are_read(place, assume_a, lower, dtype):
    a, b = draw(1, (2, 5, 5), dtype) + 8 * np.eye(5), draw(2, (2, 5, 3), dtype)
    meant = MEANINGS[assume_a](a, lower)
    is_read = meant.real == a.real
    given, sides = place.put(np.where(is_read, a, np.nan)), place.put(b)
    keywords = {"assume_a": assume_a, "lower": lower, **place.keywords}
    assert_like(place.get(pivotry.inv(given, **keywords)), np.linalg.inv(meant))
    assert_like(place.get(pivotry.det(given, **keywords)), np.linalg.det(meant))
    assert_like(place.get(pivotry.solve(given, sides, **keywords)), np.linalg.solve(meant, b))
    expected = np.linalg.solve(meant.swapaxes(1, 2), b)
    assert_like(place.get(pivotry.solve(given, sides, transposed=True, **keywords)), expected)
    x, rcond = pivotry.solve(given, sides, transposed=True, return_rcond=True, **keywords)
    assert_like(place.get(x), expected)
    assert (place.get(rcond) > 0.1).all()


@pytest.mark.parametrize("assume_a", MEANINGS)
@pytest.mark.parametrize("lower", [False, True])
def test_scipys_positional_arguments(assume_a, lower):
    a, b = MEANINGS[assume_a](draw(1, (4, 4), "f8") + 8 * np.eye(4), lower), draw(2, (4,), "f8")
    arguments = lower, False, False, False, assume_a
    assert_like(pivotry.solve(a.tolist(), b, *arguments), scipy.linalg.solve(a, b, *arguments))
    assert_like(pivotry.solve(a, b, *arguments, True), scipy.linalg.solve(a.T, b))
    expected = scipy.linalg.inv(a)
    assert pivotry.inv(a, True, False) is a
    assert_like(a, expected)


def test_a_structure_hides_no_error():
    for assume_a in ("diagonal", "upper triangular", "sym"):
        with pytest.raises(pivotry.LinAlgError, match="Singular"):
            pivotry.solve([[1, 0], [5, 0]], [1, 1], assume_a=assume_a)
        with pytest.raises(pivotry.LinAlgError, match="square"):
            pivotry.inv([1, 2], assume_a=assume_a)


class Labelled(np.ndarray):
    def __array_finalize__(self, source):
        self.label = getattr(source, "label", None)


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize("subclass", [Labelled, np.matrix, np.ma.MaskedArray])
def test_subclasses_are_kept_where_numpy_keeps_them(subclass):
    plain = np.array([[2.0, 1], [1, 3]])
    a = plain.view(subclass)
    a.label = "metres"
    for name, arguments in [
        ("inv", [a]),
        ("det", [a]),
        ("solve", [a, plain]),
        ("solve", [plain, a]),
        ("solve", [a, a[0].T]),
    ]:
        found, expected = (getattr(library, name)(*arguments) for library in (pivotry, np.linalg))
        assert type(found) is type(expected)
        assert getattr(found, "label", None) == getattr(expected, "label", None)
        assert_like(np.asarray(found), np.asarray(expected))
    assert type(pivotry.inv(a, return_rcond=True)[0]) is subclass
    assert type(pivotry.inv(a, assume_a="sym")) is subclass
