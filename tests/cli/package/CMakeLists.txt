# A user's project: plain C++, with nothing of Pivotry's but the installed package.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)

find_package(pivotry 0.1 REQUIRED COMPONENTS io)
if(NOT EXPECTED_BLAS IN_LIST BLAS_LIBRARIES)
  message(FATAL_ERROR "The package found ${BLAS_LIBRARIES}, but was built with ${EXPECTED_BLAS}")
endif()

add_executable(user ../../../examples/use_library.cpp)
target_link_libraries(user PRIVATE pivotry::pivotry)
add_executable(from_files ../../../examples/from_files.cpp)
target_link_libraries(from_files PRIVATE pivotry::io)
