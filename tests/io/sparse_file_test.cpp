// Sparse matrices in their three formats, and blocks of words.
#include "pivotry/io/sparse.hpp"

#include <tuple>

#include "files.hpp"
#include "io/stream/output_file.hpp"
#include "io/text/number.hpp"
#include "npy_bytes.hpp"
#include "record_bytes.hpp"
#include "utf16_bytes.hpp"

namespace pivotry::test {
namespace {

using io::SparseFormat;
using Block = std::vector<std::uint64_t>;

Sets lines_of(const io::SparseMatrix& matrix) {
  Sets lines;
  for (std::size_t line = 0; line + 1 < matrix.offsets.size(); ++line) {
    lines.emplace_back(matrix.indices.data() + matrix.offsets[line],
                       matrix.indices.data() + matrix.offsets[line + 1]);
  }
  return lines;
}

std::string mtx(const std::string& rest) {
  return "%%MatrixMarket matrix " + rest;
}

class SparseFile : public FileTest {
 protected:
  void expect_read(const std::string& name, const std::string& bytes, SparseFormat format,
                   Index rows, Index columns, const Sets& lines) const {
    const io::SparseMatrix matrix = io::read_sparse(save(name, bytes), {}, /*threads=*/3);
    EXPECT_EQ(std::tuple(matrix.format, matrix.rows, matrix.columns),
              std::tuple(format, rows, columns))
        << name;
    EXPECT_EQ(matrix.layout == Layout::column_major, format == SparseFormat::msieve) << name;
    EXPECT_TRUE(lines_of(matrix) == lines) << name;
  }

  void expect_refused(const std::string& name, const std::vector<Refusal>& refusals) const {
    for (const Refusal& refusal : refusals) {
      const std::string file = save(name, refusal.bytes);
      EXPECT_TRUE(throws<InputError>([&] { return io::read_sparse(file); }, refusal.message));
    }
  }
};

TEST_F(SparseFile, DenseRowsBecomeIndicesInEveryPieceOfALargeFile) {
  const Sets sets = random_sets(60000, 59000, 40);
  ASSERT_GT(cado_bytes(sets, 73).size(), 8 << 20);
  expect_read("a.mat", msieve_bytes(sets, 59000, 73), SparseFormat::msieve, 59000, 60000, sets);

  Sets damaged = sets;
  damaged[58000].push_back(59000);
  damaged[57000].push_back(damaged[57000].back());
  expect_refused("a.mat",
                 {{msieve_bytes(damaged, 59000, 73), "record 57001 (column 57000) lists"}});
}

TEST_F(SparseFile, ARecordMayBeEmptyUnsortedOrLongerThanAPiece) {
  Sets sets = {{}, {5, 0, 3}, std::vector<std::uint32_t>(1100000), {}};
  for (std::uint32_t at = 0; at < sets[2].size(); ++at) sets[2][at] = at ^ 1;
  expect_read("a.bin", cado_bytes(sets), SparseFormat::cado, 4, 1100000, sets);
  sets[2].back() = 7;
  expect_refused("a.bin", {{cado_bytes(sets), "record 3 (row 2) lists column 7 twice"}});
}

TEST_F(SparseFile, ContentDecidesBeforeTheName) {
  const Sets sets = random_sets(4000, 3900, 20);
  for (const char* name : {"a", "a.mat", "a.bin", "a.mtx"}) {
    for (const std::uint32_t dense : {0, 32, 70}) {
      const std::string bytes = msieve_bytes(sets, 3900, dense);
      expect_read(name, dense == 70 ? gzip(bytes) : bytes, SparseFormat::msieve, 3900, 4000, sets);
    }
    expect_read(name, cado_bytes(sets), SparseFormat::cado, 4000, 3900, sets);
    expect_read(name, mtx("coordinate pattern general\n1 2 1\n1 2\n"), SparseFormat::matrix_market,
                1, 2, {{1}});
  }
}

TEST_F(SparseFile, TheNameDecidesWhereContentCannot) {
  const std::string either = u32s({2, 0, 2, 1, 0, 1, 1});
  expect_read("a.mat", either, SparseFormat::msieve, 2, 2, {{0}, {1}});
  expect_read("a.bin", either, SparseFormat::cado, 3, 3, {{0, 2}, {0}, {1}});
  expect_refused("a",
                 {{either, "give --format msieve or --format cado"},
                  {u32s({3, 9, 9, 1}), "nor CADO-NFS's (record 1 (row 0) lists column 9 twice)"},
                  {"", "is empty"},
                  {"2 2 1\n1 2 1\n", "a table must hold only 0 and 1"},
                  {npy("<u8", "(1,)", words(8, {5})), "is neither 0 nor 1"},
                  {"\x89HDF", "is an HDF5 file"}});
}

TEST_F(SparseFile, ARowCountThatSpellsGzipIsStillARowCount) {
  for (const std::uint32_t rows : {0x8b1f, 0x088b1f}) {
    expect_read("a.mat", msieve_bytes({{1, 2}, {3}}, rows), SparseFormat::msieve, rows, 2,
                {{1, 2}, {3}});
  }
}

TEST_F(SparseFile, MsievesDamageIsNamedWithItsRecord) {
  const std::string start = u32s({9, 3, 2, 1, 4, 0b101});
  expect_refused(
      "a.mat",
      {{start + u32s({1, 9, 0}), "a.mat: record 2 (column 1) lists row 9, but the header gives 9"},
       {start + u32s({1, 2, 0}), "record 2 (column 1) lists row 2, which is one of the 3 dense"},
       {start + u32s({1, 5, 0b1000}), "record 2 (column 1) has a bit set beyond its 3 dense rows"},
       {start + u32s({3, 5, 6, 5, 0}), "record 2 (column 1) lists row 5 twice"},
       {start + u32s({4000000000, 5}), "record 2 (column 1) claims 4000000000 entries"},
       {start + u32s({1, 5}), "truncated: the file ends inside record 2 (column 1)"},
       {start + "\1", "truncated: the file ends inside record 2"},
       {start + u32s({0, 0}) + "\n", "more data follows the 2 records that the header promises"},
       {start, "the header promises 2 records, but the file ends before record 2 (column 1)"},
       {u32s({4000000000, 0, 4000000000, 0}), "promises 4000000000 records"},
       {u32s({4, 5, 1}), "5 dense rows, but only 4 in all"},
       {u32s({4, 0}), "ends inside its header"}});
}

TEST_F(SparseFile, CadosDamageIsNamedWithItsRecord) {
  expect_refused("a.bin",
                 {{u32s({1, 0, 2, 1}), "truncated: the file ends inside record 2 (row 1)"},
                  {u32s({1, 0, 1, 4000000000}), "record 2 (row 1) lists column 4000000000"},
                  {u32s({1, 0, 1, 0xffffffff}), "which no matrix has"},
                  {u32s({2, 5, 1, 7, 0xffffffff, 1, 3, 1}), "discrete logarithms"}});
}

TEST_F(SparseFile, CadosCompanionsGiveTheShapeAndMustAgree) {
  const Sets sets = {{2, 0}, {1}, {0}};
  save("a.sparse.cw.bin", u32s({2, 1, 1, 0}));
  expect_read("a.sparse.bin", cado_bytes(sets), SparseFormat::cado, 3, 4, sets);
  expect_refused("a.sparse.bin",
                 {{cado_bytes({{2, 0}, {1}}), "promises 4 entries, but the file has 3"},
                  {cado_bytes({{2, 0}, {4}, {0}}), "cw.bin gives 4 columns"},
                  {cado_bytes({{2, 0}, {3}, {0}}), "do not have the weights"}});

  save("a.sparse.rw.bin.gz", gzip(u32s({2, 1, 1})));
  expect_read("a.sparse.bin.gz", gzip(cado_bytes(sets)), SparseFormat::cado, 3, 4, sets);
  expect_refused("a.sparse.bin",
                 {{cado_bytes({{2, 0}, {1}}), "ends before record 3 (row 2)"},
                  {cado_bytes({{2}, {0, 1}, {0}}), "record 1 (row 0) has 1 entry"},
                  {u32s({2, 2, 1, 0, 1, 1, 1, 1, 1, 0, 1}), "discrete logarithms"}});
}

TEST_F(SparseFile, CadosCompanionsMayBeCompressedInAnyWay) {
  for (const std::string stem : {"xz", "zst", "bz2"}) {
    io::OutputFile companion(path(stem + ".cw.bin.").append(stem));
    companion.write(u32s({1, 0, 0}));
    companion.commit();
    expect_read(stem + ".bin", cado_bytes({{0}}), SparseFormat::cado, 1, 3, {{0}});
  }
}

TEST_F(SparseFile, TheMemoryLimitHolds) {
  for (const std::string& bytes : {cado_bytes(random_sets(4000, 3900, 20)),
                                   mtx("coordinate pattern general\n4000000000 1 0\n")}) {
    const std::string file = save("a", bytes);
    EXPECT_TRUE(throws<MemoryError>([&] { return io::read_sparse({file, 100000}); }, "97.66 KiB"));
  }
}

TEST_F(SparseFile, MatrixMarketIsTakenModTwo) {
  const auto expect = [&](const std::string& text, const Sets& rows) {
    expect_read("a", mtx(text), SparseFormat::matrix_market, 2, 2, rows);
  };
  expect("coordinate integer general\n2 2 4\n2 2 9007199254740993\n1 1 2\n1 2 -3\n2 1 1\n",
         {{1}, {1, 0}});
  expect("coordinate pattern symmetric\n2 2 2\n1 1\n1 2\n", {{0, 1}, {0}});
  expect("array real general\n2 2\n1.0\n3e0\n4\n0\n", {{0}, {0}});
  expect("array integer skew-symmetric\n2 2\n7\n", {{1}, {0}});
  expect_refused(
      "a", {{mtx("coordinate real general\n2 2 1\n1 1 1.5\n"), "a:3: '1.5' is not a whole number"},
            {mtx("coordinate integer symmetric\n2 2 2\n2 1 2\n1 2 1\n"), "both (2, 1) and (1, 2)"},
            {mtx("coordinate integer skew-symmetric\n2 2 1\n1 1 2\n"), "a:3: the diagonal"},
            {mtx("coordinate complex general\n1 1 1\n1 1 1 0\n"), "cannot be complex"},
            {mtx("coordinate pattern general\n1 4294967295 0\n"), "neither may pass 4294967294"},
            {mtx("coordinate pattern general\n9 9 99999999999\n1 1\n"), "but the file has 1"}});
}

TEST(Parity, IsExactForAnyWayOfWritingAWholeNumber) {
  for (const char* odd :
       {"1", "-7", "+3.", "1.000", "0.1e1", "1.5D1", "300e-2", "100000000000000000000000000001"}) {
    EXPECT_EQ(io::is_odd(odd), true) << odd;
  }
  for (const char* even : {"0", "-0.0", "0e-5", "10", "1e1", "1e400", "1.2e1"}) {
    EXPECT_EQ(io::is_odd(even), false) << even;
  }
  for (const char* other : {"", ".", "-", "0.5", "1e-1", "1.0000000000000000000001", "1..0", "1e",
                            "nan", "inf", "0x1"}) {
    EXPECT_EQ(io::is_odd(other), std::nullopt) << other;
  }
}

TEST_F(SparseFile, RealEntriesKeepTheirValuesAndGainTheirMirrorImages) {
  const std::string file =
      save("a", mtx("coordinate real skew-symmetric\n3 3 3\n3 1 0.1\n1 2 4\n3 2 0\n"));
  const io::SparseMatrix matrix = io::read_sparse(file, io::Dtype::f32);
  EXPECT_EQ(lines_of(matrix), (Sets{{2, 1}, {0}, {0}}));
  EXPECT_EQ(std::get<std::vector<float>>(matrix.values), (std::vector<float>{-0.1F, 4, -4, 0.1F}));
}

class WordFile : public FileTest {
 protected:
  static Block words_of(const io::WordBlock& block) {
    return {block.words.span().begin(), block.words.span().end()};
  }
};

TEST_F(WordFile, BareWordsTakeTheirShapeFromTheMatrix) {
  const Block all = {0x1234567890ab8b1f, 2, 3, 4, 5, 6};  // It starts as gzip does.
  io::WordBlock block = io::read_words(save("W", raw_bytes(all)));
  EXPECT_EQ(words_of(block), all);
  EXPECT_FALSE(block.can_have_rows(4));
  ASSERT_TRUE(block.can_have_rows(2));
  block.fit_rows(2);
  EXPECT_EQ(block.view()(1, 0), 4);
}

TEST_F(WordFile, Utf16WithoutItsMarkIsNotTakenForWords) {
  const std::string file = save("x", utf16(u"1 0\n0 1\n"));
  EXPECT_TRUE(throws<InputError>([&] { return io::read_words(file); }, "--encoding"));
}

TEST_F(WordFile, NpyIsReadInEitherOrderAndSign) {
  const Block all = {1, ~0ULL, 3, 4};
  for (const std::string& bytes : {npy("<u8", "(2, 2)", raw_bytes(all)),
                                   npy(">i8", "(2, 2)", words(8, {1, 3, ~0ULL, 4}, '>'), "True")}) {
    const io::WordBlock block = io::read_words(save("x", bytes));
    EXPECT_EQ(words_of(block), all);
    EXPECT_TRUE(block.can_have_rows(2) && !block.can_have_rows(1));
  }
}

TEST_F(WordFile, EveryFormatReadsBack) {
  const Block all = {5, 1ULL << 63, 0};
  const io::WordBlock block = io::read_words(save("x", raw_bytes(all)));
  for (const char* name : {"y.dep", "y.W.gz", "y.npy", "y.mtx", "y.csv", "y.txt"}) {
    io::write_words(path(name), io::format_named_by(name), block);
    std::filesystem::rename(path(name), path("renamed"));
    EXPECT_EQ(words_of(io::read_words(path("renamed"))), all) << name;
  }
}

TEST_F(WordFile, OtherNumbersAreRefused) {
  for (const Refusal& refusal : std::vector<Refusal>{
           {u32s({1, 2, 3}), "has 12 bytes, which is not a whole number of 64-bit"},
           {npy("<f8", "(1,)", words(8, {0})), "packed in uint64"},
           {npy("<u8", "(1, 1, 1)", words(8, {0})), "1-D or 2-D"},
           {npy("<u8", "(2,)", words(8, {0})), "truncated"},
           {"1 0\n0 7\n", "row 2, column 2 is 7"}}) {
    const std::string file = save("x", refusal.bytes);
    EXPECT_TRUE(throws<InputError>([&] { return io::read_words(file); }, refusal.message));
  }
}

}  // namespace
}  // namespace pivotry::test
