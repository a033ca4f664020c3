pivotry_add_test(core_tests architecture_test.cpp blas_test.cpp context_test.cpp
  control_group_test.cpp cost_model_test.cpp cublas_variables_test.cpp
  placement_test.cpp scalar_test.cpp transfer_test.cpp)
if(PIVOTRY_WITH_CUDA)
  target_sources(core_tests PRIVATE launch_test.cu)
endif()

# OpenMP reads its limit only as it loads.
add_test(NAME Blas.UnderAThreadLimit COMMAND core_tests --gtest_filter=Blas.*)
set_tests_properties(Blas.UnderAThreadLimit PROPERTIES ENVIRONMENT OMP_THREAD_LIMIT=2 TIMEOUT 300)

# Without the tests' main(), which would hide a slow BLAS by starting the program again.
add_executable(slow_blas_test slow_blas_test.cpp)
target_link_libraries(slow_blas_test PRIVATE pivotry::pivotry pivotry_private GTest::gtest_main)
pivotry_warnings(slow_blas_test)
add_test(NAME SlowBlas.IsCuredBeforeMain COMMAND slow_blas_test)
# The second variable keeps an OpenBLAS with a pool from starting threads, which would bar the cure.
set_tests_properties(SlowBlas.IsCuredBeforeMain PROPERTIES
  ENVIRONMENT "OPENBLAS_CORETYPE=Prescott;OPENBLAS_NUM_THREADS=1")
