"""inv, solve, det and slogdet against NumPy."""

import numpy as np
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import LinAlgWarning
from stacks import assert_like, draw, laid_out, regular

import pivotry

TYPES = st.sampled_from(["f4", "f8", "c8", "c16", "i1", "i4", "i8", "u1"])
# Both sides of each change of method.
ORDERS = st.sampled_from([0, 1, 2, 3, 4, 5, 6, 9, 24, 25, 33, 48, 49, 70])
STACKS = st.sampled_from([(), (), (0,), (1,), (3,), (2, 1), (2, 0), (3, 4)])
FORMS = st.sampled_from(["packed", "transposed", "strided"])
SEEDS = st.integers(0, 2**32)
SIZES = [(3, ()), (3, (9,)), (12, (9,)), (60, ()), (60, (2,))]


@given(SEEDS, STACKS, ORDERS, TYPES, FORMS, st.booleans())
def test_inv(place, seed, stack, n, dtype, form, check):
    a = regular(seed, stack, n, dtype)
    given = laid_out(place, a, form)
    assert_like(place.get(pivotry.inv(given, check=check, **place.keywords)), np.linalg.inv(a))
    assert_array_equal(place.get(given), a)


@given(SEEDS, STACKS, ORDERS, TYPES, FORMS, st.booleans())
def test_determinants(place, seed, stack, n, dtype, form, check):
    a = regular(seed, stack, n, dtype)
    given = laid_out(place, a, form)
    assert_like(place.get(pivotry.det(given, check=check, **place.keywords)), np.linalg.det(a))
    ours, numpys = pivotry.slogdet(given, check=check, **place.keywords), np.linalg.slogdet(a)
    assert_like(place.get(ours.sign), numpys.sign)
    assert_like(place.get(ours.logabsdet) + 1, numpys.logabsdet + 1)
    assert_array_equal(place.get(given), a)


@given(
    SEEDS,
    arrays.mutually_broadcastable_shapes(num_shapes=2, max_dims=2, min_side=0, max_side=4),
    ORDERS,
    st.sampled_from([None, 0, 1, 3, 200]),
    st.tuples(TYPES, TYPES),
    st.tuples(FORMS, FORMS),
)
def test_solve(place, seed, stacks, n, sides, dtypes, forms):
    a = regular(seed, stacks.input_shapes[0], n, dtypes[0])
    b = draw(seed + 1, (n,) if sides is None else (*stacks.input_shapes[1], n, sides), dtypes[1])
    given = laid_out(place, a, forms[0]), laid_out(place, b, forms[1])
    expected = np.linalg.solve(a, b[:, None])[..., 0] if sides is None else np.linalg.solve(a, b)
    assert_like(place.get(pivotry.solve(*given, **place.keywords)), expected)
    assert_array_equal(place.get(given[0]), a)
    assert_array_equal(place.get(given[1]), b)


@pytest.mark.parametrize("shape", [(700, 700), (9, 300, 300), (20_000, 3, 3)])
def test_large_jobs(place, shape):
    a = regular(1, shape[:-2], shape[-1], "f8")
    assert_like(place.get(pivotry.inv(place.put(a), **place.keywords)), np.linalg.inv(a))
    assert_like(place.get(pivotry.det(place.put(a), **place.keywords)), np.linalg.det(a))
    x = place.get(pivotry.solve(place.put(a), place.put(a), **place.keywords))
    assert_like(x, np.broadcast_to(np.eye(shape[-1]), shape))


def spoiled(n, stack, corner):
    """Identities, of which the last starts with [1 1; 1 corner]."""
    a = np.tile(np.eye(n), (*stack, 1, 1))
    a.reshape(-1, n, n)[-1, :2, :2] = [[1, 1], [1, corner]]
    return a


@pytest.mark.parametrize(("n", "stack"), SIZES)
@pytest.mark.parametrize("check", [True, False])
def test_a_zero_pivot(place, n, stack, check):
    a, keywords = place.put(spoiled(n, stack, 1)), {"check": check, **place.keywords}
    message = rf"Singular matrix at \[{stack[0] - 1}\]$" if stack else "Singular matrix$"
    with pytest.raises(np.linalg.LinAlgError, match=message):
        pivotry.inv(a, **keywords)
    with pytest.raises(np.linalg.LinAlgError, match=message):
        pivotry.solve(a, np.zeros(n), **keywords)
    assert place.get(pivotry.det(a, **keywords)).flat[-1] == 0
    assert [place.get(part).flat[-1] for part in pivotry.slogdet(a, **keywords)] == [0, -np.inf]
    assert place.get(pivotry.rcond(a, **place.keywords)).flat[-1] == 0


@pytest.mark.parametrize(("n", "stack"), SIZES)
def test_singular_to_working_precision_warns_and_answers(place, n, stack):
    a = spoiled(n, stack, 1 + 2.0**-52)
    calls = [(pivotry.inv, np.linalg.inv, [a]), (pivotry.det, np.linalg.det, [a])]
    for ours, numpys, arguments in [*calls, (pivotry.solve, np.linalg.solve, [a, np.eye(n)])]:
        with pytest.warns(LinAlgWarning, match="singular to working precision") as caught:
            answer = ours(*map(place.put, arguments), **place.keywords)
        assert [warning.filename for warning in caught] == [__file__]
        assert_allclose(place.get(answer), numpys(*arguments), rtol=1e-13)


@pytest.mark.parametrize(("n", "stack"), SIZES)
@pytest.mark.parametrize("poison", [np.nan, np.inf])
def test_input_that_is_not_finite_is_refused(place, n, stack, poison):
    a = place.put(spoiled(n, stack, poison))
    for function in (pivotry.inv, pivotry.det, pivotry.slogdet, pivotry.rcond):
        with pytest.raises(ValueError, match="NaN or an infinity"):
            function(a, **place.keywords)
    with pytest.raises(ValueError, match="NaN or an infinity"):
        pivotry.solve(np.eye(n), a, **place.keywords)


@pytest.mark.parametrize("stack", [(), (9,)])
def test_growing_pivots_cost_no_accuracy(place, stack):
    n = 60
    a = np.eye(n) - np.tri(n, k=-1)
    a[:, -1] = np.random.default_rng(1).uniform(0.5, 1, n)
    given = place.put(np.tile(a, (*stack, 1, 1)))
    x = place.get(pivotry.solve(given, np.cos(np.arange(n)), **place.keywords))
    assert abs(x @ a.T - np.cos(np.arange(n))).max() < 1e-13
    assert_allclose(place.get(pivotry.det(given, **place.keywords)), np.linalg.det(a.T))


@pytest.mark.parametrize("n", [3, 60])
def test_answers_out_of_range(place, n):
    with pytest.warns(RuntimeWarning, match="slogdet"):
        assert place.get(pivotry.det(place.put(1e200 * np.eye(n)), **place.keywords)) == np.inf
    with pytest.raises(np.linalg.LinAlgError, match="range of float64"):
        pivotry.inv(place.put(1e-310 * np.eye(n)), **place.keywords)


@pytest.mark.parametrize(("n", "stack"), SIZES)
@pytest.mark.parametrize("dtype", ["f4", "f8", "c16"])
def test_a_solution_may_be_subnormal(place, n, stack, dtype):
    a, tiny = regular(1, stack, n, dtype), np.finfo(dtype).smallest_subnormal
    b = np.ones((n, 3), dtype) * np.array([1, 0, 5000 * tiny], dtype)
    x = place.get(pivotry.solve(place.put(a), place.put(b), **place.keywords))
    assert x.dtype == dtype
    assert_allclose(x, np.linalg.solve(a, np.ones((n, 1))) * b[0], rtol=1e-5, atol=2 * tiny)


@pytest.mark.parametrize(("n", "stack"), SIZES)
def test_rcond(place, rng, n, stack):
    a = rng.uniform(1, 2, (*stack, n, n))  # Which scaling leaves alone.
    expected = 1 / np.linalg.cond(a, 1)
    _, exact = pivotry.inv(place.put(a), return_rcond=True, **place.keywords)
    assert place.get(exact).shape == stack
    assert_allclose(place.get(exact), expected, rtol=1e-6)
    _, of_solve = pivotry.solve(place.put(a), np.ones(n), return_rcond=True, **place.keywords)
    for estimate in (of_solve, pivotry.rcond(place.put(a), **place.keywords)):
        assert np.all(place.get(estimate) >= expected * 0.999)
        assert np.all(place.get(estimate) <= expected * 3)


def test_hilbert_matrices():
    assert_allclose(pivotry.inv(scipy.linalg.hilbert(6)), scipy.linalg.invhilbert(6), rtol=1e-7)
    with pytest.warns(LinAlgWarning, match="rcond="):
        pivotry.inv(scipy.linalg.hilbert(14))


@pytest.mark.parametrize(("n", "stack"), SIZES)
@pytest.mark.parametrize("form", ["packed", "transposed"])
def test_overwriting(place, n, stack, form):
    a = regular(1, stack, n, "f8")
    given = laid_out(place, a, form)
    x = pivotry.solve(given, given, overwrite_b=True, **place.keywords)
    assert_like(place.get(x), np.broadcast_to(np.eye(n), a.shape))
    x = pivotry.solve(a, given, overwrite_b=True, **place.keywords)
    assert place.address(x) == place.address(given)
    given = laid_out(place, a, form)
    x = pivotry.inv(given, overwrite_a=True, **place.keywords)
    assert place.address(x) == place.address(given)
    assert_like(place.get(x), np.linalg.inv(a))


@pytest.mark.parametrize("a", [1.0, [1.0, 2.0], np.ones((2, 3)), np.ones((3, 3, 2))])
def test_a_must_be_square(a):
    for function in (pivotry.inv, pivotry.det, pivotry.slogdet, lambda a: pivotry.solve(a, [1, 1])):
        with pytest.raises(np.linalg.LinAlgError, match="square"):
            function(a)


@pytest.mark.parametrize("b", [1.0, np.ones(3), np.ones((3, 2)), np.ones((5, 2, 1))])
def test_b_must_fit(b):
    with pytest.raises(ValueError, match="shape"):
        pivotry.solve(np.tile(np.eye(2), (4, 1, 1)), b)


@pytest.mark.parametrize(("count", "n"), [(300_001, 2), (1003, 40), (9, 300)])
def test_a_long_single_stack_is_rounded_once_and_keeps_its_items_apart(count, n):
    rng = np.random.default_rng(n)
    a = (rng.normal(size=(count, n, n)) + 9 * n**0.5 * np.eye(n)).astype(np.float32)
    x, rconds = pivotry.inv(a, return_rcond=True)
    exact = np.linalg.inv(a.astype(float))
    assert np.all(abs(x - exact) <= 2.0**-24 * abs(exact) + 1e-14)
    assert np.all(rconds > 1e-3)

    a[count - 2] = np.diag(np.full(n, 1e-42))
    with pytest.raises(np.linalg.LinAlgError, match=str(count - 2)):
        pivotry.inv(a)


def test_a_bad_side_of_a_broadcast_matrix_is_not_blamed_on_the_first_item():
    b = np.ones((4, 2, 1))
    b[2] = np.nan
    with pytest.raises(ValueError, match=r"an infinity$"):
        pivotry.solve(np.eye(2)[None], b)


@pytest.mark.parametrize("shape", [(12, 12), (40, 40), (9, 12, 12)])
def test_a_null_vector_that_the_probes_miss_is_noticed(shape, rng):
    a = rng.uniform(1.1, 1.4, shape) * rng.choice([-1, 1], shape)
    a[..., 2, :] = 0.80777933814424 * a[..., 0, :] + 0.25255009391370137 * a[..., 1, :]
    for call in (lambda: pivotry.solve(a, np.arange(shape[-1])), lambda: pivotry.det(a)):
        with pytest.warns(LinAlgWarning, match="singular"):
            call()


@pytest.mark.parametrize("n", [12, 100])
def test_the_inverse_of_an_m_matrix_keeps_its_zeros_and_small_entries(n, rng):
    flows = np.tril(rng.integers(0, 9, (n, n)) * (rng.random((n, n)) < 3 / n), -1)
    a = np.diag(flows.sum(0) + 1.0) - flows
    expected = scipy.linalg.solve_triangular(a, np.eye(n), lower=True)
    assert_allclose(pivotry.inv(a), expected, rtol=1e-13, atol=0)
