# Compiles registers.cu, and reads from ptxas that nothing spills, and that the stack which the rare
# paths need is no larger than docs/tiny.md says.

execute_process(
  COMMAND ${NVCC} -std=c++17 -O3 -arch=sm_90 -cubin -Xptxas -v --Werror=all-warnings
          -I${SOURCE_DIR}/include -I${SOURCE_DIR}/tests ${SOURCE_DIR}/tests/tiny/registers.cu
          -o ${SCRATCH}/registers.cubin
  OUTPUT_VARIABLE report ERROR_VARIABLE report RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "nvcc failed:\n${report}")
endif()

string(REGEX MATCHALL "Compiling entry function" kernels "${report}")
string(REGEX MATCHALL "[0-9]+ bytes stack frame" frames "${report}")
list(LENGTH kernels kernel_count)
list(LENGTH frames frame_count)
if(kernel_count LESS 40 OR frame_count LESS kernel_count OR report MATCHES "[1-9][0-9]* bytes spill")
  message(FATAL_ERROR "Of ${kernel_count} kernels, some are missing or spill:\n${report}")
endif()
foreach(frame IN LISTS frames)
  string(REGEX MATCH "^[0-9]+" bytes "${frame}")
  if(bytes GREATER 3072)
    message(FATAL_ERROR "A kernel has ${frame}:\n${report}")
  endif()
endforeach()
message(STATUS "None of ${kernel_count} kernels spills")
