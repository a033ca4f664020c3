// Batches of matrices in .npy files.
#include <cmath>
#include <limits>

#include "files.hpp"
#include "npy_bytes.hpp"

namespace pivotry::test {
namespace {

using NpyBatch = FileTest;
using Batch = io::Matrix<double>;
using Entries = std::vector<double>;

const io::ReadOptions kAllowed{.dtype = std::nullopt, .batches = io::Batches::allowed};
const io::ReadOptions kRequired{.dtype = std::nullopt, .batches = io::Batches::required};

TEST_F(NpyBatch, ReadsEitherByteOrderAndGzip) {
  const std::string little = npy("<i2", "(2, 1, 2)", words(2, {1, 2, 3, 4}));
  const std::string big = npy(">i2", "(2, 1, 2)", words(2, {1, 2, 3, 4}, '>'));
  for (const std::string& file : {little, big, gzip(little)}) {
    const auto batch = std::get<Batch>(read(file, kAllowed));
    EXPECT_EQ(batch.batch_count, 2);
    EXPECT_EQ(batch.entries, (Entries{1, 2, 3, 4}));
    EXPECT_EQ(batch.stack()[1](0, 1), 4);
  }
}

TEST_F(NpyBatch, RearrangesFortranOrderAcrossChunks) {
  constexpr Index kCount = 5003;
  constexpr Index kRows = 3;
  constexpr Index kSize = kCount * kRows * 2;
  std::string data;
  for (std::uint64_t offset = 0; offset < kSize; ++offset) data += words(2, {offset});
  const auto batch = std::get<Batch>(read(npy("<u2", "(5003, 3, 2)", data, "True"), kAllowed));
  ASSERT_EQ(std::ssize(batch.entries), kSize);
  EXPECT_EQ(batch.layout, Layout::row_major);
  for (Index offset = 0; offset < kSize; ++offset) {
    ASSERT_EQ(batch.stack()[offset % kCount](offset / kCount % kRows, offset / kCount / kRows),
              offset);
  }
}

TEST_F(NpyBatch, TwoDimensionsAreVectorsOnlyWhereABatchIsRequired) {
  const std::string file = npy("|u1", "(2, 3)", words(1, {1, 2, 3, 4, 5, 6}), "True");
  EXPECT_EQ(std::get<Batch>(read(file, kAllowed)).batch_count, std::nullopt);
  const auto vectors = std::get<Batch>(read(file, kRequired));
  EXPECT_EQ(vectors.batch_count, 2);
  EXPECT_EQ(vectors.rows, 3);
  EXPECT_EQ(vectors.entries, (Entries{1, 3, 5, 2, 4, 6}));
}

TEST_F(NpyBatch, AnyExtentMayBeZero) {
  for (const std::string shape : {"(0, 2, 2)", "(3, 0, 0)", "(4294967296, 4294967296, 0)"}) {
    for (const std::string is_fortran : {"False", "True"}) {
      EXPECT_EQ(std::get<Batch>(read(npy("<f8", shape, "", is_fortran), kAllowed)).entries.size(),
                0);
    }
  }
}

TEST_F(NpyBatch, OnlyABatchMayHoldEntriesThatAreNotFinite) {
  const std::string data = bytes_of({1.0, std::numeric_limits<double>::infinity()});
  const auto batch = std::get<Batch>(read(npy("=f8", "(2, 1, 1)", data), kAllowed));
  EXPECT_EQ(batch.entries[0], 1);
  EXPECT_FALSE(std::isfinite(batch.entries[1]));
  expect_refusals({{npy("=f8", "(2, 1)", data), "[1, 0] is not finite"}}, kAllowed);
}

TEST_F(NpyBatch, NamesTheIndexOfAnEntryThatTheTypeCannotHold) {
  const std::string data = bytes_of({1.0, 1.0, 1.0, 1e300, 1.0, 1.0});
  expect_refusals({{npy("=f8", "(3, 1, 2)", data), "[1, 0, 1] is outside the range"},
                   {npy("=f8", "(3, 1, 2)", data, "True"), "[0, 0, 1] is outside the range"}},
                  {.dtype = io::Dtype::f32, .batches = io::Batches::allowed});
}

TEST_F(NpyBatch, RefusesWhatIsNoBatch) {
  expect_refusals({{npy("|u1", "(1, 1, 1, 1)", "1"), "4-D array of shape (1, 1, 1, 1)"},
                   {npy("|u1", "(2, 1, 1)", "1"), "truncated"}},
                  kAllowed);
  expect_refusals({{npy("|u1", "(1,)", "1"), "1-D array"}, {"1 2\n", "not a .npy"}}, kRequired);
}

TEST_F(NpyBatch, TheMemoryLimitCoversEveryItem) {
  const std::string file = npy("|u1", "(4, 1, 1)", "1234", "True");
  source.memory_limit = 31;
  EXPECT_TRUE(throws<MemoryError>([&] { read(file, kAllowed); }, "needs 32 B"));
}

TEST_F(NpyBatch, KeepsItsShapeThroughAConversionAndAFile) {
  for (const std::string shape : {"(2, 2, 1)", "(2, 2)"}) {
    const io::AnyMatrix batch = read(npy("|u1", shape, words(1, {1, 2, 3, 4})), kRequired);
    io::write_matrix(path("x.npy"), io::convert(batch, io::Dtype::f32));
    const std::string written = contents_of(path("x.npy"));
    EXPECT_TRUE(contains(written, "'fortran_order': False, 'shape': " + shape));
    EXPECT_TRUE(written.ends_with(bytes_of({1.0F, 2.0F, 3.0F, 4.0F})));
    EXPECT_TRUE(throws<UsageError>([&] { io::write_matrix(path("x.csv"), batch); }, ".npy"));
  }
}

}  // namespace
}  // namespace pivotry::test
