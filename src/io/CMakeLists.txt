find_package(ZLIB REQUIRED)

# File formats, for the command, the tests and the benchmarks. The library itself reads no files.
add_library(pivotry_io STATIC
  dense_file.cpp
  input_stream.cpp
  matrix.cpp
  matrix_market.cpp
  matrix_market_reader.cpp
  npy.cpp
  npy_header.cpp
  number.cpp
  output_file.cpp
  table.cpp
  table_cells.cpp
  table_layout.cpp
  text.cpp
  text_decoder.cpp
  text_scanner.cpp)
# Hidden symbols cannot be interposed, so position-independent code may still inline them.
set_target_properties(pivotry_io PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_compile_definitions(pivotry_io PRIVATE ZLIB_CONST)
target_link_libraries(pivotry_io PUBLIC pivotry::pivotry pivotry_private PRIVATE ZLIB::ZLIB)
pivotry_warnings(pivotry_io)
