find_package(Threads REQUIRED)

# All but main(). It is a library so that the tests can reach its parts.
add_library(pivotry_commands STATIC
  dense/batch_report.cpp
  dense/check_inverse_command.cpp
  dense/dense_command.cpp
  dense/det_command.cpp
  dense/matrix_commands.cpp
  gf2/check_nullspace_command.cpp
  gf2/elimination_commands.cpp
  gf2/launcher.cpp
  gf2/multiply_command.cpp
  gf2/nullspace_command.cpp
  gf2/ranks.cpp
  gf2/sparse_files.cpp
  lp/check_lp_command.cpp
  lp/explanations.cpp
  lp/iteration_log.cpp
  lp/lp_command.cpp
  lp/lp_report.cpp
  paths/check_paths_command.cpp
  paths/graph_input.cpp
  paths/paths_command.cpp
  paths/paths_report.cpp
  shell/command.cpp
  shell/info_command.cpp
  shell/input_file.cpp
  shell/json.cpp
  shell/options.cpp
  shell/output_path.cpp
  shell/parser.cpp
  shell/progress_bar.cpp
  shell/report.cpp
  shell/run_job.cpp
  shell/signals.cpp
  shell/text.cpp)
target_include_directories(pivotry_commands PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(pivotry_commands
  PUBLIC pivotry::io fmt::fmt
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
# It only converts and reports, which needs no more.
target_compile_options(pivotry_commands PRIVATE $<$<CONFIG:Release>:-O1>)
pivotry_precompile(pivotry_commands)
pivotry_warnings(pivotry_commands)

# Apart, so that a build without MPI, such as the wheel's, shares all the other objects.
add_library(pivotry_mpi STATIC gf2/mpi$<$<NOT:$<BOOL:${PIVOTRY_WITH_MPI}>>:_absent>.cpp)
target_link_libraries(pivotry_mpi PRIVATE
  pivotry::pivotry fmt::fmt $<$<BOOL:${PIVOTRY_WITH_MPI}>:MPI::MPI_CXX>)
target_link_libraries(pivotry_commands PRIVATE pivotry_mpi)
pivotry_warnings(pivotry_mpi)

add_executable(pivotry_cli main.cpp)
target_link_libraries(pivotry_cli PRIVATE pivotry_commands)
set_target_properties(pivotry_cli PROPERTIES
  OUTPUT_NAME pivotry
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  # Once installed it must still load the flavour of BLAS that it was linked with.
  INSTALL_RPATH_USE_LINK_PATH ON)
pivotry_warnings(pivotry_cli)
