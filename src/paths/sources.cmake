target_sources(pivotry_library PRIVATE
  paths/arithmetic.cpp
  paths/floyd_warshall.cpp
  paths/rounds.cpp)
