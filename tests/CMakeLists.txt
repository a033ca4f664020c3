find_package(GTest REQUIRED)
include(GoogleTest)
# The test programs and their libraries share a precompiled header, so they need the same flags.
unset(CMAKE_POSITION_INDEPENDENT_CODE)

add_library(pivotry_test_support STATIC
  support/data.cpp support/environment.cpp support/main.cpp)
target_include_directories(pivotry_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
set_source_files_properties(support/data.cpp PROPERTIES
  COMPILE_DEFINITIONS PIVOTRY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(pivotry_test_support PUBLIC pivotry::pivotry pivotry_private GTest::gmock
                                                  OpenMP::OpenMP_CXX)
# The tests spend their time in the library, and compile several times faster so. With the
# sanitizers even -O1 triples the time to compile them, which is far more than it saves.
set(test_optimization $<$<COMPILE_LANGUAGE:CXX>:$<IF:$<BOOL:${PIVOTRY_SANITIZE}>,-O0,-O1>>)
target_compile_options(pivotry_test_support PUBLIC ${test_optimization})
pivotry_precompile(pivotry_test_support <filesystem> <random> <gmock/gmock.h> <gtest/gtest.h>)
pivotry_warnings(pivotry_test_support)

# pivotry_test_settings(<target>) gives it the warnings and that precompiled header.
function(pivotry_test_settings target)
  pivotry_warnings(${target})
  if(PIVOTRY_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM pivotry_test_support)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fpch-preprocess>")
  endif()
endfunction()

# pivotry_hot_sources(<source>...) keeps those with hot loops optimised under the sanitizers.
function(pivotry_hot_sources)
  if(PIVOTRY_SANITIZE)
    pivotry_source_options(-O1 ${ARGN})
  endif()
endfunction()

# Seeded problems that several of the test programs use.
add_library(pivotry_test_inputs STATIC gf2/matrices.cpp lp/known.cpp lp/owned_program.cpp)
target_link_libraries(pivotry_test_inputs PUBLIC pivotry_test_support)
pivotry_test_settings(pivotry_test_inputs)
pivotry_hot_sources(gf2/matrices.cpp)

# pivotry_add_test(<name> <sources>...) builds tests/<name> and gives each of its tests to CTest.
function(pivotry_add_test name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name} PRIVATE pivotry_test_support)
  pivotry_test_settings(${name})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

add_subdirectory(core)
add_subdirectory(dense)
add_subdirectory(batched)
add_subdirectory(stack)
add_subdirectory(tiny)
add_subdirectory(paths)
add_subdirectory(gf2)
add_subdirectory(sparse)
add_subdirectory(ordering)
add_subdirectory(lp)
add_subdirectory(io)
add_subdirectory(cli)
add_subdirectory(faults)
add_subdirectory(fuzz)
