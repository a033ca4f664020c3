# Decides whether the GPU back end is built (PIVOTRY_WITH_CUDA), and for which architectures.

set(PIVOTRY_WITH_CUDA OFF)
if(PIVOTRY_CUDA STREQUAL "AUTO")
  # The toolkit's installer does not put nvcc on the path.
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    find_program(nvcc nvcc PATHS /usr/local/cuda/bin NO_CACHE)
    if(nvcc)
      set(ENV{CUDACXX} ${nvcc})
    endif()
  endif()
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(PIVOTRY_WITH_CUDA ON)
  endif()
elseif(PIVOTRY_CUDA)
  set(PIVOTRY_WITH_CUDA ON)
endif()

if(NOT PIVOTRY_WITH_CUDA)
  message(STATUS "Pivotry: building for the CPU only")
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # This machine's GPUs, or Hopper where it has none.
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE report RESULT_VARIABLE failed ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" architectures "${report}")
  if(failed OR NOT architectures)
    set(architectures 9.0)
  endif()
  list(TRANSFORM architectures REPLACE "\\." "")
  list(REMOVE_DUPLICATES architectures)
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "GPU architectures to compile for")
endif()

enable_language(CUDA)
find_package(CUDAToolkit 12.1 REQUIRED)
# CMake 3.25.1 does not know that nvcc has C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
message(STATUS "Pivotry: building for the CPU and for CUDA architectures ${CMAKE_CUDA_ARCHITECTURES}")
