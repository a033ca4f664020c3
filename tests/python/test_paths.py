"""shortest_paths against scipy.sparse.csgraph."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse import csgraph

import pivotry

SEEDS = st.integers(0, 2**32)
ORDERS = st.sampled_from([1, 2, 7, 40, 140])
DENSITIES = st.sampled_from([0, 0.03, 0.3, 1])
METHODS = st.sampled_from(["auto", "FW", "D", "J", "BF", "elimination"])


def random_graph(seed, n, density, dtype="f8"):
    rng = np.random.default_rng(seed)
    return (rng.uniform(1, 100, (n, n)) * (rng.random((n, n)) < density)).astype(dtype)


def assert_trees(weights, distances, predecessors):
    """Ties may break either way, so each predecessor is held to its definition."""
    assert predecessors.dtype == np.int32
    has_path = np.isfinite(distances) & ~np.eye(len(weights), dtype=bool)
    assert_array_equal(predecessors == -9999, ~has_path)
    i, j = np.nonzero(has_path)
    before = predecessors[i, j]
    assert_allclose(distances[i, before] + weights[before, j], distances[i, j])


@given(
    SEEDS,
    ORDERS,
    DENSITIES,
    METHODS,
    st.sampled_from(["f8", "f4", "i4", "u1", "?"]),
    st.fixed_dictionaries({"directed": st.booleans(), "unweighted": st.booleans()}),
)
def test_dense(place, seed, n, density, method, dtype, keywords):
    graph = random_graph(seed, n, density, dtype)
    given = place.put(graph.T).T
    method = "FW" if place.keywords else method
    results = pivotry.shortest_paths(
        given, method, return_predecessors=True, **keywords, **place.keywords
    )
    distances, predecessors = map(place.get, results)
    assert distances.dtype == np.float64
    assert_allclose(distances, csgraph.shortest_path(graph.astype(float), "FW", **keywords))
    assert_array_equal(place.get(given), graph)

    weights = np.where(graph != 0, 1.0 if keywords["unweighted"] else graph.astype(float), np.inf)
    weights = weights if keywords["directed"] else np.minimum(weights, weights.T)
    assert_trees(weights, distances, predecessors)


@given(
    SEEDS,
    ORDERS,
    DENSITIES,
    METHODS,
    st.sampled_from([sparse.csr_array, sparse.csc_matrix, sparse.coo_array, sparse.lil_array]),
    st.fixed_dictionaries({"directed": st.booleans(), "unweighted": st.booleans()}),
)
def test_sparse(seed, n, density, method, form, keywords):
    graph = form(random_graph(seed, n, density))
    expected = csgraph.shortest_path(graph.tocsr(), **keywords)
    assert_allclose(pivotry.shortest_paths(graph, method, **keywords), expected)


@pytest.mark.parametrize("method", ["FW", "D"])
def test_what_counts_as_an_edge(method):
    repeats = ([5.0, 0, 3, 2], ([0, 1, 0, 2], [1, 2, 1, 0]))
    parallel = sparse.csr_array(([5.0, 3, 0], [1, 1, 2], [0, 2, 3, 3]), shape=(3, 3))
    dense = np.array([[9, np.inf, 1], [np.nan, 0, 0], [0, 2, 0]])
    masked = np.ma.masked_equal([[9.0, 0, 9], [9, 9, 4], [9, 9, 9]], 9)
    for graph in (sparse.coo_array(repeats, shape=(3, 3)), parallel, dense, masked):
        expected = csgraph.shortest_path(graph.copy(), "D")
        assert_array_equal(pivotry.shortest_paths(graph, method), expected)
    assert pivotry.shortest_paths([[0, 1e-12], [0, 0]], method)[0, 1] == 1e-12


@pytest.mark.parametrize("method", ["FW", "D"])
def test_negative_weights(place, rng, method):
    graph, heights = random_graph(1, 50, 0.2), rng.uniform(0, 200, 50)
    graph = np.where(graph > 0, graph + heights[:, None] - heights, 0)
    distances = pivotry.shortest_paths(place.put(graph), method)
    assert_allclose(place.get(distances), csgraph.johnson(graph), atol=1e-9)

    graph[[3, 4, 5], [4, 5, 3]] = -1000
    with pytest.raises(csgraph.NegativeCycleError) as caught:
        pivotry.shortest_paths(place.put(graph), method)
    cycle = caught.value.cycle
    steps = graph[cycle[:-1], cycle[1:]]
    assert cycle[0] == cycle[-1]
    assert steps.all()
    assert steps.sum() < 0


@pytest.mark.parametrize("indices", [0, -1, [3], [4, 0, 4], [[1, 2], [3, 4]]])
@pytest.mark.parametrize("method", ["FW", "D"])
def test_indices(place, indices, method):
    graph, method = random_graph(2, 9, 0.5), "auto" if place.keywords else method
    keywords = {"indices": indices, "return_predecessors": True}
    ours = pivotry.shortest_paths(place.put(graph), method, **keywords, **place.keywords)
    for actual, expected in zip(ours, csgraph.dijkstra(graph, **keywords), strict=True):
        assert place.get(actual).shape == expected.shape
        assert_allclose(place.get(actual), expected)


def test_single_precision_in_place(place):
    graph = random_graph(3, 200, 0.9, "f4")
    given = place.put(graph)
    distances = pivotry.shortest_paths(given, dtype="f4", overwrite=True, **place.keywords)
    assert place.address(distances) == place.address(given)
    assert_allclose(place.get(distances), csgraph.shortest_path(graph), rtol=1e-5)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_no_vertices(form):
    assert pivotry.shortest_paths(form(np.zeros((0, 0)))).shape == (0, 0)


@pytest.mark.parametrize(
    ("graph", "keywords", "error", "message"),
    [
        (np.ones((2, 3)), {}, ValueError, "square"),
        (sparse.csr_array(np.ones((2, 3))), {}, ValueError, "square"),
        (np.eye(2) * 1j, {}, TypeError, "real"),
        ([[0, -np.inf], [0, 0]], {}, ValueError, "inf|∞"),
        (sparse.csr_array([[0, np.nan], [0, 0]]), {}, ValueError, "NaN"),
        ([[0, 1e300], [0, 0]], {"dtype": "f4"}, OverflowError, "a weight"),
        (np.diag([1e308, 1e308], 1), {}, OverflowError, "a distance"),
        (np.eye(2), {"method": "A*"}, ValueError, "method"),
        (np.eye(2), {"dtype": int}, TypeError, "dtype"),
        (np.eye(2), {"indices": 2}, ValueError, "indices"),
        (sparse.csr_array((3_000_000, 3_000_000)), {}, MemoryError, "needs"),
    ],
)
def test_bad_input(graph, keywords, error, message):
    with pytest.raises(error, match=message):
        pivotry.shortest_paths(graph, **keywords)


def test_zeros_that_fill_blocks_are_no_edges():
    graph = sparse.bsr_array(
        np.kron(np.eye(4), [[0, 1, 1], [1, 0, 1], [0, 1, 0]]), blocksize=(3, 3)
    )
    stored = graph.data.copy()
    assert_array_equal(pivotry.shortest_paths(graph), csgraph.shortest_path(graph.toarray()))
    assert_array_equal(graph.data, stored)


@pytest.mark.parametrize("is_negative", [False, True])
def test_a_few_sources_in_a_huge_graph(rng, is_negative):
    n = 300_000
    weights = rng.uniform(-1 if is_negative else 0.1, 2, n - 1)
    graph = sparse.csr_array((weights, (np.arange(n - 1), np.arange(1, n))), shape=(n, n))
    distances, before = pivotry.shortest_paths(graph, return_predecessors=True, indices=[0, -2])
    assert_allclose(distances[0], np.append(0, np.cumsum(weights)), atol=1e-9)
    assert_array_equal(distances[1, -3:], [np.inf, 0, weights[-1]])
    assert_array_equal(before[0], np.append(-9999, np.arange(n - 1)))


def test_a_search_warns_of_an_idle_gpu(gpu_place):
    graph = gpu_place.put([[0, 2.0], [0, 0]])
    with pytest.warns(RuntimeWarning, match="dijkstra runs on the CPU"):
        distances = pivotry.shortest_paths(graph, "D", device="cuda")
    assert_array_equal(gpu_place.get(distances), [[0, 2], [np.inf, 0]])


@pytest.mark.parametrize("method", ["auto", "FW"])
def test_predecessors_never_loop(place, method):
    graph = place.put([[0, 0, -0.2], [0.9, 0, 0], [0.2, 0, 0]])
    _, before = pivotry.shortest_paths(graph, method, return_predecessors=True, **place.keywords)
    assert_array_equal(place.get(before)[1], [1, -9999, 0])
    assert_array_equal(pivotry.route(before, 1, 2), [1, 0, 2])


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_rounding_makes_no_cycle_negative(place, dtype):
    graph = [[0, 0.9, -0.3], [-0.9, 0, 0.1], [0.3, 0, 0]]
    distances = pivotry.shortest_paths(place.put(graph), dtype=dtype, **place.keywords)
    assert_allclose(place.get(distances), pivotry.shortest_paths(graph, "D", dtype=dtype), 2e-7)


def test_one_source_on_a_shuffled_path(rng):
    n = 20_000
    order = rng.permutation(n)
    graph = sparse.csr_array((rng.uniform(0.1, 2, n - 1), (order[:-1], order[1:])), shape=(n, n))
    distances, before = pivotry.shortest_paths(graph, return_predecessors=True, indices=order[0])
    assert_array_equal(distances, csgraph.dijkstra(graph, indices=order[0]))
    assert_array_equal(pivotry.route(before, order[0], order[-1]), order)


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csc_array])
@pytest.mark.parametrize("back", [2.0, 3.0])
def test_undirected_edges_that_are_stored_both_ways(form, back):
    graph = form([[0, 2, 0], [back, 0, 1], [0, 1, 0]])
    assert_array_equal(pivotry.shortest_paths(graph, directed=False, indices=2), [3, 1, 0])


def test_route(place):
    _, before = csgraph.dijkstra(np.eye(4, k=1), return_predecessors=True)
    for table in (before, before[1], before[[1]], before.astype("i8")):
        assert_array_equal(pivotry.route(place.put(table), 1, -1), [1, 2, 3])
        assert_array_equal(pivotry.route(place.put(table), 1, 1), [1])
        assert pivotry.route(place.put(table), 1, 0).size == 0


@pytest.mark.parametrize(
    ("predecessors", "ends", "error", "message"),
    [
        ([-9999, 2, 1], (0, 1), ValueError, "round a loop"),
        ([-9999, 2**32], (0, 1), ValueError, "do not lead"),
        ([-9999, 0, 1], (1, 2), ValueError, "not those of the source"),
        ([-9999, 0], (0, 2), ValueError, "target must be a vertex"),
        ([-9999, 0], (0.0, 1), TypeError, "integer"),
        ([0.0, 1.0], (0, 1), TypeError, "integers"),
        (np.zeros((2, 3), int), (0, 1), ValueError, "square or one row"),
    ],
)
def test_route_refuses(predecessors, ends, error, message):
    with pytest.raises(error, match=message):
        pivotry.route(predecessors, *ends)
