# What the library needs. The command, the tests and the benchmarks find their own extras.

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt QUIET)
find_package(hwy QUIET)
include(${CMAKE_CURRENT_LIST_DIR}/PlainLibraries.cmake)
find_path(PIVOTRY_QD_INCLUDE_DIR qd/dd_real.h) # Only its inline functions are used.
if(NOT fmt_FOUND OR NOT hwy_FOUND OR pivotry_missing_libraries OR NOT PIVOTRY_QD_INCLUDE_DIR)
  message(FATAL_ERROR "Pivotry needs fmt, Highway, MPFR, QD, METIS and AMD, and its command and "
    "readers CLI11, nlohmann-json, zlib, libarchive, ICU and fast_float. On Debian or Ubuntu, run:\n"
    "  apt-get install libfmt-dev libhwy-dev libmpfr-dev libqd-dev libmetis-dev libsuitesparse-dev "
    "libcli11-dev nlohmann-json3-dev zlib1g-dev libarchive-dev libicu-dev libfast-float-dev")
endif()

if(PIVOTRY_BUILD_PYTHON)
  # The wheel's BLAS is the package scipy-openblas32.
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c "import scipy_openblas32 as b; print(b.__path__[0], end='')"
    OUTPUT_VARIABLE openblas COMMAND_ERROR_IS_FATAL ANY)
  add_library(BLAS::BLAS SHARED IMPORTED)
  set_target_properties(BLAS::BLAS PROPERTIES IMPORTED_LOCATION ${openblas}/lib/libscipy_openblas.so)
  set(PIVOTRY_CBLAS_INCLUDE_DIR ${openblas}/include)
else()
  # Debian keeps each OpenBLAS flavour in a folder of its own, and by default loads the pthread one.
  # The OpenMP one shares our threads. Linking by this path puts it in the run-time search path.
  set(openblas_openmp "${CMAKE_LIBRARY_ARCHITECTURE}/openblas-openmp")
  list(PREPEND CMAKE_LIBRARY_PATH "/usr/lib/${openblas_openmp}")
  find_package(BLAS REQUIRED)
  find_path(PIVOTRY_CBLAS_INCLUDE_DIR cblas.h
            HINTS "/usr/include/${openblas_openmp}" PATH_SUFFIXES openblas REQUIRED)
endif()
