# tests/cli runs these.

add_executable(use_library use_library.cpp)
target_link_libraries(use_library PRIVATE pivotry::pivotry)
pivotry_warnings(use_library)

add_executable(from_files from_files.cpp)
target_link_libraries(from_files PRIVATE pivotry::io)
pivotry_warnings(from_files)

add_executable(factor factor.cpp)
target_link_libraries(factor PRIVATE pivotry::pivotry)
pivotry_warnings(factor)

if(PIVOTRY_WITH_CUDA)
  add_executable(gauss_jordan gauss_jordan.cu)
  pivotry_warnings(gauss_jordan)

  add_executable(average_determinant average_determinant.cu)
  target_link_libraries(average_determinant PRIVATE pivotry::tiny)
  pivotry_warnings(average_determinant)
endif()
