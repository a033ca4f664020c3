"""The cases of paths_gpu_bench.cpp and paths_cpu_bench.cpp."""

from collections.abc import Mapping

from report.case import ALONE, DUEL, Bench, Case, Goal, Reading
from report.layout import Cell, Section, Table, duel_table

RATES = {
    "rate": Reading("1e12_a_second"),
    "register_rate": Reading("registers_only"),
    "share_percent": Reading("1e12_a_second", per="registers_only", scale=100),
}


def within_ms(must: float, aim: float) -> Goal:
    return Goal(must, aim, "ours_ms", at_most=True)


def on_gpu(
    dtype: str, n: int, record: str, *goals: Goal, readings: Mapping[str, Reading] = DUEL
) -> Case:
    peer = "A launch per pivot" if "peer_ms" in readings else None
    title = f"GPU {dtype}, n = {n}, {record}"
    return Case(f"gpu/paths/{dtype}/{n}/{record}", title, peer, goals, readings)


def variant(name: str) -> Case:
    return Case(f"gpu/paths/{name}", name, readings=ALONE)


def memory(record: str) -> Case:
    return Case(
        f"gpu/paths/memory/i32/16384/{record}/narrow/skip",
        f"i32, n = 16384, {record}",
        goals=(Goal(10, figure="beyond_percent", at_most=True),),
        readings={"beyond_percent": Reading("percent_beyond")},
        program=Bench(own_process=True),
    )


def complete(dtype: str, record: str, *goals: Goal) -> Case:
    title = f"CPU {dtype}, n = 2000, {record}"
    return Case(f"cpu/floyd/{dtype}/{record}/2000", title, "SciPy", goals)


def real(graph: str, title: str, record: str) -> Case:
    return Case(f"cpu/auto/{graph}/{record}", f"CPU {title}, {record}", "SciPy", (Goal(1.5, 4),))


I32 = on_gpu("i32", 9000, "distances", within_ms(80, 52))
I32_PREDECESSORS = on_gpu("i32", 9000, "predecessors", within_ms(110, 65))
I32_LARGE = on_gpu("i32", 16384, "distances", Goal(75, 90, "share_percent"), readings=ALONE | RATES)
F64 = on_gpu("f64", 9000, "distances", Goal(60, 85, "share_percent"), readings=DUEL | RATES)
F64_PREDECESSORS = on_gpu("f64", 9000, "predecessors", readings=ALONE)

AGAINST_TEXTBOOK = [
    I32,
    I32_PREDECESSORS,
    on_gpu("f32", 9000, "distances", within_ms(80, 52)),
    on_gpu("f32", 9000, "predecessors", within_ms(200, 110)),
    *(on_gpu("f32", n, "via") for n in (9000, 5000, 1000)),
    F64,
]

AGAINST_REGISTERS = Table(
    "paths-rates",
    ["Complete graphs", "ms", "10¹² relaxations a second", "With registers only", "Share"],
    [
        [case.title, *(Cell(case, name) if name in case.readings else "" for name in ALONE | RATES)]
        for case in (I32_LARGE, F64, F64_PREDECESSORS)
    ],
)

SHORTCUTS = Table(
    "paths-shortcuts",
    ["A shortcut, on the GPU at n = 9000", "Off, ms", "On, ms"],
    [
        [
            title,
            Cell(off, "ours_ms"),
            Cell(variant(f"{off.name.removeprefix('gpu/paths/')}/{shortcut}"), "ours_ms"),
        ]
        for title, off, shortcut in [
            ("Narrowing, i32", I32, "narrow"),
            ("Narrowing, i32 with predecessors", I32_PREDECESSORS, "narrow"),
            ("Narrowing, i64", variant("i64/9000/distances"), "narrow"),
            (
                "Skipping, f32 in four components",
                variant("f32/9000/distances/4_components"),
                "skip",
            ),
        ]
    ],
)

MEMORY = Table(
    "paths-memory",
    ["Device memory, with default options", "Beyond the results"],
    [
        [case.title, Cell(case, "beyond_percent")]
        for case in map(memory, ["distances", "predecessors"])
    ],
)

ON_CPU = [
    complete("f32", "distances"),
    complete("f32", "predecessors", Goal(10, 20)),
    complete("i32", "predecessors"),
    complete("f64", "predecessors"),
    *(
        real(graph, title, record)
        for graph, title in [("rome99", "rome99"), ("openflights", "airline routes")]
        for record in ("distances", "predecessors")
    ),
]

SECTION = Section(
    "paths",
    "Shortest paths",
    [
        duel_table("paths-gpu", "Complete graphs", AGAINST_TEXTBOOK),
        AGAINST_REGISTERS,
        SHORTCUTS,
        MEMORY,
        duel_table("paths-cpu", "One thread", ON_CPU),
    ],
)
