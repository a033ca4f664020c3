# Sets MPFR_FOUND, and makes the target MPFR::MPFR. MPFR installs no CMake package of its own.

find_path(MPFR_INCLUDE_DIR mpfr.h)
find_library(MPFR_LIBRARY mpfr)
set(MPFR_FOUND FALSE)
if(MPFR_INCLUDE_DIR AND MPFR_LIBRARY)
  set(MPFR_FOUND TRUE)
  if(NOT TARGET MPFR::MPFR)
    add_library(MPFR::MPFR UNKNOWN IMPORTED)
    set_target_properties(MPFR::MPFR PROPERTIES IMPORTED_LOCATION "${MPFR_LIBRARY}"
                                                INTERFACE_INCLUDE_DIRECTORIES "${MPFR_INCLUDE_DIR}")
  endif()
endif()
