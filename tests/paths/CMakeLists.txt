pivotry_add_test(paths_tests
  calling_test.cpp
  cpu_test.cpp
  large_test.cpp
  plain_loop_test.cpp
  rounding_test.cpp
  verdict_test.cpp)
target_link_libraries(paths_tests PRIVATE hwy::hwy)

pivotry_add_test(search_tests
  check_paths_test.cpp
  dijkstra_test.cpp
  edge_proof_test.cpp
  elimination_test.cpp
  negative_cycle_test.cpp
  driver_test.cpp
  route_test.cpp
  tables_test.cpp)
target_link_libraries(search_tests PRIVATE hwy::hwy)
