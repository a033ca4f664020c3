// Writing models. tests/python/test_write_lp.py has HiGHS read random and real ones.
#include <gmock/gmock.h>

#include "programs.hpp"

namespace pivotry::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class LpWriter : public ProgramFileTest {
 protected:
  [[nodiscard]] std::string algebra_in(std::string_view name) const {
    return algebra_of(io::read_linear_program(path(name)));
  }
};

TEST_F(LpWriter, EveryFormatAndCompressionReadsBackTheSame) {
  const io::LinearProgram program = read_program(
      "max\n 0 idle + 0.1 b - 5e-324 a + 7\nst\n empty: >= -1\n free: a + b >= -inf\n"
      " obj: 1e300 a = 0.30000000000000004\nbounds\n a <= -2\n -9.9e19 <= b <= 9.9e19\nend\n");
  for (const std::string name : {"m.mps", "m.lp", "m.MPS.gz", "m.lp.xz"}) {
    EXPECT_THAT(io::write_lp(path(name), program), IsEmpty());
    const io::LinearProgram found = io::read_linear_program(path(name));
    EXPECT_EQ(algebra_of(found),
              "max 0 idle + 0.1 b + -5e-324 a + 7; empty: in [-1, inf]; "
              "free: 1 b + 1 a in [-inf, inf]; obj: 1e+300 a in [0.30000000000000004, "
              "0.30000000000000004]; b in [-9.9e+19, 9.9e+19]; a in [0, -2]")
        << name;
  }
  EXPECT_TRUE(contents_of(path("m.MPS.gz")).starts_with("\x1f\x8b"));
}

TEST_F(LpWriter, RepeatsAreAddedAndDefaultsFilledIn) {
  const std::vector<Index> offsets = {0, 5};
  const std::vector<std::uint32_t> indices = {2, 0, 1, 2, 1};
  const std::vector<double> values = {1, 4, 3, 2, -3};
  const std::vector<double> costs = {1, 2, 3};
  const lp::Model model{.matrix = lp::SparseView{{1, 3, offsets, indices}, values}, .costs = costs};
  for (const std::string name : {"m.mps", "m.lp"}) {
    EXPECT_THAT(io::write_lp(path(name), model), IsEmpty());
    EXPECT_EQ(algebra_in(name), "min 1 x1 + 2 x2 + 3 x3; c1: 4 x1 + 3 x3 in [-inf, inf]");
  }
}

TEST_F(LpWriter, ARangeIsExactOrItsChangeIsStated) {
  const auto program = read_program("min\n x\nst\n r: 0.1 <= x <= 0.3\n r_upper: x >= 0\nend\n");
  EXPECT_THAT(io::write_lp(path("m.mps"), program), IsEmpty());
  EXPECT_EQ(algebra_in("m.mps"), algebra_of(program));
  EXPECT_THAT(io::write_lp(path("m.lp"), program), ElementsAre(HasSubstr("'r_upper_2' for 'r'")));
  EXPECT_EQ(algebra_in("m.lp"),
            "min 1 x; r: 1 x in [0.1, inf]; r_upper: 1 x in [0, inf]; "
            "r_upper_2: 1 x in [-inf, 0.3]");

  // The width 2 + 2⁻⁵² is no double.
  const auto odd = read_program("min\n x\nst\n r: -1 <= x <= 1.0000000000000002\nend\n");
  EXPECT_THAT(io::write_lp(path("m.mps"), odd), ElementsAre(HasSubstr("moves outward")));
  EXPECT_EQ(algebra_in("m.mps"), "min 1 x; r: 1 x in [-1, 1.0000000000000004]");
}

TEST_F(LpWriter, ListsOfTheWrongSizeLeaveNoFile) {
  const std::vector<double> two = {1, 2};
  const auto write = [&](const lp::Model& model) { return io::write_lp(path("m.lp"), model); };
  const MatrixView<const double> row(two.data(), 1, 2);
  EXPECT_TRUE(throws<UsageError>([&] { write({.matrix = row}); }, "2 entries in costs"));
  EXPECT_TRUE(throws<UsageError>([&] { write({.matrix = row, .costs = two, .row_upper = two}); },
                                 "1 entries in row_upper"));
  EXPECT_THAT(files_in_folder(), IsEmpty());
}

}  // namespace
}  // namespace pivotry::test
