# Makes the targets MPFR::MPFR, METIS::METIS and AMD::AMD, whose libraries install no CMake package,
# and lists in pivotry_missing_libraries those that are not found.

set(pivotry_missing_libraries)
foreach(_pivotry_name IN ITEMS MPFR METIS AMD)
  string(TOLOWER ${_pivotry_name} _pivotry_file)
  find_path(${_pivotry_name}_INCLUDE_DIR ${_pivotry_file}.h PATH_SUFFIXES suitesparse)
  find_library(${_pivotry_name}_LIBRARY ${_pivotry_file})
  set(_pivotry_target ${_pivotry_name}::${_pivotry_name})
  if(NOT ${_pivotry_name}_INCLUDE_DIR OR NOT ${_pivotry_name}_LIBRARY)
    list(APPEND pivotry_missing_libraries ${_pivotry_name})
  elseif(NOT TARGET ${_pivotry_target})
    add_library(${_pivotry_target} UNKNOWN IMPORTED)
    set_target_properties(${_pivotry_target} PROPERTIES
      IMPORTED_LOCATION "${${_pivotry_name}_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${${_pivotry_name}_INCLUDE_DIR}")
  endif()
endforeach()
