pivotry_add_test(lp_tests
  basis_form_test.cpp
  calling_test.cpp
  check_corruption_test.cpp
  check_test.cpp
  classics_test.cpp
  factors_test.cpp
  far_out_test.cpp
  fixture.cpp
  given_test.cpp
  known_answers_test.cpp
  known_sparse.cpp
  launch_test.cpp
  moving_test.cpp
  oracle.cpp
  oracle_test.cpp
  presolve_driver_test.cpp
  presolve_test.cpp
  real_data_test.cpp
  real_models.cpp
  shortcuts_test.cpp
  sparse_warm_start_test.cpp
  warm_start_test.cpp)
target_link_libraries(lp_tests PRIVATE pivotry_test_inputs pivotry_io hwy::hwy OpenMP::OpenMP_CXX)
target_compile_options(lp_tests PRIVATE -O1)
