target_sources(pivotry_library PRIVATE
  paths/arithmetic.cpp
  paths/floyd_warshall.cpp
  paths/negative_cycle.cpp
  paths/rounds.cpp)
