find_package(GTest REQUIRED)
include(GoogleTest)

add_library(pivotry_test_support STATIC
  support/data.cpp support/environment.cpp support/main.cpp)
target_include_directories(pivotry_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(pivotry_test_support PRIVATE PIVOTRY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(pivotry_test_support PUBLIC pivotry::pivotry pivotry_private GTest::gmock)
pivotry_warnings(pivotry_test_support)

# Seeded problems that several of the test programs use.
add_library(pivotry_test_inputs STATIC gf2/matrices.cpp lp/known.cpp lp/owned_program.cpp)
target_link_libraries(pivotry_test_inputs PUBLIC pivotry_test_support PRIVATE OpenMP::OpenMP_CXX)
pivotry_warnings(pivotry_test_inputs)

# pivotry_add_test(<name> <sources>...) builds tests/<name> and gives each of its tests to CTest.
function(pivotry_add_test name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name} PRIVATE pivotry_test_support)
  pivotry_warnings(${name})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

add_subdirectory(core)
add_subdirectory(dense)
add_subdirectory(batched)
add_subdirectory(tiny)
add_subdirectory(paths)
add_subdirectory(gf2)
add_subdirectory(sparse)
add_subdirectory(lp)
add_subdirectory(io)
add_subdirectory(cli)
add_subdirectory(faults)
add_subdirectory(fuzz)
