target_sources(pivotry_library PRIVATE
  stack/items.cpp
  stack/stack.cpp
  stack/tally.cpp)

if(PIVOTRY_WITH_CUDA)
  target_sources(pivotry_library PRIVATE
    stack/cuda/items.cu
    stack/cuda/lanes.cu
    stack/cuda/screen.cpp
    stack/cuda/settle.cu
    stack/cuda/substitution.cu
    stack/cuda/teams.cu
    stack/cuda/warp_inverse.cu)
endif()
