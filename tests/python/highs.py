"""HiGHS, as an oracle for linear programs and their files."""

import highspy
import numpy as np
from scipy import sparse

from pivotry import lp


def quiet():
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("threads", 1)
    return highs


def solved(model):
    """The solver after its run. All the model's bounds are vectors."""
    matrix = sparse.csc_array(model.matrix)
    given = highspy.HighsLp()
    given.num_row_, given.num_col_ = matrix.shape
    given.col_cost_ = model.costs
    given.col_lower_, given.col_upper_ = model.column_lower, model.column_upper
    given.row_lower_, given.row_upper_ = model.row_lower, model.row_upper
    given.sense_ = highspy.ObjSense.kMaximize if model.maximize else highspy.ObjSense.kMinimize
    given.a_matrix_.start_, given.a_matrix_.index_ = matrix.indptr, matrix.indices
    given.a_matrix_.value_ = matrix.data
    highs = quiet()
    highs.passModel(given)
    highs.run()
    return highs


def read(path):
    highs = quiet()
    highs.setOptionValue("small_matrix_value", 1e-12)
    assert highs.readModel(str(path)) != highspy.HighsStatus.kError
    found = highs.getLp()
    a = found.a_matrix_
    shape = found.num_row_, found.num_col_
    return lp.Model(
        np.array(found.col_cost_),
        sparse.csc_array((a.value_, a.index_, a.start_), shape, dtype=float),
        row_lower=np.array(found.row_lower_),
        row_upper=np.array(found.row_upper_),
        column_lower=np.array(found.col_lower_),
        column_upper=np.array(found.col_upper_),
        maximize=found.sense_ == highspy.ObjSense.kMaximize,
        constant=found.offset_,
        row_names=found.row_names_,
        column_names=found.col_names_,
    )
