if(PIVOTRY_WITH_CUDA)
  target_sources(pivotry_library PRIVATE
    cuda/backend.cpp
    cuda/check.cpp
    cuda/cublas.cpp
    cuda/device_scope.cpp
    cuda/devices.cpp
    cuda/probe.cu
    cuda/transfer.cpp)
endif()
