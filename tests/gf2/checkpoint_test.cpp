// Long runs: progress, checkpoints, and what damage to either does.
#include <algorithm>
#include <cstring>

#include "gf2/matrices.hpp"
#include "gf2/oracle.hpp"
#include "gf2/tuning.hpp"
#include "pivotry/error.hpp"
#include "support/environment.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

using gf2::Word;
using Bytes = std::vector<std::byte>;

class LongRuns : public OnTarget {
 protected:
  // Its repeated rows spoil the first run, so the later ones mix.
  static BitMatrix matrix() {
    Lists rows = rows_of(sieve_matrix(1100, 30, 1).pattern());
    for (Index at = 0; at < 45; ++at) rows.push_back(rows[at + 100]);
    return from_rows(rows, 1100);
  }

  // Saves after every iteration.
  gf2::NullspaceResult solve(const gf2::Tuning& tuning = {.batch_seconds = 0}) {
    const auto save = [&](std::span<const std::byte> bytes) {
      saved.emplace_back(bytes.begin(), bytes.end());
    };
    return gf2::nullspace(context(), a.pattern(),
                          {.seed = 5, .block_bits = 64, .save = save, .save_seconds = 0}, tuning);
  }

  const BitMatrix a = matrix();
  std::vector<Bytes> saved;
};
PIVOTRY_TEST_ON(LongRuns, Target::cpu, Target::cuda);

TEST_P(LongRuns, ResumeFromAnyCheckpointOnEitherDevice) {
  const gf2::NullspaceResult whole = solve();
  expect_null_vectors(a.pattern(), whole, 64);
  ASSERT_GE(whole.runs, 2);
  ASSERT_EQ(std::ssize(saved), whole.iterations);
  Context cpu(Device::cpu());
  for (std::size_t at = 0; at < saved.size(); at += 2) {
    const gf2::NullspaceResult resumed = gf2::nullspace(at % 4 == 0 ? cpu : context(), a.pattern(),
                                                        {.seed = 5, .resume = saved[at]});
    EXPECT_TRUE(resumed.vectors == whole.vectors) << at;
    EXPECT_EQ(resumed.iterations, whole.iterations);
  }
}

TEST_P(LongRuns, SaveWhenCancelled) {
  std::vector<double> fractions;
  Bytes checkpoint;
  const gf2::NullspaceOptions options{
      .progress = [&](double fraction) { return fractions.emplace_back(fraction) < 0.5; },
      .save = [&](std::span<const std::byte> bytes) { checkpoint = {bytes.begin(), bytes.end()}; }};
  EXPECT_THROW((void)gf2::nullspace(context(), a.pattern(), options, {.batch_seconds = 0}),
               Cancelled);
  EXPECT_TRUE(fractions.size() == 3 && std::ranges::is_sorted(fractions));
  ASSERT_FALSE(checkpoint.empty());
  EXPECT_TRUE(gf2::nullspace(context(), a.pattern(), {.resume = checkpoint}).vectors ==
              gf2::nullspace(context(), a.pattern()).vectors);
}

// The least memory that starts the first run does not hold the preconditioners of the second.
TEST_P(LongRuns, KeepTheirWorkIfThePreconditionersDoNotFit) {
  const gf2::NullspaceResult whole = solve();
  Bytes last;
  const gf2::NullspaceOptions options{
      .seed = 5,
      .block_bits = 64,
      .save = [&](std::span<const std::byte> bytes) { last.assign(bytes.begin(), bytes.end()); },
      .save_seconds = 0};
  std::size_t limit = 100'000;
  while (last.empty() && !HasFailure()) {
    limit += limit / 32;
    Context small(Device::cpu(), {.threads = 1, .memory_limit = limit});
    EXPECT_THROW((void)gf2::nullspace(small, a.pattern(), options), MemoryError);
  }
  EXPECT_TRUE(gf2::nullspace(context(), a.pattern(), {.seed = 5, .resume = last}).vectors ==
              whole.vectors);

  // Without a checkpoint, the first run's vectors are returned as what they are.
  Context small(Device::cpu(), {.threads = 1, .memory_limit = limit});
  const gf2::NullspaceResult part =
      gf2::nullspace(small, a.pattern(), {.seed = 5, .block_bits = 64});
  EXPECT_EQ(part.status, Status::ok);
  EXPECT_TRUE(part.check.passed && part.count < 64);
  EXPECT_FALSE(part.complete || part.whole_kernel);
  EXPECT_EQ(gf2::share_of_kernel(part), std::to_string(part.count) + " of at least 155");
  ASSERT_EQ(part.notes.warnings.size(), 2);
  EXPECT_TRUE(part.notes.warnings[0].message.starts_with("there is no room for another run"));
  EXPECT_EQ(part.notes.warnings[1].kind, Warning::Kind::incomplete);
}

TEST_P(LongRuns, RefuseCheckpointsThatAreDamagedOrAnothers) {
  ASSERT_EQ(solve().status, Status::ok);
  const auto refuses = [&](const char* cause, const Bytes& bytes, const BitMatrix& matrix,
                           std::uint64_t seed = 5, int bits = 0) {
    expect_error<InputError>(cause, [&] {
      return gf2::nullspace(context(), matrix.pattern(),
                            {.seed = seed, .block_bits = bits, .resume = bytes});
    });
  };
  const Bytes& good = saved[3];
  for (std::size_t at = 0; at < good.size(); at += at < 128 ? 1 : 97) {
    Bytes bad = good;
    bad[at] ^= std::byte{4};
    refuses(at < 8 ? "not a checkpoint" : at < 16 ? "version" : "damaged", bad, a);
  }
  for (const std::size_t size : {good.size() - 1, good.size() - 8, std::size_t{16}}) {
    refuses("cut short", Bytes(good.begin(), good.begin() + std::ssize(good) * size / good.size()),
            a);
  }
  refuses("the seed 5, not 6", good, a, 6);
  refuses("blocks of 64 bits, not 128", good, a, 5, 128);
  refuses("not 3 by 4", good, random_bit_matrix(3, 4, 1, 1));
  BitMatrix changed = a;
  changed.indices.back() ^= 1;
  refuses("another matrix of the same shape", good, changed);
}

TEST_P(LongRuns, CatchAFlippedBitAndSaveNothingAfterIt) {
  core::Backend& backend = core::Backend::of(context());
  for (int round = 0; round < 12; ++round) {
    const Index when = 1 + round;
    gf2::Tuning tuning{.check_iterations = 3, .batch_seconds = 0};
    tuning.meddle = [&](Index iterations, gf2::Words v, gf2::Words p) {
      if (iterations != when) return;
      Word* const victim = &(round % 2 == 0 ? v : p)(83 * round, 0);
      Word word = 0;
      backend.copy({&word, 8, victim, 8, 8, 1});
      word ^= Word{1} << 5 * round;
      backend.copy({victim, 8, &word, 8, 8, 1});
    };
    saved.clear();
    EXPECT_EQ(solve(tuning).status, Status::check_failed) << round;
    EXPECT_EQ(std::ssize(saved), when);
    const gf2::NullspaceResult unsaved =
        gf2::nullspace(context(), a.pattern(), {.block_bits = 64}, tuning);
    EXPECT_EQ(unsaved.status, Status::check_failed);
    EXPECT_FALSE(unsaved.whole_kernel);
    EXPECT_LE(unsaved.iterations, when + 3);
  }
}

}  // namespace
}  // namespace pivotry::test
