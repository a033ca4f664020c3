find_package(ZLIB REQUIRED)

# File formats, for the command, the tests and the benchmarks. The library itself reads no files.
add_library(pivotry_io STATIC
  cado.cpp
  cplex_lp.cpp
  cplex_model.cpp
  cplex_tokens.cpp
  decimal.cpp
  decimal_mark.cpp
  dense_file.cpp
  dense_lp.cpp
  dimacs.cpp
  edge_attributes.cpp
  edge_columns.cpp
  edge_list.cpp
  edge_list_layout.cpp
  edge_list_sample.cpp
  file_format.cpp
  graph.cpp
  graph_file.cpp
  graph_matrix.cpp
  input_stream.cpp
  lp_conventions.cpp
  lp_file.cpp
  matrix.cpp
  matrix_market.cpp
  matrix_market_reader.cpp
  matrix_market_sparse.cpp
  mps.cpp
  mps_cards.cpp
  mps_model.cpp
  mps_sections.cpp
  msieve.cpp
  name_table.cpp
  npy.cpp
  npy_entries.cpp
  npy_header.cpp
  number.cpp
  numbered_header.cpp
  output_file.cpp
  paged_array.cpp
  pair_file.cpp
  pair_table.cpp
  records.cpp
  round_to_units.cpp
  sparse_file.cpp
  table.cpp
  table_cells.cpp
  table_layout.cpp
  table_sample.cpp
  text.cpp
  text_decoder.cpp
  text_scanner.cpp
  tsplib.cpp
  vertex_names.cpp
  weight_list.cpp
  weights.cpp
  word_file.cpp
  word_splitter.cpp)
# Hidden symbols cannot be interposed, so position-independent code may still inline them.
set_target_properties(pivotry_io PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_compile_definitions(pivotry_io PRIVATE ZLIB_CONST)
target_link_libraries(pivotry_io PUBLIC pivotry::pivotry pivotry_private PRIVATE OpenMP::OpenMP_CXX ZLIB::ZLIB)
pivotry_warnings(pivotry_io)
