// A build without MPI, whose every job is one process.
#include <cstdlib>

#include "mpi.hpp"

namespace pivotry::cli::mpi {

std::unique_ptr<gf2::Group> start() {
  return nullptr;
}

void finish() {}

void abort(int exit_code) {
  std::_Exit(exit_code);
}

}  // namespace pivotry::cli::mpi
