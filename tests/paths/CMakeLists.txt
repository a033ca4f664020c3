pivotry_add_test(paths_tests
  calling_test.cpp
  cpu_test.cpp
  large_test.cpp
  plain_loop_test.cpp
  verdict_test.cpp)
target_link_libraries(paths_tests PRIVATE hwy::hwy OpenMP::OpenMP_CXX)
target_compile_options(paths_tests PRIVATE -O1)

pivotry_add_test(search_tests
  check_paths_test.cpp
  dijkstra_test.cpp
  negative_cycle_test.cpp
  route_test.cpp)
target_compile_options(search_tests PRIVATE -O1)
