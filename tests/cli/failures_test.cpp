// Whatever goes wrong, the command names the cause, exits with its code and leaves files alone.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "cli/workspace.hpp"

namespace pivotry::test {
namespace {

using testing::HasSubstr;

using Failure = CommandTest;
using FailureOn = CommandOnTarget;
PIVOTRY_TEST_ON(FailureOn, Target::cpu, Target::cuda);

TEST_F(Failure, BadUsageIsNamedInTextAndInJson) {
  write("a.txt", "1\n");
  const std::vector<std::pair<Words, std::string>> calls = {
      {{},
       "expected a command: inv, solve, cholesky, det, paths, multiply, nullspace, rank, lp, "
       "check, "
       "info"},
      {{"invert", "a.txt"}, "unknown command 'invert'; expected a command: inv, solve"},
      {{"check", "det", "a.txt"},
       "unknown command 'det'; expected a command: inv, paths, nullspace, lp ("},
      {{"check"}, "expected a command: inv"},
      {{"inv"}, "A is required"},
      {{"solve", "a.txt"}, "B is required"},
      {{"inv", "a.txt", "b.txt", "c.txt"}, "unexpected argument 'b.txt'"},
      {{"det", "a.txt", "--force"}, "unknown option '--force'"},
      {{"inv", "a.txt", "--device", "gpu"}, "--device: expected auto, cpu, cuda or cuda:N"},
      {{"inv", "a.txt", "--threads", "0"}, "--threads"},
      {{"inv", "a.txt", "--memory-limit", "lots"}, "--memory-limit"},
      {{"inv", "a.txt", "--dtype", "f16"}, "--dtype"},
      {{"inv", "a.txt", "--seed", "-1"}, "--seed"},
      {{"solve", "-", "-"}, "standard input"},
      {{"inv", "missing.mtx"}, "missing.mtx"}};
  for (const auto& [call, cause] : calls) {
    const Outcome outcome = run(call);
    EXPECT_EQ(outcome.exit_code, 2) << cause;
    EXPECT_EQ(outcome.output, "");
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
    expect_error(call, 2, {cause});
  }
}

TEST_F(Failure, JsonAndTheMatrixCannotShareStandardOutput) {
  write("a.txt", "1\n");
  expect_error({"inv", "a.txt", "-o", "-"}, 2, {"-o -", "--json"});
  expect_error({"inv", "a.txt", "-o", "/dev/stdout"}, 2, {"-o -", "--json"});
}

TEST_F(Failure, APathThatIsNotUtf8StillGivesValidJson) {
  write("\xff\"name.txt", "1 2\n");
  expect_error({"inv", "\xff\"name.txt"}, 2, {R"(\xff"name.txt)", "1 by 2"});
}

TEST_F(Failure, ABadOutputPathIsFoundBeforeTheInputIsRead) {
  for (const std::string command : {"inv", "det"}) {
    expect_error({command, "missing.mtx", "-o", "nowhere/x.npy"}, 2, {"nowhere/x.npy"});
    expect_error({command, "missing.mtx", "-o", "x.pdf"}, 2, {"x.pdf"});
  }
  expect_error({"solve", "missing.mtx", "missing.mtx", "-o", "x.pdf"}, 2, {"x.pdf"});
}

TEST_F(Failure, AnOldOutputFileSurvivesEachKind) {
  write("good.txt", "1 0\n0 1\n");
  write("singular.txt", "1 2\n2 4\n");
  write("infinite.txt", "1 0\n0 inf\n");
  write("tiny.txt", "1e-310\n");
  write("huge.txt", "1e200 0\n0 1e200\n");
  write("x.txt", "old");
  const Words before = files();

  const std::vector<std::pair<Words, int>> calls = {
      {{"inv", "singular.txt"}, 1},
      {{"inv", "infinite.txt", "--force"}, 2},
      {{"solve", "good.txt", "infinite.txt"}, 2},
      {{"inv", "tiny.txt", "--force"}, 3},
      {{"det", "huge.txt"}, 3},
      {{"inv", "good.txt", "--memory-limit", "40"}, 3},
      {{"inv", "good.txt", "--device", "cuda:999"}, 3}};
  for (auto [call, exit_code] : calls) {
    SCOPED_TRACE(testing::PrintToString(call));
    call.insert(call.end(), {"-o", "x.txt"});
    const Outcome outcome = run(call);
    EXPECT_EQ(outcome.exit_code, exit_code) << outcome.errors;
    EXPECT_THAT(outcome.errors, testing::StartsWith("pivotry: "));
    EXPECT_EQ(read("x.txt"), "old");
    EXPECT_EQ(files(), before);
  }
}

TEST_F(Failure, TheMemoryLimitCoversAllMatricesRead) {
  write_identity("a.mtx", 256);  // 512 KiB.
  write_identity("b.mtx", 256);
  expect_error({"inv", "a.mtx", "--memory-limit", "256K"}, 3,
               {"a.mtx", "512.00 KiB", "256.00 KiB"});
  expect_error({"solve", "a.mtx", "b.mtx", "--memory-limit", "768K"}, 3, {"b.mtx", "256.00 KiB"});
  EXPECT_EQ(run({"solve", "a.mtx", "b.mtx", "--memory-limit", "64M"}).exit_code, 0);
}

TEST_P(FailureOn, TheMemoryLimitCoversTheWork) {
  write_identity("a.mtx", 256);
  expect_error({"inv", "a.mtx", "-o", "x.npy", "--memory-limit", "513K"}, 3,
               {"not enough memory", "inverting", to_string(GetParam())});
}

TEST_F(Failure, AMissingGpuIsAnErrorWhenAskedFor) {
  write("a.txt", "1\n");
  expect_error({"inv", "a.txt", "--device", "cuda:999"}, 3, {"cannot use cuda:999"});
}

TEST_F(Failure, AClosedPipeIsAnErrorAndNotASignal) {
  write("a.txt", "1\n");
  for (const Words& call : {Words{"inv", "a.txt"}, Words{"inv", "a.txt", "-o", "-"}}) {
    const io::Descriptor writer = make_pipe().writer;
    Launch piped = launch(call);
    piped.output = writer.number();
    const Outcome outcome = Process(piped).wait();
    EXPECT_EQ(outcome.exit_code, 3);
    EXPECT_EQ(outcome.errors, "pivotry: error: cannot write standard output: Broken pipe\n");
  }
}

TEST_F(Failure, AnInterruptEndsAWaitForInput) {
  for (const int signal : {SIGINT, SIGTERM}) {
    Channel pipe = make_pipe();
    Launch waiting = launch({"inv", "-", "-o", "x.npy", "--json"});
    waiting.input = pipe.reader.number();
    Process process(waiting);
    pipe.reader.close();
    // More than the pipe holds, so the command is reading by the time this returns.
    const std::string blank_lines(fcntl(pipe.writer.number(), F_GETPIPE_SZ) + 1, '\n');
    ASSERT_GT(::write(pipe.writer.number(), blank_lines.data(), blank_lines.size()), 0);
    process.send(signal);
    const Outcome outcome = process.wait();
    EXPECT_EQ(outcome.exit_code, 3);
    EXPECT_EQ(ParsedJson(outcome.output).text("/message"), "cancelled");
    EXPECT_EQ(files(), Words{});
  }
}

TEST_F(Failure, AnInterruptCancelsAJobAndErasesItsProgressBar) {
  expect_cancellable_inverse(6000, [&](Index order) {
    write_identity("a.mtx", order);
    return Words{"inv", "a.mtx"};
  });
}

class GpuFailure : public CommandTest {
 protected:
  void SetUp() override { require_gpu(); }
};

TEST_F(GpuFailure, ANamedCardThatCannotLoadTheKernelsIsRefused) {
  write("a.txt", "2 1\n1 3\n");
  Launch doomed = launch({"inv", "a.txt", "-o", "x.npy", "--device", "cuda"});
  // The driver must compile every kernel from PTX, and may not.
  doomed.environment = {"CUDA_FORCE_PTX_JIT=1", "CUDA_DISABLE_PTX_JIT=1"};
  const Outcome outcome = Process(doomed).wait();
  EXPECT_EQ(outcome.exit_code, 3);
  EXPECT_EQ(outcome.output, "");
  EXPECT_THAT(outcome.errors, HasSubstr("cannot use cuda:0"));
  EXPECT_THAT(outcome.errors, HasSubstr("PTX"));
  EXPECT_EQ(files(), Words{"a.txt"});
}

}  // namespace
}  // namespace pivotry::test
