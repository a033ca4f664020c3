# pivotry_precompile(<target> [<header>...]) parses the standard headers that most of its sources
# include, and any others that are named, only once. That saves a quarter of the build's time.

function(pivotry_precompile target)
  if(NOT PIVOTRY_PRECOMPILE_HEADERS)
    return()
  endif()
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <atomic> <chrono> <cmath> <complex> <cstring> <functional> <memory>
    <numeric> <optional> <span> <string> <variant> <vector> <fmt/format.h> ${ARGN})
  # What ccache needs of each compiler.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fpch-preprocess>"
    "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endfunction()

# pivotry_source_options(<option> <source>...) is for an option that the precompiled header lacks.
function(pivotry_source_options option)
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS ${option})
  set_source_files_properties(${ARGN} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()
