"""An exact oracle for linear programs, and the families of models that trouble the simplex method.

Nothing here uses Pivotry. A family is a function from a random generator to a Program.
"""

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


def integers(rng, shape, most=5, density=0.7):
    return (rng.integers(-most, most + 1, shape) * (rng.random(shape) < density)).astype(float)


def signs(rng, shape=None):
    return rng.choice([-1, 1], shape)


def bounds_around(rng, values, odds):
    """Bounds that the values meet, half of them tightly.

    The odds are those of a lower bound alone, an upper one alone, both, equal ones, and none.
    """
    kinds = rng.choice(5, len(values), p=odds)
    room = (
        rng.integers(1, 5, (2, len(values))) * rng.integers(0, 2, (2, len(values))) * (kinds != 3)
    )
    lower = np.where(np.isin(kinds, [1, 4]), -inf, values - room[0])
    upper = np.where(np.isin(kinds, [0, 4]), inf, values + room[1])
    return lower, upper


def multipliers_for(rng, lower, upper):
    """Small integers whose signs are those that the bounds allow in a minimisation."""
    y = rng.integers(-3, 4, len(lower))
    return y * np.where(y > 0, lower > -inf, upper < inf)


def around(rng, matrix, x=None):
    """A minimisation with rows and columns of every kind, and with x a degenerate point of it.

    Two times in five the costs are a combination of the rows and bounds, so that it is bounded.
    """
    x = integers(rng, matrix.shape[1]) if x is None else x
    rows = bounds_around(rng, matrix @ x, [0.33, 0.33, 0.1, 0.2, 0.04])
    columns = bounds_around(rng, x, [0.45, 0.1, 0.12, 0.03, 0.3])
    costs = rng.integers(-5, 6, len(x)).astype(matrix.dtype)
    if rng.random() < 0.4:
        costs = matrix.T @ multipliers_for(rng, *rows) + multipliers_for(rng, *columns)
    return Program(costs, matrix, *rows, *columns)


def small(rng):
    return around(rng, integers(rng, (rng.integers(1, 7), rng.integers(2, 8))))


def implied(rng, p):
    """A combination of the rows, and the lower bound on it that follows from theirs."""
    y = multipliers_for(rng, p.row_lower, p.row_upper)
    return y @ p.matrix, y @ np.where(y > 0, p.row_lower, np.where(y < 0, p.row_upper, 0))


def sometimes_cut_off(rng, p, margin=1, odds=0.2):
    """May add a row that contradicts the others by the margin."""
    if rng.random() < odds:
        row, least = implied(rng, p)
        p.add_row(row, upper=least - margin)
    return p


def disguised(rng, p):
    """Shuffles a minimisation, negates some rows and columns, and may maximise its negative."""
    m, n = p.matrix.shape
    rows, columns = rng.permutation(m), rng.permutation(n)
    row_signs, column_signs = signs(rng, m), rng.choice([-1, 1], n, p=[0.2, 0.8])
    sense = int(signs(rng))

    def negated(lower, upper, by):
        return np.where(by > 0, lower, -upper), np.where(by > 0, upper, -lower)

    return Program(
        sense * p.costs[columns] * column_signs,
        p.matrix[rows][:, columns] * row_signs[:, None] * column_signs,
        *negated(p.row_lower[rows], p.row_upper[rows], row_signs),
        *negated(p.column_lower[columns], p.column_upper[columns], column_signs),
        maximize=sense < 0,
        constant=sense * p.constant + float(rng.choice([0, 0, 7, -100])),
    )


def tame(rng):
    """Small whole numbers, which any solver gets right."""
    return disguised(rng, sometimes_cut_off(rng, small(rng)))


def nested_big_m(rng):
    """x[k] ≤ M·x[k+1] down a chain, so that a last one of 1/Mᵈ switches the first one on."""
    depth, others = rng.integers(1, 7), rng.integers(0, 4)
    n = depth + 1 + others
    links = 10.0 ** rng.integers(3, 10, depth if rng.random() < 0.5 else 1) * np.ones(depth)
    switches = np.arange(n) <= depth
    x = np.where(switches, rng.integers(0, 2), integers(rng, n))
    p = around(rng, integers(rng, (rng.integers(0, 4), n), density=0.4), x)
    p.column_lower[switches] = 0
    p.column_upper[switches] = rng.choice([1, 100, inf], depth + 1, p=[0.15, 0.15, 0.7])
    unit = np.eye(n)
    for k, link in enumerate(links):
        p.add_row(unit[k] - link * unit[k + 1], upper=0)
    # The first one is wanted or needed. The last one is dear, or shut off by a bound or by rows.
    p.costs[0], p.costs[depth] = -rng.integers(0, 101), rng.choice([0, 1, 1000, links[-1]])
    if rng.random() < 0.3:
        p.add_row(unit[0], lower=1)
    match rng.integers(5):
        case 0:
            p.column_upper[depth] = 0
        case 1:
            p.add_row(unit[depth], upper=5)
            p.add_column(np.eye(len(p.matrix))[-1], 0, lower=5)
    return disguised(rng, p)


def dual_of(p):
    """That of a minimisation, as a minimisation: a column for each finite bound."""
    lines = np.vstack([p.matrix, np.eye(len(p.costs))])
    lower, upper = np.r_[p.row_lower, p.column_lower], np.r_[p.row_upper, p.column_upper]
    sides = np.r_[lower, -upper]
    kept = np.isfinite(sides)
    matrix, free = np.vstack([lines, -lines])[kept].T, np.full(kept.sum(), inf)
    return Program(-sides[kept], matrix, p.costs, p.costs, np.zeros(kept.sum()), free)


def lost_terms(rng):
    """A chain of big-M rows so deep that its end, at 1e-20 to 1e-140, is lost in any sum with 1.

    Two rows leave the end no room, or all that it wants. Half the time it is the dual of that.
    """
    depth = rng.integers(3, 17)
    n, unit = depth + 3, np.eye(depth + 3)
    links = 10.0 ** rng.integers(7, 10, depth)
    matrix = unit[:depth] - links[:, None] * unit[1 : depth + 1]
    p = Program(
        -unit[0], matrix, np.full(depth, -inf), np.zeros(depth), np.zeros(n), np.full(n, inf)
    )
    p.column_lower[0], p.column_upper[0] = [(0, 100), (0, inf), (1, 100), (1, inf)][rng.integers(4)]
    a, b = rng.integers(1, 8, 2)
    if rng.random() < 0.5:
        p.column_lower[-1] = p.column_upper[-1] = 1
    else:
        p.costs[-1] = rng.integers(-1, 1)
    share = a * unit[-2] - b * unit[-1]
    p.add_row(unit[depth] + share, upper=0, lower=rng.choice([0, -inf]))
    p.add_row(share, lower=rng.choice([0, 0, 0, -1]))
    return disguised(rng, dual_of(p) if rng.random() < 0.5 else p)


def penalties(rng):
    """Elastic rows, whose violations cost 1e9 to 1e15 beside costs near 1."""
    p = sometimes_cut_off(rng, small(rng), odds=0.55)
    m, share = len(p.matrix), rng.choice([0.25, 0.5, 1])
    prices = 10.0 ** rng.integers(9, 16, m if rng.random() < 0.5 else 1) * np.ones(m)
    for i in np.union1d(np.flatnonzero(rng.random(m) < share), rng.integers(m)):
        for sign in (1, -1) if rng.random() < 0.5 else (signs(rng),):
            p.add_column(sign * np.eye(m)[i], prices[i])
    return disguised(rng, p)


def offsets(rng):
    """A small model about a far origin: whole up to 2⁴³, or near 1e9 and perhaps with cents."""
    p = sometimes_cut_off(rng, small(rng))
    n = len(p.costs)
    if rng.random() < 0.5:
        shift = 2.0 ** rng.integers(20, 44) - rng.integers(0, 1000, n) * rng.integers(2)
    else:
        shift = np.round(rng.uniform(0.9e9, 2e9, n), rng.choice([0, 0, 2]))
    shift *= rng.choice([-1, 0, 1], n, p=[0.1, 0.2, 0.7])
    p.column_lower, p.column_upper = p.column_lower + shift, p.column_upper + shift
    p.row_lower, p.row_upper = p.row_lower + p.matrix @ shift, p.row_upper + p.matrix @ shift
    if rng.random() < 0.5:
        p.constant = -float(p.costs @ shift)
    return disguised(rng, p)


def far_bounds(rng):
    """Bounds of 1e10 to 1e18 in place of infinite ones. They bind if it was unbounded."""
    p = sometimes_cut_off(rng, small(rng))
    share, common = rng.choice([0.2, 0.5, 1]), rng.random() < 0.5
    far = 10.0 ** rng.integers(10, 19)
    for bounds in p.row_lower, p.row_upper, p.column_lower, p.column_upper:
        sizes = far if common else 10.0 ** rng.integers(10, 19, len(bounds))
        chosen = np.isinf(bounds) & (rng.random(len(bounds)) < share)
        bounds[chosen] = (np.sign(bounds) * sizes)[chosen]
    return disguised(rng, p)


def chains(rng):
    """Each variable is at least, at most or just twice or half the last one, up to 60 times."""
    n = rng.integers(2, rng.choice([20, 40, 61])) + 1
    doubles, unit = rng.random() < 0.5, np.eye(n)
    matrix = unit[1:] - 2 * unit[:-1] if doubles else 2 * unit[1:] - unit[:-1]
    sides = [(0, inf), (-inf, 0), (0, 0)][rng.integers(3)]
    lower, upper = np.outer(sides, np.ones(n - 1)) + integers(rng, n - 1, 1, rng.choice([0, 0.2]))
    costs = integers(rng, n, 3, rng.choice([0, 0.1, 1]))
    p = Program(costs, matrix, lower, upper, np.full(n, rng.choice([0, -inf])), np.full(n, inf))
    # The far end is asked for just what the chain gives from 1, or for a little more or less.
    start, end = (0, -1) if doubles else (-1, 0)
    reach = np.ceil(2.0 ** (n - 1) * rng.choice([1, 1, 1 - 2.0**-30, 1 + 2.0**-30, 0.5, 2]))
    for j, size in (start, 1), (end, reach):
        choices = (0, 0), (0, inf), (0, size), (size, inf), (size, size), (-inf, inf)
        p.column_lower[j], p.column_upper[j] = choices[rng.choice(6, p=[0.1, 0.3, *[0.15] * 4])]
    p.costs[rng.choice([start, end])] = signs(rng)
    return disguised(rng, p)


def nearly_dependent_rows(rng):
    """Rows that differ from combinations of the others by 1e-6 to 1e-13, or by a power of two."""
    p = small(rng)
    gap = 10.0 ** -rng.integers(6, 14) if rng.random() < 0.5 else 2.0 ** -rng.integers(20, 44)
    for row, least in [implied(rng, p) for _ in range(rng.integers(1, 3))]:
        side = least + rng.choice([0, gap, gap, 1]) * rng.integers(-3, 4)
        sides = [(-inf, side), (side, side), (side, inf)][rng.choice(3, p=[0.5, 0.3, 0.2])]
        p.add_row(row + gap * integers(rng, len(row), 3, 0.5), *sides)
    return disguised(rng, p)


def tiny_coefficients(rng):
    """Entries and costs of 1e-9 to 1e-16 among others near 1: scattered, or whole lines."""
    m, n = rng.integers(1, 7), rng.integers(2, 8)
    matrix = integers(rng, (m, n))
    is_tiny = rng.random([(m, n), (m, n), (m, 1), (1, n)][rng.integers(4)]) < 0.3
    p = around(rng, matrix * ~is_tiny)
    tiny = 10.0 ** -rng.integers(9, 17, (m + 1, n) if rng.random() < 0.5 else (1, 1))
    p.matrix += matrix * is_tiny * tiny[-m:]
    is_cheap = rng.random(n) < rng.choice([0, 0.3, 1])
    p.costs = np.where(is_cheap, integers(rng, n) * tiny[0], p.costs)
    return disguised(rng, sometimes_cut_off(rng, p, rng.choice([1, tiny[0, 0]]), 0.1))


def polynomial_fits(rng):
    """The best fit in monomials, in the maximum norm or in L1, or the dual of the latter.

    A cap on the error may be too low. Rewarding the leading coefficient may leave no bound.
    """
    degree = rng.integers(1, rng.choice([5, 5, 9, 13]))
    m, n = degree + rng.integers(1, 6), degree + 1
    low, high = [(0, 1), (-1, 1), (0, 10), (1, m), (2000, 1999 + m)][rng.integers(5)]
    t = np.linspace(low, high, m) if rng.random() < 0.7 else rng.uniform(low, high, m).round(2)
    u = (t - low) / (high - low)
    y = [np.exp(u), np.sin(3 * u), abs(u - 0.3), rng.normal(size=m).round(2)][rng.integers(4)]
    powers, free = np.vander(t, n), np.full(n, inf)
    match rng.choice(["maximum", "L1", "dual"], p=[0.45, 0.45, 0.1]):
        case "maximum":
            sides = np.r_[y, np.full(m, -inf)], np.r_[np.full(m, inf), y]
            p = Program(np.zeros(n), np.vstack([powers, powers]), *sides, -free, free)
            p.add_column(np.repeat([1, -1], m), 1)
        case "L1":
            p = Program(np.zeros(n), powers, y, y, -free, free)
            for column in np.vstack([np.eye(m), -np.eye(m)]):
                p.add_column(column, 1)
        case _:
            return disguised(rng, Program(y, powers.T, *np.zeros((2, n)), -np.ones(m), np.ones(m)))
    match rng.integers(4):
        case 0:
            p.add_row(p.costs, upper=10.0 ** -rng.integers(1, 10))
        case 1:
            p.costs[0] = -(float(high - low) ** degree) * 10.0 ** rng.integers(-3, 2)
    return disguised(rng, p)


def decimals(rng, shape, density=1):
    """Fractions that are written with one to three digits."""
    digits = int(rng.integers(1, 4))
    numerators = integers(rng, shape, 10**digits - 1, density)
    return rational(numerators) / 10 ** int(rng.integers(max(digits - 1, 1), digits + 1))


def redundant_decimals(rng):
    """Decimals as they are written, with rows that are sums and multiples of others."""
    m, n = rng.integers(1, 5), rng.integers(2, 8)
    matrix, x = decimals(rng, (m, n), 0.8), decimals(rng, n, 0.8)
    p = around(rng, matrix, x)
    is_equation = rng.random(m) < 0.4
    p.row_lower[is_equation] = p.row_upper[is_equation] = (matrix @ x)[is_equation]
    for _ in range(rng.integers(1, 4)):
        weights = decimals(rng, m, 0.6) if rng.random() < 0.5 else rng.integers(-1, 3, m)
        row = weights @ matrix
        p.add_row(row, *bounds_around(rng, np.array([row @ x]), [0.25, 0.25, 0, 0.5, 0]))
    if rng.random() < 0.35:
        y = multipliers_for(rng, p.row_lower, p.row_upper)
        p.costs = (y * abs(decimals(rng, len(y)))) @ p.matrix
    else:
        p.costs = p.costs * abs(decimals(rng, 1))
    margin = Fraction(int(rng.integers(0, 3)), 10 ** int(rng.integers(1, 4)))
    return disguised(rng, sometimes_cut_off(rng, p, margin, 0.3))


FAMILIES = (
    nested_big_m,
    lost_terms,
    penalties,
    offsets,
    far_bounds,
    chains,
    nearly_dependent_rows,
    tiny_coefficients,
    polynomial_fits,
    redundant_decimals,
)


def transport(rng):
    """A transport problem in float32, and the same with marginals that sum to 1 exactly."""
    m, n = rng.integers(2, 9, 2)
    weights = [(rng.random(k) ** rng.choice([0, 1, 1, 6])).astype(np.float32) for k in (m, n)]
    rounded = np.concatenate([w / w.sum() for w in weights])
    balanced = np.concatenate([w / w.sum() for w in map(rational, weights)])
    matrix = np.vstack([np.repeat(np.eye(m), n, axis=1), np.tile(np.eye(n), m)])
    costs = rng.random(m * n).astype(np.float32)
    p = Program(costs, matrix, balanced, balanced, np.zeros(m * n), np.full(m * n, inf))
    single = replace(p, row_lower=rounded, row_upper=rounded)
    return single.converted(np.float32) if rng.random() < 0.5 else single, p
