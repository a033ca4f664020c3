find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)

pivotry_add_test(io_tests
  cplex_lp_test.cpp
  dense_file_test.cpp
  edge_list_test.cpp
  files.cpp
  graph_formats_test.cpp
  graphs.cpp
  huge_pages_test.cpp
  input_test.cpp
  lp_file_test.cpp
  lp_writer_test.cpp
  matrix_market_test.cpp
  mps_test.cpp
  npy_batch_test.cpp
  npy_test.cpp
  number_test.cpp
  output_file_test.cpp
  pair_file_test.cpp
  programs.cpp
  random_tables_test.cpp
  real_files_test.cpp
  sparse_file_test.cpp
  table_test.cpp
  unpack_test.cpp
  variants_test.cpp
  weights_test.cpp)
target_compile_definitions(io_tests PRIVATE ZLIB_CONST)
target_link_libraries(io_tests PRIVATE pivotry_io LibArchive::LibArchive ZLIB::ZLIB)
