# What the library needs. The command, the tests and the benchmarks find their own extras.

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)

# Debian keeps each OpenBLAS flavour in a folder of its own, and by default loads the pthread one,
# whose threads compete with OpenMP's. Linking by this path puts it in the run-time search path.
set(openblas_openmp "${CMAKE_LIBRARY_ARCHITECTURE}/openblas-openmp")
list(PREPEND CMAKE_LIBRARY_PATH "/usr/lib/${openblas_openmp}")
find_package(BLAS REQUIRED)
find_path(PIVOTRY_CBLAS_INCLUDE_DIR cblas.h
          HINTS "/usr/include/${openblas_openmp}" PATH_SUFFIXES openblas REQUIRED)
