# The header alone, as a user of C++17 compiles it: with nothing of the library's to link.
add_library(pivotry_tiny_runners STATIC host_runner.cpp)
set_target_properties(pivotry_tiny_runners PROPERTIES CXX_STANDARD 17 CUDA_STANDARD 17)
target_include_directories(pivotry_tiny_runners PRIVATE ..)
target_link_libraries(pivotry_tiny_runners PRIVATE pivotry::tiny)
target_compile_options(pivotry_tiny_runners PRIVATE ${test_optimization})
pivotry_warnings(pivotry_tiny_runners)

pivotry_add_test(tiny_tests
  accuracy_test.cpp
  assignment_test.cpp
  fixture.cpp
  holders_test.cpp
  scales_test.cpp
  status_test.cpp
  usual_path_test.cpp)
target_link_libraries(tiny_tests PRIVATE pivotry_tiny_runners pivotry_small_matrices)

if(PIVOTRY_WITH_CUDA)
  target_sources(pivotry_tiny_runners PRIVATE device_runner.cu)
  target_sources(tiny_tests PRIVATE device_holders_test.cu)
  add_test(NAME Tiny.StaysInRegisters COMMAND ${CMAKE_COMMAND}
    -DNVCC=${CMAKE_CUDA_COMPILER} -DSOURCE_DIR=${PROJECT_SOURCE_DIR}
    -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/stays_in_registers.cmake)
  # The test compiles it in its own way. This target only shows the file to the linter.
  add_library(pivotry_tiny_registers OBJECT EXCLUDE_FROM_ALL registers.cu)
  target_include_directories(pivotry_tiny_registers PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
endif()
