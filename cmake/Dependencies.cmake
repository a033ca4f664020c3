# Finds what this build needs, and names all that is missing in one message. The tests and the
# benchmarks find their own extras.

set(missing_names)
set(missing_packages)
# pivotry_need(<name> <Debian package> <variable>...): each variable must be true.
function(pivotry_need name package)
  foreach(variable IN LISTS ARGN)
    if(NOT ${variable})
      list(APPEND missing_names "${name}")
      list(APPEND missing_packages ${package})
      return(PROPAGATE missing_names missing_packages)
    endif()
  endforeach()
endfunction()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  list(APPEND missing_names "g++ 12 or later (set CXX to it)")
  list(APPEND missing_packages g++-12)
endif()

find_package(OpenMP QUIET COMPONENTS CXX)
find_package(fmt QUIET)
find_package(hwy QUIET)
include(${CMAKE_CURRENT_LIST_DIR}/PlainLibraries.cmake)
find_path(PIVOTRY_QD_INCLUDE_DIR qd/dd_real.h) # Only its inline functions are used.
pivotry_need(OpenMP libomp-dev OpenMP_CXX_FOUND) # g++ comes with its own.
pivotry_need(fmt libfmt-dev fmt_FOUND)
pivotry_need(Highway libhwy-dev hwy_FOUND)
pivotry_need(MPFR libmpfr-dev MPFR_LIBRARY MPFR_INCLUDE_DIR)
pivotry_need(QD libqd-dev PIVOTRY_QD_INCLUDE_DIR)
pivotry_need(METIS libmetis-dev METIS_LIBRARY METIS_INCLUDE_DIR)
pivotry_need(AMD libsuitesparse-dev AMD_LIBRARY AMD_INCLUDE_DIR)

if(PIVOTRY_WITH_COMMAND OR PIVOTRY_BUILD_IO)
  find_package(FastFloat QUIET)
  find_package(ICU QUIET COMPONENTS uc)
  find_package(LibArchive QUIET)
  find_package(nlohmann_json QUIET)
  find_package(ZLIB QUIET)
  pivotry_need(fast_float libfast-float-dev FastFloat_FOUND)
  pivotry_need(ICU libicu-dev ICU_FOUND)
  pivotry_need(libarchive libarchive-dev LibArchive_FOUND)
  pivotry_need(nlohmann-json nlohmann-json3-dev nlohmann_json_FOUND)
  pivotry_need(zlib zlib1g-dev ZLIB_FOUND)
endif()
if(PIVOTRY_WITH_COMMAND)
  find_package(CLI11 QUIET)
  pivotry_need(CLI11 libcli11-dev CLI11_FOUND)
endif()

if(PIVOTRY_BUILD_PYTHON)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
  find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
  pivotry_need("Python's headers" python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}-dev
               Python_Development.Module_FOUND)
else()
  # Debian keeps each OpenBLAS flavour in a folder of its own, and by default loads the pthread one.
  # The OpenMP one shares our threads. Linking by this path puts it in the run-time search path.
  set(openblas_openmp "${CMAKE_LIBRARY_ARCHITECTURE}/openblas-openmp")
  list(PREPEND CMAKE_LIBRARY_PATH "/usr/lib/${openblas_openmp}")
  find_package(BLAS QUIET)
  find_path(PIVOTRY_CBLAS_INCLUDE_DIR cblas.h
            HINTS "/usr/include/${openblas_openmp}" PATH_SUFFIXES openblas)
  pivotry_need(OpenBLAS libopenblas-openmp-dev BLAS_FOUND PIVOTRY_CBLAS_INCLUDE_DIR)
endif()

if(missing_names)
  list(JOIN missing_names ", " missing_names)
  list(JOIN missing_packages " " missing_packages)
  message(FATAL_ERROR "Pivotry needs these, and did not find them: ${missing_names}. "
                      "On Debian or Ubuntu, run:\n  sudo apt-get install ${missing_packages}")
endif()

if(PIVOTRY_BUILD_PYTHON)
  # The package's BLAS is that of scipy-openblas32.
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c "import scipy_openblas32 as b; print(b.__path__[0], end='')"
    OUTPUT_VARIABLE openblas COMMAND_ERROR_IS_FATAL ANY)
  add_library(BLAS::BLAS SHARED IMPORTED)
  set_target_properties(BLAS::BLAS PROPERTIES IMPORTED_LOCATION ${openblas}/lib/libscipy_openblas.so)
  set(PIVOTRY_CBLAS_INCLUDE_DIR ${openblas}/include)
  # pip removes this copy after the build, so no installed file may search its folder.
  list(APPEND CMAKE_PLATFORM_IMPLICIT_LINK_DIRECTORIES ${openblas}/lib)
  list(APPEND CMAKE_BUILD_RPATH ${openblas}/lib)
endif()
