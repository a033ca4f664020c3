# The linker sends the product's calls to stand-ins that can fail, so the product needs no hooks.
add_library(pivotry_faults OBJECT failing_host.cpp fault.cpp)
target_include_directories(pivotry_faults PUBLIC ..)
target_link_libraries(pivotry_faults PUBLIC pivotry::pivotry)
target_link_options(pivotry_faults INTERFACE
  LINKER:--wrap=mmap,--wrap=write,--wrap=fsync,--wrap=rename)
pivotry_warnings(pivotry_faults)

pivotry_add_test(fault_tests
  command_test.cpp
  jobs.cpp
  library_test.cpp
  threads_test.cpp)
target_link_libraries(fault_tests PRIVATE
  pivotry_faults pivotry_test_inputs pivotry_test_workspace)
if(PIVOTRY_WITH_CUDA)
  target_sources(fault_tests PRIVATE current_context_test.cpp failing_gpu.cpp unfit_gpu_test.cpp)
  target_link_libraries(fault_tests PRIVATE CUDA::cudart_static)
  target_link_options(fault_tests PRIVATE
    LINKER:--wrap=cudaMallocFromPoolAsync,--wrap=cudaMallocHost
    LINKER:--wrap=cudaLaunchKernelExC,--wrap=cudaMemcpyAsync
    LINKER:--wrap=cudaFuncGetAttributes,--wrap=cudaDeviceGetAttribute,--wrap=dlopen)
endif()

add_executable(pivotry_with_faults plan_from_environment.cpp $<TARGET_OBJECTS:pivotry_cli>)
target_link_libraries(pivotry_with_faults PRIVATE
  pivotry_faults $<TARGET_PROPERTY:pivotry_cli,LINK_LIBRARIES>)
target_link_options(pivotry_with_faults PRIVATE LINKER:--wrap=open)
set_target_properties(pivotry_with_faults PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
pivotry_warnings(pivotry_with_faults)
add_dependencies(fault_tests pivotry_cli pivotry_with_faults)
