find_library(PIVOTRY_M4RI m4ri REQUIRED)

pivotry_add_test(gf2_tests
  checkpoint_test.cpp
  cpu_test.cpp
  driver_test.cpp
  elimination_test.cpp
  generator_test.cpp
  grid_test.cpp
  kernel_size_test.cpp
  nullspace_test.cpp
  oracle.cpp
  product_test.cpp
  wiedemann_test.cpp)
target_link_libraries(gf2_tests PRIVATE pivotry_test_inputs ${PIVOTRY_M4RI} hwy::hwy)
pivotry_hot_sources(oracle.cpp)
