find_package(nlohmann_json REQUIRED)

add_library(pivotry_test_workspace STATIC parsed_json.cpp process.cpp workspace.cpp)
target_link_libraries(pivotry_test_workspace
  PUBLIC pivotry_test_support pivotry_io nlohmann_json::nlohmann_json)
pivotry_test_settings(pivotry_test_workspace)

pivotry_add_test(cli_tests
  batch_failures_test.cpp
  batch_test.cpp
  batches.cpp
  check_lp_test.cpp
  check_paths_test.cpp
  checkpoint_files_test.cpp
  dense_commands_test.cpp
  device_choice_test.cpp
  elimination_test.cpp
  examples_test.cpp
  failures_test.cpp
  info_test.cpp
  known_answers_test.cpp
  known_batches_test.cpp
  known_graphs_test.cpp
  known_sieves_test.cpp
  lp_explain_test.cpp
  lp_test.cpp
  multiply_test.cpp
  nullspace_test.cpp
  ordinary_files_test.cpp
  parts_test.cpp
  paths_failures_test.cpp
  paths_tables_test.cpp
  paths_test.cpp
  sequences_test.cpp
  sieve_files.cpp
  stored_files_test.cpp
  user_files_test.cpp)
target_link_libraries(cli_tests PRIVATE pivotry_test_inputs pivotry_test_workspace pivotry_commands)
pivotry_hot_sources(sieve_files.cpp)
# The test of `info` asks its own process about the BLAS, which no call of the tests keeps linked.
target_link_options(cli_tests PRIVATE LINKER:--no-as-needed)
add_dependencies(cli_tests pivotry_cli factor use_library)
if(PIVOTRY_WITH_MPI)
  target_sources(cli_tests PRIVATE ranks.cpp ranks_faults_test.cpp ranks_test.cpp)
  add_library(threadless_mpi MODULE threadless_mpi.cpp)
  set_target_properties(threadless_mpi PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(threadless_mpi PRIVATE MPI::MPI_CXX)
  add_dependencies(cli_tests threadless_mpi)
else()
  target_sources(cli_tests PRIVATE ranks_absent_test.cpp)
endif()
if(PIVOTRY_WITH_CUDA)
  add_dependencies(cli_tests average_determinant gauss_jordan)
endif()

# These need the source tree, which cli_tests does not.
add_test(NAME Examples.Matrix COMMAND pivotry_cli inv ${PROJECT_SOURCE_DIR}/examples/matrix.mtx)
set_tests_properties(Examples.Matrix PROPERTIES
  PASS_REGULAR_EXPRESSION "^ +-0.25 +0.5 +0.25\n +0.25 +0.5 +-0.25\n +0.5 +-1 +0.5\n\nstatus +ok")
add_test(NAME Examples.Graph
  COMMAND pivotry_cli paths ${PROJECT_SOURCE_DIR}/examples/ferries.csv --from Alder --to Elm)
set_tests_properties(Examples.Graph PROPERTIES
  PASS_REGULAR_EXPRESSION "^Alder -> Birch -> Cedar -> Elm\ndistance 3.4\n\nstatus +ok")
add_test(NAME Examples.Model COMMAND pivotry_cli lp ${PROJECT_SOURCE_DIR}/examples/bakery.lp)
set_tests_properties(Examples.Model PROPERTIES
  PASS_REGULAR_EXPRESSION "\nbread +5.4 .*\ncakes +8.2 .*status +optimal\n.*maximum +592\n")

add_test(NAME Scripts.InstallOnlyWhatIsMissing COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/setup_test.sh)
add_test(NAME Scripts.ShowProgress COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/progress_test.sh)
add_test(NAME Scripts.SayWhyThereIsNoCuda COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cuda_probe_test.sh)
add_test(NAME Package.NamesAllThatIsMissing COMMAND ${CMAKE_COMMAND} --fresh
  -S ${PROJECT_SOURCE_DIR} -B ${CMAKE_CURRENT_BINARY_DIR}/missing -G ${CMAKE_GENERATOR}
  -DPIVOTRY_CUDA=OFF -DMETIS_LIBRARY=OFF -DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON
  -DCMAKE_DISABLE_FIND_PACKAGE_ICU=ON -DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON)
set_tests_properties(Package.NamesAllThatIsMissing PROPERTIES PASS_REGULAR_EXPRESSION
  "apt-get install libhwy-dev libmetis-dev libicu-dev libcli11-dev\n")

if(PIVOTRY_SANITIZE)
  return()  # A user's program would have to link the sanitizers too.
endif()
list(GET BLAS_LIBRARIES 0 blas)
add_test(NAME Package.InstallsAndLinks COMMAND ${CMAKE_COMMAND}
  -DBUILD=${PROJECT_BINARY_DIR} -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/package
  -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} -DBLAS=${blas}
  -P ${CMAKE_CURRENT_SOURCE_DIR}/package/install_and_use.cmake)
