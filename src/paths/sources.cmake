target_sources(pivotry_library PRIVATE
  paths/arithmetic.cpp
  paths/cpu/kernels.cpp
  paths/cpu/settle.cpp
  paths/cpu/steps.cpp
  paths/floyd_warshall.cpp
  paths/negative_cycle.cpp
  paths/rounds.cpp)
# Lets g++ vectorise loops that choose between floating-point values. It changes no result.
set_source_files_properties(paths/cpu/kernels.cpp paths/cpu/settle.cpp paths/cpu/steps.cpp
  PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
