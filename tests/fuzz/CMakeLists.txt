find_package(ZLIB REQUIRED)

# Any compiler can check the sources, but only clang has libFuzzer.
add_library(pivotry_fuzz_parsers OBJECT EXCLUDE_FROM_ALL
  checkpoints.cpp graphs.cpp main.cpp matrices.cpp programs.cpp ../io/files.cpp)
target_compile_definitions(pivotry_fuzz_parsers PRIVATE ZLIB_CONST)
target_link_libraries(pivotry_fuzz_parsers PUBLIC pivotry_io pivotry_test_inputs ZLIB::ZLIB)
pivotry_warnings(pivotry_fuzz_parsers)
if(NOT PIVOTRY_SANITIZE OR NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  return()
endif()

# Only the readers are traced, since tracing would slow the numerical tests.
set(tracing -fsanitize=fuzzer-no-link)
target_compile_options(pivotry_io PRIVATE ${tracing})
set(readers
  src/gf2/checkpoint/lanczos.cpp src/gf2/checkpoint/words.cpp src/gf2/wiedemann/state.cpp)
list(TRANSFORM readers PREPEND ${PROJECT_SOURCE_DIR}/)
set_source_files_properties(${readers} TARGET_DIRECTORY pivotry_library
  PROPERTIES COMPILE_OPTIONS ${tracing} SKIP_PRECOMPILE_HEADERS ON)

# Unlike the tests, the harness runs millions of times.
get_target_property(harness pivotry_fuzz_parsers SOURCES)
pivotry_hot_sources(${harness})

add_executable(pivotry_fuzz)
target_link_libraries(pivotry_fuzz PRIVATE pivotry_fuzz_parsers)
target_link_options(pivotry_fuzz PRIVATE -fsanitize=fuzzer)
set_target_properties(pivotry_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
