# In a wheel the module and the command share one copy.
set(linkage STATIC)
if(PIVOTRY_BUILD_PYTHON)
  set(linkage SHARED)
endif()

add_library(pivotry_library ${linkage})
foreach(folder IN ITEMS batched core cuda dense gf2 lp ordering paths sparse stack)
  include(${folder}/sources.cmake)
endforeach()
add_library(pivotry::pivotry ALIAS pivotry_library)
set_target_properties(pivotry_library PROPERTIES OUTPUT_NAME pivotry EXPORT_NAME pivotry
                                                 DEFINE_SYMBOL "")
target_compile_features(pivotry_library PUBLIC cxx_std_20)
target_include_directories(pivotry_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(pivotry_library PRIVATE
  AMD::AMD BLAS::BLAS METIS::METIS MPFR::MPFR OpenMP::OpenMP_CXX fmt::fmt hwy::hwy ${CMAKE_DL_LIBS})
target_include_directories(pivotry_library SYSTEM PRIVATE ${PIVOTRY_QD_INCLUDE_DIR})
pivotry_warnings(pivotry_library)
pivotry_precompile(pivotry_library)
# Lets g++ vectorise loops that choose between floating-point values. It changes no result.
pivotry_source_options(-fno-trapping-math
  paths/floyd/cpu/kernels.cpp paths/floyd/cpu/settle.cpp paths/floyd/cpu/steps.cpp)
# Lets g++ take the check's square roots in one instruction. It changes no result.
pivotry_source_options(-fno-math-errno batched/cpu/steps.cpp)
# Products are rounded before they are added, as on the GPU.
pivotry_source_options(-ffp-contract=off sparse/cpu/product.cpp)
# Its loops are unrolled by hand, so -O3 only makes it larger.
pivotry_source_options($<$<CONFIG:Release>:-O2> batched/cpu/kernels.cpp)
# These have no hot loop.
pivotry_source_options($<$<CONFIG:Release>:-O2> paths/driver.cpp paths/widening.cpp stack/stack.cpp
  paths/elimination/elimination.cpp paths/elimination/sweeper.cpp paths/shortest_paths.cpp)
# Highway's pragmas for each target do not mix with the options that a precompiled header keeps.
set_source_files_properties(gf2/matrix/cpu/kernels.cpp gf2/wiedemann/generator/kernels.cpp
  gf2/dense/cpu/kernels.cpp paths/elimination/cpu/kernels.cpp lp/batch/cpu/solve.cpp
  lp/simplex/cpu/kernels.cpp lp/simplex/sparse/row_kernels.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# pivotry/tiny.hpp alone, which has nothing to link.
add_library(pivotry_tiny INTERFACE)
add_library(pivotry::tiny ALIAS pivotry_tiny)
set_target_properties(pivotry_tiny PROPERTIES EXPORT_NAME tiny)
target_compile_features(pivotry_tiny INTERFACE cxx_std_17)
target_include_directories(pivotry_tiny INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

if(PIVOTRY_BUILD_PYTHON)
  set(blas_prefix scipy_)
endif()
configure_file(config/blas.hpp.in config/blas.hpp @ONLY)
configure_file(config/build.hpp.in config/build.hpp @ONLY)

# The private headers, for the libraries, the tests and the benchmarks. The command and the Python
# module do not get them.
add_library(pivotry_private INTERFACE)
target_include_directories(pivotry_private INTERFACE
  ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(pivotry_private INTERFACE fmt::fmt)
target_link_libraries(pivotry_library PRIVATE $<BUILD_INTERFACE:pivotry_private>)

if(PIVOTRY_WITH_CUDA)
  target_link_libraries(pivotry_library PRIVATE CUDA::cudart_static)
  # For the message about a card that the build has no code for.
  list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
  set_source_files_properties(cuda/devices.cpp PROPERTIES
    COMPILE_DEFINITIONS PIVOTRY_CUDA_ARCHITECTURES="${architectures}")
  # Where cuBLAS is looked for if the loader's own search does not find it.
  set_source_files_properties(cuda/cublas.cpp PROPERTIES
    COMPILE_DEFINITIONS PIVOTRY_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
endif()
