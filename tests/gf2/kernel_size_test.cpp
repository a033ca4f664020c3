// What a result says of the kernel beyond its own vectors.
#include <gmock/gmock.h>

#include <array>

#include "gf2/matrices.hpp"
#include "gf2/oracle.hpp"
#include "gf2/tuning.hpp"
#include "support/environment.hpp"

namespace pivotry::test {
namespace {

constexpr std::array kMethods = {gf2::Method::lanczos, gf2::Method::wiedemann};

// The first `twins` of its independent columns stand twice, and no row or column is empty. So
// neither its shape nor its pattern shows the kernel.
BitMatrix with_twin_columns(Index rows, Index twins) {
  constexpr std::uint32_t kIndependent = 1100;
  Lists lists = rows_of(random_bit_matrix(rows, kIndependent, 12, twins).pattern());
  for (std::uint32_t row = 0; row < rows; ++row) {
    std::erase_if(lists[row], [&](std::uint32_t column) { return column >= row % kIndependent; });
    lists[row].push_back(row % kIndependent);
    for (const std::uint32_t column : std::vector(lists[row])) {
      if (column < twins) lists[row].push_back(kIndependent + column);
    }
  }
  return from_rows(lists, kIndependent + twins);
}

class KernelSizes : public OnTarget {
 protected:
  static std::string share(const BitMatrix& a, gf2::Method method = gf2::Method::lanczos) {
    return gf2::share_of_kernel(gf2::nullspace(context(), a.pattern(), {.method = method}));
  }
};
PIVOTRY_TEST_ON(KernelSizes, Target::cpu, Target::cuda);

TEST_P(KernelSizes, AreExactByElimination) {
  EXPECT_EQ(share(from_rows(Lists(1), 100)), "64 of 100");
  EXPECT_EQ(share(from_rows(Lists(500, {0, 1}), 300)), "64 of 299");
  EXPECT_EQ(share(from_rows({{0}}, 66)), "64 of 65");
  EXPECT_EQ(share(from_rows({{0}}, 65)), "64");
  EXPECT_EQ(share(from_rows({{0}}, 1)), "0");
}

TEST_P(KernelSizes, AreAtLeastWhatTheShapeAndTheEmptyLinesShow) {
  const BitMatrix wide = random_bit_matrix(1000, 3000, 20, 1);
  Lists padded = rows_of(with_twin_columns(1100, 900).pattern());
  padded.resize(2500, {7, 7});
  for (const gf2::Method method : kMethods) {
    SCOPED_TRACE(to_string(method));
    EXPECT_EQ(share(wide, method), "64 of at least 2,000");
    EXPECT_EQ(share(from_rows(padded, 2000), method), "64 of at least 900");
    EXPECT_EQ(share(from_rows(Lists(2500, {3}), 2000), method), "64 of at least 1,999");
    EXPECT_EQ(share(from_rows(Lists(2000), 2000), method), "64 of 2,000");
  }
}

TEST_P(KernelSizes, AreDecidedForSquareAndTallMatrices) {
  for (const Index twins : {63, 64, 65, 700}) {
    for (const Index rows : {1100 + twins, Index{2500}}) {
      const BitMatrix a = with_twin_columns(rows, twins);
      ASSERT_EQ(kernel_dimension(a.pattern()), twins);
      for (std::uint64_t seed = 0; seed < 8; ++seed) {
        SCOPED_TRACE(testing::Message() << twins << " twins, " << rows << " rows, seed " << seed);
        const int bits = seed % 4 < 2 ? 0 : 64;
        expect_kernel_size(
            gf2::nullspace(context(), a.pattern(),
                           {.seed = seed, .block_bits = bits, .method = kMethods.at(seed % 2)}),
            twins);
      }
    }
  }
}

TEST_P(KernelSizes, AreTheSameFromACheckpointThatAlreadyHas64Vectors) {
  const BitMatrix a = with_twin_columns(1800, 700);
  std::vector<std::byte> last;
  const gf2::NullspaceResult straight = gf2::nullspace(
      context(), a.pattern(),
      {.save = [&](std::span<const std::byte> bytes) { last.assign(bytes.begin(), bytes.end()); },
       .save_seconds = 0,
       .method = gf2::Method::wiedemann});
  constexpr std::size_t kByteOfCount = 88;
  ASSERT_EQ(last.at(kByteOfCount), std::byte{64});
  const gf2::NullspaceResult resumed =
      gf2::nullspace(context(), a.pattern(), {.resume = last, .method = gf2::Method::wiedemann});
  EXPECT_TRUE(resumed.vectors == straight.vectors);
  EXPECT_EQ(gf2::share_of_kernel(resumed), gf2::share_of_kernel(straight));
  expect_kernel_size(resumed, 700);
}

}  // namespace
}  // namespace pivotry::test
