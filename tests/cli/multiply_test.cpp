// multiply on generated matrices, real and over GF(2).
#include "cli/sieve_files.hpp"
#include "cli/workspace.hpp"
#include "io/npy_bytes.hpp"
#include "pivotry/io/sparse.hpp"
#include "sparse/plain_loop.hpp"

namespace pivotry::test {
namespace {

constexpr const char* kWide =
    "%%MatrixMarket matrix coordinate real general\n2 3 4\n1 1 1\n1 3 2\n2 2 -3\n1 3 3\n";

class Multiply : public CommandOnTarget {};
PIVOTRY_TEST_ON(Multiply, Target::cpu, Target::cuda);

TEST_P(Multiply, BlocksOfAnyWidthAreMultipliedOverGf2) {
  const Sets sets = random_sets(300, 290, 12);
  write("a.mat", msieve_bytes(sets, 290, 40));
  write("a.sparse.bin", cado_bytes(sets));
  for (const int width : {2, 3, 11}) {
    const Bits x = golden_words(300 * width);
    write("x", raw_bytes(x));
    const Words call = width == 3 ? Words{"multiply", "a.sparse.bin", "x", "-o", "y", "--transpose"}
                                  : Words{"multiply", "a.mat", "x", "-o", "y"};
    EXPECT_TRUE(run_json(call).flag("/check/passed"));
    EXPECT_EQ(parse_words(read("y")), sum_by_ideal(sets, x, 290)) << width;
  }
}

TEST_P(Multiply, RealProductsKeepTheShapeOfX) {
  write("a.mtx", kWide);
  write("x.csv", "1.0,10\n2,20\n");
  EXPECT_TRUE(
      run_json({"multiply", "a.mtx", "x.csv", "-o", "y.mtx", "--transpose"}).flag("/check/passed"));
  expect_matrix("y.mtx", {{1, 10}, {-6, -60}, {5, 50}});

  write("x.npy", npy("<f8", "(3,)", bytes_of<double>({1, 2, 0.5})));
  EXPECT_EQ(
      run_json({"multiply", "a.mtx", "x.npy", "-o", "y.npy", "--dtype", "f32"}).text("/dtype"),
      "f32");
  EXPECT_EQ(read("y.npy"), io::format_npy_header({"f4", false, Layout::row_major, {2}}) +
                               bytes_of<float>({3.5, -6}));
}

class MultiplyFiles : public CommandTest {
 protected:
  MultiplyFiles() { write("a.mtx", kWide); }
};

TEST_F(MultiplyFiles, MatrixMarketIsTakenModTwoOnRequest) {
  for (const std::vector<Index>& axes : {std::vector<Index>{}, {1}}) {
    const auto array = [&](Index rows, const std::string& data) {
      std::vector<Index> shape = axes;
      shape.insert(shape.begin(), rows);
      return io::format_npy_header({"u8", false, Layout::row_major, shape}) + data;
    };
    write("x.npy", array(3, words(8, {1, 2, 4})));
    EXPECT_EQ(run_json({"multiply", "a.mtx", "x.npy", "-o", "y.npy", "--gf2"}).text("/dtype"),
              "gf2");
    EXPECT_EQ(read("y.npy"), array(2, words(8, {5, 2})));
  }
  EXPECT_EQ(run_piped("1 1\n0 1\n1 0\n", {"multiply", "a.mtx", "-", "-o", "-", "--gf2"}).output,
            "0 1\n0 1\n");
}

TEST_F(MultiplyFiles, WordsAreRealNumbersOnlyOnRequest) {
  write("x.npy", npy("<u8", "(3,)", words(8, {1, 2, 4})));
  write("large.npy", npy("<i8", "(3,)", words(8, {1, 2, 0x8123456789ABCDEF})));
  for (const char* name : {"x.npy", "large.npy"}) {
    expect_error({"multiply", "a.mtx", name, "-o", "y.txt"}, 2, {"give --gf2", "or --dtype f64"});
  }
  std::ignore = run_json({"multiply", "a.mtx", "x.npy", "-o", "y.txt", "--dtype", "f64"});
  expect_matrix("y.txt", {{21}, {-6}});

  write("signed.npy", npy("<i8", "(3,)", words(8, {1, 2, 4})));
  for (const Words& call : {Words{"multiply", "a.mtx", "x.npy", "-o", "y.npy", "--gf2"},
                            Words{"multiply", "a.mtx", "x.npy", "-o", "y.npy", "--dtype", "f64"},
                            Words{"multiply", "a.mtx", "signed.npy", "-o", "y.npy"}}) {
    EXPECT_FALSE(run_json(call).has("/warnings/0")) << call.back();
  }
}

TEST_F(MultiplyFiles, MistakesAreNamed) {
  write("x.txt", "1\n1\n");
  write("x", words(8, {1, 2, 3}));
  write("a.bin", cado_bytes({{0, 2}}));
  write("huge.txt", "1\n1\n1e308\n");
  expect_error({"multiply", "a.mtx", "x.txt", "-o", "y.txt"}, 2,
               {"x.txt has 2 rows, but a.mtx is 2 by 3", "it fits with --transpose"});
  expect_error({"multiply", "a.mtx", "x", "-o", "y", "--gf2", "--transpose"}, 2,
               {"x holds 3 words", "it fits without --transpose"});
  expect_error({"multiply", "a.mtx", "x.txt"}, 2, {"-o is required"});
  expect_error({"multiply", "a.mtx", "x.txt", "-o", "y"}, 2, {"cannot tell what format"});
  expect_error({"multiply", "a.mtx", "x.txt", "-o", "a.mtx"}, 2, {"would replace the matrix"});
  expect_error({"multiply", "a.mtx", "x", "-o", "y", "--dtype", "c64"}, 2, {"expected f32 or f64"});
  expect_error({"multiply", "a.bin", "x", "-o", "y", "--dtype", "f32"}, 2, {"takes no --dtype"});
  expect_error({"multiply", "-", "-", "-o", "y"}, 2, {"only one file"});
  expect_error({"multiply", "a.mtx", "huge.txt", "-o", "y.txt"}, 3, {"outside the range of f64"});
}

TEST_F(MultiplyFiles, TheChecksTellAnErrorFromRounding) {
  const io::SparseMatrix real = io::read_sparse(path("a.mtx"), io::Dtype::f64);
  const std::vector<double> x = {1, 2, 0.5};
  const auto wrong_row_of = [&](std::vector<double> y) {
    return sparse::find_wrong_row<double>(real.pattern(),
                                          std::get<std::vector<double>>(real.values),
                                          {x.data(), 3, 1}, {y.data(), 2, 1});
  };
  EXPECT_EQ(wrong_row_of({std::nextafter(3.5, 4), -6}), std::nullopt);
  EXPECT_EQ(wrong_row_of({3.5, -6 + 1e-13}), 1);

  const io::SparseMatrix bits = io::read_sparse(path("a.mtx"));
  const Bits x_bits = {1, 2, 4};
  const Bits y_bits = {5, 3};
  EXPECT_EQ(sparse::find_wrong_row(bits.pattern(), {x_bits.data(), 3, 1}, {y_bits.data(), 2, 1}),
            1);
}

TEST_F(MultiplyFiles, TheChecksNameAnyDamagedRow) {
  constexpr Index kOrder = 300;
  write_identity("i.mtx", kOrder);
  const io::SparseMatrix real = io::read_sparse(path("i.mtx"), io::Dtype::f64);
  const std::vector<double> x(kOrder, 3);
  const Bits x_bits = golden_words(kOrder);
  for (Index row = 0; row < kOrder; ++row) {
    std::vector<double> y = x;
    y[row] += row % 2 == 0 ? 1e-13 : std::nan("");
    EXPECT_EQ(
        sparse::find_wrong_row<double>(real.pattern(), std::get<std::vector<double>>(real.values),
                                       {x.data(), kOrder, 1}, {y.data(), kOrder, 1}),
        row);
    Bits y_bits = x_bits;
    y_bits[row] ^= std::uint64_t{1} << (row % 64);
    EXPECT_EQ(sparse::find_wrong_row(real.pattern(), {x_bits.data(), kOrder, 1},
                                     {y_bits.data(), kOrder, 1}),
              row);
  }
}

}  // namespace
}  // namespace pivotry::test
