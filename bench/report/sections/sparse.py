"""The cases of sparse_gpu_bench.cpp and the gf2_*_bench.cpp files, and whole null spaces."""

from report.case import QUOTED, Case, Reading, WholeNullspace, as_named
from report.layout import Cell, Section, Table, duel_table

METHODS = ["lanczos", "wiedemann"]
PATTERNS = {
    "even": "2,000,000 rows of 16 random columns",
    "skewed": "2,000,000 skewed rows, with a median of 5 and a mean of 16",
    "stencil": "A 27-point stencil of 1,331,000 rows",
}


def whole_process(millions: int, method: str, msieve_seconds: float) -> Case:
    return Case(
        f"gpu/nullspace/{millions}M/{method}",
        f"GPU {method.title()}, {millions},000,000 sets",
        "msieve",
        QUOTED,
        WholeNullspace(f"gf2/synthetic_{millions}M.mat", method, 1000 * msieve_seconds),
    )


def on_cpu(matrix: str, method: str, peer: str) -> Case:
    title = f"CPU {method.title()}, `{matrix}`"
    return Case(f"cpu/nullspace/{matrix}/{method}", title, peer, QUOTED)


def real_product(pattern: str, dtype: str) -> Case:
    return Case(
        f"sparse/gpu/{pattern}/{dtype}",
        f"GPU y = A·x, {pattern}, {dtype}",
        "cuSPARSE",
        as_named("call_ms", "speedup"),
    )


def on_ranks(device: str, method: str, ranks: int) -> Case:
    name = f"{device}/gf2/ranks/{method}/{ranks}"
    title = f"{method.title()}, {ranks} {'CPU ranks' if device == 'cpu' else 'ranks on one GPU'}"
    readings = {"ours_ms": Reading("real_time"), "peak_mb": Reading("peak_MB", digits=4)}
    if ranks == 1:
        return Case(name, title, readings=readings)
    readings |= {"speedup": Reading("speedup"), "received_mb": Reading("received_MB")}
    return Case(name, title, "One rank", readings)


def ranks_row(device: str, ranks: int) -> list[str | Cell]:
    row: list[str | Cell] = [f"{ranks} on {'the CPU' if device == 'cpu' else 'one GPU'}"]
    for case in (on_ranks(device, method, ranks) for method in METHODS):
        figures = ["ours_ms", "speedup", "received_mb", "peak_mb"]
        row += [Cell(case, figure) if figure in case.readings else "" for figure in figures]
    return row


WHOLE_PROCESSES = [
    whole_process(1, "lanczos", 39),
    whole_process(4, "lanczos", 440),
    whole_process(1, "wiedemann", 39),
]

ON_CPU = [
    on_cpu("msieve_c82", "lanczos", "msieve"),
    on_cpu("cado_c82", "lanczos", "msieve"),
    on_cpu("cado_c82", "wiedemann", "CADO-NFS 2.3"),
]

# A run is 100 pairs of products.
BIT_PRODUCTS = Case(
    "gpu/gf2/products/38000",
    "GPU A·X then Aᵀ·X",
    "A plain loop on one core",
    {name: Reading(name, scale=0.01) for name in ("ours_ms", "peer_ms")} | as_named("speedup"),
)

KERNELS = [
    Case("cpu/gf2/kernel/dense/20000x20000", "CPU kernel, dense 20,000²", "M4RI"),
    Case("cpu/gf2/kernel/dense/2000x4000", "CPU kernel, dense 2000 by 4000", "M4RI"),
    Case("cpu/gf2/kernel/ldpc/2000x4000", "CPU kernel, (3, 6) LDPC 2000 by 4000", "M4RI"),
    Case("gpu/gf2/kernel/dense/32768x32768", "GPU kernel, dense 32,768²", "M4RI"),
]

GENERATOR = Case(
    "cpu/gf2/generator/n256/1000000",
    "256 bits wide, all threads",
    readings=as_named("ours_ms", "growth"),
)

REAL_PRODUCTS = Table(
    "real-products",
    ["y = A·x", "f32: ms", "Speed-up", "f64: ms", "Speed-up"],
    [
        [title]
        + [
            Cell(real_product(pattern, dtype), figure)
            for dtype in ("f32", "f64")
            for figure in ("call_ms", "speedup")
        ]
        for pattern, title in PATTERNS.items()
    ],
)

RANK_HEADINGS = ["Speed-up", "MB received", "Peak, MB"]
RANKS = Table(
    "ranks",
    ["Ranks", "Lanczos: ms", *RANK_HEADINGS, "Wiedemann: ms", *RANK_HEADINGS],
    [ranks_row("cpu", ranks) for ranks in (1, 2, 4, 8, 16)]
    + [ranks_row("gpu", ranks) for ranks in (1, 2, 4)],
)

SECTION = Section(
    "sparse",
    "Sparse products and null spaces",
    [
        duel_table("nullspaces-gpu", "Whole process", WHOLE_PROCESSES, "s"),
        duel_table("nullspaces-cpu", "One thread", ON_CPU, "s"),
        Table(
            "generator",
            ["Block Wiedemann's generator", "1,000,000 sets, s", "Times as long as 250,000"],
            [[GENERATOR.title, Cell(GENERATOR, "ours_ms", "s"), Cell(GENERATOR, "growth")]],
        ),
        duel_table(
            "bit-products", "38,000 columns, a million entries, 64 bits", [BIT_PRODUCTS], "µs"
        ),
        REAL_PRODUCTS,
        duel_table("gf2-kernels", "One CPU thread, or the GPU", KERNELS, "ms"),
        RANKS,
    ],
)
