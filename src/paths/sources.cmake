target_sources(pivotry_library PRIVATE
  paths/arithmetic.cpp
  paths/check_paths.cpp
  paths/dijkstra.cpp
  paths/floyd_warshall.cpp
  paths/host_job.cpp
  paths/negative_cycle.cpp
  paths/rounds.cpp
  paths/route.cpp)
