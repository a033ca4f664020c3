// Block Wiedemann: its sequences, its checkpoints, and what damage to either does.
#include <algorithm>
#include <utility>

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

gf2::NullspaceOptions wiedemann(gf2::NullspaceOptions options = {}) {
  options.method = gf2::Method::wiedemann;
  return options;
}

class Wiedemann : public OnTarget {
 protected:
  // It saves after every iteration.
  static gf2::NullspaceResult solve(const BitMatrix& a, gf2::NullspaceOptions options,
                                    std::vector<Bytes>& saved) {
    options.save = [&](std::span<const std::byte> bytes) {
      saved.emplace_back(bytes.begin(), bytes.end());
    };
    options.save_seconds = 0;
    return gf2::nullspace(context(), a.pattern(), wiedemann(options), {.batch_seconds = 0});
  }

  static gf2::NullspaceResult solve(const BitMatrix& a, const gf2::NullspaceOptions& options = {}) {
    return gf2::nullspace(context(), a.pattern(), wiedemann(options));
  }

  const BitMatrix sieve = sieve_matrix(1500, 30, 1);
};
PIVOTRY_TEST_ON_EVERY_TARGET(Wiedemann);

TEST_P(Wiedemann, FindsDenseVectorsInOneRunWithTheBitsOfOneCpuThread) {
  const BitMatrix by_rows = from_rows(rows_of(sieve.pattern()), sieve.columns);
  Context one_thread(Device::cpu(), {.threads = 1});
  for (const auto& [bits, sequences] : {std::pair{0, 0}, {64, 0}, {64, 3}, {256, 1}, {128, 7}}) {
    SCOPED_TRACE(testing::Message() << sequences << " of " << bits << " bits");
    const gf2::NullspaceOptions options{.seed = 7, .block_bits = bits, .sequences = sequences};
    const gf2::NullspaceResult result = solve(sieve, options);
    expect_null_vectors(sieve.pattern(), result, 64);
    EXPECT_EQ(result.runs, 1);
    EXPECT_NEAR(static_cast<double>(
                    std::ranges::count_if(result.vectors, [](Word word) { return word % 2 == 1; })),
                750, 150);
    EXPECT_TRUE(gf2::nullspace(one_thread, by_rows.pattern(), wiedemann(options)).vectors ==
                result.vectors);
  }
}

// Two sets of the second matrix are alike, and it is tall, so it takes several passes.
TEST_P(Wiedemann, ResumesFromAnyCheckpointOnEitherDevice) {
  Lists columns = rows_of(random_bit_matrix(700, 1500, 40, 5).pattern());
  std::erase_if(columns, [](const auto& column) { return column.size() < 8; });
  for (Index at = 0; at < 40; ++at) columns.push_back(columns[at]);
  const BitMatrix tall =
      from_rows(rows_of(transposed(from_rows(columns, 1500).pattern())), std::ssize(columns));
  Context cpu(Device::cpu());
  for (const BitMatrix* a : {&sieve, &tall}) {
    std::vector<Bytes> saved;
    const gf2::NullspaceResult whole = solve(*a, {.seed = 5, .block_bits = 64}, saved);
    expect_null_vectors(a->pattern(), whole, a == &tall ? 40 : 64);
    ASSERT_EQ(std::ssize(saved), whole.iterations);
    for (std::size_t at = 0; at < saved.size(); ++at) {
      const gf2::NullspaceResult resumed = gf2::nullspace(
          at % 2 == 0 ? cpu : context(), a->pattern(), wiedemann({.seed = 5, .resume = saved[at]}));
      EXPECT_TRUE(resumed.vectors == whole.vectors) << at;
      EXPECT_EQ(resumed.iterations, whole.iterations) << at;
    }
  }
}

TEST_P(Wiedemann, SavesWhenCancelledAtAnyPoint) {
  const std::vector<Word> expected = solve(sieve).vectors;
  for (int allowed = 1;; ++allowed) {
    Bytes checkpoint;
    std::vector<double> fractions;
    const gf2::NullspaceOptions options{
        .progress =
            [&](double fraction) {
              fractions.push_back(fraction);
              return std::ssize(fractions) <= allowed;
            },
        .save =
            [&](std::span<const std::byte> bytes) { checkpoint = {bytes.begin(), bytes.end()}; }};
    try {
      std::ignore =
          gf2::nullspace(context(), sieve.pattern(), wiedemann(options), {.batch_seconds = 0});
      EXPECT_GT(allowed, 20);
      EXPECT_TRUE(std::ranges::is_sorted(fractions));
      break;
    } catch (const Cancelled&) {
      ASSERT_FALSE(checkpoint.empty()) << allowed;
      EXPECT_TRUE(solve(sieve, {.resume = checkpoint}).vectors == expected) << allowed;
    }
  }
}

// The first fold of so sparse a matrix adds false dimensions to the kernel, so a second run
// follows.
TEST_P(Wiedemann, SavesTheFinishedRunsWhenCancelledBetweenTwo) {
  constexpr Index kColumns = 2003;
  Lists rows(20 * kColumns);
  for (std::uint32_t column = 0; column < 2000; ++column) {
    rows[column / 100 * kColumns + column % 100] = {column};
  }
  const BitMatrix a = from_rows(rows, kColumns);
  const gf2::NullspaceResult whole = solve(a);
  ASSERT_GE(whole.runs, 2);
  double reached = 0;
  Bytes checkpoint;
  const gf2::NullspaceOptions options{
      .progress = [&](double fraction) { return fraction >= std::exchange(reached, fraction); },
      .save = [&](std::span<const std::byte> bytes) { checkpoint = {bytes.begin(), bytes.end()}; }};
  EXPECT_THROW((void)solve(a, options), Cancelled);
  constexpr std::size_t kByteOfRuns = 64;
  ASSERT_GT(checkpoint.size(), kByteOfRuns);
  EXPECT_EQ(checkpoint[kByteOfRuns], std::byte{1});
  EXPECT_TRUE(solve(a, {.resume = checkpoint}).vectors == whole.vectors);
}

TEST_P(Wiedemann, GathersSequencesThatRanApartWhetherTheyFinishedOrNot) {
  const gf2::NullspaceResult whole = solve(sieve, {.block_bits = 64, .sequences = 3});
  std::vector<std::vector<Bytes>> saved(3);
  for (int which = 0; which < 3; ++which) {
    const gf2::NullspaceResult part =
        solve(sieve, {.block_bits = 64, .sequences = 3, .only_sequence = which}, saved[which]);
    EXPECT_EQ(part.status, Status::limit);
    EXPECT_LT(3 * part.iterations, whole.iterations);
  }
  using Parts = std::vector<std::span<const std::byte>>;
  for (const Parts& parts : {Parts{saved[2].back(), saved[0].back(), saved[1].back()},
                             Parts{saved[1][3], saved[2].back(), saved[1][1]}}) {
    std::vector<Bytes> later;
    const gf2::NullspaceResult gathered = solve(sieve, {.gathered = parts}, later);
    EXPECT_TRUE(gathered.vectors == whole.vectors);
    EXPECT_EQ(gathered.iterations, whole.iterations);
    // None of the gathered iterations is made again.
    const Index each = std::ssize(saved[0]) - 1;
    const Index spared = parts[0].data() == saved[2].back().data() ? 3 * each : each + 4;
    EXPECT_EQ(std::ssize(later), whole.iterations - spared);
  }
}

TEST_P(Wiedemann, RefusesCheckpointsThatAreDamagedOrAnothers) {
  std::vector<Bytes> saved;
  ASSERT_EQ(solve(sieve, {}, saved).status, Status::ok);
  const auto expect_refusal = [&](const char* text, const gf2::NullspaceOptions& options) {
    expect_error<InputError>(text, [&] { return solve(sieve, options); });
  };
  for (const Bytes& whole : {saved.front(), saved.back()}) {
    Bytes flipped = whole;
    flipped[whole.size() / 2] ^= std::byte{4};
    expect_refusal("damaged", {.resume = flipped});
    expect_refusal("gathered checkpoint 1: the checkpoint is damaged",
                   {.gathered = {whole, flipped}});
    expect_refusal("cut short", {.resume = std::span(whole).first(whole.size() - 8)});
    expect_refusal("the seed 0, not 1", {.seed = 1, .resume = whole});
    expect_refusal("sequences is 1, not 2", {.resume = whole, .sequences = 2});
    expect_error<InputError>("of the method wiedemann", [&] {
      return gf2::nullspace(context(), sieve.pattern(), {.resume = whole});
    });
  }
  std::vector<Bytes> other;
  std::ignore = solve(sieve, {.sequences = 2, .only_sequence = 1}, other);
  expect_refusal("2 × 128 bits, but those before it 1 × 128",
                 {.gathered = {saved.front(), other.back()}});
}

TEST_P(Wiedemann, NoticesAFlippedBitAndSavesNothingAfterIt) {
  core::Backend& backend = core::Backend::of(context());
  int saves = 0;
  const auto flip = [&](Index iterations, gf2::Words power, gf2::Words /*unused*/) {
    if (iterations != 5) return;
    Word word = 0;
    backend.copy({&word, 8, &power(321, 1), 8, 8, 1});
    word ^= 16;
    backend.copy({&power(321, 1), 8, &word, 8, 8, 1});
  };
  const gf2::NullspaceResult result = gf2::nullspace(
      context(), sieve.pattern(),
      wiedemann({.save = [&](std::span<const std::byte>) { ++saves; }, .save_seconds = 0}),
      {.batch_seconds = 0, .meddle = flip});
  EXPECT_EQ(result.status, Status::check_failed);
  EXPECT_EQ(saves, 5);
}

TEST_P(Wiedemann, RefusesSequencesThatMeanNothing) {
  std::vector<Bytes> saved;
  expect_error<UsageError>("not 1 × 64",
                           [&] { return solve(sieve, {.block_bits = 64, .sequences = 1}); });
  expect_error<UsageError>("not 2 × 512",
                           [&] { return solve(sieve, {.block_bits = 512, .sequences = 2}); });
  expect_error<UsageError>(
      "no sequence 2", [&] { return solve(sieve, {.sequences = 2, .only_sequence = 2}, saved); });
  expect_error<UsageError>("somewhere to save", [&] { return solve(sieve, {.only_sequence = 0}); });
  expect_error<UsageError>("only the method wiedemann", [&] {
    return gf2::nullspace(context(), sieve.pattern(), {.sequences = 2});
  });
}

TEST_P(Wiedemann, HoldsLittleOverHalfOfWhatLanczosDoes) {
  const BitMatrix heavy = random_bit_matrix(6000, 6200, 150, 2);
  const auto peak_of = [&](gf2::Method method) {
    Context fresh = make_context(GetParam());
    EXPECT_EQ(gf2::nullspace(fresh, heavy.pattern(), {.method = method}).count, 64);
    return static_cast<double>(core::Backend::of(fresh).peak_bytes());
  };
  EXPECT_LT(peak_of(gf2::Method::wiedemann), 0.65 * peak_of(gf2::Method::lanczos));
}

}  // namespace
}  // namespace pivotry::test
