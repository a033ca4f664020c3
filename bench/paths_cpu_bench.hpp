// Shortest paths on the CPU, against SciPy.
#pragma once

namespace pivotry::bench {

void add_paths_cpu_cases();

}  // namespace pivotry::bench
