target_sources(pivotry_library PRIVATE
  paths/arithmetic.cpp
  paths/check_paths.cpp
  paths/cpu/kernels.cpp
  paths/cpu/settle.cpp
  paths/cpu/steps.cpp
  paths/dijkstra.cpp
  paths/floyd_warshall.cpp
  paths/host_job.cpp
  paths/negative_cycle.cpp
  paths/rounds.cpp
  paths/route.cpp)
# Lets g++ vectorise loops that choose between floating-point values. It changes no result.
set_source_files_properties(paths/cpu/kernels.cpp paths/cpu/settle.cpp paths/cpu/steps.cpp
  PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
