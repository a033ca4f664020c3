"""The readers, on files that SciPy wrote and on real ones."""

import csv
import gzip
import lzma
import os
import signal
import threading

import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse import csgraph

import pivotry
from pivotry import io

READERS = [io.read_matrix, io.read_sparse, io.read_graph, io.read_lp]


@pytest.mark.parametrize("shape", [(3,), (3, 4), (2, 3, 3)])
@pytest.mark.parametrize("dtype", ["f4", "c16"])
@pytest.mark.parametrize("order", "CF")
def test_npy(tmp_path, rng, shape, dtype, order):
    a = rng.normal(size=shape).astype(dtype, order=order)
    np.save(tmp_path / "a.npy", a)
    assert_array_equal(io.read_matrix(tmp_path / "a.npy"), a, strict=True)


def test_text(tmp_path, rng):
    a = rng.integers(-4, 5, (5, 7)) * (rng.random((5, 7)) < 0.5)
    np.savetxt(tmp_path / "é.csv.gz", a / 8, delimiter=",")
    assert_array_equal(io.read_matrix(str(tmp_path / "é.csv.gz")), a / 8)
    scipy.io.mmwrite(tmp_path / "a.mtx", sparse.coo_array(a))
    assert_array_equal(io.read_matrix(tmp_path / "a.mtx"), a)
    assert_array_equal(io.read_sparse(tmp_path / "a.mtx").toarray(), a)
    assert_array_equal(io.read_sparse(tmp_path / "a.mtx", gf2=True).toarray() % 2, a % 2)


def test_the_header_of_pandas_needs_a_keyword(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("0,1\n0.5,2\n3,4\n")
    with pytest.raises(ValueError, match=r"pandas.*in Python: header= header=False"):
        io.read_matrix(path)
    assert_array_equal(io.read_matrix(path, header=True), [[0.5, 2], [3, 4]])
    assert_array_equal(io.read_matrix(path, header=False), [[0, 1], [0.5, 2], [3, 4]])
    path.write_text("0,1\n0.5,2\n")
    assert_array_equal(io.read_matrix(path), [[0, 1], [0.5, 2]])


def test_the_keywords_of_tables(tmp_path):
    path = tmp_path / "roads.txt"
    path.write_text('!old\nnr:"nach, hin":von:weg\n1:NA:Köln:1.200,5\n', encoding="utf-16-le")
    keywords = {"encoding": "utf-16-le", "delimiter": ":", "decimal": ",", "comment": "!"}
    weights, labels = io.read_graph(path, columns=["von", "nach, hin", 4], keep_na=True, **keywords)
    assert labels == ["Köln", "NA"]
    assert_array_equal(weights.toarray(), [[0, 1200.5], [0, 0]])
    with pytest.raises(ValueError, match="expected one of"):
        io.read_matrix(path, format="xls")


def ordinary_calls(data):
    with data("ordinary/expected.csv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table):
            call, *options = row["arguments"].split(" --")
            keywords = {}
            for option in options:
                name, _, value = option.partition(" ")
                keywords[name.replace("-", "_")] = value or True
            job, *names = call.split()
            if "memory_limit" not in keywords:
                yield job, [data(f"ordinary/{name}") for name in names], keywords, row


def facts_of(job, files, keywords):
    if job == "solve":
        return {"x": np.linalg.solve(*io.read_system(*files)).ravel()}
    if job == "det":
        return {"det": np.linalg.det(io.read_matrix(*files))}
    if job == "lp":
        model = io.read_lp(*files, **keywords)
        return {"objective": pivotry.lp.solve(model).objective, "columns": len(model.costs)}
    ends = [keywords.pop(end) for end in ("from", "to") if end in keywords]
    weights, labels = io.read_graph(*files, **keywords)
    distances = csgraph.dijkstra(weights)
    finite = distances[np.isfinite(distances)]
    facts = {"vertices": len(labels), "distance_sum": finite.sum(), "diameter": finite.max()}
    return facts | {"distance": distances[tuple(labels.index(end) for end in ends)]}


def test_ordinary_files(data):
    for job, files, keywords, row in ordinary_calls(data):
        try:
            facts = facts_of(job, files, keywords)
        except ValueError as error:
            facts = str(error)
        if isinstance(facts, str) or not row["right"]:
            assert row["may_refuse"], facts
            assert isinstance(facts, str), row
            assert row["may_refuse"] in facts
            continue
        for key, value in (fact.split("=") for fact in row["right"].split()):
            assert_allclose(facts[key], np.array(value.split(";"), float), err_msg=str(row))


@pytest.mark.parametrize("read", READERS)
def test_ctrl_c_ends_a_reader(tmp_path, read):
    os.mkfifo(tmp_path / "silent")
    timer = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        read(tmp_path / "silent")
    timer.join()


def test_a_graph_keeps_zeros_and_the_lightest_edges(tmp_path):
    path = tmp_path / "roads.csv"
    path.write_text("from,to,km,toll\nÅs,b,2.5,9\nÅs,b,1.5,9\nb,c,0,1\n", encoding="utf-8")
    weights, labels = io.read_graph(path, weight_column="km")
    assert labels == ["Ås", "b", "c"]
    assert_array_equal(csgraph.dijkstra(weights)[[0, 2]], [[0, 1.5, 1.5], [np.inf, np.inf, 0]])
    both_ways = io.read_graph(path, weight_column=4, undirected=True).weights
    assert_array_equal(pivotry.shortest_paths(both_ways)[2], [10, 1, 0])


def test_a_model_keeps_its_names_and_is_relaxed_only_on_request(tmp_path):
    text = "max\n 3 x + 2 y + 1\nst\n cap: x + y <= 4\nbounds\n x <= 1\ngeneral\n y\nend\n"
    (tmp_path / "m.lp.gz").write_bytes(gzip.compress(text.encode()))
    with pytest.raises(ValueError, match="in Python: relax="):
        io.read_lp(tmp_path / "m.lp.gz")
    model = io.read_lp(tmp_path / "m.lp.gz", relax=True)
    assert (model.column_names, model.row_names) == (["x", "y"], ["cap"])
    assert pivotry.lp.solve(model).objective == pytest.approx(10)


@pytest.mark.parametrize("read", READERS)
def test_bad_files(tmp_path, read):
    with pytest.raises(FileNotFoundError):
        read(tmp_path / "missing")
    with pytest.raises(IsADirectoryError):
        read(tmp_path)
    (tmp_path / "bad.mtx").write_bytes(
        b"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 \xff 1\n"
    )
    with pytest.raises(ValueError, match=r"bad\.mtx"):
        read(tmp_path / "bad.mtx")


def test_real_roads(data):
    weights = io.read_graph(data("graphs/rome99.gr")).weights
    expected = csgraph.dijkstra(weights, indices=[0, 99, 3000])
    assert_allclose(pivotry.shortest_paths(weights)[[0, 99, 3000]], expected)


@pytest.mark.parametrize("name", ["msieve_c30.mat", "cado_c30.sparse.bin"])
def test_real_factorizations(data, tmp_path, name):
    (tmp_path / name).write_bytes(lzma.decompress(data(f"gf2/{name}.xz").read_bytes()))
    a = io.read_sparse(tmp_path / name)
    a = a.T if name.startswith("cado") else a
    x, _ = pivotry.gf2.nullspace(a, return_size=True)
    assert x.shape[1] == 64
    assert x.any(axis=0).all()
    assert not (a @ x % 2).any()


@pytest.mark.parametrize("name", ["afiro", "boeing1", "capri"])
def test_real_models(data, name):
    with data("lp/netlib/expected.csv").open() as table:
        (row,) = (row for row in csv.DictReader(table) if name in next(iter(row.values())))
    solution = pivotry.lp.solve(io.read_lp(data(f"lp/netlib/{name}.mps.gz")))
    assert solution.objective == pytest.approx(float(row["objective"]), rel=1e-8)


def test_a_solution_of_a_model_without_names_reads_back_with_the_same_bits(rng, tmp_path):
    model = pivotry.lp.Model(-rng.random(6), rng.random((4, 6)), row_upper=1)
    best = pivotry.lp.solve(model)
    io.write_solution(tmp_path / "best.json.gz", model, best)
    again = io.read_solution(tmp_path / "best.json.gz", model)
    assert (again.status, again.objective, again.farkas) == ("optimal", best.objective, None)
    for name in ("x", "activities", "duals", "reduced_costs"):
        assert_array_equal(getattr(again, name), getattr(best, name))
    assert_array_equal(again.basis.columns, best.basis.columns)

    wider = pivotry.lp.Model(
        np.append(model.costs, 1), np.c_[model.matrix, np.ones(4)], row_upper=1
    )
    start = io.read_basis(tmp_path / "best.json.gz", wider)
    assert pivotry.lp.solve(wider, start=start).iterations == 0
    with pytest.raises(ValueError, match="lacks the model's 'x7'"):
        io.read_solution(tmp_path / "best.json.gz", wider)


def test_a_solution_at_a_limit_goes_beside_a_proved_one(rng, tmp_path):
    model = pivotry.lp.Model(-rng.random(60), rng.random((40, 60)), row_upper=1)
    path = io.write_solution(tmp_path / "best.json", model, pivotry.lp.solve(model))
    with pytest.warns(RuntimeWarning, match="holds a proved answer"):
        beside = io.write_solution(path, model, pivotry.lp.solve(model, iteration_limit=1))
    assert (path, beside) == (tmp_path / "best.json", tmp_path / "best.limit.json")
    assert pivotry.lp.check(model, io.read_solution(path, model))
    assert io.read_solution(beside, model).status == "limit"


def test_a_solution_that_does_not_fit_is_not_written(tmp_path):
    model = pivotry.lp.Model([1, 1], [[1, 1]], row_lower=1)
    path = tmp_path / "claim.json"
    with pytest.raises(ValueError, match="3 entries"):
        io.write_solution(path, model, pivotry.lp.Solution("optimal", x=[1, 0, 0], duals=[1]))
    with pytest.raises(ValueError, match="only a solution"):
        io.write_solution(path, model, pivotry.lp.Solution("check_failed"))
    model.column_names = ["a", "a"]
    with pytest.raises(ValueError, match="2 distinct names"):
        io.write_solution(path, model, pivotry.lp.solve(model))
    assert not path.exists()

    model.column_names = None
    io.write_solution(path, model, pivotry.lp.Solution("optimal", x=[1, 0], duals=[1]))
    assert io.read_solution(path, model).basis is None
