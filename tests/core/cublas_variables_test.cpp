// No variable of the environment lowers the precision of cuBLAS's products. cuBLAS may read them
// only once, so each setting gets a process of its own.
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <complex>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <random>
#include <span>
#include <sstream>
#include <string_view>
#include <vector>

#include "pivotry/dense.hpp"
#include "support/environment.hpp"

namespace pivotry::test {
namespace {

constexpr Index kOrder = 4096;
constexpr std::string_view kMark = "inverse:";

// Prints a hash of an inverse's bits, and the norm of some rows of A·X − I.
template <class T>
void print_inverse(Context& context) {
  using Real = decltype(std::real(T{}));
  std::vector<T> a(kOrder * kOrder);
  std::mt19937 engine(1);
  std::uniform_real_distribution<Real> uniform(-1, 1);
  for (Real& part :
       std::span(reinterpret_cast<Real*>(a.data()), a.size() * sizeof(T) / sizeof(Real)))
    part = uniform(engine);
  // Well conditioned, so that the residual depends little on the order of the sums.
  for (Index i = 0; i < kOrder; ++i) a[i * kOrder + i] += 128;
  std::vector<T> x = a;
  ASSERT_EQ(invert(context, MatrixView(x.data(), kOrder, kOrder), {.check = false}).status,
            Status::ok);

  using Wide = std::complex<long double>;
  long double squares = 0;
  for (const Index i : {Index{0}, kOrder / 2, kOrder - 1}) {
    std::vector<Wide> row(kOrder / 16);
    for (Index k = 0; k < kOrder; ++k) {
      for (Index j = 0; j < kOrder; j += 16)
        row[j / 16] += Wide(a[i * kOrder + k]) * Wide(x[k * kOrder + j]);
    }
    // The diagonal's own rounding would drown the rest.
    if (i % 16 == 0) row[i / 16] = 0;
    for (const Wide entry : row) squares += std::norm(entry);
  }
  const std::string_view bytes(reinterpret_cast<const char*>(x.data()), x.size() * sizeof(T));
  fmt::print("{} {} {}\n", kMark, std::hash<std::string_view>()(bytes),
             static_cast<double>(std::sqrt(squares)));
}

class CublasVariables : public testing::Test {
 protected:
  void SetUp() override { require_gpu(); }
};

// The child process's part.
TEST_F(CublasVariables, DISABLED_PrintInverses) {
  Context context(Device::cuda());
  print_inverse<float>(context);
  print_inverse<double>(context);
  print_inverse<std::complex<float>>(context);
  print_inverse<std::complex<double>>(context);
}

struct Inverse {
  std::size_t hash = 0;
  double residual = 0;
};

// In f32, f64, c64 and c128.
std::vector<Inverse> inverses_under(std::string_view variables) {
  const std::string command = fmt::format(
      "unset NVIDIA_TF32_OVERRIDE CUBLAS_EMULATE_SINGLE_PRECISION CUBLAS_EMULATE_DOUBLE_PRECISION "
      "GTEST_OUTPUT GTEST_TOTAL_SHARDS GTEST_SHARD_INDEX; {} '{}' "
      "--gtest_also_run_disabled_tests --gtest_filter=CublasVariables.DISABLED_PrintInverses",
      variables, std::filesystem::read_symlink("/proc/self/exe").string());
  std::string output;
  // NOLINTNEXTLINE(bugprone-command-processor): the shell sets the variables.
  if (std::FILE* const child = popen(command.c_str(), "r")) {
    for (int c = std::fgetc(child); c != EOF; c = std::fgetc(child)) output += static_cast<char>(c);
    EXPECT_EQ(pclose(child), 0) << output;
  }
  std::vector<Inverse> inverses;
  std::istringstream words(output);
  for (std::string word; words >> word;) {
    Inverse inverse;
    if (word == kMark && words >> inverse.hash >> inverse.residual) inverses.push_back(inverse);
  }
  EXPECT_EQ(inverses.size(), 4U) << output;
  inverses.resize(4);
  return inverses;
}

struct Setting {
  std::string_view variables;
  bool concerns_floats;
  bool concerns_doubles;
};

constexpr Setting kSettings[] = {
    {"NVIDIA_TF32_OVERRIDE=1", true, false},
    {"CUBLAS_EMULATE_SINGLE_PRECISION=1 CUBLAS_EMULATION_STRATEGY=eager", true, false},
    {"CUBLAS_EMULATE_DOUBLE_PRECISION=1", false, true},
    {"CUBLAS_EMULATE_DOUBLE_PRECISION=1 CUBLAS_EMULATION_STRATEGY=eager", false, true},
    {"CUBLAS_EMULATE_DOUBLE_PRECISION=1 CUBLAS_EMULATION_STRATEGY=eager "
     "CUBLAS_FIXEDPOINT_EMULATION_MANTISSA_BIT_COUNT=23",
     false, true},
    {"CUBLAS_EMULATION_STRATEGY=eager CUBLAS_FIXEDPOINT_EMULATION_MANTISSA_BIT_COUNT=23", false,
     true},
    {"NVIDIA_TF32_OVERRIDE=0 CUBLAS_EMULATE_SINGLE_PRECISION=0 CUBLAS_EMULATE_DOUBLE_PRECISION=0",
     false, false},
};

// A type that a setting does not concern keeps its bits. One that it does takes the pedantic
// kernels, which may sum in another order, but are as accurate, and the same under every setting.
TEST_F(CublasVariables, LeaveEveryPrecisionAsItIs) {
  const std::vector<Inverse> normal = inverses_under("");
  std::size_t pedantic[4] = {};
  for (const auto& [variables, concerns_floats, concerns_doubles] : kSettings) {
    const std::vector<Inverse> found = inverses_under(variables);
    for (int type = 0; type < 4; ++type) {
      const auto [hash, residual] = found[type];
      const std::string line = fmt::format("{}, {}: {} bits, residual {:.2e} against {:.2e}",
                                           variables, std::array{"f32", "f64", "c64", "c128"}[type],
                                           hash == normal[type].hash ? "the same" : "other",
                                           residual, normal[type].residual);
      const bool is_concerned = type % 2 == 0 ? concerns_floats : concerns_doubles;
      if (is_concerned) fmt::print("{}\n", line);
      if (is_concerned && pedantic[type] == 0) pedantic[type] = hash;
      EXPECT_EQ(hash, is_concerned ? pedantic[type] : normal[type].hash) << line;
      EXPECT_LE(residual, 4 * normal[type].residual) << line;
    }
  }
}

}  // namespace
}  // namespace pivotry::test
