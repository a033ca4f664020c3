# The oracle and the matrices, which know nothing of the calls that they judge.
add_library(pivotry_small_matrices STATIC families.cpp oracle.cpp)
target_link_libraries(pivotry_small_matrices PUBLIC pivotry_test_support)
# Long double has range to spare, so its complex products need no library routine.
set_source_files_properties(families.cpp oracle.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fcx-limited-range")
pivotry_warnings(pivotry_small_matrices)

pivotry_add_test(batched_tests
  accuracy_test.cpp
  batch.cpp
  calling_test.cpp
  check_test.cpp
  corruption_test.cpp
  cpu_test.cpp
  fixture.cpp
  status_test.cpp)
target_link_libraries(batched_tests PRIVATE pivotry_small_matrices hwy::hwy)
if(PIVOTRY_WITH_CUDA)
  target_sources(batched_tests PRIVATE device_test.cpp)
  target_link_libraries(batched_tests PRIVATE CUDA::cudart_static)
endif()
