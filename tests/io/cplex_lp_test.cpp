// Files in CPLEX's LP format.
#include <fmt/format.h>

#include "programs.hpp"

namespace pivotry::test {
namespace {

using CplexLp = ProgramFileTest;

// Three lines, and what follows them.
std::string with_rows(const std::string& rest) {
  return "Minimize\n x + y\nSubject To\n" + rest + "\nEnd\n";
}

const std::string kBase = "min 1 x + 1 y";

const std::string kGurobisMark = "\\ LP format - for model browsing.\n";
const std::string kPulpsMark = "\\* plan *\\\n";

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

TEST_F(CplexLp, RowsThatShareALabelGetDistinctNames) {
  expect_program(with_rows("r: x >= 1\nr: y >= 2\nr: x <= 3\nr#3: y <= 4"),
                 kBase +
                     "; r: 1 x in [1, inf]; r#2: 1 y in [2, inf]; r#3_: 1 x in [-inf, 3]; r#3: 1 y "
                     "in [-inf, 4]");
}

TEST_F(CplexLp, LabelsAndSquareBracketsMayHoldSigns) {
  expect_program(
      "min\n 2 go[Aix-Pau,-1]-go[a+b]\nst\n end-stock: go[a+b] >= 1\n a+b<=c: go[Aix-Pau,-1]<=2\n "
      "-1: >= -1\nend\n",
      "min 2 go[Aix-Pau,-1] + -1 go[a+b]; end-stock: 1 go[a+b] in [1, inf]; a+b<=c: 1 "
      "go[Aix-Pau,-1] in [-inf, 2]; -1: in [-1, inf]");
}

TEST_F(CplexLp, GurobisAndPulpsNamesRunToABlank) {
  const std::string model =
      "Minimize\nOBJ: d+ + 2 t:1 - ('a',_'b')\nSubject To\n r: Aix-Pau + k*2 + x<3 + a\u2013b >= "
      "1\nBounds\n Aix-Pau <= 4\nEnd\n";
  for (const std::string& mark : {kGurobisMark, kPulpsMark}) {
    expect_program(mark + model,
                   "min 1 d+ + 2 t:1 + -1 ('a',_'b') + 0 Aix-Pau + 0 k*2 + 0 x<3 + 0 a\u2013b; r: "
                   "1 Aix-Pau + 1 k*2 + 1 x<3 + 1 a\u2013b in [1, inf]; Aix-Pau in [0, 4]");
  }
  expect_program(kPulpsMark + "Minimize\nOBJ: bin + y\nGenerals\nbin\ny\nEnd\n", "min 1 bin + 1 y",
                 {.relax = true});
}

TEST_F(CplexLp, AWordThatMayBeANameOrAlgebraNeedsAnOption) {
  expect_program(with_rows("x-y >= 1"), kBase + "; c1: 1 x + -1 y in [1, inf]");
  expect_program("min\n a+b\nst\n a-b>=1\nend\n", "min 1 a + 1 b; c1: 1 a + -1 b in [1, inf]");

  const std::string unmarked = with_rows("Aix-Pau >= 1");
  const std::string edited = kGurobisMark + with_rows("x-y >= 1");
  const std::string digit = kPulpsMark + with_rows("2x >= 1");
  expect_programs_refused({{unmarked, "input:4: 'Aix-Pau'"},
                           {unmarked, "--names whole or --names split"},
                           {edited, "input:5: 'x-y'"},
                           {digit, "input:5: '2x'"}});
  expect_program(unmarked, kBase + " + 0 Aix-Pau; c1: 1 Aix-Pau in [1, inf]", {.names = "whole"});
  expect_program(unmarked, kBase + " + 0 Aix + 0 Pau; c1: 1 Aix + -1 Pau in [1, inf]",
                 {.names = "split"});
  expect_program(edited, kBase + " + 0 x-y; c1: 1 x-y in [1, inf]", {.names = "whole"});
  expect_program(edited, kBase + "; c1: 1 x + -1 y in [1, inf]", {.names = "split"});
  expect_program(digit, kBase + " + 0 2x; c1: 1 2x in [1, inf]", {.names = "whole"});
  expect_program(digit, kBase + "; c1: 2 x in [1, inf]", {.names = "split"});
}

TEST_F(CplexLp, EachWritersHabitsAreRead) {
  const std::string algebra = "max 3 x + -1 y + 7; r: 1 x + 1 y in [-4, inf]; x in [-inf, -2]";
  for (const std::string text : {
           // CPLEX, HiGHS, Pyomo and JuMP.
           "\\ENCODING=ISO-8859-1\n\nMaximize\n obj: 3 x - y\n      + 7\nSubject To\n r: x + y  >= "
           "-4\nBounds\n -Inf <= x <= -2\nEnd\n",
           "max\n obj: +3 x -1 y  +7\nst\n r: +1 x +1 y >= -4\nbounds\n -inf <= x <= "
           "-2\nbin\ngen\nsemi\nend\n",
           "\\* Source Pyomo model name=m *\\\n\nmax \no:\n+3 x\n-1 y\n+7\n\ns.t.\n\nr:\n+1 x\n+1 "
           "y\n>= -4\n\nbounds\n   -inf <= x <= -2\n   0 <= y <= +inf\nend\n",
           "maximize\nobj: 7 + 3 x - 1 y\nsubject to\nr: -4 <= 1 x + 1 y <= inf\nBounds\n-infinity "
           "<= x <= -2\ny >= 0\nEnd\n",
       }) {
    expect_program(text, algebra);
  }
  expect_program(
      "min\nobj: 1 x_1,2_ + s(Aix~Pau) + km/h\nst\nr: 0 <= 3\nLazy Constraints 2\n q: <= "
      "1e+100\nend\n",
      "min 1 x_1,2_ + 1 s(Aix~Pau) + 1 km/h; r: in [-3, inf]; q: in [-inf, inf]");
}

TEST_F(CplexLp, GlpksCommentGivesTheConstant) {
  const auto model = [](const std::string& terms, const std::string& constant) {
    return "\\* Problem: p *\\\n\nMinimize\n obj: " + terms + "\n\\* constant term = " + constant +
           " *\\\n\nSubject To\n\nEnd\n";
  };
  expect_program(model("+ x", "5"), "min 1 x + 5");
  expect_program(model("+ x", "-1.5e+20"), "min 1 x + -1.5e+20");
  expect_programs_refused({{model("+ x + 5", "5"), "a second constant; remove one"},
                           {model("+ x", "five"), "input:5: 'five' is not a number"}});
}

TEST_F(CplexLp, ConstantsMoveAndRepeatedTermsAdd) {
  expect_program(with_rows("a: x - 4 >= 6\nb: 1 <= 2 + x + y + x - y <= 5"),
                 kBase + "; a: 1 x in [10, inf]; b: 2 x in [-1, 3]");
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
                                 const io::LpOptions& options = {}) {
    expect_program(with_rows("Bounds\n" + lines), kBase + "; " + bounds, options);
  };
  expect_bounds("x FREE\n-1 <= y", "x in [-inf, inf]; y in [-1, inf]");
  expect_bounds("-Inf <= x <= 2\ny = 3", "x in [-inf, 2]; y in [3, 3]");
  expect_bounds("x >= -1e30\n+infinity >= y >= 1", "x in [-inf, inf]; y in [1, inf]");
  expect_bounds("x <= -4", "x in [0, -4]");
  expect_bounds("x <= -4", "x in [-inf, -4]", {.negative_upper = "free"});
  expect_bounds("x <= 4\nx <= 5", "x in [0, 5]");
  expect_bounds("x <= 4\nx <= 5", "x in [0, 4]", {.repeated_bound = "first"});
  expect_bounds("x free\nx <= 5", "x in [-inf, 5]");
  expect_bounds("x <= 4\nx free", "x in [-inf, inf]", {.repeated_bound = "last"});
  expect_programs_refused({{with_rows("Bounds\nx <= 4\nx free"), "--repeated-bound"}});
  expect_program(with_rows("Bounds\nX <= 1"), kBase + " + 0 X; X in [0, 1]");
}

TEST_F(CplexLp, IntegersAreRefusedUnlessRelaxed) {
  const std::string text = with_rows("Bounds\ny <= 9\nBinaries\n x\nGenerals\n y");
  expect_programs_refused(
      {{text, "input:7: 'x' is an integer variable"}, {with_rows("General\n y"), "--relax"}});
  expect_program(text, kBase + "; x in [0, 1]; y in [0, 9]", {.relax = true});
  expect_program(with_rows("Bounds\nx = 1\nBinary\nx"), kBase + "; x in [1, 1]", {.relax = true});

  const std::string wide = with_rows("Bounds\nx <= 5\nBinary\nx");
  expect_programs_refused(
      {{wide, "--repeated-bound"}, {with_rows("Binary\nx\nBounds\nx <= 5"), "--repeated-bound"}},
      {.relax = true});
  expect_program(wide, kBase + "; x in [0, 5]", {.relax = true, .repeated_bound = "first"});
  expect_program(wide, kBase + "; x in [0, 1]", {.relax = true, .repeated_bound = "last"});
}

TEST_F(CplexLp, NamesMayLookLikeKeywords) {
  expect_program(
      "min\n max + bin +\n st\nst\n end: bin >= 1\nst + max <= 3\nbounds\nbin free\nmax <= 2\n"
      "binary\n bin\n st\nend\n",
      "min 1 max + 1 bin + 1 st; end: 1 bin in [1, inf]; c2: 1 st + 1 max in [-inf, 3]; "
      "max in [0, 2]; bin in [0, 1]; st in [0, 1]",
      {.relax = true, .repeated_bound = "last"});
  expect_program(with_rows("Bounds:\n x <= 1"), kBase + "; Bounds: 1 x in [-inf, 1]");
}

TEST_F(CplexLp, DIsAVariableAndNeverAnExponent) {
  expect_program("min\n 3d1 + 2d+3 x\nst\n d >= 1\nend\n",
                 "min 3 d1 + 2 d + 3 x; c1: 1 d in [1, inf]");
  expect_programs_refused({{with_rows("1.5D+02 x >= 1"), "'1.5D+02'"},
                           {with_rows("1D3 x >= 1"), "not 'x'"},
                           {with_rows("x >= 1D3"), "not 'D3'"}});
}

TEST_F(CplexLp, ATitleMayComeFirstButOnlyCommentsLast) {
  expect_program("My diet\n" + with_rows("") + "\\ fine\n", kBase);
  expect_programs_refused(
      {{with_rows("") + "\\ fine\nx >= 1\n", "input:7: 'x >= 1' comes after End"},
       {"min\n x\nend x free\n", "input:3: 'x free' comes after End"}});
}

TEST_F(CplexLp, AlgebraThatTheFormatLacksIsRefused) {
  for (const std::string& mark : {std::string(), kGurobisMark}) {
    for (const char* terms :
         {"2 (x + y)", "2(x+y)", "2 (x+y)", "(x)",   "2 {x + y}", "z(1 - x)", "x/2",
          "z/2",       "x / 2",  "x/y",     "1/2 x", "x*y",       "x * 2",    "2 * 3",
          "abs(x)",    "|x|",    "x,y",     "x, y",  "x y",       "z[1 + x]"}) {
      EXPECT_THROW(read_program(mark + with_rows(fmt::format("r: {} <= 1", terms))), InputError)
          << mark << terms;
    }
  }
  expect_programs_refused(
      {{with_rows("2 (x + y) <= 1"),
        "input:4: expected a variable, in a sum without parentheses or division, not '(x'"},
       {with_rows("(1/2)x <= 1"), "parentheses"},
       {with_rows("x\u00B2 <= 1"), "quadratic"},
       {with_rows("x\u00D7y <= 1"), "quadratic"}});
  expect_programs_refused(
      {{with_rows("x/2 <= 1"), "input:4: 'x/2' is algebra that the format lacks"}},
      {.names = "split"});
}

TEST_F(CplexLp, LpSolvesFormatIsRefusedByName) {
  expect_programs_refused({{"max: 3x + 2y;\nc1: x + y <= 4;\n", "lp_solve"},
                           {"/* A plan */\nmin: ;\n", "lp_solve"},
                           {"// A plan\nmax:\n 3 x\n + 2; // gain\n", "lp_solve"},
                           {"min: ;\nx >= 1;\n", "lp_solve"}});
}

TEST_F(CplexLp, WhatIsNotLinearIsRefusedByNameAndLine) {
  expect_programs_refused({
      {"min\n x + [ x^2 ] / 2\nend\n", "input:2: '[ x^2 ] / 2' declares quadratic terms"},
      {with_rows("x * y <= 1"), "input:4: '* y <= 1' declares quadratic terms"},
      {with_rows("x^2 <= 1"), "declares quadratic terms"},
      {with_rows("r: x = 1 -> y <= 2"), "input:4: 'r: x = 1 -> y <= 2' declares an indicator"},
      {with_rows("SOS\n s: S1:: x:1 y:2"), "input:4: 'SOS' declares special ordered sets"},
      {with_rows("Semi-Continuous\n x"), "input:4: 'Semi-Continuous' declares semi-continuous"},
      {with_rows("Semicontinuous\nx"), "declares semi-continuous"},
      {with_rows("Scenario 0\nBounds\n x <= 1"), "declares several scenarios"},
      {"Maximize multi-objectives\n a: Priority=2\n x\nEnd\n", "declares several objectives"},
      {with_rows("General Constraints\n g: x = MAX ( y , 1 )"), "declares general constraints"},
  });
}

TEST_F(CplexLp, DamagedAndAmbiguousFilesAreRefused) {
  expect_programs_refused({
      {"min\n x\nst\n x >= 1", "input:4: truncated: the file ends before End"},
      {"st\n x >= 1\nmin\n x\nend\n", "input:2: expected Minimize or Maximize, not 'x >= 1'"},
      {"min\n x y\nend\n", "input:2: expected +, - or Subject To, not 'y'"},
      {with_rows("x + y"), "expected <=, >= or =, not 'End'"},
      {with_rows("x + <= 1"), "expected a number or a variable, not '<='"},
      {with_rows("2 5x <= 1"), "--names whole"},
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
