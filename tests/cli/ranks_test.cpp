// nullspace on several processes gives what one does, bit for bit.
#include "cli/ranks.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <optional>

#include "support/data.hpp"

namespace pivotry::test {
namespace {

class Ranks : public OnRanks {
 protected:
  void expect_solved(const std::string& matrix, const Sets& sets, int vectors,
                     const std::vector<int>& counts = rank_counts(), const Words& more = {}) const {
    for (const std::string& method : kMethods) {
      std::optional<std::string> first;
      for (const int ranks : counts) {
        SCOPED_TRACE(fmt::format("{} by {} on {} ranks", matrix, method, ranks));
        std::filesystem::remove(path("deps"));
        Words call = {matrix, "--method", method, "-o", "deps"};
        call.insert(call.end(), more.begin(), more.end());
        const ParsedJson json = run_on(ranks, call);
        EXPECT_EQ(json.number("/ranks"), ranks);
        EXPECT_EQ(json.number("/dependencies"), vectors);
        EXPECT_TRUE(json.flag("/check/passed") && json.flag("/complete"));
        expect_dependencies(sets, read("deps"), vectors);
        if (!first) first = read("deps");
        EXPECT_TRUE(read("deps") == *first);
      }
    }
  }

  void expect_real_matrix_solved(const std::string& name) const {
    const std::string matrix = unpacked("gf2/" + name);
    expect_solved(
        matrix, name.ends_with(".mat") ? parse_msieve(read(matrix)) : parse_cado(read(matrix)), 64);
  }
};
PIVOTRY_TEST_ON(Ranks, Target::cpu, Target::cuda);

TEST_P(Ranks, SolveTheSmallRealMatrices) {
  PIVOTRY_SKIP_WITHOUT_DATA("gf2");
  for (const char* name : {"cado_c30.sparse.bin", "cado_c60.sparse.bin", "msieve_c30.mat"}) {
    expect_real_matrix_solved(name);
  }
}

TEST_P(Ranks, SolveTheLargeRealMatrices) {
  PIVOTRY_SKIP_WITHOUT_DATA("gf2");
  for (const char* name : {"cado_c82.sparse.bin", "msieve_c82.mat"})
    expect_real_matrix_solved(name);
}

TEST_P(Ranks, SolveTheHardCases) {
  PIVOTRY_SKIP_WITHOUT_DATA("gf2");
  const Sets sets = parse_cado(read(unpacked("gf2/cado_c60.sparse.bin")));
  for (const std::string& matrix : hard_cases(sets)) {
    write("a.mat", matrix);
    expect_solved("a.mat", sets, 64);
  }
}

// Every ideal is there twice, so AᵀA is zero and block Lanczos must mix, and Wiedemann must fold.
TEST_P(Ranks, FindAllOfASmallKernelOfATallMatrix) {
  constexpr std::uint32_t kIdeals = 1500;
  Sets sets(kIdeals);
  for (std::uint32_t set = 0; set < kIdeals; ++set) {
    for (const std::uint32_t ideal : {set / 7, set / 2, set}) {
      if (sets[set].empty() || sets[set].back() != 2 * ideal + 1) {
        sets[set].insert(sets[set].end(), {2 * ideal, 2 * ideal + 1});
      }
    }
  }
  write("a.mat", msieve_bytes(sets, 2 * kIdeals));
  for (const std::string& method : kMethods) {
    const ParsedJson json = run_on(rank_counts().back(), {"a.mat", "--method", method}, 1);
    EXPECT_EQ(json.text("/status"), "no_dependency");
  }
  for (const std::uint32_t twin : {3, 700, 1499}) sets.push_back(sets[twin]);
  write("a.mat", msieve_bytes(sets, 2 * kIdeals));
  expect_solved("a.mat", sets, 3);
}

TEST_P(Ranks, CountTheEmptyLinesOfTheWholeMatrix) {
  write("a.mat", msieve_bytes(random_sets(3000, 2000, 20), 3000));
  for (const int ranks : rank_counts()) {
    const ParsedJson json = run_on(ranks, {"a.mat"});
    EXPECT_FALSE(json.flag("/whole_kernel"));
    EXPECT_EQ(json.number("/kernel_at_least"), 1000);
  }
}

TEST_P(Ranks, MayOutnumberTheColumns) {
  write("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n1 2 2\n1 1\n1 2\n");
  expect_solved("a.mtx", {{0}, {0}}, 1, {4});
}

TEST_P(Ranks, StandInAGridOfUnequalSides) {
  const Sets sets = random_sets(3000, 2900, 20);
  write("a.mat", msieve_bytes(sets, 2900, 40));
  expect_solved("a.mat", sets, 64, {1, 6}, {"--block-bits", "64", "--seed", "3"});
}

TEST_P(Ranks, MayDifferBetweenSequences) {
  write("a.mat", msieve_bytes(random_sets(3000, 2900, 20), 2900, 40));
  std::filesystem::create_directory(path("parts"));
  const auto run_split = [&](int ranks, Words call) {
    call.insert(call.begin(), {"a.mat", "--method", "wiedemann", "--sequences", "2"});
    return run_on(ranks, call).number("/iterations");
  };
  EXPECT_GT(run_split(2, {"--sequence", "0", "--checkpoint", "parts/0.ckpt"}), 0);
  EXPECT_GT(run_split(3, {"--sequence", "1", "--checkpoint", "parts/1.ckpt"}), 0);
  EXPECT_EQ(run_split(4, {"--gather", "parts", "-o", "gathered"}), run_split(1, {"-o", "whole"}));
  EXPECT_TRUE(read("gathered") == read("whole"));
}

}  // namespace
}  // namespace pivotry::test
