# Compiles registers.cu, and reads from ptxas that no kernel has a stack frame or spills.

execute_process(
  COMMAND ${NVCC} -std=c++17 -O3 -arch=sm_90 -cubin -Xptxas -v --Werror=all-warnings
          -I${SOURCE_DIR}/include -I${SOURCE_DIR}/tests ${SOURCE_DIR}/tests/tiny/registers.cu
          -o ${SCRATCH}/registers.cubin
  OUTPUT_VARIABLE report ERROR_VARIABLE report RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "nvcc failed:\n${report}")
endif()

string(REGEX MATCHALL "Compiling entry function" kernels "${report}")
string(REGEX MATCHALL " 0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads" clean "${report}")
list(LENGTH kernels kernel_count)
list(LENGTH clean clean_count)
if(kernel_count LESS 35 OR NOT clean_count EQUAL kernel_count)
  message(FATAL_ERROR "${clean_count} of ${kernel_count} kernels stay in registers:\n${report}")
endif()
message(STATUS "All ${kernel_count} kernels stay in registers")
