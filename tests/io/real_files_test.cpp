// Files from the public collections, and small ones that other readers are known to misread.
#include <cmath>

#include "files.hpp"
#include "support/environment.hpp"

namespace pivotry::test {
namespace {

io::AnyMatrix read_data(const std::string& name) {
  return io::read_matrix(data_path("matrices/" + name));
}

// As scipy.io.mmread reads the file. The checksum is Σ i·(Re aᵢⱼ + 2 Im aᵢⱼ) with i from 1, which
// a transposition or a wrong sign in the implied triangle changes.
struct Summary {
  std::string name;
  Index order;
  Index nonzeros;
  double checksum;
};

template <class T>
void expect_summary(const io::Matrix<T>& matrix, const Summary& expected) {
  Index nonzeros = 0;
  double checksum = 0;
  for (std::size_t at = 0; at < matrix.entries.size(); ++at) {
    const std::complex<double> entry = matrix.entries[at];
    if (entry == 0.0) continue;
    ++nonzeros;
    const auto row = static_cast<double>(matrix.position_of(at).first + 1);
    checksum += row * (entry.real() + 2 * entry.imag());
  }
  EXPECT_EQ(matrix.rows, expected.order);
  EXPECT_EQ(matrix.columns, expected.order);
  EXPECT_EQ(nonzeros, expected.nonzeros);
  EXPECT_NEAR(checksum, expected.checksum, 1e-9 * std::abs(expected.checksum));
}

TEST(RealFiles, CollectionMatricesAgreeWithSciPy) {
  PIVOTRY_SKIP_WITHOUT_DATA("matrices");
  const std::vector<Summary> summaries = {
      {"bcspwr10.mtx.gz", 5300, 21842, 67073752},
      {"bcsstk13.mtx.gz", 2003, 83883, 2.99623052856e+16},
      {"fidap007.mtx.gz", 1633, 46570, 1.89996241942e+13},
      {"gent113.mtx", 113, 655, 43662},
      {"hilbert10.mtx", 10, 100, 56.6877140318},
      {"mhd1280b.mtx.gz", 1280, 22778, 139628.807702},
      {"orsirr_1.mtx", 1030, 6858, -6818841.35687},
      {"plskz362.mtx", 362, 1760, -982.538195472},
      {"rdb3200l.mtx.gz", 3200, 18880, -7741303.68},
      {"west0479.mtx", 479, 1888, -409946830.437},
      {"young1c.mtx", 841, 4089, 2849272.46266},
  };
  for (const Summary& summary : summaries) {
    SCOPED_TRACE(summary.name);
    std::visit([&](const auto& matrix) { expect_summary(matrix, summary); },
               read_data(summary.name));
  }
}

TEST(RealFiles, TrapsAreReadCorrectly) {
  PIVOTRY_SKIP_WITHOUT_DATA("matrices/cases");
  const Rows upper = {{1, 2, 3}, {0, 1, 4}, {0, 0, 2}};
  const std::vector<std::pair<std::string, Rows>> cases = {
      {"order_c.npy", upper},
      {"order_fortran.npy", upper},
      {"big_endian.npy", upper},
      {"order_array.mtx", upper},
      {"empty.npy", {}},
      {"d_exponent.mtx", {{250, 0.5}, {0, 0.004}}},
      {"duplicates.mtx", {{4, 0}, {1, 5}}},
      {"loose_header.mtx", {{2, 1}, {1, 3}}},
      {"subnormal_pivot.mtx", {{0x1p-1030, 1}, {0x1p-1031, 3}}},
      {"skew_array.mtx", {{0, -1, -2, -3}, {1, 0, -4, -5}, {2, 4, 0, -7}, {3, 5, 7, 0}}}};
  for (const auto& [name, rows] : cases)
    EXPECT_EQ(rows_of(read_data("cases/" + name)), rows) << name;
}

TEST(RealFiles, BadOnesAreRefused) {
  PIVOTRY_SKIP_WITHOUT_DATA("matrices/cases");
  EXPECT_TRUE(throws<InputError>([] { read_data("cases/truncated.mtx"); },
                                 "promises 4 entries, but the file has 3"));
  EXPECT_TRUE(throws<InputError>([] { read_data("cases/nan_entry.mtx"); },
                                 "nan_entry.mtx:4: 'nan' is not finite"));
}

}  // namespace
}  // namespace pivotry::test
