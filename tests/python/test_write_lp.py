"""Written models, as HiGHS and our own readers read them back."""

import os
import string
import warnings
from dataclasses import replace
from math import inf

import highs
import lp_families
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from pivotry import io, lp

REPEATS = int(os.environ.get("PIVOTRY_TEST_REPEATS", "1"))
BOUNDS = ("row_lower", "row_upper", "column_lower", "column_upper")
FORMATS = pytest.mark.parametrize("format", ["mps", "lp"])

KEYWORDS = """
inf Infinity nan free st s.t. subject to such that min MAX minimize End Bounds bin gen general
integer semi sos obj RHS RNG BND ROWS NAME name RANGES BOUNDS COLUMNS ENDATA OBJSENSE OBJNAME
QSECTION QCMATRIX CSECTION QMATRIX SOS MARKER 'MARKER' N FR UP e e1 E+2 D 1 12 1e3 1x .5 x x/2 x/y
x,y x(1,2) x[1,2] abs(x) x_y x_y/z é 日本 a\u2212b a\u00d7b c1 x1 x_2 obj_2
"""


def written(path, model):
    """The warnings, as one text."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        io.write_lp(path, model)
    return "\n".join(str(warning.message) for warning in caught)


def with_split_rows(model, rows):
    return replace(
        model,
        matrix=sparse.vstack(
            [sparse.csr_array(model.matrix), sparse.csr_array(model.matrix)[rows]]
        ),
        row_lower=np.r_[model.row_lower, np.full(rows.sum(), -inf)],
        row_upper=np.r_[np.where(rows, inf, model.row_upper), model.row_upper[rows]],
    )


def assert_round_trip(path, model):
    """Both readers get the model, but for what a warning states. Returns ours, and the warnings."""
    said = written(path, model)
    width = model.row_upper - model.row_lower
    is_split = np.isfinite(width) & (
        (width != 0) if path.suffix == ".lp" else (width < 0) | (width >= 1e20)
    )
    assert ("split in two" in said) == is_split.any()
    expected = with_split_rows(model, is_split)
    ours, theirs = io.read_lp(path), highs.read(path)
    for found in (ours, theirs):
        assert (found.maximize, found.constant) == (model.maximize, model.constant)
        assert_array_equal(found.costs, model.costs)
        assert found.matrix.shape == expected.matrix.shape
        assert (found.matrix != expected.matrix).nnz == 0
        moved = 0
        for key in BOUNDS:
            given, read = getattr(expected, key), getattr(found, key)
            differs = given != read
            outward = (read[differs] - given[differs]) * (1 if "upper" in key else -1)
            assert (outward > 0).all()
            assert (outward <= 2 * np.spacing(abs(given[differs]))).all()
            moved += differs.sum()
        assert ("moves outward" in said) == (moved > 0)
    assert (ours.row_names, ours.column_names) == (theirs.row_names, theirs.column_names)
    renamed = sum(
        old != new
        for key in ("row_names", "column_names")
        for old, new in zip(getattr(model, key) or [], getattr(ours, key), strict=False)
    )
    assert f"cannot hold {renamed} name" in said if renamed else "cannot hold" not in said
    return ours, said


def random_model(rng, numbers):
    m, n = rng.integers(1, 7, 2)

    def sides(count):
        kinds = rng.integers(0, 7, count)
        a, b = numbers(count), numbers(count)
        lower = np.choose(kinds, [np.minimum(a, b), a, -inf, a, -inf, 0, a])
        upper = np.choose(kinds, [np.maximum(a, b), inf, b, a, inf, b, b])
        return lower, upper

    return lp.Model(
        numbers(n) * rng.integers(0, 2, n),
        np.clip(numbers(m * n), -1e14, 1e14).reshape(m, n) * (rng.random((m, n)) < 0.5),
        **dict(zip(BOUNDS, (*sides(m), *sides(n)), strict=True)),
        maximize=bool(rng.integers(2)),
        constant=float(numbers(1)[0] * rng.integers(2)),
    )


@FORMATS
def test_numbers_keep_their_bits(tmp_path, rng, format):
    def numbers(count):
        sizes = 10.0 ** rng.choice([-9, 0, 0, 0, 6, 19], count)
        return lp_families.signs(rng, count) * rng.uniform(1, 9.9, count) * sizes

    for _ in range(80 * REPEATS):
        assert_round_trip(tmp_path / f"m.{format}", random_model(rng, numbers))


@FORMATS
@pytest.mark.parametrize("kind", ["keywords", "punctuation", "blanks"])
def test_any_names_give_the_same_model(tmp_path, rng, format, kind):
    def name():
        if kind == "keywords":
            return str(rng.choice(KEYWORDS.split()))
        if kind == "blanks":
            return " ".join(
                rng.choice(["a", "b", "1", "2", "RHS", "N", "*", "'"], rng.integers(1, 3))
            )
        return "".join(
            rng.choice(list(string.punctuation + "xxxxxyyyy11 \t\n"), rng.integers(0, 4))
        )

    for _ in range(80 * REPEATS):
        model = random_model(rng, lambda count: rng.integers(-9, 10, count) / 4)
        model.row_names = [name() for _ in model.row_lower]
        model.column_names = [name() for _ in model.costs]
        assert_round_trip(tmp_path / f"m.{format}", model)


def named(names):
    n = len(names)
    bounds = dict(zip(BOUNDS, np.outer([1, inf, -1, 5], np.ones(n)), strict=True))
    return lp.Model(np.ones(n), np.eye(n), **bounds, row_names=names, column_names=names)


@pytest.mark.parametrize(
    ("format", "names"),
    [
        ("mps", ["ship[Saint-Malo]", "1", "a:b", "ENDATA", "RHS", "obj", "$x", "*", "日本"]),
        ("mps", ["a b", "c  1 d", "OB J"]),
        ("lp", ["end", "st", "free", "max", "e1", "obj", "x(1,2)", "km/h", "é"]),
    ],
)
def test_names_stay_where_the_format_holds_them(tmp_path, format, names):
    found, said = assert_round_trip(tmp_path / f"m.{format}", named(names))
    assert (found.row_names, found.column_names, said) == (names, names, "")


def test_new_names_are_near_the_old_and_stated(tmp_path):
    path = tmp_path / "m.lp"
    found, said = assert_round_trip(path, named(["a b", "a_b", "x[1]", "a_b", "", "2nd"]))
    assert found.column_names == ["a_b_2", "a_b", "x(1)", "a_b_3", "x5", "_2nd"]
    assert "the row 'a b' is now 'a_b_2'" in said
    assert "\\ Renamed column 3 from 'x[1]' to x(1)\n" in path.read_text()


@FORMATS
def test_real_models(tmp_path, data, format):
    paths = [*data("lp/netlib").glob("*.gz"), *data("lp/infeasible").glob("*.gz")]
    paths = [path for path in paths if path.stat().st_size < 20_000 * REPEATS]
    paths += [*data("lp/cases").glob("*.mps"), *data("lp/cases").glob("*.lp")]
    assert len(paths) > 50
    choices = {"sets": "first", "negative_upper": "keep", "repeated_bound": "last"}
    for path in sorted(paths):
        model = io.read_lp(path, relax=True, **choices)
        _, said = assert_round_trip(tmp_path / f"m.{format}", model)
        assert format == "lp" or not said, path


@FORMATS
@pytest.mark.parametrize("shape", [(0, 0), (0, 2), (2, 0)])
def test_models_without_rows_or_columns(tmp_path, format, shape):
    m, n = shape
    bounds = np.ones(m), np.full(m, inf), np.zeros(n), np.ones(n)
    model = lp.Model(np.ones(n), np.ones(shape), **dict(zip(BOUNDS, bounds, strict=True)))
    assert_round_trip(tmp_path / f"m.{format}", replace(model, constant=7))


def test_any_array_is_written(tmp_path, place):
    io.write_lp(tmp_path / "m.lp.gz", lp.Model([1, 2], place.put([[3, 4]]), row_upper=5))
    found = io.read_lp(tmp_path / "m.lp.gz")
    assert (found.row_names, found.column_names) == (["c1"], ["x1", "x2"])
    assert_array_equal(found.matrix.toarray(), [[3, 4]])


def test_a_refusal_leaves_the_file_as_it_was(tmp_path):
    path = tmp_path / "m.mps"
    path.write_text("earlier")
    model = lp.Model([1], [[1]])
    for changes, reason in (
        ({"column_upper": 1e20}, "upper bound of the column 'x1' is 1e\\+20, but in a file"),
        ({"row_lower": np.nan}, "lower bound of the row 'c1' is nan"),
        ({"matrix": [[inf]]}, "coefficient of 'x1' in the row 'c1' is inf"),
        ({"row_names": ["a", "b"]}, "1 entries in row_names"),
    ):
        with pytest.raises(ValueError, match=reason):
            io.write_lp(path, replace(model, **changes))
    with pytest.raises(ValueError, match=r"end its name in \.mps or \.lp"):
        io.write_lp(tmp_path / "m.txt", model)
    with pytest.raises(OSError, match="cannot write"):
        io.write_lp(tmp_path / "missing" / "m.lp", model)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")


@FORMATS
def test_rounding_in_a_coarser_type_is_lost_with_a_warning(format, tmp_path):
    path, sides = tmp_path / f"model.{format}", np.float32([0.1, 0.2, 0.3])
    matrix = np.float32([[1, 0], [0, 1], [1, 1]])
    model = lp.Model([1, 1], matrix, row_lower=sides, row_upper=sides)
    assert "rounded with an epsilon of 1.2e-07" in written(path, model)
    assert (lp.solve(model).status, lp.solve(io.read_lp(path)).status) == ("optimal", "infeasible")
    assert lp.solve(io.read_lp(path), feasibility_tolerance=1e-7).status == "optimal"
    assert "epsilon" in written(path, lp.Solver(model).model())
    assert "epsilon" in written(path, lp.Model([1, 1], sparse.csr_array(matrix / 10), row_upper=1))
    assert not written(path, lp.Model([0.1, 1], matrix, row_upper=np.float32([1, 2, 3])))
    with pytest.raises(TypeError, match="True or False, not 'min'"):
        io.read_lp(path, maximize="min")
