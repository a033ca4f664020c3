"""How a job ended for one matrix."""

from enum import IntEnum


class Status(IntEnum):
    """The numbers in the array that `return_status=True` gives. They are those of C++'s `Status`.

    A matrix is `ok`, `singular` to working precision, `out_of_range` if its type cannot hold the
    answer, `check_failed`, `not_finite` if it holds a NaN or an infinity, or
    `not_positive_definite`. The other members belong to other jobs.

    >>> Status(1).name
    'singular'
    """

    __module__ = "pivotry"

    ok = 0
    singular = 1
    out_of_range = 2
    check_failed = 3
    negative_cycle = 4
    not_finite = 5
    not_positive_definite = 6
    no_dependency = 7
    optimal = 8
    infeasible = 9
    unbounded = 10
    limit = 11
    not_hermitian = 12
    approximate = 13
