#include "cli/ranks.hpp"

#include <csignal>
#include <utility>

namespace pivotry::test {

Launch OnRanks::launch_on(int ranks, Words arguments) const {
  arguments.insert(arguments.begin(), "nullspace");
  arguments.insert(arguments.end(), {"--device", to_string(GetParam())});
  Launch job = launch(std::move(arguments));
  job.starter = {"mpirun",    "-n",   std::to_string(ranks),
                 "--bind-to", "none", "--oversubscribe",
                 "sh",        "-c",   R"(echo $$ > "pid.$OMPI_COMM_WORLD_RANK" && exec "$0" "$@")"};
  // Containers run as root, and have fewer cores than the ranks that spin while they wait.
  job.environment = {"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
                     "OMPI_MCA_mpi_yield_when_idle=1", "OMPI_MCA_pml=ob1",
                     "OMPI_MCA_btl=self,vader"};
  return job;
}

ParsedJson OnRanks::run_on(int ranks, Words arguments, int exit_code) const {
  arguments.emplace_back("--json");
  const Outcome outcome = Process(launch_on(ranks, std::move(arguments))).wait();
  EXPECT_EQ(outcome.exit_code, exit_code) << outcome.output << outcome.errors;
  return ParsedJson(outcome.output);
}

void OnRanks::signal_rank(int rank, int signal) const {
  const int id = std::stoi(read("pid." + std::to_string(rank)));
  ASSERT_GT(id, 1);
  EXPECT_EQ(kill(id, signal), 0);
}

std::vector<int> OnRanks::rank_counts() {
  return GetParam() == Target::cpu ? std::vector{1, 2, 3, 4} : std::vector{2};
}

}  // namespace pivotry::test
