"""The families of linear programs that trouble the simplex method.

A family is a function from a random generator to a Program.
"""

from dataclasses import replace
from fractions import Fraction
from math import inf

import numpy as np
from exact_lp import Program, rational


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


def hidden_tails(rng):
    """A chain of whole big-M rows, and a row that all but cancels their sum.

    Only a tail of 1/Mᵈ on multipliers near 1 tells whether they conflict. Half the time it is the
    dual of that.
    """
    link = 10.0 ** rng.integers(1, 9) if rng.random() < 0.95 else 5.0
    depth = int((rng.integers(20, 90) if link > 1e3 else 32) / np.log10(link))
    chain = link * np.eye(depth, depth + 1, 1) - np.eye(depth, depth + 1)
    weights, end = rng.integers(1, 3, depth), np.eye(depth + 1)[rng.choice([0, -1])]
    matrix = np.vstack([chain, -weights @ chain + rng.choice([-1, 0, 1]) * end])
    lower = np.r_[np.zeros(depth), rng.choice([-1, 0, 1, 1])]
    free = np.full(depth + 1, inf)
    p = Program(rng.integers(-1, 2) * matrix[-1], matrix, lower, free, -free, free.copy())
    p.column_lower[[0, -1]] = rng.choice([-inf, 0], 2)
    return disguised(rng, dual_of(p) if rng.random() < 0.5 else p)


def tails_beside_fractions(rng):
    """The same, with a row of fractions that no rounding could make bind."""
    p = hidden_tails(rng)
    p.add_row(rng.uniform(0.1, 1, len(p.costs)))
    return p


def twin_rows(rng):
    """Whole rows that differ by 1 in 10⁹, bounds that miss by 1, and columns that reach 10¹⁵."""
    m, n = rng.integers(2, 6, 2)
    matrix = integers(rng, (m, n), 3)
    matrix += 1e9 * matrix[0]
    middle = matrix @ rng.integers(0, 3, n) + rng.choice([0, 0, 0, 1, -1], m)
    lower = np.where(rng.random(m) < 0.5, -inf, middle)
    upper = np.where(rng.random(m) < 0.4, inf, middle)
    columns = rng.choice([0, 0, -inf, -1e15], n), rng.choice([2, inf, inf, 1e14], n)
    return Program(integers(rng, n, 3, 1), matrix, lower, upper, *columns)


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
    hidden_tails,
    tails_beside_fractions,
    twin_rows,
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
