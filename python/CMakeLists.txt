# What a wheel holds beside the package's Python files: the module, the command, the library that
# they share, and tiny.hpp.

execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# With nanobind's run time in a package of its own, the module can keep to Python 3.10's stable ABI.
if(PIVOTRY_PORTABLE)
  set(split_mode BACKEND_MODULE nanobind_backend)
endif()
nanobind_add_module(_native NOMINSIZE NB_DOMAIN pivotry ${split_mode} NB_SUPPRESS_WARNINGS
  native/call.cpp
  native/dense.cpp
  native/elimination.cpp
  native/lp.cpp
  native/lp_batch.cpp
  native/lp_explain.cpp
  native/lp_fields.cpp
  native/lp_solver.cpp
  native/module.cpp
  native/nullspace.cpp
  native/paths.cpp
  native/products.cpp
  native/readers.cpp
  native/unlocked.cpp)
target_link_libraries(_native PRIVATE pivotry::io OpenMP::OpenMP_CXX)
target_compile_definitions(_native PRIVATE
  PIVOTRY_CUBLAS_NAME="libcublas.so.${CUDAToolkit_VERSION_MAJOR}")
pivotry_warnings(_native)

# The tests compare it with the module and the command, so it must have their BLAS.
add_executable(from_files EXCLUDE_FROM_ALL ../examples/from_files.cpp)
target_link_libraries(from_files PRIVATE pivotry::io)

set_target_properties(_native pivotry_cli pivotry_library PROPERTIES
  INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _native pivotry_cli pivotry_library DESTINATION pivotry)

# For get_include().
install(DIRECTORY ../include/pivotry/tiny DESTINATION pivotry/include/pivotry)
install(FILES ../include/pivotry/tiny.hpp ../include/pivotry/status.hpp
        DESTINATION pivotry/include/pivotry)

if(PIVOTRY_PORTABLE)
  add_subdirectory(portable)
endif()
