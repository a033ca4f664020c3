target_sources(pivotry_library PRIVATE
  core/backend.cpp
  core/blas_runtime.cpp
  core/context.cpp
  core/control_group.cpp
  core/cost_model.cpp
  core/cpu_backend.cpp
  core/for_each_task.cpp
  core/host_memory.cpp
  core/kernel_files.cpp
  core/overlap.cpp
  core/pattern.cpp
  core/placement.cpp
  core/system_info.cpp)
