pivotry_add_test(core_tests context_test.cpp scalar_test.cpp)
if(PIVOTRY_WITH_CUDA)
  target_sources(core_tests PRIVATE launch_test.cu)
endif()
