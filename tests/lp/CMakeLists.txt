pivotry_add_test(lp_tests
  check_corruption_test.cpp
  check_test.cpp
  given_test.cpp
  known.cpp
  program.cpp)
target_compile_options(lp_tests PRIVATE -O1)
