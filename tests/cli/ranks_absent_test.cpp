// A build without MPI, started as one of several processes.
#include "cli/workspace.hpp"

namespace pivotry::test {
namespace {

using WithoutMpi = CommandTest;

// Each process would otherwise do the whole job, and write the same files.
TEST_F(WithoutMpi, SeveralProcessesAreRefused) {
  write_identity("a.mtx", 5);
  Launch job = launch({"nullspace", "a.mtx"});
  job.environment = {"OMPI_COMM_WORLD_SIZE=2", "OMPI_COMM_WORLD_RANK=0"};
  const Outcome outcome = Process(job).wait();
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.errors, testing::HasSubstr("this build has no MPI"));
}

}  // namespace
}  // namespace pivotry::test
