// Files in CPLEX's LP format.
#include <fmt/core.h>

#include "programs.hpp"

namespace pivotry::test {
namespace {

using CplexLp = ProgramFileTest;

// Three lines, and what follows them.
std::string with_rows(const std::string& rest) {
  return "Minimize\n x + y\nSubject To\n" + rest + "\nEnd\n";
}

const std::string kBase = "min 1 x + 1 y";

TEST_F(CplexLp, SectionsAreReadInEverySpelling) {
  for (const std::string text : {
           "\\ A comment\nMaximize\n gain: 3 x + 2 y \\ another\nSubject To\n r: x + y <= "
           "4\nBounds\n x <= 3\nEnd",
           "MAX 3x+2y\nST r:x+y<4\nBOUND x<3\nEND\n",
           "maximise\n\tgain : + 3 * x\n + 2\n y\nsuch \t that\nr:\nx\n+ y\n=<\n4\nbounds\n3 >= "
           "x\nend\n",
           "max: 3 x - - 2 y\ns.t.:\n r: 4 => x + y\nbounds\n0 <= x <= "
           "3\ngeneral\nsemi-continuous\nend\n",
           "Maximum\n 3\u00a0x + 2 y\nLazy Constraints\n r: x\u2212\u2212y \u2264 4\nBounds\n x <= "
           "3\nEnd\n",
       }) {
    expect_program(text, "max 3 x + 2 y; r: 1 x + 1 y in [-inf, 4]; x in [0, 3]");
  }
}

TEST_F(CplexLp, NumbersEndWhereNamesStart) {
  expect_program("min\n 2e1x + 3e + .5ex + 1E-1 e1 + x[1,2] + x(a).b + \u03b1 - 7\nend\n",
                 "min 20 x + 3 e + 0.5 ex + 0.1 e1 + 1 x[1,2] + 1 x(a).b + 1 \u03b1 + -7");
}

TEST_F(CplexLp, RowsTakeEveryRelationAndRanges) {
  expect_program(
      with_rows("a: -2 <= x\n - y <= 5 b: 8 >= x >= 1\n3: y = 2 + 1\nd: >= -1\ne: x >= -inf"),
      kBase +
          "; a: 1 x + -1 y in [-2, 5]; b: 1 x in [1, 8]; 3: 1 y in [3, 3]; "
          "d: in [-1, inf]; e: 1 x in [-inf, inf]");
}

TEST_F(CplexLp, ARowWithoutALabelStartsOnANewLineAndGetsAFreeName) {
  expect_program(with_rows("x >= 2\n- y <= 3\nc1: y <= 9"),
                 kBase + "; c1_: 1 x in [2, inf]; c2: -1 y in [-inf, 3]; c1: 1 y in [-inf, 9]");
}

TEST_F(CplexLp, ConstantsMoveAndRepeatedTermsAdd) {
  expect_program(with_rows("a: x - 4 >= 6\nb: 1 <= 2 + x + y + x - y <= 5"),
                 kBase + "; a: 1 x in [10, inf]; b: 2 x in [-1, 3]",
                 {"input:4: 'a' puts a constant", "input:5: 'x' appears twice"});
}

TEST_F(CplexLp, OnlyTheTermsOfOneRowAddInALargeModel) {
  std::string text = "Minimize\n x0\nSubject To\n";
  std::vector<std::uint32_t> indices;
  std::vector<double> values;
  for (std::uint32_t row = 0; row < 20'000; ++row) {
    text += fmt::format(" x{0} + 2 x{1} + 4 x{0} >= 1\n", row, row + 1);
    indices.insert(indices.end(), {row, row + 1});
    values.insert(values.end(), {5, 2});
  }
  const io::LinearProgram program = read_program(text + "End\n");
  EXPECT_TRUE(program.indices == indices && program.values == values);
}

TEST_F(CplexLp, BoundsAreReadInEveryForm) {
  const auto expect_bounds = [&](const std::string& lines, const std::string& bounds,
                                 const std::vector<std::string_view>& warnings = {}) {
    expect_program(with_rows("Bounds\n" + lines), kBase + "; " + bounds, warnings);
  };
  expect_bounds("x FREE\n-1 <= y", "x in [-inf, inf]; y in [-1, inf]");
  expect_bounds("-Inf <= x <= 2\ny = 3", "x in [-inf, 2]; y in [3, 3]");
  expect_bounds("x >= -1e30\n+infinity >= y >= 1", "x in [-inf, inf]; y in [1, inf]");
  expect_bounds("x <= -4", "x in [0, -4]", {"input:5: 'x' has a negative upper bound"});
  expect_bounds("x <= 4\nx <= 5", "x in [0, 5]", {"the later one counts"});
  expect_bounds("y <= 9\nBinaries\n x\nGenerals\n y", "x in [0, 1]; y in [0, 9]",
                {"input:8: 'x' is an integer variable"});
  expect_program(with_rows("Bounds\nX <= 1"), kBase + " + 0 X; X in [0, 1]", {"misspelt"});
}

TEST_F(CplexLp, NamesMayLookLikeKeywords) {
  expect_program(
      "min\n max + bin +\n st\nst\n end: bin >= 1\nst + max <= 3\nbounds\nbin free\nmax <= 2\n"
      "binary\n bin\n st\nend\n",
      "min 1 max + 1 bin + 1 st; end: 1 bin in [1, inf]; c2: 1 st + 1 max in [-inf, 3]; "
      "max in [0, 2]; bin in [0, 1]; st in [0, 1]",
      {"integrality is dropped"});
  expect_program(with_rows("Bounds:\n x <= 1"), kBase + "; Bounds: 1 x in [-inf, 1]",
                 {"names a row"});
}

TEST_F(CplexLp, FortranExponentsAreToldFromVariables) {
  expect_program(with_rows("r: -1D1 <= 2D1 x + 1.5d-01y <= 3D+1"),
                 kBase + "; r: 20 x + 0.15 y in [-10, 30]");
  expect_program("min\n 3d1 + 2d+3 x\nend\n", "min 3 d1 + 2 d + 3 x",
                 {"input:2: '3d1' is read as a number and a variable"});
}

TEST_F(CplexLp, TextAroundTheModelIsIgnoredWithAWarning) {
  expect_program("My diet\n" + with_rows("") + "\\ fine\nx >= 1\n", kBase,
                 {"input:1: 'My diet' comes before", "'x >= 1' comes after End"});
}

TEST_F(CplexLp, WhatIsNotLinearIsRefusedByNameAndLine) {
  expect_programs_refused({
      {"min\n x + [ x^2 ] / 2\nend\n", "input:2: '[ x^2 ] / 2' declares quadratic terms"},
      {with_rows("x * y <= 1"), "input:4: '* y <= 1' declares quadratic terms"},
      {with_rows("x^2 <= 1"), "declares quadratic terms"},
      {with_rows("r: x = 1 -> y <= 2"), "input:4: 'r: x = 1 -> y <= 2' declares an indicator"},
      {with_rows("SOS\n s: S1:: x:1 y:2"), "input:4: 'SOS' declares special ordered sets"},
      {with_rows("Semi-Continuous\n x"), "input:4: 'Semi-Continuous' declares semi-continuous"},
      {with_rows("General Constraints\n g: x = MAX ( y , 1 )"), "declares general constraints"},
  });
}

TEST_F(CplexLp, DamagedAndAmbiguousFilesAreRefused) {
  expect_programs_refused({
      {"min\n x\nst\n x >= 1", "input:4: truncated: the file ends before End"},
      {"st\n x >= 1\nmin\n x\nend\n", "input:2: 'x >= 1' comes before Minimize"},
      {"min\n x y\nend\n", "input:2: expected +, - or Subject To, not 'y'"},
      {"max: 3x + 2y;\nc1: x + y <= 4;\n", "lp_solve"},
      {with_rows("r: x >= 1\nr: y >= 1"), "input:5: 'r' is the name of two rows"},
      {with_rows("x + y"), "expected <=, >= or =, not 'End'"},
      {with_rows("x + <= 1"), "expected a number or a variable, not '<='"},
      {with_rows("2 5x <= 1"), "a name cannot start with a digit"},
      {with_rows("x >= y"), "expected a number, not 'y'"},
      {with_rows("x >= 2 y"), "all be on one side, not 'y'"},
      {with_rows("x >= nan"), "expected a number, not 'nan'"},
      {with_rows("1 <= x >= 2"), "expected a range"},
      {with_rows("1,5 x >= 2"), "'1,5' is not a number"},
      {with_rows("1.2.3 x >= 2"), "'1.2.3' is not a number"},
      {with_rows("1e999 x >= 2"), "outside the range"},
      {with_rows("inf x >= 2"), "'x' has an infinite coefficient"},
      {with_rows("x + inf >= 2"), "no finite sum"},
      {with_rows("r: x >= inf"), "input:4: 'r' would have to be infinite"},
      {with_rows("my row: x >= 1"), "not 'row'"},
      {with_rows("Bounds\n 2 x <= 1"), "expected <=, >= or =, not 'x'"},
      {with_rows("Bounds\n x <= -inf"), "input:5: 'x' would have to be infinite"},
  });
}

}  // namespace
}  // namespace pivotry::test
