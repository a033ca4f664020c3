// What pivotry paths refuses, and what a failure leaves behind.
#include "cli/workspace.hpp"

namespace pivotry::test {
namespace {

class PathsFailures : public CommandTest {
 protected:
  PathsFailures() { write("g.txt", "a b 1\nb c 2\n"); }
};

TEST_F(PathsFailures, BadUsageIsRefusedBeforeTheGraphIsRead) {
  const std::vector<std::pair<Words, std::string>> calls = {
      {{"--from", "a"}, "--from and --to go together"},
      {{"--method", "bfs"}, "expected auto, floyd, dijkstra or elimination"},
      {{"--dtype", "c64"}, "expected i32, i64, f32 or f64"},
      {{"--via", "v.npy", "--method", "dijkstra"}, "--via needs --method floyd"},
      {{"--predecessors", "nowhere/p.npy"}, "cannot write nowhere/p.npy"},
      {{"--via", "v.png"}, "cannot tell what format"},
      {{"-o", "d.npy", "--via", "./d.npy"}, "two outputs would go to './d.npy'"}};
  for (auto [call, cause] : calls) {
    call.insert(call.begin(), {"paths", "missing.txt"});
    expect_error(call, 2, {cause});
  }
}

TEST_F(PathsFailures, BadInputNamesItsCause) {
  expect_error({"paths", "g.txt", "--from", "a", "--to", "z"}, 2, {"--to", "no vertex 'z'"});
  write("bad.txt", "a b 1\nb c nan\n");
  expect_error({"paths", "bad.txt", "-o", "d.npy"}, 2, {"bad.txt:2: 'nan' is NaN"});
  write("far.txt", "a b 3000000000\n");
  expect_error({"paths", "far.txt", "--dtype", "i32"}, 2, {"far.txt:1:", "--dtype i32"});
}

TEST_F(PathsFailures, AnAnswerOutsideItsTypeIsNotWritten) {
  write("far.txt", "a b 3e38\nb c 3e38\n");
  expect_error({"paths", "far.txt", "--dtype", "f32", "-o", "d.npy"}, 3, {"range of f32"});
  write("far.txt", "a b 1e308\nb c 1e308\n");
  expect_error({"paths", "far.txt", "-o", "d.npy"}, 3, {"range of f64"});
}

TEST_F(PathsFailures, MatricesThatCannotFitAreRefused) {
  write("huge.gr", "p sp 2000000000 0\n");
  expect_error({"paths", "huge.gr"}, 3, {"not enough memory", "2000000000 vertices"});
  write("g.gr", "p sp 1024 0\n");
  EXPECT_EQ(run({"paths", "g.gr", "--memory-limit", "6M"}).exit_code, 0);
  expect_error({"paths", "g.gr", "--memory-limit", "6M", "--predecessors", "p.mtx"}, 3,
               {"needs 8.00 MiB, and 6.00 MiB is available"});
}

TEST_F(PathsFailures, AMissingGpuIsAnErrorForEveryMethod) {
  for (const char* method : {"auto", "dijkstra"}) {
    expect_error({"paths", "g.txt", "--device", "cuda:99", "--method", method}, 3, {});
  }
}

TEST_F(PathsFailures, OneFailedOutputLeavesNoneOfThem) {
  write("d.csv", "old");
  expect_error({"paths", "g.txt", "-o", "d.csv", "--predecessors", "/dev/full"}, 3, {"/dev/full"});
  EXPECT_EQ(read("d.csv"), "old");
}

}  // namespace
}  // namespace pivotry::test
