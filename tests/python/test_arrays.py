"""What may be passed as an array, and what comes back."""

import tracemalloc

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal

import pivotry

A = np.array([[4.0, 7, 1], [2, 6, 0], [1, 0, 3]])


def unaligned(a):
    moved = np.zeros(a.nbytes + 1, np.uint8)[1:].view(a.dtype).reshape(a.shape)
    moved[...] = a
    return moved


class OnlyDLPack:
    def __init__(self, a):
        self.a = a

    def __dlpack__(self, **keywords):
        return self.a.__dlpack__(**keywords)

    def __dlpack_device__(self):
        return self.a.__dlpack_device__()


def test_any_host_array_with_dlpack():
    assert_allclose(pivotry.inv(OnlyDLPack(A)), np.linalg.inv(A))


def read_only(a):
    a = a.copy()
    a.flags.writeable = False
    return a


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        lambda a: tuple(map(tuple, a.astype(int))),
        lambda a: a.astype(">f8"),
        lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
        lambda a: np.pad(a, 2)[2:-2, 2:-2],
        np.asfortranarray,
        memoryview,
        read_only,
        unaligned,
    ],
)
def test_numpy_forms(form):
    given = form(A.copy())
    assert_allclose(pivotry.inv(given), np.linalg.inv(A))
    assert_allclose(pivotry.det(given), np.linalg.det(A))
    assert_allclose(pivotry.solve(given, given), np.eye(3), atol=1e-14)
    assert_allclose(pivotry.sparse.Matrix(given) @ given, A @ A)
    assert_array_equal(pivotry.shortest_paths(given), [[0, 7, 1], [2, 0, 3], [1, 8, 0]])
    assert pivotry.linprog([-1, 0, 0], given, [4, 4, 4]).fun == pytest.approx(-1)
    assert_array_equal(given, A)


def test_a_broadcast_or_read_only_array_is_never_overwritten():
    for a in (np.broadcast_to(A, (2, 3, 3)), read_only(A)):
        assert_allclose(pivotry.inv(a, overwrite_a=True), np.linalg.inv(a))
        pivotry.solve(2 * A, a, overwrite_b=True)
        assert (a == A).all()


def test_booleans_and_scalars():
    assert pivotry.inv(np.eye(2, dtype=bool)).dtype == np.float64
    assert type(pivotry.det(A)) is np.float64
    assert type(pivotry.slogdet(A.astype("c8")).logabsdet) is np.float32


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_a_numpy_matrix_stays_one():
    assert_allclose(pivotry.inv(np.matrix(A)) * np.matrix(A), np.eye(3), atol=1e-14)


@pytest.mark.parametrize("dtype", ["f2", "g", "U1", "O", "M8[s]"])
def test_other_types_are_refused(dtype):
    with pytest.raises(TypeError, match="unsupported"):
        pivotry.inv(A.astype(int).astype(dtype))


def test_hidden_entries_are_refused():
    with pytest.raises(ValueError, match="masked"):
        pivotry.inv(np.ma.masked_equal(A, 7))
    with pytest.raises(TypeError, match="toarray"):
        pivotry.inv(scipy.sparse.csr_array(A))


@pytest.mark.parametrize("form", [np.asarray, read_only, lambda a: a.swapaxes(1, 2)])
def test_a_packed_stack_is_not_copied(form):
    a = form(np.tile(A, (50_000, 1, 1)))
    tracemalloc.start()
    pivotry.det(a)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < a.nbytes / 4


def test_host_operands_follow_the_others(place):
    x = pivotry.solve(place.put(A), [1, 2, 3], **place.keywords)
    assert_allclose(place.get(x), np.linalg.solve(A, [1, 2, 3]))
    x = pivotry.solve(read_only(A)[::-1], place.put([3, 2, 1]), **place.keywords)
    assert_allclose(place.get(x), np.linalg.solve(A, [1, 2, 3]))


def test_lazy_conjugates_and_negations(torch_place):
    z = A + 1j * A.T[::-1]
    tensor = torch_place.put(z)
    for view, meant in [(tensor.conj(), z.conj()), (tensor.mH, z.conj().T)]:
        assert_allclose(torch_place.get(pivotry.inv(view)), np.linalg.inv(meant))
        assert_allclose(torch_place.get(pivotry.det(view)), np.linalg.det(meant))
    negated = torch_place.put([[2j]]).conj().imag
    assert torch_place.get(pivotry.det(negated)) == -2


@pytest.mark.filterwarnings("ignore::DeprecationWarning:torch")
def test_a_gradient_is_not_dropped_silently(torch_place):
    tensor = torch_place.put(A).requires_grad_()
    with pytest.raises(ValueError, match="detach"):
        pivotry.shortest_paths(tensor)
    forward_ad = torch_place.xp.autograd.forward_ad
    with forward_ad.dual_level(), pytest.raises(ValueError, match="primal"):
        pivotry.rcond(forward_ad.make_dual(tensor.detach(), tensor.detach()))
    with torch_place.xp.no_grad():
        assert_allclose(torch_place.get(pivotry.inv(tensor)), np.linalg.inv(A))


def test_autograd_sees_an_overwritten_tensor(torch_place):
    for overwrite in (
        lambda a: pivotry.inv(a, overwrite_a=True),
        lambda a: pivotry.solve(A, a, overwrite_b=True),
        lambda a: pivotry.shortest_paths(a, overwrite=True),
    ):
        a = torch_place.put(A)
        loss = (torch_place.put(A).requires_grad_() * a).sum()
        overwrite(a)
        with pytest.raises(RuntimeError, match="modified"):
            loss.backward()


def test_other_tensors_are_refused(torch_place):
    tensor = torch_place.put(A)
    for other in (tensor.half(), tensor.bfloat16(), tensor.to("meta"), tensor.to_sparse()):
        with pytest.raises(TypeError):
            pivotry.inv(other)


def test_sparse_matrices_of_other_libraries(place):
    if place.library == "numpy":
        graph = scipy.sparse.lil_array(A)
    elif place.library == "torch":
        graph = place.put(A).to_sparse()
    else:
        graph = pytest.importorskip("cupyx.scipy.sparse").csr_matrix(place.put(A))
    distances = pivotry.shortest_paths(graph, **place.keywords)
    assert_array_equal(place.get(distances), pivotry.shortest_paths(A))
    assert_allclose(pivotry.sparse.Matrix(graph) @ A, A @ A)
    assert_allclose(place.get(pivotry.linprog([-1, 0, 0], graph, [4, 4, 4]).x), [1, 0, 0])


@pytest.mark.parametrize("device", ["gpu", "cuda:", "cuda:-1", 0])
def test_a_bad_device_is_refused(device):
    with pytest.raises(ValueError, match="device must be"):
        pivotry.inv(A, device=device)


def test_a_missing_gpu_is_an_error():
    with pytest.raises(pivotry.DeviceError, match="cannot use cuda:99"):
        pivotry.inv(A, device="cuda:99")
    assert_allclose(pivotry.inv(A, device="cpu"), np.linalg.inv(A))


def test_gpu_arrays_run_where_they_are(gpu_place):
    a = gpu_place.put(A)
    assert_allclose(gpu_place.get(pivotry.inv(a, device=a.device)), np.linalg.inv(A))
    assert_allclose(pivotry.inv(A, device=a.device), np.linalg.inv(A))
    with pytest.raises(ValueError, match="move them first"):
        pivotry.inv(a, device="cpu")
