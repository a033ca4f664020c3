# In a wheel the module and the command share one copy.
set(linkage STATIC)
if(PIVOTRY_BUILD_PYTHON)
  set(linkage SHARED)
endif()

add_library(pivotry_library ${linkage}
  batched/all_ok.cpp
  batched/batched.cpp
  batched/cpu/kernels.cpp
  batched/cpu/steps.cpp
  batched/run.cpp
  core/backend.cpp
  core/blas_runtime.cpp
  core/context.cpp
  core/control_group.cpp
  core/cost_model.cpp
  core/cpu_backend.cpp
  core/host_memory.cpp
  core/kernel_files.cpp
  core/overlap.cpp
  core/pattern.cpp
  core/placement.cpp
  core/system_info.cpp
  dense/condition.cpp
  dense/cpu/steps.cpp
  dense/determinant.cpp
  dense/eliminate.cpp
  dense/equilibrate.cpp
  dense/factor.cpp
  dense/inverse_check.cpp
  dense/invert.cpp
  dense/solve.cpp
  gf2/check/check_nullspace.cpp
  gf2/checkpoint/lanczos.cpp
  gf2/checkpoint/words.cpp
  gf2/dense/echelon.cpp
  gf2/dense/kernel_basis.cpp
  gf2/grid/grid.cpp
  gf2/grid/grid_operator.cpp
  gf2/grid/grid_team.cpp
  gf2/grid/members.cpp
  gf2/grid/team.cpp
  gf2/job.cpp
  gf2/lanczos/lanczos.cpp
  gf2/lanczos/search.cpp
  gf2/matrix/cpu/kernels.cpp
  gf2/matrix/cpu/steps.cpp
  gf2/matrix/cpu/sweep.cpp
  gf2/matrix/matrix.cpp
  gf2/matrix/preconditioner.cpp
  gf2/matrix/prepared.cpp
  gf2/matrix/slices.cpp
  gf2/nullspace.cpp
  gf2/wiedemann/generator/field.cpp
  gf2/wiedemann/generator/generator.cpp
  gf2/wiedemann/generator/kernels.cpp
  gf2/wiedemann/generator/m_basis.cpp
  gf2/wiedemann/generator/product.cpp
  gf2/wiedemann/horner.cpp
  gf2/wiedemann/krylov.cpp
  gf2/wiedemann/run.cpp
  gf2/wiedemann/search.cpp
  gf2/wiedemann/square.cpp
  gf2/wiedemann/state.cpp
  lp/check/check.cpp
  lp/check/figures.cpp
  lp/check/products.cpp
  lp/model/columns.cpp
  lp/model/program.cpp
  lp/model/validated_model.cpp
  lp/presolve/columns.cpp
  lp/presolve/matrix.cpp
  lp/presolve/parallel.cpp
  lp/presolve/postsolve.cpp
  lp/presolve/presolve.cpp
  lp/presolve/problem.cpp
  lp/presolve/reduce.cpp
  lp/presolve/rows.cpp
  lp/simplex/adaptive_steps.cpp
  lp/simplex/basis_form.cpp
  lp/simplex/certificates.cpp
  lp/simplex/cpu/kernels.cpp
  lp/simplex/cpu/steps.cpp
  lp/simplex/cpu/tableau.cpp
  lp/simplex/explicit_inverse.cpp
  lp/simplex/long_edge.cpp
  lp/simplex/optimizer.cpp
  lp/simplex/perturbation.cpp
  lp/simplex/phases.cpp
  lp/simplex/repair.cpp
  lp/simplex/simplex.cpp
  lp/simplex/sparse/basis.cpp
  lp/simplex/sparse/dense_remainder.cpp
  lp/simplex/sparse/elimination.cpp
  lp/simplex/sparse/factors.cpp
  lp/simplex/sparse/markowitz.cpp
  lp/simplex/sparse/pivot_row.cpp
  lp/simplex/sparse/row_kernels.cpp
  lp/simplex/sparse/steps.cpp
  lp/simplex/steps.cpp
  lp/simplex/vertex.cpp
  lp/solve.cpp
  paths/check/check_graph.cpp
  paths/check/check_paths.cpp
  paths/check/predecessor_loops.cpp
  paths/driver.cpp
  paths/floyd/arithmetic.cpp
  paths/floyd/cpu/kernels.cpp
  paths/floyd/cpu/settle.cpp
  paths/floyd/cpu/steps.cpp
  paths/floyd/floyd_warshall.cpp
  paths/floyd/rounds.cpp
  paths/graph/for_each_row.cpp
  paths/graph/graph.cpp
  paths/graph/negative_cycle.cpp
  paths/graph/route.cpp
  paths/graph/weights.cpp
  paths/search/dijkstra.cpp
  paths/widening.cpp
  sparse/checked_product.cpp
  sparse/cpu/product.cpp
  sparse/multiply.cpp
  sparse/plain_loop.cpp
  sparse/plan.cpp
  sparse/prepared.cpp
  stack/stack.cpp
  stack/tally.cpp)
add_library(pivotry::pivotry ALIAS pivotry_library)
set_target_properties(pivotry_library PROPERTIES OUTPUT_NAME pivotry EXPORT_NAME pivotry
                                                 DEFINE_SYMBOL "")
target_compile_features(pivotry_library PUBLIC cxx_std_20)
target_include_directories(pivotry_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(pivotry_library PRIVATE
  BLAS::BLAS OpenMP::OpenMP_CXX fmt::fmt hwy::hwy ${CMAKE_DL_LIBS})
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
pivotry_source_options($<$<CONFIG:Release>:-O2> paths/driver.cpp paths/widening.cpp stack/stack.cpp)
# Highway's pragmas for each target do not mix with the options that a precompiled header keeps.
set_source_files_properties(gf2/matrix/cpu/kernels.cpp gf2/wiedemann/generator/kernels.cpp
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
  target_sources(pivotry_library PRIVATE
    batched/cuda/all_ok.cu
    batched/cuda/by_blocks.cu
    batched/cuda/by_lanes.cu
    batched/cuda/by_threads.cu
    batched/cuda/check.cu
    batched/cuda/checked_threads.cu
    batched/cuda/steps.cpp
    cuda/backend.cpp
    cuda/check.cpp
    cuda/cublas.cpp
    cuda/device_scope.cpp
    cuda/devices.cpp
    cuda/probe.cu
    dense/cuda/cluster_leaf.cu
    dense/cuda/grid_leaf.cu
    dense/cuda/rearrange.cu
    dense/cuda/reduce_rows.cu
    dense/cuda/steps.cpp
    dense/cuda/substitute.cu
    gf2/matrix/cuda/coefficients.cu
    gf2/matrix/cuda/combine.cu
    gf2/matrix/cuda/gather.cu
    gf2/matrix/cuda/inner.cu
    gf2/matrix/cuda/steps.cpp
    lp/simplex/cuda/iterate.cu
    lp/simplex/cuda/prepare.cu
    lp/simplex/cuda/steps.cpp
    paths/floyd/cuda/passes.cu
    paths/floyd/cuda/product.cu
    paths/floyd/cuda/settle.cu
    paths/floyd/cuda/snapshots.cu
    paths/floyd/cuda/steps.cpp
    sparse/cuda/product.cu)
  target_link_libraries(pivotry_library PRIVATE CUDA::cudart_static)
  # For the message about a card that the build has no code for.
  list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
  set_source_files_properties(cuda/devices.cpp PROPERTIES
    COMPILE_DEFINITIONS PIVOTRY_CUDA_ARCHITECTURES="${architectures}")
  # Where cuBLAS is looked for if the loader's own search does not find it.
  set_source_files_properties(cuda/cublas.cpp PROPERTIES
    COMPILE_DEFINITIONS PIVOTRY_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
endif()
