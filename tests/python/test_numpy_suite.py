"""NumPy's own tests of inv, solve, det and slogdet, with ours in their place."""

import warnings

import numpy as np
import pytest

import pivotry

with warnings.catch_warnings():
    warnings.simplefilter("ignore", pytest.PytestUnknownMarkWarning)
    from numpy.linalg.tests import test_linalg as suite

NAMES = "inv", "solve", "det", "slogdet"

TestInv, TestSolve, TestDet = suite.TestInv, suite.TestSolve, suite.TestDet
test_byteorder_check = suite.test_byteorder_check
test_generalized_raise_multiloop = suite.test_generalized_raise_multiloop


@pytest.fixture(autouse=True)
def ours_in_their_place(monkeypatch):
    calls = []

    def counted(name):
        def call(*arguments):
            calls.append(name)
            return getattr(pivotry, name)(*arguments)

        return call

    for name in NAMES:
        monkeypatch.setattr(np.linalg, name, counted(name))
    yield
    assert calls
