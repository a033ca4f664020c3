#include <fmt/format.h>

#include "files.hpp"
#include "npy_bytes.hpp"

namespace pivotry::test {
namespace {

using namespace std::complex_literals;
using Npy = FileTest;

constexpr std::uint64_t kOne = 0x3FF0000000000000;
constexpr std::uint64_t kMinusTwo = 0xC000000000000000;

TEST_F(Npy, ReadsEveryTypeInBothByteOrders) {
  for (const char order : {'<', '>'}) {
    const auto row = [order](const std::string& type, int width,
                             std::initializer_list<std::uint64_t> values) {
      return npy(order + type, "(1, 2)", words(width, values, order));
    };
    for (const int width : {1, 2, 4, 8}) {
      const std::uint64_t top_bit = std::uint64_t{1} << (8 * width - 1);
      const auto top = static_cast<double>(top_bit);
      expect_all_read_as({{3, -top}}, {row(fmt::format("i{}", width), width, {3, top_bit})});
      expect_all_read_as({{3, top}}, {row(fmt::format("u{}", width), width, {3, top_bit})});
    }
    expect_all_read_as({{1, -2}},
                       {row("f2", 2, {0x3C00, 0xC000}), row("f4", 4, {0x3F800000, 0xC0000000}),
                        row("f8", 8, {kOne, kMinusTwo})});
    expect_all_read_as({{1.0 - 2i, 1i}}, {row("c8", 4, {0x3F800000, 0xC0000000, 0, 0x3F800000}),
                                          row("c16", 8, {kOne, kMinusTwo, 0, kOne})});
  }
  expect_all_read_as({{0, 1, 1}}, {npy("|b1", "(1, 3)", words(1, {0, 1, 255}))});
}

TEST_F(Npy, ReadsTheExtremesOfHalfPrecision) {
  expect_all_read_as({{0x1p-24, 0x3FFp-24, 0x1p-14, 65504}},
                     {npy("<f2", "(1, 4)", words(2, {1, 0x3FF, 0x400, 0x7BFF}))});
}

TEST_F(Npy, RoundsLongIntegersOnce) {
  const std::string file = npy("<i8", "(1, 1)", words(8, {(1ULL << 54) + (1ULL << 30) + 1}));
  EXPECT_EQ(rows_of(read(file)), (Rows{{0x1p54 + 0x1p30}}));
  EXPECT_EQ(rows_of(read(file, {io::Dtype::f32})), (Rows{{0x1p54 + 0x1p31}}));
}

TEST_F(Npy, KeepsItsFloatingPointType) {
  const auto dtype_of = [&](const std::string& type) {
    return static_cast<io::Dtype>(read(npy(type, "(0, 0)", "")).index());
  };
  EXPECT_EQ(dtype_of("<f2"), io::Dtype::f32);
  EXPECT_EQ(dtype_of("<f4"), io::Dtype::f32);
  EXPECT_EQ(dtype_of("<c8"), io::Dtype::c64);
  EXPECT_EQ(dtype_of("<c16"), io::Dtype::c128);
  EXPECT_EQ(dtype_of("<i4"), io::Dtype::f64);
}

TEST_F(Npy, KeepsTheLayout) {
  const std::string data = words(1, {1, 2, 3, 4, 5, 6});
  EXPECT_EQ(rows_of(read(npy("|u1", "(2, 3)", data))), (Rows{{1, 2, 3}, {4, 5, 6}}));
  const io::AnyMatrix fortran = read(npy("|u1", "(2, 3)", data, "True"));
  EXPECT_EQ(rows_of(fortran), (Rows{{1, 3, 5}, {2, 4, 6}}));
  EXPECT_EQ(std::get<io::Matrix<double>>(fortran).layout, Layout::column_major);
}

TEST_F(Npy, ReadsOneDimensionAsAColumn) {
  const io::AnyMatrix vector = read(npy("|u1", "(2,)", words(1, {1, 2})));
  EXPECT_EQ(rows_of(vector), (Rows{{1}, {2}}));
  EXPECT_TRUE(std::get<io::Matrix<double>>(vector).is_vector);
}

TEST_F(Npy, ReadsEveryVersionAndOtherWritersHeaders) {
  const std::string loose = R"({"shape":(1L,1L),"fortran_order":False,"descr":"u1"})";
  expect_all_read_as({{7}}, {with_header(loose, "\7", 1), with_header(loose, "\7", 2),
                             with_header(loose, "\7", 3), gzip(npy("=u1", "(1, 1)", "\7"))});
}

TEST_F(Npy, RefusesWhatIsNotAMatrixOfNumbers) {
  expect_refusals({{npy("|O", "(1, 1)", ""), "Python objects"},
                   {npy("<f16", "(1, 1)", ""), "long doubles"},
                   {npy("<U3", "(1, 1)", ""), "type 'U3'"},
                   {with_header("{'descr': [('x', '<f8')]}", ""), "structured array"},
                   {npy("<f8", "(3, 2, 2)", ""), "3-D array of shape (3, 2, 2)"},
                   {npy("<f8", "()", words(8, {kOne})), "0-D array"}});
}

TEST_F(Npy, RefusesDamagedHeaders) {
  expect_refusals({{with_header("{}", "", 4), "version 4"},
                   {with_header("{'descr': '<f8'}", ""), "needs all of"},
                   {with_header("{'strides': 1}", ""), "or 'shape' at ''strides'"},
                   {with_header("{'descr': '<f8", ""), "expected a closing quote"},
                   {npy("<f8", "(-1, 2)", ""), "expected a size"},
                   {npy("<f8", "(1, 1)", "", "0"), "expected False"},
                   {"\x93NUMPY" + words(2, {2}) + words(4, {0xFFFFFFFF}), "over the limit"}});
}

TEST_F(Npy, RefusesAFileCutAtAnyByte) {
  const std::string whole = npy("<f8", "(1, 2)", words(8, {kOne, kOne}));
  for (std::size_t size = 6; size < whole.size(); ++size) {
    const std::string cut = whole.substr(0, size);
    expect_refusals({{cut, "truncated"}, {gzip(cut), "truncated"}});
  }
  expect_refusals({{whole + whole, "more data after its array"}});
}

TEST_F(Npy, ChecksTheFileAndTheMemoryBeforeAllocating) {
  expect_refusals({{npy("<f8", "(4294967296, 4294967296)", ""), "the file has room for 0"}});
  const std::string file = npy("|u1", "(2, 2)", "1234");
  source.memory_limit = 31;
  EXPECT_TRUE(throws<MemoryError>([&] { read(file); }, "needs 32 B"));
}

TEST_F(Npy, NamesTheIndexOfABadEntry) {
  const std::string data = words(8, {kOne, 0x7FF8000000000000, kOne, kOne});
  expect_refusals({{npy("<f8", "(2, 2)", data), "input: the entry at index [0, 1] is not finite"},
                   {npy("<f8", "(2, 2)", data, "True"), "[1, 0] is not finite"},
                   {npy("<c16", "(2,)", data), "[0] is not finite"},
                   {npy("<f2", "(20001,)", std::string(40000, '\0') + words(2, {0x7C00})),
                    "[20000] is not finite"}});
  expect_refusals({{npy("<f8", "(1,)", words(8, {0x7FE0000000000000})), "outside the range"},
                   {npy("<f8", "(1,)", words(8, {1})), "outside the range"},
                   {npy("<c16", "(1,)", words(8, {kOne, 1})), "has an imaginary part"}},
                  {io::Dtype::f32});
}

TEST_F(Npy, WritesTheBytesThatNumPyDoes) {
  io::write_matrix(path("x.npy"), io::Matrix<double>{2, 1, Layout::row_major, true, {1, -2}});
  std::string dictionary = "{'descr': '<f8', 'fortran_order': False, 'shape': (2,), }";
  dictionary.resize(117, ' ');
  EXPECT_EQ(contents_of(path("x.npy")),
            with_header(dictionary + "\n", words(8, {kOne, kMinusTwo})));
}

}  // namespace
}  // namespace pivotry::test
