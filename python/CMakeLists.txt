# What the wheel holds beside the package's Python files: the module, the command, and the shared
# libraries that both need, which are copied so that the wheel needs no system packages.

execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN pivotry
  native/call.cpp
  native/dense.cpp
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

# libarchive, ICU, MPFR and AMD bring libraries of their own. An RPATH, unlike a RUNPATH, finds those too.
target_link_options(_native PRIVATE LINKER:--disable-new-dtags)
target_link_options(pivotry_cli PRIVATE LINKER:--disable-new-dtags)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
install(CODE "set(roots ${ICU_UC_LIBRARIES} ${LibArchive_LIBRARIES} ${MPFR_LIBRARY}
                        ${METIS_LIBRARY} ${AMD_LIBRARY})")
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${roots} RESOLVED_DEPENDENCIES_VAR needed
       PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|pthread|z|gcc_s|stdc..))\\.so")
  foreach(library IN LISTS roots needed)
    execute_process(COMMAND objdump -p ${library} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "SONAME +([^\n]+)" soname "${headers}")
    file(COPY_FILE ${library} ${CMAKE_INSTALL_PREFIX}/pivotry/${CMAKE_MATCH_1})
  endforeach()
]])
foreach(package IN ITEMS libarchive-dev libicu-dev libfast-float-dev libacl1 libbz2-1.0 liblz4-1
                         liblzma5 libnettle8 libxml2 libzstd1 libmpfr6 libgmp10 libqd-dev libmetis5
                         libamd2)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION pivotry/licenses RENAME ${package}
          OPTIONAL)
endforeach()
