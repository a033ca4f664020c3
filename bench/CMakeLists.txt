find_package(benchmark REQUIRED)
find_package(LAPACK REQUIRED)
find_library(PIVOTRY_M4RI m4ri REQUIRED)

add_executable(pivotry_bench
  main.cpp batched_cpu_bench.cpp dense_cpu_bench.cpp gf2_cpu_bench.cpp lp_bench.cpp
  gf2_generator_bench.cpp gf2_ranks_bench.cpp lp_forms_bench.cpp lp_netlib_bench.cpp lp_timing.cpp
  gf2_dense_bench.cpp
  io_bench.cpp paths_cpu_bench.cpp python_peer.cpp scipy_peer.cpp tiny_error_bench.cpp
  ../tests/batched/families.cpp ../tests/batched/oracle.cpp ../tests/gf2/matrices.cpp
  ../tests/lp/known.cpp ../tests/lp/known_sparse.cpp ../tests/lp/owned_program.cpp
  ../tests/lp/real_models.cpp ../tests/support/data.cpp)
add_dependencies(pivotry_bench pivotry_cli)
target_compile_definitions(pivotry_bench PRIVATE PIVOTRY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(pivotry_bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(pivotry_bench PRIVATE
  pivotry::pivotry pivotry_io pivotry_private benchmark::benchmark LAPACK::LAPACK OpenMP::OpenMP_CXX
  ${PIVOTRY_M4RI})
pivotry_warnings(pivotry_bench)
pivotry_precompile(pivotry_bench <random> <benchmark/benchmark.h>)

if(PIVOTRY_WITH_CUDA)
  target_sources(pivotry_bench PRIVATE
    batched_gpu_bench.cpp dense_gpu_bench.cpp gf2_gpu_bench.cpp paths_gpu_bench.cpp paths_gpu_peers.cu
    sparse_gpu_bench.cpp tiny_gpu_bench.cu)
  target_link_libraries(pivotry_bench PRIVATE
    CUDA::cublas CUDA::cusolver CUDA::cusparse CUDA::cudart_static)
endif()
