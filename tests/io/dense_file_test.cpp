#include <algorithm>
#include <cstring>
#include <limits>
#include <random>

#include "core/scalar.hpp"
#include "files.hpp"
#include "pivotry/io/output.hpp"

namespace pivotry::test {
namespace {

using Complex = std::complex<double>;

class DenseFile : public FileTest {
 protected:
  template <class T>
  void expect_round_trips(io::Dtype dtype) const;

  std::string written(std::string_view name, const io::AnyMatrix& matrix) const {
    io::write_matrix(path(name), matrix);
    return contents_of(path(name));
  }
};

// The extremes, then random bit patterns, which reach every exponent.
template <class T>
io::Matrix<T> awkward_matrix(Index rows, Index columns, Layout layout) {
  using Real = core::Real<T>;
  using Limits = std::numeric_limits<Real>;
  std::vector<Real> parts = {-Real(0),      -Real(0),         Real(0),      Limits::denorm_min(),
                             Limits::min(), Limits::lowest(), Limits::max()};
  std::mt19937_64 random(1);
  while (std::ssize(parts) < 2 * rows * columns) {
    const std::uint64_t bits = random();
    Real part = 0;
    std::memcpy(&part, &bits, sizeof part);
    if (std::isfinite(part)) parts.push_back(part);
  }
  io::Matrix<T> matrix{rows, columns, layout, false, std::vector<T>(rows * columns)};
  std::copy_n(parts.begin(), matrix.entries.size() * (core::kIsComplex<T> ? 2 : 1),
              reinterpret_cast<Real*>(matrix.entries.data()));
  return matrix;
}

template <class T>
std::string bits_by_rows(const io::Matrix<T>& matrix) {
  std::string bits;
  for (Index i = 0; i < matrix.rows; ++i) {
    for (Index j = 0; j < matrix.columns; ++j) {
      bits.append(reinterpret_cast<const char*>(&matrix.view()(i, j)), sizeof(T));
    }
  }
  return bits;
}

template <class T>
void DenseFile::expect_round_trips(io::Dtype dtype) const {
  for (const Layout layout : {Layout::row_major, Layout::column_major}) {
    // Large enough to pass every buffer's size.
    const io::Matrix<T> matrix = awkward_matrix<T>(150, 120, layout);
    for (const char* name : {"x.mtx", "x.npy", "x.csv", "x.tsv", "x.txt", "x.npy.gz", "X.CSV.GZ"}) {
      io::write_matrix(path(name), matrix);
      const auto copy = std::get<io::Matrix<T>>(io::read_matrix(path(name), {dtype}));
      EXPECT_EQ(copy.rows, matrix.rows) << name;
      EXPECT_TRUE(bits_by_rows(copy) == bits_by_rows(matrix)) << name;
    }
  }
}

TEST_F(DenseFile, RoundTripsEveryBitOfRealMatrices) {
  expect_round_trips<float>(io::Dtype::f32);
  expect_round_trips<double>(io::Dtype::f64);
}

TEST_F(DenseFile, RoundTripsEveryBitOfComplexMatrices) {
  expect_round_trips<std::complex<float>>(io::Dtype::c64);
  expect_round_trips<Complex>(io::Dtype::c128);
}

TEST_F(DenseFile, RoundTripsAnEmptyShape) {
  for (const char* name : {"x.mtx", "x.npy"}) {
    io::write_matrix(path(name), io::Matrix<double>{0, 3, Layout::row_major, false, {}});
    const auto copy = std::get<io::Matrix<double>>(io::read_matrix(path(name)));
    EXPECT_EQ(std::pair(copy.rows, copy.columns), (std::pair<Index, Index>(0, 3))) << name;
  }
}

TEST_F(DenseFile, ExtensionPicksTheFormat) {
  using Limits = std::numeric_limits<double>;
  const io::Matrix<double> matrix{
      2, 2, Layout::row_major, false, {0.1, Limits::quiet_NaN(), -Limits::infinity(), 1e100}};
  EXPECT_EQ(written("x.csv", matrix), "0.1,nan\n-inf,1e+100\n");
  EXPECT_EQ(written("x.tsv", matrix), "0.1\tnan\n-inf\t1e+100\n");
  EXPECT_EQ(written("x.txt", matrix), "0.1 nan\n-inf 1e+100\n");
  EXPECT_EQ(written("x.mtx", matrix),
            "%%MatrixMarket matrix array real general\n2 2\n0.1\n-inf\nnan\n1e+100\n");
  EXPECT_TRUE(written("x.mtx.gz", matrix).starts_with("\x1f\x8b"));
}

TEST_F(DenseFile, ChecksAnOutputPathWithoutTouchingIt) {
  const auto check = [&](std::string_view name) {
    return [=, this] {
      io::output_format(path(name));
      io::require_writable(path(name));
    };
  };
  EXPECT_TRUE(throws<UsageError>(check("x.xlsx"), "end its name in .mtx"));
  EXPECT_TRUE(throws<UsageError>(check("x.gz"), "end its name in .mtx"));
  EXPECT_TRUE(throws<UsageError>(check("absent/x.csv"), "No such file"));
  EXPECT_NO_THROW(check("x.npy.gz")());
  EXPECT_NO_THROW(io::require_writable("/dev/null"));
  EXPECT_TRUE(files_in_folder().empty());
}

TEST_F(DenseFile, ContentOutranksTheExtension) {
  const io::Matrix<double> matrix{1, 2, Layout::row_major, false, {1, 2}};
  EXPECT_EQ(rows_of(io::read_matrix(save("a.mtx", written("x.npy", matrix)))), (Rows{{1, 2}}));
  EXPECT_EQ(rows_of(io::read_matrix(save("a.csv", written("x.mtx", matrix)))), (Rows{{1, 2}}));
}

TEST(Convert, KeepsShapeLayoutAndValues) {
  const io::Matrix<float> matrix{2, 1, Layout::column_major, true, {0.1F, -3}};
  const auto wide = std::get<io::Matrix<Complex>>(io::convert(matrix, io::Dtype::c128));
  EXPECT_EQ(rows_of(wide), rows_of(matrix));
  EXPECT_TRUE(wide.is_vector && wide.layout == Layout::column_major);
  EXPECT_EQ(std::get<io::Matrix<float>>(io::convert(wide, io::Dtype::f32)).entries, matrix.entries);
}

TEST(Convert, RefusesToLoseAnEntry) {
  const auto narrow = [](Complex entry) {
    const io::Matrix<Complex> matrix{1, 2, Layout::row_major, false, {1, entry}};
    return [matrix] { return io::convert(matrix, io::Dtype::f32); };
  };
  EXPECT_TRUE(throws<InputError>(narrow({1, 2}), "1+2j in row 1, column 2 has an imaginary part"));
  EXPECT_TRUE(throws<InputError>(narrow(1e39), "outside the range of single precision"));
  EXPECT_TRUE(throws<InputError>(narrow(1e-50), "outside the range of single precision"));
}

}  // namespace
}  // namespace pivotry::test
