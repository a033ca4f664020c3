target_sources(pivotry_library PRIVATE
  paths/check/check_graph.cpp
  paths/check/check_paths.cpp
  paths/driver.cpp
  paths/elimination/cpu/kernels.cpp
  paths/elimination/elimination.cpp
  paths/elimination/factors.cpp
  paths/elimination/order.cpp
  paths/elimination/reweighting.cpp
  paths/elimination/selection.cpp
  paths/elimination/structure.cpp
  paths/elimination/sweeper.cpp
  paths/floyd/arithmetic.cpp
  paths/floyd/cpu/kernels.cpp
  paths/floyd/cpu/settle.cpp
  paths/floyd/cpu/steps.cpp
  paths/floyd/floyd_warshall.cpp
  paths/floyd/rounds.cpp
  paths/graph/forms.cpp
  paths/graph/graph.cpp
  paths/graph/negative_cycle.cpp
  paths/graph/route.cpp
  paths/graph/weights.cpp
  paths/repair/repair.cpp
  paths/repair/via_loops.cpp
  paths/search/dijkstra.cpp
  paths/shortest_paths.cpp
  paths/widening.cpp)

if(PIVOTRY_WITH_CUDA)
  target_sources(pivotry_library PRIVATE
    paths/elimination/cuda/sweep.cu
    paths/floyd/cuda/passes.cu
    paths/floyd/cuda/product.cu
    paths/floyd/cuda/settle.cu
    paths/floyd/cuda/snapshots.cu
    paths/floyd/cuda/steps.cpp
    paths/graph/cuda/matrices.cu)
endif()

# g++ 12 moves pairs of integers through MMX registers here, with no `emms` after. They are the x87
# stack too, so the thread's next sum in long double would be NaN.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(paths/elimination/cpu/kernels.cpp paths/floyd/cpu/kernels.cpp
    PROPERTIES COMPILE_FLAGS -mno-mmx)
endif()
