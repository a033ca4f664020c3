"""Chosen targets, prepared graphs, NetworkX and pivotry.csgraph, against SciPy."""

import runpy
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse import csgraph

import pivotry

SEEDS = st.integers(0, 2**32)
METHODS = st.sampled_from(["auto", "FW", "D", "elimination"])
CHOSEN = st.sampled_from([None, 3, [], [5, -1, 5], [[1, 2], [3, 4]], list(range(50))])
EXAMPLES = Path(__file__).parents[2] / "examples"


def random_graph(seed, n=60):
    rng = np.random.default_rng(seed)
    return sparse.csr_array(rng.uniform(1, 9, (n, n)) * (rng.random((n, n)) < 2.5 / n))


def chosen_from(table, indices, targets):
    table = table if targets is None else table[:, np.array(targets, int)]
    return table if indices is None else table[np.array(indices, int)]


@given(SEEDS, METHODS, CHOSEN, CHOSEN, st.booleans())
def test_targets(place, seed, method, indices, targets, is_dense):
    graph = random_graph(seed)
    method = "elimination" if place.keywords and method == "D" else method
    results = pivotry.shortest_paths(
        place.put(graph.toarray()) if is_dense else graph,
        method,
        return_predecessors=True,
        indices=indices,
        targets=targets,
        **place.keywords,
    )
    expected = csgraph.dijkstra(graph, return_predecessors=True)
    for result, table in zip(results, expected, strict=True):
        found = place.get(result) if is_dense else result
        assert_allclose(found, chosen_from(table, indices, targets), strict=True)


@given(SEEDS, METHODS, st.booleans())
def test_prepared_graph_takes_new_weights(seed, method, directed):
    graph = random_graph(seed)
    prepared = pivotry.PreparedGraph(graph, method, directed)
    for _ in range(3):
        expected = csgraph.dijkstra(graph, directed, [4, 2])
        assert_allclose(prepared.shortest_paths([4, 2]), expected)
        assert_allclose(prepared.shortest_paths(4, targets=[9, 1]), expected[0, [9, 1]])
        graph = graph.copy()
        graph.data = np.floor(graph.data * 7 % 5)
        graph.eliminate_zeros()
        prepared.set_weights(graph)


def test_prepared_graph_refuses_a_new_edge_but_opens_a_closed_one():
    graph = sparse.csr_array(([1, np.inf], ([0, 1], [1, 2])), (3, 3))
    prepared = pivotry.PreparedGraph(graph, "elimination")
    with pytest.raises(ValueError, match="the edge from 2 to 0 is new"):
        prepared.set_weights([[0, 7, 0], [0, 0, 1], [1, 0, 0]])
    assert_array_equal(prepared.shortest_paths(0), [0, 1, np.inf])
    prepared.set_weights([[0, 7, 0], [0, 0, 1], [0, 0, 0]])
    assert_array_equal(prepared.shortest_paths(0), [0, 7, 8])


def test_a_file_takes_the_answer_whole_or_not_at_all(tmp_path):
    graph, path = random_graph(0), tmp_path / "d.npy"
    mapped = pivotry.shortest_paths(graph, indices=[3, 1], out=path)
    assert_allclose(mapped, csgraph.dijkstra(graph, indices=[3, 1]))
    with pytest.raises(pivotry.csgraph.NegativeCycleError):
        pivotry.shortest_paths(-graph, out=path)
    assert list(tmp_path.iterdir()) == [path]
    assert_array_equal(np.load(path), mapped)


@pytest.mark.parametrize("form", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("weight", ["weight", "km", None])
def test_networkx(form, weight):
    graph = form()
    graph.add_node("alone")
    graph.add_edges_from([("b", (1, 2), {"km": 4}), ("b", (1, 2), {"km": 9}), ((1, 2), 7)])
    graph.add_edge(7, "c", weight=0, km=2.5)
    lengths = dict(nx.all_pairs_dijkstra_path_length(graph, weight=weight))
    expected = [[lengths[u].get(v, np.inf) for v in graph] for u in graph]
    assert_array_equal(pivotry.shortest_paths(graph, weight=weight), expected)
    with pytest.raises(ValueError, match="no edge of the graph has the attribute 'kms'"):
        pivotry.shortest_paths(graph, weight="kms")
    for node in graph:
        row = pivotry.shortest_paths(graph, weight=weight, indices=node, targets=[7, (1, 2)])
        assert row.tolist() == [lengths[node].get(v, np.inf) for v in (7, (1, 2))]
    with pytest.raises(ValueError, match="which 0 is not"):
        pivotry.shortest_paths(graph, indices=0)


def test_new_weights_follow_networkxs_nodes():
    edges = [(2, 0, {"weight": 1}), (0, 1, {"weight": 10}), (2, 1, {"weight": 100})]
    prepared = pivotry.PreparedGraph(nx.Graph(edges))
    prepared.set_weights(nx.Graph(edges[::-1]))
    assert prepared.shortest_paths(2, targets=[0, 1, 2]).tolist() == [1, 11, 0]
    with pytest.raises(ValueError, match="the node 3 is new"):
        prepared.set_weights(nx.Graph([(0, 3)]))


def test_a_source_is_its_own_nearest():
    graph = sparse.csr_array(([0.0, 0.0], ([0, 1], [1, 0])))
    found = pivotry.csgraph.dijkstra(
        graph, indices=[0.0, 1.0], return_predecessors=True, min_only=True
    )
    assert [part.tolist() for part in found] == [[0, 0], [-9999, -9999], [0, 1]]


@given(SEEDS, st.booleans(), st.sampled_from([0, 6, np.inf]), st.booleans())
def test_dijkstra_has_scipys_options(seed, directed, limit, min_only):
    arguments = random_graph(seed), directed, [7, 3, 20], True, False, limit, min_only
    results = pivotry.csgraph.dijkstra(*arguments), csgraph.dijkstra(*arguments)
    for ours, theirs in zip(*results, strict=True):
        assert_allclose(ours, theirs, strict=True)


@pytest.mark.parametrize("name", ["shortest_path", "floyd_warshall", "johnson", "bellman_ford"])
def test_negative_edges_and_cycles(name):
    graph = sparse.triu(random_graph(1), 1, "csr")
    graph.data -= 4
    ours = getattr(pivotry.csgraph, name)
    assert_allclose(ours(graph), csgraph.floyd_warshall(graph))
    with pytest.raises(csgraph.NegativeCycleError):
        ours(graph, directed=False)


def test_isomap_unrolls_the_roll(capsys):
    runpy.run_path(EXAMPLES / "isomap.py", run_name="__main__")
    assert float(capsys.readouterr().out.split()[-1]) > 0.99


def test_the_travel_times_are_scipys():
    example = runpy.run_path(EXAMPLES / "travel_times.py")
    roads, depots, shops = example["make_town"](30)
    usual, rush_hour = example["tables_for"](roads, depots, shops)
    assert_allclose(usual, csgraph.dijkstra(roads, indices=depots)[:, shops])
    assert (rush_hour >= usual).all()
    assert rush_hour.mean() > usual.mean()
