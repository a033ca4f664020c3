"""Each of the five jobs, on the GPU if there is one."""

import numpy as np
import scipy.sparse

import pivotry

device = "cuda" if pivotry.cuda_device_count() else "cpu"
rng = np.random.default_rng(1)

a = rng.normal(size=(500, 500))
x = pivotry.inv(a, device=device)
print("inverse:", np.allclose(x @ a, np.eye(500)))

rotations = np.linalg.qr(rng.normal(size=(1000, 5, 5)) + 1j * rng.normal(size=(1000, 5, 5))).Q
print("determinants:", np.allclose(abs(pivotry.det(rotations, device=device)), 1))

ring = scipy.sparse.csr_array(np.roll(np.eye(100), 1, axis=1))
print("longest path:", pivotry.shortest_paths(ring, device=device).max())

# The exponents of 2, 3, 5 and 7 in 6, 14, 10 and 15. Those that are picked multiply to a square.
exponents = scipy.sparse.csr_array([[1, 1, 1, 0], [1, 0, 0, 1], [0, 0, 1, 1], [0, 1, 0, 0]])
picked = pivotry.gf2.nullspace(exponents, device=device)[:, 0] == 1
print("square:", np.array([6, 14, 10, 15])[picked].prod())

best = pivotry.linprog([-3, -2], A_ub=[[1, 1], [1, 0]], b_ub=[4, 1], device=device)
print("optimum:", best.fun)
