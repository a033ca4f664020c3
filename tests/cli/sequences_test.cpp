// nullspace --method wiedemann, whole and in sequences that separate processes run.
#include <filesystem>

#include "cli/sieve_files.hpp"
#include "cli/workspace.hpp"

namespace pivotry::test {
namespace {

class Sequences : public CommandOnTarget {
 protected:
  Sequences() {
    write("a.mat", msieve_bytes(sets, 2900, 40));
    std::filesystem::create_directory(path("parts"));
  }

  static Words call(const Words& more) {
    Words words = {"nullspace", "a.mat", "--method", "wiedemann"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  void run_sequence(const std::string& which, const std::string& seed = "0") const {
    const ParsedJson json = run_json(call({"--sequences", "3", "--sequence", which, "--seed", seed,
                                           "--checkpoint", "parts/" + which + ".ckpt"}));
    EXPECT_GT(json.number("/iterations"), 0);
    EXPECT_EQ(json.number("/sequences"), 3);
  }

  const Sets sets = random_sets(3000, 2900, 20);
};
PIVOTRY_TEST_ON(Sequences, Target::cpu, Target::cuda);

TEST_P(Sequences, GatheredOnesGiveTheVectorsOfOneProcess) {
  const ParsedJson whole = run_json(call({"--sequences", "3", "-o", "whole"}));
  EXPECT_EQ(whole.number("/dependencies"), 64);
  expect_dependencies(sets, read("whole"));

  for (const char* which : {"2", "0", "1"}) run_sequence(which);
  const std::string first = read("parts/0.ckpt");
  run_sequence("0");  // As when a queue starts a finished job again.
  EXPECT_TRUE(read("parts/0.ckpt") == first);

  const ParsedJson gathered = run_json(call({"--gather", "parts", "-o", "gathered"}));
  EXPECT_EQ(gathered.number("/iterations"), whole.number("/iterations"));
  EXPECT_TRUE(read("gathered") == read("whole"));
  EXPECT_TRUE(read("parts/0.ckpt") == first);
}

TEST_P(Sequences, AMissingOneIsComputedWithAWarning) {
  for (const char* which : {"0", "2"}) run_sequence(which);
  const Outcome outcome = Process(launch(call({"--gather", "parts", "-o", "deps"}))).wait();
  EXPECT_THAT(outcome.errors, testing::HasSubstr("sequence 1 has 0 of its"));
  EXPECT_THAT(outcome.errors, testing::Not(testing::ContainsRegex("sequence [02]")));
  expect_dependencies(sets, read("deps"));
}

TEST_P(Sequences, NothingIsWrittenAmongTheGatheredFiles) {
  run_sequence("0");
  const std::string before = read("parts/0.ckpt");
  for (const char* option : {"-o", "--checkpoint"}) {
    for (const char* name : {"parts/0.ckpt", "./parts/new.ckpt"}) {
      expect_error(call({"--gather", "parts", option, name}), 2, {"may not name a .ckpt file"});
    }
  }
  EXPECT_TRUE(read("parts/0.ckpt") == before);
}

TEST_P(Sequences, AFileThatDoesNotBelongIsNamed) {
  run_sequence("0");
  run_sequence("1", "5");
  expect_error(call({"--gather", "parts"}), 2, {"parts/1.ckpt", "the seed 5, not 0"});
  expect_error(call({"--gather", "parts", "--sequences", "2"}), 2, {"parts/0.ckpt", "3, not 2"});
  std::string damaged = read("parts/0.ckpt");
  damaged[damaged.size() / 2] ^= 1;
  write("parts/0.ckpt", damaged);
  expect_error(call({"--gather", "parts"}), 2, {"parts/0.ckpt", "damaged"});
}

TEST_P(Sequences, BadUsageIsRefused) {
  expect_error(call({"--gather", "parts"}), 2, {"has no .ckpt file"});
  expect_error(call({"--gather", "nowhere"}), 2, {"cannot list nowhere"});
  expect_error(call({"--sequence", "0"}), 2, {"needs --checkpoint"});
  expect_error(call({"--sequences", "2", "--sequence", "2", "--checkpoint", "c"}), 2,
               {"no sequence 2"});
  expect_error(call({"--sequences", "15"}), 2, {"128 to 896 bits"});
  expect_error({"nullspace", "a.mat", "--sequences", "2"}, 2, {"need --method wiedemann"});
}

using Generator = CommandTest;

TEST_F(Generator, CountsAgainstTheMemoryLimit) {
  write("a.mat", msieve_bytes(random_sets(3000, 2900, 20), 2900));
  expect_error(
      {"nullspace", "a.mat", "--method", "wiedemann", "--sequences", "14", "--memory-limit", "16M"},
      3, {"the generator of block Wiedemann"});
}

}  // namespace
}  // namespace pivotry::test
