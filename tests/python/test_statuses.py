"""return_status: a status for each matrix, in place of exceptions and warnings."""

import re

import numpy as np
import pytest
from conftest import ROOT
from mixed_stacks import (
    CALLS,
    NOT_FINITE,
    SINGULAR,
    STANDING,
    answers_in,
    expected_statuses,
    mixed_operands,
    plain_operands,
)
from stacks import assert_like, draw, regular

import pivotry
from pivotry import Status

each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


def test_the_numbers_are_the_librarys():
    header = (ROOT / "include" / "pivotry" / "status.hpp").read_text("utf-8")
    names = re.findall(r"^  (\w+), +///<", header, re.MULTILINE)
    assert [(status.value, status.name) for status in Status] == list(enumerate(names))
    assert all(pivotry._native.status_name(status.value) == status.name for status in Status)


@each_call
@pytest.mark.parametrize(
    ("n", "dtype"), [(1, "f8"), (3, "f4"), (5, "c16"), (32, "f4"), (33, "c8"), (150, "f8")]
)
def test_each_item_has_its_own(place, call, n, dtype):
    given = mixed_operands(call, n, dtype)
    result, status = call.function(*map(place.put, given), return_status=True, **place.keywords)
    assert place.get(status).dtype == np.uint8
    assert place.get(status).tolist() == expected_statuses(call)
    alone = call.function(*(place.put(x[STANDING]) for x in given), **place.keywords)
    for found, expected in zip(answers_in(result), answers_in(alone), strict=True):
        found = place.get(found)
        for item, theirs in zip(STANDING, place.get(expected), strict=True):
            # A logarithm's error is relative to the determinant.
            shift = 4 if call is CALLS["slogdet"] else 0
            assert_like(found[item] + shift, theirs + shift)
        assert np.isnan(found[NOT_FINITE]).all()
        assert call.keeps_singular or np.isnan(found[SINGULAR]).all()


@each_call
@pytest.mark.parametrize("stack", [(), (0,), (2, 1)])
def test_the_statuses_have_the_stacks_shape(place, call, stack):
    given = [np.broadcast_to(x[0], (*stack, *x.shape[1:])) for x in plain_operands(call, 3, "f8")]
    _, status = call.function(*map(place.put, given), return_status=True, **place.keywords)
    assert place.get(status).shape == stack
    assert not place.get(status).any()


def test_determinants_are_kept_and_an_inverse_with_no_digit_is_not(place):
    a = place.put([[[1, 2], [2, 4]], [[1, 1], [1, 1 + 2.0**-52]], [[1e200, 0], [0, 1e200]]])
    keywords = {"return_status": True, **place.keywords}
    values, status = map(place.get, pivotry.det(a, **keywords))
    assert values.tolist() == [0, 2.0**-52, np.inf]
    assert status.tolist() == [Status.singular, Status.singular, Status.out_of_range]
    result, status = pivotry.slogdet(a, **keywords)
    assert place.get(result.sign).tolist() == [0, 1, 1]
    assert place.get(result.logabsdet)[0] == -np.inf
    assert place.get(status).tolist() == [Status.singular, Status.singular, Status.ok]
    x, status = map(place.get, pivotry.inv(a, **keywords))
    assert np.isnan(x).all((1, 2)).tolist() == [True, True, False]
    assert status.tolist() == [Status.singular, Status.singular, Status.ok]


@pytest.mark.parametrize("stack", [(), (1, 1), (2, 1)])
def test_a_right_hand_side_spoils_no_other(place, stack):
    a, b = regular(1, stack, 4, "f8"), draw(2, (3, 4, 2), "f8")
    expected = np.linalg.solve(a, b)
    b[1, 2, 0] = np.inf
    keywords = {"return_status": True, **place.keywords}
    x, status = map(place.get, pivotry.solve(place.put(a), place.put(b), **keywords))
    assert status.shape == expected.shape[:-2]
    assert (status == [Status.ok, Status.not_finite, Status.ok]).all()
    assert np.isnan(x[..., 1, :, :]).all()
    assert_like(x[..., ::2, :, :], expected[..., ::2, :, :])
    _, status = pivotry.solve(place.put(0 * a), place.put(b[::2]), **keywords)
    assert (place.get(status) == Status.singular).all()


def test_misuse_is_still_an_error():
    with pytest.raises(pivotry.LinAlgError, match="square"):
        pivotry.inv(np.ones((2, 3)), return_status=True)
    with pytest.raises(ValueError, match="return_rcond"):
        pivotry.inv(np.eye(2), return_status=True, return_rcond=True)
