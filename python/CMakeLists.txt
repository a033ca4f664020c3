# What the wheel holds beside the package's Python files: the module, the command, and the shared
# libraries that both need, which are copied so that the wheel needs no system packages.

execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN pivotry
  native/call.cpp
  native/dense.cpp
  native/lp.cpp
  native/module.cpp
  native/nullspace.cpp
  native/paths.cpp
  native/products.cpp
  native/readers.cpp
  native/stack_job.cpp
  native/unlocked.cpp)
target_link_libraries(_native PRIVATE pivotry_io OpenMP::OpenMP_CXX)
target_compile_definitions(_native PRIVATE
  PIVOTRY_CUBLAS_NAME="libcublas.so.${CUDAToolkit_VERSION_MAJOR}")
pivotry_warnings(_native)

set_target_properties(_native pivotry_cli pivotry_library PROPERTIES
  INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH OFF)
install(TARGETS _native pivotry_cli pivotry_library DESTINATION pivotry)

# bundle(<target> <Debian package>) copies a shared library under its soname, with its licence.
function(bundle target package)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "SHARED_LIBRARY")
    install(FILES $<TARGET_FILE:${target}> DESTINATION pivotry
            RENAME $<TARGET_SONAME_FILE_NAME:${target}>)
  endif()
  install(FILES /usr/share/doc/${package}/copyright DESTINATION pivotry/licenses RENAME ${package}
          OPTIONAL)
endfunction()

bundle(fmt::fmt libfmt-dev)
bundle(hwy::hwy libhwy-dev)
