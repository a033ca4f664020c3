find_package(LAPACK REQUIRED)

pivotry_add_test(dense_tests
  blocking_test.cpp
  calling_test.cpp
  check_test.cpp
  cholesky_test.cpp
  cpu_test.cpp
  invert_test.cpp
  large_test.cpp
  leaf_test.cpp
  lu_test.cpp
  real_data_test.cpp
  short_of_memory_test.cpp)
target_link_libraries(dense_tests PRIVATE pivotry_io LAPACK::LAPACK hwy::hwy)
if(PIVOTRY_WITH_CUDA)
  target_sources(dense_tests PRIVATE emulation_test.cpp split_product_test.cpp)
  target_link_libraries(dense_tests PRIVATE CUDA::cudart_static)
endif()
