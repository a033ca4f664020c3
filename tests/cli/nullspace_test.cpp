// nullspace and check nullspace on generated matrices, with their checkpoints.
#include <chrono>
#include <csignal>
#include <thread>

#include "cli/sieve_files.hpp"
#include "cli/workspace.hpp"
#include "io/npy_bytes.hpp"
#include "shell/progress_bar.hpp"

namespace pivotry::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Its kernel is (1, 1, 1).
constexpr const char* kChain =
    "%%MatrixMarket matrix coordinate integer general\n2 3 5\n1 1 1\n1 2 3\n2 2 -1\n2 3 1\n2 1 4\n";

class Nullspace : public CommandOnTarget {};
PIVOTRY_TEST_ON(Nullspace, Target::cpu, Target::cuda);

TEST_P(Nullspace, EachProgramGetsTheKernelThatItWants) {
  const Sets sets = random_sets(5000, 4900, 20);
  write("a.mat", msieve_bytes(sets, 4900, 40));
  write("a.sparse.bin", cado_bytes(sets));
  for (const char* matrix : {"a.mat", "a.sparse.bin"}) {
    const ParsedJson json = run_json({"nullspace", matrix, "-o", "deps", "--block-bits", "128"});
    EXPECT_EQ(json.number("/dependencies"), 64);
    EXPECT_GT(json.number("/iterations"), 0);
    EXPECT_EQ(json.number("/block_bits"), 128);
    EXPECT_TRUE(json.flag("/check/passed"));
    expect_dependencies(sets, read("deps"));
  }
  const std::string first = read("deps");
  EXPECT_EQ(run({"nullspace", "a.mat", "-o", "deps", "--block-bits", "128", "--seed", "1"}).errors,
            "");
  EXPECT_TRUE(read("deps") != first);
}

TEST_P(Nullspace, IndependentColumnsAreNoAnswer) {
  write_identity("a.mtx", 5);
  const ParsedJson json = run_json({"nullspace", "a.mtx", "-o", "x.npy"}, 1, "no_dependency");
  EXPECT_EQ(json.number("/dependencies"), 0);
  EXPECT_EQ(files(), Words{"a.mtx"});
}

class NullspaceFiles : public CommandTest {
 protected:
  NullspaceFiles() { write("a.mtx", kChain); }
};

TEST_F(NullspaceFiles, TheOutputsNamePicksItsFormat) {
  const std::string ones = words(8, {1, 1, 1});
  const std::vector<std::pair<std::string, std::string>> outputs = {
      {"x.dep", ones},
      {"x.npy", io::format_npy_header({"u8", false, Layout::row_major, {3}}) + ones},
      {"x.csv", "1\n1\n1\n"},
      {"x.mtx", "%%MatrixMarket matrix coordinate pattern general\n3 1 3\n1 1\n2 1\n3 1\n"}};
  for (const auto& [name, bytes] : outputs) {
    EXPECT_THAT(run({"nullspace", "a.mtx", "-o", name}).output, HasSubstr("  1\n  1\n  1\n"));
    EXPECT_EQ(read(name), bytes);
    EXPECT_EQ(run_json({"check", "nullspace", "a.mtx", name}).number("/dependencies"), 1);
  }
  EXPECT_EQ(run_piped(kChain, {"nullspace", "-", "-o", "-"}).output, "1\n1\n1\n");
  const Sets sets = random_sets(100, 90, 10);
  expect_dependencies(
      sets, run_piped(msieve_bytes(sets, 90, 5), {"nullspace", "-", "-o", "-"}).output, 10);
}

TEST_F(NullspaceFiles, TheReportSaysHowMuchOfTheKernelWasFound) {
  const auto expect_found = [&](const char* matrix, const char* summary, bool is_whole, int least) {
    EXPECT_THAT(run({"nullspace", matrix}).output, HasSubstr(summary));
    const ParsedJson json = run_json({"nullspace", matrix});
    EXPECT_EQ(json.flag("/whole_kernel"), is_whole);
    EXPECT_EQ(json.number("/kernel_at_least"), least);
    EXPECT_THAT(json.texts("/warnings"), ElementsAre());
  };
  write("zero.mtx", "%%MatrixMarket matrix coordinate pattern general\n1 100 0\n");
  write("wide.mat", msieve_bytes(random_sets(5000, 3000, 20), 3000));
  expect_found("a.mtx", " 1 dependency, the whole kernel\n", true, 1);
  expect_found("zero.mtx", " 64 of 100 dependencies\n", false, 100);
  expect_found("wide.mat", " 64 of at least 2,000 dependencies\n", false, 2000);
}

TEST_F(NullspaceFiles, CyclesOfAnotherMatrixAreRefused) {
  write("msieve.dat.mat", msieve_bytes({{0}, {0, 1}, {1}}, 2));
  const Words call = {"nullspace", "msieve.dat.mat", "-o", "msieve.dat.dep"};
  write("msieve.dat.cyc", u32s({4, 1, 0, 1, 1, 1, 2, 1, 3}));
  expect_error(call, 2, {"has 3 columns, but msieve.dat.cyc counts 4 cycles", "-nc2"});
  write("msieve.dat.cyc", "");
  expect_error(call, 2, {"counts 0 cycles"});
  write("msieve.dat.cyc", u32s({3, 1, 0, 1, 1, 1, 2}));
  EXPECT_EQ(run_json(call).number("/dependencies"), 1);
}

TEST_F(NullspaceFiles, ALongJobWithoutAnOutputIsToldAtTheStart) {
  write("a.mat", msieve_bytes(random_sets(110'000, 109'900, 20), 109'900));
  // Too little memory ends each run before its first iteration.
  const auto errors_with = [&](Words call) {
    call.insert(call.begin(), {"nullspace", "a.mat", "--device", "cpu", "--memory-limit", "20M"});
    const Outcome outcome = run(call);
    EXPECT_THAT(outcome.errors, HasSubstr("on cpu needs"));
    EXPECT_EQ(outcome.exit_code, 3);
    return outcome.errors;
  };
  const auto is_told = HasSubstr("warning: this is a long job, and without -o FILE");
  EXPECT_THAT(errors_with({}), is_told);
  EXPECT_THAT(errors_with({"--checkpoint", "c", "--quiet"}), is_told);
  EXPECT_THAT(errors_with({"-o", "x"}), testing::Not(is_told));
  EXPECT_THAT(errors_with({"--method", "wiedemann", "--sequence", "0", "--checkpoint", "c"}),
              testing::Not(is_told));
}

TEST_F(NullspaceFiles, TooFewVectorsForCadoGetAWarning) {
  write("a.sparse.bin", cado_bytes({{0}, {0, 1}, {1}}));
  EXPECT_THAT(run_json({"nullspace", "a.sparse.bin"}).texts("/warnings"),
              ElementsAre(HasSubstr("1 vector may be too few for CADO-NFS")));
}

TEST_F(NullspaceFiles, BadUsageIsRefusedBeforeTheWork) {
  const std::vector<std::pair<Words, std::string>> calls = {
      {{"--method", "gauss"}, "expected lanczos or wiedemann"},
      {{"--block-bits", "96"}, "expected 64, 128, 256 or 512"},
      {{"-o", "nowhere/x"}, "cannot write nowhere/x"},
      {{"-o", "./a.mtx"}, "would replace the matrix"},
      {{"--checkpoint", "nowhere/c"}, "cannot write nowhere/c"},
      {{"--checkpoint", "./a.mtx"}, "would replace the matrix"},
      {{"--checkpoint", "-"}, "needs an ordinary file"},
      {{"--checkpoint", "x", "-o", "./x"}, "name the same file"},
      {{"--checkpoint", "c", "--checkpoint-interval", "nan"}, "a number of seconds"},
      {{"--checkpoint-interval", "5"}, "needs --checkpoint"}};
  write("a.mtx", "not read");
  for (auto [call, cause] : calls) {
    call.insert(call.begin(), {"nullspace", "a.mtx"});
    expect_error(call, 2, {cause});
  }
}

TEST_F(NullspaceFiles, TheCheckSaysWhatIsWrong) {
  const auto expect_rejected = [&](const std::string& bytes, int exit_code, const char* cause) {
    write("x", bytes);
    expect_error({"check", "nullspace", "a.mtx", "x"}, exit_code, {cause});
  };
  expect_rejected(words(8, {5, 5, 1}), 3,
                  "1 of 2 vectors is not in the kernel, and the first is "
                  "vector 2, at row 1");
  expect_rejected(words(8, {1, 1, 1, 1, 1, 1}), 3, "their rank is only 1");
  expect_rejected(words(8, {0, 0, 0}), 3, "every vector is zero");
  expect_rejected(words(8, {1, 1}), 2, "x holds 2 words, but a.mtx has 3 columns");
}

class Checkpoints : public OnTarget, public Workspace {
 protected:
  static Words call(const std::string& device, const std::string& output, const Words& more) {
    Words all = {"nullspace", "a.mat", "-o", output, "--device", device, "--block-bits", "64"};
    all.insert(all.end(), more.begin(), more.end());
    return all;
  }
  static Words resuming(const std::string& device) {
    return call(device, "resumed", {"--checkpoint", "c"});
  }
  bool has(const std::string& name) const { return std::filesystem::exists(path(name)); }

  void kill_once_saved(const std::string& device) const {
    const Process process(
        launch(call(device, "resumed", {"--checkpoint", "c", "--checkpoint-interval", "0"})));
    for (int wait = 0; wait < 100000 && !has("c") && !has("resumed"); ++wait) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    process.send(SIGKILL);
  }

  // A signal that comes before the first iteration leaves nothing new to save, so a later one
  // follows.
  void advance_and_interrupt(const std::string& device, int signal) const {
    const std::string before = read("c");
    for (int delay = 1; delay < 1000; delay *= 4) {
      interrupt_once_resumed(device, signal, std::chrono::milliseconds(delay));
      if (has("resumed") || read("c") != before) return;
    }
    ADD_FAILURE() << "the signal saved no checkpoint";
  }

  void interrupt_once_resumed(const std::string& device, int signal,
                              std::chrono::milliseconds delay) const {
    Channel errors = make_pipe();
    Launch resumed = launch(resuming(device));
    resumed.errors = errors.writer.number();
    Process process(resumed);
    errors.writer.close();
    const std::string note = read_until(errors.reader, "\n");
    std::this_thread::sleep_for(delay);
    process.send(signal);
    process.send(signal);  // As `timeout` does.
    const std::string message = read_until(errors.reader);
    const int exit_code = process.wait().exit_code;
    if (has("resumed")) return;
    EXPECT_THAT(note, HasSubstr("resuming from c"));
    EXPECT_EQ(exit_code, 3);
    EXPECT_THAT(message, HasSubstr("cancelled; the same command goes on from the checkpoint in c"));
  }

  // Leaves a checkpoint that has been through each signal, and through both devices if there are
  // two. A run that ends before its signal arrives is tried again on a larger matrix.
  Sets stop_in_every_way() const {
    const std::string device = to_string(GetParam());
    for (std::uint32_t count = 12000;; count *= 2) {
      Sets sets = random_sets(count, count - 100, 20);
      write("a.mat", msieve_bytes(sets, count - 100, 40));
      std::filesystem::remove(path("c"));
      std::filesystem::remove(path("resumed"));
      kill_once_saved(device);
      if (!has("resumed")) advance_and_interrupt("cpu", SIGINT);
      if (!has("resumed")) advance_and_interrupt(device, SIGTERM);
      if (!has("resumed")) advance_and_interrupt("cpu", SIGHUP);
      if (!has("resumed") || count > 200000) return sets;
    }
  }
};
PIVOTRY_TEST_ON(Checkpoints, Target::cpu, Target::cuda);

TEST_P(Checkpoints, AStoppedRunResumesToTheSameBytesAndNoOtherCheckpointIsTouched) {
  const Sets sets = stop_in_every_way();
  ASSERT_FALSE(has("resumed"));
  const std::string good = read("c");
  std::string flipped = good;
  flipped[good.size() / 2] ^= 1;
  for (const std::string& bad : {flipped, good.substr(0, good.size() - 8), std::string("notes")}) {
    write("bad", bad);
    expect_error(call("cpu", "x", {"--checkpoint", "bad"}), 2, {"bad: ", "name another file"});
    EXPECT_TRUE(read("bad") == bad);
  }
  write("tiny.mtx", kChain);
  expect_error({"nullspace", "tiny.mtx", "-o", "x", "--checkpoint", "c"}, 2, {"c: "});
  expect_error(call("cpu", "x", {"--checkpoint", "c", "--seed", "1"}), 2, {"c: ", "seed"});
  expect_error(call("cpu", "/dev/full", {"--checkpoint", "c"}), 3, {"/dev/full"});
  EXPECT_TRUE(read("c") == good);
  write("kept", good);
  EXPECT_TRUE(run_json(call("cpu", "/dev/null", {"--checkpoint", "kept"})).flag("/resumed"));
  EXPECT_TRUE(has("kept"));

  EXPECT_TRUE(run_json(resuming(to_string(GetParam()))).flag("/resumed"));
  EXPECT_FALSE(has("c"));
  expect_dependencies(sets, read("resumed"));
  EXPECT_FALSE(run_json(call("cpu", "straight", {"--checkpoint", "c"})).flag("/resumed"));
  EXPECT_TRUE(read("resumed") == read("straight"));
}

TEST(Pace, CountsFromWhereTheWorkLastStarted) {
  cli::Pace pace;
  EXPECT_EQ(pace.seconds_for(0.5, 2), 2);
  EXPECT_EQ(pace.seconds_for(0.75, 12), 30);
  EXPECT_EQ(pace.seconds_for(0, 22), 22);
  EXPECT_EQ(pace.seconds_for(0.25, 27), 5);
}

}  // namespace
}  // namespace pivotry::test
