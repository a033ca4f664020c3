target_sources(pivotry_library PRIVATE
  batched/batched.cpp
  batched/cpu/kernels.cpp
  batched/cpu/screened.cpp
  batched/cpu/steps.cpp
  batched/run.cpp)

if(PIVOTRY_WITH_CUDA)
  target_sources(pivotry_library PRIVATE
    batched/cuda/by_blocks.cu
    batched/cuda/by_lanes.cu
    batched/cuda/by_threads.cu
    batched/cuda/careful.cu
    batched/cuda/check.cu
    batched/cuda/checked_threads.cu
    batched/cuda/steps.cpp)
endif()
