"""An exact oracle for linear programs. Nothing here uses Pivotry."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf
from typing import NamedTuple

import numpy as np

ARRAYS = ("costs", "matrix", "row_lower", "row_upper", "column_lower", "column_upper")


def rational(a):
    """The same numbers as Fractions. Infinities stay floats, with which Fractions compare."""
    a = np.asarray(a)
    entries = [x if x in (-inf, inf) else Fraction(x) for x in a.ravel().tolist()]
    return np.array(entries, object).reshape(a.shape)


@dataclass
class Program:
    """The fields of pivotry.lp.Model, as arrays of floats or of Fractions."""

    costs: np.ndarray
    matrix: np.ndarray
    row_lower: np.ndarray
    row_upper: np.ndarray
    column_lower: np.ndarray
    column_upper: np.ndarray
    maximize: bool = False
    constant: float = 0.0

    def converted(self, convert):
        return replace(self, **{name: convert(getattr(self, name)) for name in ARRAYS})

    def in_doubles(self):
        return self.converted(lambda a: np.asarray(a, float))

    def is_whole(self):
        return all((np.floor(a) == a).all() for a in map(vars(self.in_doubles()).get, ARRAYS))

    def add_row(self, row, lower=-inf, upper=inf):
        self.matrix = np.vstack([self.matrix, row])
        self.row_lower = np.append(self.row_lower, lower)
        self.row_upper = np.append(self.row_upper, upper)

    def add_column(self, column, cost, lower=0, upper=inf):
        self.matrix = np.column_stack([self.matrix, column])
        self.costs = np.append(self.costs, cost)
        self.column_lower = np.append(self.column_lower, lower)
        self.column_upper = np.append(self.column_upper, upper)


class Answer(NamedTuple):
    status: str
    objective: Fraction | None = None


def equation(row, index, count):
    """row·x − s[index] = 0 in integers, over x and then `count` variables s."""
    scale = math.lcm(*(a.denominator for a in row))
    whole = [a.numerator * (scale // a.denominator) for a in row]
    return whole + [-scale * (i == index) for i in range(count)]


def eliminate(equations, pivot_row, column):
    pivot = equations[pivot_row]
    for i, row in enumerate(equations):
        if i != pivot_row and row[column]:
            p, q = pivot[column], row[column]
            combined = [p * a - q * b for a, b in zip(row, pivot, strict=True)]
            divisor = math.gcd(*combined)
            equations[i] = [a // divisor for a in combined]


def solve(program):
    """The bounded primal simplex method on a tableau of integers, with Bland's rule.

    The variables are x, the rows' activities, and last the objective. The goal is to bring the
    first variable that is out of bounds to its bound, while those within theirs stay so. If it
    cannot get there the model is infeasible. When none is left, the goal is the objective.

    Bland, "New finite pivoting rules for the simplex method", 1977.
    """
    p = program.converted(rational)
    lower = [*p.column_lower, *p.row_lower, -inf]
    upper = [*p.column_upper, *p.row_upper, inf]
    if any(low > high for low, high in zip(lower, upper, strict=True)):
        return Answer("infeasible")
    rows, n = [*p.matrix, p.costs], len(p.costs)
    equations = [equation(row, i, len(rows)) for i, row in enumerate(rows)]
    basic = list(range(n, n + len(rows)))
    values = [min(max(Fraction(0), lower[j]), upper[j]) for j in range(n)]
    values += [sum(a * x for a, x in zip(row, values, strict=True) if x) for row in rows]

    def rate(i, j):
        """That of row i's basic variable, as variable j rises."""
        return Fraction(-equations[i][j], equations[i][basic[i]])

    def bound(j, direction):
        return upper[j] if direction > 0 else lower[j]

    outside = range(len(rows))
    while True:
        outside = [i for i in outside if not lower[basic[i]] <= values[basic[i]] <= upper[basic[i]]]
        goal = outside[0] if outside else len(rows) - 1
        must_rise = values[basic[goal]] < lower[basic[goal]] if outside else p.maximize

        # The first variable that has room to move in the direction that helps.
        for entering, entry in enumerate(equations[goal]):
            if entry and entering != basic[goal]:
                raises_goal = (entry > 0) != (equations[goal][basic[goal]] > 0)
                direction = 1 if raises_goal == must_rise else -1
                if values[entering] != bound(entering, direction):
                    break
        else:
            if outside:
                return Answer("infeasible")
            return Answer("optimal", values[-1] + Fraction(p.constant))

        # The ratio test, over the steps at which a variable reaches a bound.
        rates = {
            i: direction * rate(i, entering) for i, row in enumerate(equations) if row[entering]
        }
        ends = [(entering, None, bound(entering, direction), direction)]
        ends += [(basic[i], i, bound(basic[i], r), r) for i, r in rates.items() if i not in outside]
        if outside:
            ends.append((basic[goal], goal, bound(basic[goal], -rates[goal]), rates[goal]))
        steps = [((end - values[j]) / r, j, i) for j, i, end, r in ends if type(end) is Fraction]
        if not steps:
            return Answer("unbounded")
        step, _, leaving_row = min(steps)

        values[entering] += direction * step
        for i, r in rates.items():
            values[basic[i]] += r * step
        if leaving_row is not None:
            eliminate(equations, leaving_row, entering)
            basic[leaving_row] = entering


class Neighbourhood:
    """The models whose numbers are each within a relative δ of a program's. Zeros stay zero.

    A sum Σ aₖ·vₖ can be moved by δ·Σ |aₖ·vₖ| and no more. Each test asks whether some model
    in here makes one certificate exact.

    Oettli and Prager, "Compatibility of approximate solution of linear equations with given error
    bounds for coefficients and right-hand sides", 1964.
    """

    def __init__(self, program, delta):
        p = program.converted(rational)
        self.delta, self.matrix = Fraction(delta), p.matrix
        self.sign = -1 if p.maximize else 1
        self.costs, self.constant = p.costs, Fraction(p.constant)
        self.lower = np.concatenate([p.column_lower, p.row_lower])
        self.upper = np.concatenate([p.column_upper, p.row_upper])

    def spans(self, matrix, vector):
        """The least and the greatest that each entry of matrix @ vector can be."""
        middle, radius = matrix @ vector, self.delta * (abs(matrix) @ abs(vector))
        return list(zip(middle - radius, middle + radius, strict=True))

    def variables(self, x):
        """Those of x, which are fixed, and then those of the activities."""
        return [(value, value) for value in x] + self.spans(self.matrix, x)

    def moved(self, bound, direction):
        return bound if abs(bound) == inf else bound + direction * self.delta * abs(bound)

    def reaches(self, span, lower, upper):
        return span[1] >= self.moved(lower, -1) and span[0] <= self.moved(upper, 1)

    def is_feasible(self, x):
        return all(map(self.reaches, self.variables(rational(x)), self.lower, self.upper))

    def is_optimal(self, x, duals, objective):
        """Every multiplier that cannot be zero has its variable at the bound for its sign."""
        x, y = rational(x), self.sign * rational(duals)
        reduced_costs = self.spans(np.vstack([self.sign * self.costs, self.matrix]).T, np.r_[1, -y])
        multipliers = reduced_costs + [(dual, dual) for dual in y]
        for k, (span, (least, most)) in enumerate(zip(self.variables(x), multipliers, strict=True)):
            bound = self.lower[k] if least > 0 else self.upper[k]
            if not least <= 0 <= most and not self.reaches(span, bound, bound):
                return False
        [value] = self.spans(np.r_[self.costs, self.constant][None], np.r_[x, 1])
        claimed = Fraction(objective)
        return self.is_feasible(x) and self.reaches(value, claimed, claimed)

    def is_farkas(self, farkas):
        """(Aᵀy)·x − y·s, which is zero where s = A·x, is negative throughout the bounds."""
        y = rational(farkas)
        weights = self.spans(self.matrix.T, y) + [(-weight, -weight) for weight in y]
        greatest = 0
        for (least, most), lower, upper in zip(weights, self.lower, self.upper, strict=True):
            choices = [w * self.moved(upper, -1) for w in (least, most) if w > 0]
            choices += [w * self.moved(lower, 1) for w in (least, most) if w < 0]
            greatest += min([*choices, 0] if least <= 0 <= most else choices)
        return greatest < 0

    def is_ray(self, ray):
        ray = rational(ray)
        for (least, most), low, up in zip(self.variables(ray), self.lower, self.upper, strict=True):
            if (most < 0 and low > -inf) or (least > 0 and up < inf):
                return False
        [(slope, _)] = self.spans(self.sign * self.costs[None], ray)
        return slope < 0
