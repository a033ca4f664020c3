target_sources(pivotry_library PRIVATE
  sparse/checked_product.cpp
  sparse/cpu/product.cpp
  sparse/multiply.cpp
  sparse/plain_loop.cpp
  sparse/plan.cpp
  sparse/prepared.cpp)

if(PIVOTRY_WITH_CUDA)
  target_sources(pivotry_library PRIVATE
    sparse/cuda/product.cu)
endif()
