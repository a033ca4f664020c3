# pivotry::io. It stands apart, so that the jobs need none of its dependencies.
add_library(pivotry_io STATIC
  graph/dimacs.cpp
  graph/edge_columns.cpp
  graph/edge_list.cpp
  graph/graph_file.cpp
  graph/graph_matrix.cpp
  graph/pair_file.cpp
  graph/tsplib.cpp
  graph/vertex_list.cpp
  graph/weight_list.cpp
  lp/cplex_lp.cpp
  lp/cplex_writer.cpp
  lp/dense_lp.cpp
  lp/lp_file.cpp
  lp/model_builder.cpp
  lp/model_writer.cpp
  lp/mps.cpp
  lp/mps_writer.cpp
  lp/solution_file.cpp
  lp/written_model.cpp
  lp/written_names.cpp
  matrix/dense_file.cpp
  matrix/dense_table.cpp
  matrix/matrix.cpp
  matrix/matrix_market_reader.cpp
  matrix/npy_array.cpp
  sparse/alist.cpp
  sparse/assembly.cpp
  sparse/bit_file.cpp
  sparse/block_file.cpp
  sparse/checkpoint_file.cpp
  sparse/matrix_market_sparse.cpp
  sparse/npz.cpp
  sparse/records.cpp
  sparse/sparse_file.cpp
  sparse/word_file.cpp
  stream/file_lock.cpp
  stream/input_stream.cpp
  stream/output_file.cpp
  stream/owned_file.cpp
  stream/paged_array.cpp
  stream/unpack.cpp
  text/cells.cpp
  text/format_signs.cpp
  text/name_table.cpp
  text/number.cpp
  text/table.cpp
  text/table_layout.cpp
  text/text.cpp
  text/text_decoder.cpp
  text/text_scanner.cpp)
# Hidden symbols cannot be interposed, so position-independent code may still inline them.
set_target_properties(pivotry_io PROPERTIES CXX_VISIBILITY_PRESET hidden EXPORT_NAME io)
add_library(pivotry::io ALIAS pivotry_io)
target_link_libraries(pivotry_io
  PUBLIC pivotry::pivotry
  PRIVATE fmt::fmt ICU::uc LibArchive::LibArchive OpenMP::OpenMP_CXX ZLIB::ZLIB
          "$<BUILD_INTERFACE:pivotry_private;FastFloat::fast_float;nlohmann_json::nlohmann_json>")
pivotry_precompile(pivotry_io)
pivotry_warnings(pivotry_io)
