"""The cases of dense_gpu_bench.cpp and dense_cpu_bench.cpp."""

from report.case import Bench, Case, Goal, Reading
from report.layout import Cell, Section, Table, duel_table


def inverse(device: str, dtype: str, n: int, *goals: Goal) -> Case:
    peer = "cuSOLVER" if device == "gpu" else "LAPACK"
    title = f"{device.upper()} `inv`, {dtype}, n = {n}"
    return Case(f"{device}/inv/{dtype}/{n}", title, peer, goals)


def factorizations(n: int) -> list[Case]:
    goals = (Goal(1, 1.5),)
    return [Case(f"gpu/slogdet/f64/{n}", f"`slogdet`, n = {n}", "cuSOLVER", goals)] + [
        Case(f"gpu/solve/f64/{n}x{count}", f"`solve`, n = {n}, {sides}", "cuSOLVER", goals)
        for count, sides in [(1, "1 column"), (64, "64 columns"), (n, f"{n} columns")]
    ]


INVERSES = [
    inverse("gpu", "f64", 256),
    inverse("gpu", "f64", 1023),
    inverse("gpu", "f64", 2000, Goal(1.5, 2.5)),
    inverse("gpu", "f64", 4096),
    inverse("gpu", "f64", 8192, Goal(1.8, 2.8)),
    inverse("gpu", "f64", 16384, Goal(1.7, 2.1)),
    inverse("gpu", "f32", 8192, Goal(1.5, 2.2)),
    inverse("gpu", "c64", 8192),
    inverse("gpu", "c128", 8192, Goal(1.5, 2.2)),
    inverse("cpu", "f64", 1000),
    inverse("cpu", "f64", 4000, Goal(1.1, 1.5)),
]

MEMORY = Case(
    "gpu/memory/f64/16384",
    "`inv`, f64, n = 16384",
    goals=(Goal(1.15, figure="ratio", at_most=True),),
    readings={"ratio": Reading("times_the_matrix", digits=4)},
    program=Bench(own_process=True),
)

SECTION = Section(
    "dense",
    "Dense matrices",
    [
        duel_table("inverses", "Inverse", INVERSES),
        duel_table("solves", "GPU, f64", factorizations(2000) + factorizations(8192)),
        Table(
            "dense-memory",
            ["Peak device memory", "Times the matrix"],
            [[MEMORY.title, Cell(MEMORY, "ratio")]],
        ),
    ],
)
