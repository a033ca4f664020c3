// nullspace on several processes, when one of them dies or the input is bad.
#include <chrono>
#include <csignal>
#include <filesystem>
#include <thread>
#include <tuple>

#include "cli/ranks.hpp"
#include "pivotry/io/checkpoint.hpp"

namespace pivotry::test {
namespace {

using testing::HasSubstr;

constexpr int kLauncher = -1;

class RankFaults : public OnRanks {
 protected:
  [[nodiscard]] bool has(const std::string& name) const {
    return std::filesystem::exists(path(name));
  }

  static Words call(const std::string& method, const std::string& output) {
    return {"a.mat", "--method", method, "--block-bits", "64", "-o", output, "--checkpoint", "c"};
  }

  // Signals one rank as soon as there is a new checkpoint. The first batches are a few iterations
  // of the hundreds that the matrix takes.
  [[nodiscard]] Outcome stop(int ranks, const std::string& method, int rank, int signal) const {
    const std::string before = read("c");
    Words saving = call(method, "resumed");
    saving.insert(saving.end(), {"--checkpoint-interval", "0"});
    Process job(launch_on(ranks, saving));
    for (int wait = 0; wait < 100000 && read("c") == before && !has("resumed"); ++wait) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (rank == kLauncher) {
      job.send(signal);
    } else {
      signal_rank(rank, signal);
    }
    return job.wait();
  }

  void expect_refusal(const Words& arguments, const std::string& cause) const {
    EXPECT_THAT(run_on(rank_counts().back(), arguments, 2).text("/message"), HasSubstr(cause));
    EXPECT_FALSE(has("x"));
  }
};
PIVOTRY_TEST_ON(RankFaults, Target::cpu, Target::cuda);

TEST_P(RankFaults, ADeadRankEndsTheJobAndAnotherNumberResumesIt) {
  const Sets sets = random_sets(40000, 39900, 20);
  write("a.mat", msieve_bytes(sets, 39900, 40));
  for (const std::string& method : kMethods) {
    SCOPED_TRACE(method);
    std::filesystem::remove(path("resumed"));
    EXPECT_NE(stop(4, method, 2, SIGKILL).exit_code, 0);
    EXPECT_NE(stop(2, method, 0, SIGKILL).exit_code, 0);
    const Outcome cancelled = stop(2, method, 0, SIGTERM);
    EXPECT_EQ(cancelled.exit_code, 3);
    EXPECT_THAT(cancelled.errors, HasSubstr("the same command goes on from the checkpoint in c"));
    for (const int signal : {SIGUSR1, SIGHUP}) {
      const Outcome drained = stop(2, method, 1, signal);
      EXPECT_EQ(drained.exit_code, 3);
      EXPECT_THAT(drained.errors, HasSubstr("the same command goes on from the checkpoint in c"));
    }
    ASSERT_FALSE(has("resumed"));

    std::string damaged = read("c");
    damaged[damaged.size() / 2] ^= 1;
    write("bad", damaged);
    expect_refusal({"a.mat", "--method", method, "-o", "x", "--checkpoint", "bad"},
                   "bad: the checkpoint is damaged");
    EXPECT_TRUE(read("bad") == damaged);

    EXPECT_TRUE(run_on(3, call(method, "resumed")).flag("/resumed"));
    expect_dependencies(sets, read("resumed"));
    EXPECT_FALSE(run_on(1, call(method, "straight")).flag("/resumed"));
    EXPECT_TRUE(read("resumed") == read("straight"));
  }
}

// However little time mpirun leaves the ranks, there is a whole checkpoint and no lock.
TEST_P(RankFaults, ASignalToTheLauncherLeavesACheckpointToResume) {
  const Sets sets = random_sets(40000, 39900, 20);
  write("a.mat", msieve_bytes(sets, 39900, 40));
  for (const int signal : {SIGTERM, SIGHUP, SIGUSR1}) {
    std::ignore = stop(2, "lanczos", kLauncher, signal);
    // The ranks may have finished in the second before mpirun passed the signal on.
    if (!has("resumed")) {
      EXPECT_TRUE(run_on(1, call("lanczos", "resumed")).flag("/resumed"));
    }
    expect_dependencies(sets, read("resumed"));
    for (const char* name : {"c", "resumed"}) std::filesystem::remove(path(name));
  }
}

TEST_P(RankFaults, BadInputGetsOneMessage) {
  const std::string matrix = msieve_bytes(random_sets(3000, 2900, 20), 2900);
  write("a.mat", matrix);
  write("cut.mat", matrix.substr(0, matrix.size() - 400));
  expect_refusal({"cut.mat", "-o", "x"}, "truncated");
  expect_refusal({"absent.mat", "-o", "x"}, "absent.mat");
  expect_refusal({"-", "-o", "x"}, "a file that each can read");
  expect_refusal({"a.mat", "-o", "nowhere/x"}, "cannot write nowhere/x");
  expect_refusal({"a.mat", "--method", "gauss"}, "expected lanczos or wiedemann");

  const io::Checkpoints another_job({.path = path("c")});
  expect_refusal({"a.mat", "-o", "x", "--checkpoint", "c"}, "c is in use by another job");
  write("a.cyc", u32s({3001}));
  expect_refusal({"a.mat", "-o", "x"}, "a.cyc counts 3001 cycles");
}

TEST_P(RankFaults, RanksWithDifferentArgumentsRefuseToStart) {
  write("a.mat", msieve_bytes(random_sets(3000, 2900, 20), 2900));
  Launch job =
      launch_on(2, {"a.mat", "--method", "wiedemann", "--sequences", "2", "--checkpoint", "c"});
  job.starter.back() += " --sequence $OMPI_COMM_WORLD_RANK";
  const Outcome outcome = Process(job).wait();
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("all need the same arguments"));
  EXPECT_FALSE(has("c"));
}

TEST_P(RankFaults, AnMpiWithoutThreadsIsRefused) {
  Launch job = launch_on(2, {"a.mat"});
  const std::string library = find_program("libthreadless_mpi.so");
  // AddressSanitizer otherwise insists on being loaded first.
  job.starter.back().insert(0, "export LD_PRELOAD='" + library +
                                   "' ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 && ");
  const Outcome outcome = Process(job).wait();
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("this MPI allows no threads"));
}

TEST_P(RankFaults, AnOptionBeforeTheCommandStillMakesOneJob) {
  write("a.mat", msieve_bytes(random_sets(3000, 2900, 20), 2900));
  Launch job = launch_on(2, {"a.mat"});
  job.arguments.insert(job.arguments.begin(), {"--threads", "1", "--json"});
  EXPECT_EQ(ParsedJson(Process(job).wait().output).number("/ranks"), 2);
}

TEST_P(RankFaults, RanksThatReadDifferentFilesRefuseToGoOn) {
  Sets sets = random_sets(3000, 2900, 20);
  for (const std::string rank : {"0", "1"}) {
    std::filesystem::create_directory(path(rank));
    write(rank + "/a.mat", msieve_bytes(sets, 2900));
    std::swap(sets[5], sets[6]);
  }
  Launch job = launch_on(2, {"a.mat", "-o", "x"});
  job.starter.back().insert(0, "cd $OMPI_COMM_WORLD_RANK && ");
  const Outcome outcome = Process(job).wait();
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("rank 1: a.mat has changed, or is not the file"));
  EXPECT_FALSE(has("0/x"));
}

}  // namespace
}  // namespace pivotry::test
