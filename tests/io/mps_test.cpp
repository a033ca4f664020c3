// MPS files, fixed and free.
#include <fmt/format.h>

#include <array>

#include "programs.hpp"

namespace pivotry::test {
namespace {

using Mps = ProgramFileTest;

// Five lines, and the sections that follow them.
std::string with_columns(const std::string& rest) {
  return "ROWS\n N z\n G r\nCOLUMNS\n x z 2 r 1\n" + rest + "ENDATA\n";
}

const std::string kBase = "min 2 x; r: 1 x in [0, inf]";

TEST_F(Mps, FixedAndFreeFilesGiveTheSameModel) {
  const std::string algebra = "min 2 x + -1.5 y; r: 1 x + 300 y in [4, inf]; y in [0, 7]";
  expect_program(
      "* a comment\n"
      "NAME          TWO WORDS\n"
      "ROWS\n"
      " N  z\n"
      " G  r         $ a remark that leaves the fields\n"
      "COLUMNS\n"
      "    x         z                   2.   r                   1.           CARD0001\n"
      "    y         z                 -1.5   $ a remark\n"
      "              r                  3D2\n"
      "RHS\n"
      "              r                   +4\n"
      "BOUNDS\n"
      " UP           y                    7\n"
      "ENDATA",
      algebra);
  EXPECT_EQ(io::read_linear_program(path("input")).name, "TWO WORDS");
  expect_program(
      "name\nrows\n n z\n\tg\tr \ncolumns\n x z 2 r 1\n y z -1.5 $ a remark\n y r 300\n"
      "rhs\n r 4\nbounds\n up y 7\nendata\n",
      algebra);
  expect_program(
      "ROWS\nN z\nG r\nCOLUMNS\nx z 2 r 1\ny z -1.5 r 300\nRHS\nRHS r 4\n  BOUNDS\nUP B y "
      "7\nENDATA\n",
      algebra);
}

// It spans many of the scanner's pieces, and any kind of line may follow any other.
TEST_F(Mps, ALongFileKeepsEveryEntryAmongCommentsAndBlankLines) {
  constexpr std::uint32_t kRows = 101;
  constexpr std::array kEnds = {"\n", "\n* x r0 7\n", "\n\n", "\n \t\n", " $ a\n", "\n", "\n"};
  std::string text = "ROWS\n N z\n";
  for (std::uint32_t row = 0; row < kRows; ++row) text += fmt::format(" G r{}\n", row);
  text += "COLUMNS\n";
  std::vector<std::uint32_t> indices;
  std::vector<double> values;
  for (std::uint32_t entry = 0; entry < 60'000; ++entry) {
    indices.push_back(entry % kRows);
    values.push_back(entry + 1);
    if (entry % 3 != 1) text += fmt::format(" x{}", entry / 3);
    text += fmt::format(" r{} {}{}", entry % kRows, entry + 1,
                        entry % 3 == 0 ? "" : kEnds.at(entry % kEnds.size()));
  }
  const io::LinearProgram program = read_program(text + "ENDATA\n");
  EXPECT_EQ(program.columns(), 20'000);
  EXPECT_TRUE(program.indices == indices && program.values == values);
}

TEST_F(Mps, FixedNamesMayHoldBlanks) {
  expect_program(
      "ROWS\n"
      " N  MY COST\n"
      " L  A  1\n"
      "COLUMNS\n"
      "    X 1       MY COST              2   A  1                 3\n"
      "RHS\n"
      "    RHS 1     A  1                 9\n"
      "BOUNDS\n"
      " FR MY SET    X 1\n"
      "ENDATA\n",
      "min 2 X 1; A  1: 3 X 1 in [-inf, 9]; X 1 in [-inf, inf]");
}

TEST_F(Mps, ALineWithTwoMeaningsIsFreeUnlessTheFileIsFixed) {
  const std::string head = "ROWS\n N  z\n G  r\nCOLUMNS\n";
  const std::string line = "    x r 1     z                    2\n";
  expect_program("ROWS\n N z\n G r\nCOLUMNS\n" + line + "ENDATA\n", kBase);
  expect_program(head + line + "ENDATA\n", kBase);
  const std::string fixed = "    y 1       z                    3\n";
  expect_program(head + fixed + line + "ENDATA\n", "min 3 y 1 + 2 x r 1; r: in [0, inf]");
  expect_programs_refused(
      {{head + line + fixed + "ENDATA\n", "input:6: this line is in fixed MPS, but line 5"}});
}

TEST_F(Mps, NamesMayLookLikeKeywordsNumbersOrComments) {
  expect_program(
      "ROWS\n N ROWS\n L $r\n E 1\nCOLUMNS\n RHS ROWS 2 $r 1\n 5 1 3\n"
      "RHS\n 1 6\nBOUNDS\n MI 5\n FR RHS 0\nENDATA\n",
      "min 2 RHS + 0 5; $r: 1 RHS in [-inf, 0]; 1: 3 5 in [6, 6]; RHS in [-inf, inf]; "
      "5 in [-inf, inf]");
}

TEST_F(Mps, TheSenseIsReadInEveryForm) {
  const std::string maximum = "max 2 x; r: 1 x in [0, inf]";
  for (const std::string sense : {"OBJSENSE MAX\n", "OBJSENSE\n    MAXIMIZE\n", "objsense\nmax\n",
                                  "NAME a\nOBJSENS\n MAX\n"}) {
    expect_program(sense + with_columns(""), maximum);
  }
  expect_program(with_columns("OBJSENSE\n MAX\n"), maximum);
  expect_program("OBJSENSE MAX\n" + with_columns(""), kBase, {.sense = lp::Sense::minimize});
}

TEST_F(Mps, PulpsCommentDoesNotSettleAMaximum) {
  const std::string comment = "*SENSE:Maximize\n";
  const std::string text = comment + with_columns("");
  expect_programs_refused(
      {{text, "input:1: the comment"}, {text, "--maximize"}, {text, "--minimize"}});
  expect_program(text, "max 2 x; r: 1 x in [0, inf]", {.sense = lp::Sense::maximize});
  expect_program(text, kBase, {.sense = lp::Sense::minimize});
  expect_program(comment + "OBJSENSE MIN\n" + with_columns(""), kBase);
  expect_program("*SENSE:Minimize\n" + with_columns(""), kBase);
  expect_program(comment + "ROWS\n N z\nCOLUMNS\n x z 0\nENDATA\n", "min 0 x");
}

TEST_F(Mps, TheSignOfGlpksConstantNeedsAnOption) {
  const std::string header = "* Problem:    p\n* Format:     Free MPS\n*\n";
  const std::string model = "ROWS\n N z\nCOLUMNS\n x z 2\nRHS\n s z 5\nENDATA\n";
  expect_programs_refused({{header + model, "give --constant minus or --constant plus"}});
  expect_program(header + model, "min 2 x + 5", {.constant = "plus"});
  expect_program(model, "min 2 x + 5", {.constant = "plus"});
  EXPECT_EQ(io::read_linear_program(saved(header + model), {.constant = "minus"}).constant, -5);
  expect_program(header + with_columns(""), kBase);
}

TEST_F(Mps, TheObjectiveIsTheNamedFreeRowOrTheFirst) {
  const std::string rest =
      "ROWS\n N a\n N b\nCOLUMNS\n x a 1 b 2\nRHS\n s b -5\nRANGES\n s a 1 b 1\nENDATA\n";
  expect_program(rest, "min 1 x");
  expect_program("OBJNAME\n b\n" + rest, "min 2 x + 5");
  expect_program("ROWS\n E r\nCOLUMNS\n x r 1\nENDATA\n", "min 0 x; r: 1 x in [0, 0]");
}

TEST_F(Mps, TheSignOfARangeMattersOnlyForEquations) {
  expect_program(
      "ROWS\n N z\n L a\n G b\n E c\n E d\n E e\nCOLUMNS\nRANGES\n s a -4 b -3\n s c 2 d -5\n s e "
      "1e30\n"
      "RHS\n s a 10 b 2\n s c 7 d 1\nENDATA\n",
      "min; a: in [6, 10]; b: in [2, 5]; c: in [7, 9]; d: in [-4, 1]; e: in [0, inf]");
}

TEST_F(Mps, EveryTypeOfBoundIsRead) {
  const auto expect_bounds = [&](const std::string& lines, const std::string& interval,
                                 const io::LpOptions& options = {}) {
    expect_program(with_columns("BOUNDS\n" + lines), kBase + "; x in " + interval, options);
  };
  expect_bounds(" LO b x -1\n UP b x 4\n", "[-1, 4]");
  expect_bounds(" FX b x 3\n", "[3, 3]");
  expect_bounds(" FR b x\n", "[-inf, inf]");
  expect_bounds(" UP b x -4\n MI b x\n", "[-inf, -4]");
  expect_bounds(" MI b x\n PL b x\n", "[-inf, inf]");
  expect_bounds(" LO b x -Infinity\n UP b x 1e30\n", "[-inf, inf]");
  expect_bounds(" LO b x -1e20\n UP b x 9e19\n", "[-inf, 9e+19]");
  expect_bounds(" BV b x\n", "[0, 1]", {.relax = true});
  expect_bounds(" LI b x 2\n UI b x 10E20\n", "[2, inf]", {.relax = true});
  expect_bounds(" UP b x -4\n LO b x 0\n", "[0, -4]");
  expect_bounds(" UP b x 4\n UP b x 4\n", "[0, 4]");
}

TEST_F(Mps, ANegativeUpperBoundAloneNeedsAnOption) {
  const std::string text = with_columns("BOUNDS\n UP b x -4\n");
  expect_programs_refused(
      {{text, "input:7: 'x'"}, {text, "--negative-upper free or --negative-upper keep"}});
  expect_program(text, kBase + "; x in [-inf, -4]", {.negative_upper = "free"});
  expect_program(text, kBase + "; x in [0, -4]", {.negative_upper = "keep"});
}

TEST_F(Mps, TwoBoundsOnOneSideNeedAnOption) {
  const std::string text = with_columns("BOUNDS\n FR b x\n UP b x 4\n");
  expect_programs_refused({{text, "input:8: 'x'"}, {text, "--repeated-bound"}});
  expect_program(text, kBase + "; x in [-inf, inf]", {.repeated_bound = "first"});
  expect_program(text, kBase + "; x in [-inf, 4]", {.repeated_bound = "last"});
}

TEST_F(Mps, ALaterSetNeedsAnOptionOnlyIfItFillsAGap) {
  expect_program(with_columns("RHS\n a r 1\n b r 2 z 0\nRANGES\n c r 3\n d r 4\nBOUNDS\n UP e x "
                              "5\n UP f x 6\n LO f x 0\n"),
                 "min 2 x; r: 1 x in [1, 4]; x in [0, 5]");
  const std::string right_sides = "RHS\n a z 0\n b r 2\n";
  const std::string ranges = "RANGES\n a z 1\n b r 3\n";
  const std::string bounds = "BOUNDS\n UP a x 5\n LO b x 1\n";
  for (const std::string& section : {right_sides, ranges, bounds}) {
    expect_programs_refused({{with_columns(section), "input:8: 'b'"},
                             {with_columns(section), "--sets first or --sets all"}});
  }
  const std::string text = with_columns(right_sides + ranges + bounds);
  expect_program(text, kBase + "; x in [0, 5]", {.sets = "first"});
  expect_program(text, "min 2 x; r: 1 x in [2, 5]; x in [1, 5]", {.sets = "all"});
}

TEST_F(Mps, IntegersAreRefusedUnlessRelaxed) {
  const std::string text = with_columns(
      " m 'MARKER' 'INTORG'\n u z 1\n v z 1\n m 'MARKER' 'INTEND'\n w z "
      "1\nBOUNDS\n LO b v 2\n");
  expect_program(text, "min 2 x + 1 u + 1 v + 1 w; r: 1 x in [0, inf]; u in [0, 1]; v in [2, inf]",
                 {.relax = true});
  expect_programs_refused({{text, "input:7: 'u' is an integer variable"},
                           {with_columns("BOUNDS\n BV b x\n"), "--relax"},
                           {with_columns("BOUNDS\n LI b x 0\n"), "--relax"},
                           {with_columns("BOUNDS\n UI b x 9\n"), "--relax"}});
  expect_program(with_columns(" m 'MARKER' 'INTORG'\n m 'MARKER' 'INTEND'\n"), kBase);
}

TEST_F(Mps, ProseMayStandAroundTheModelButNoPartOfOne) {
  expect_program("Max profit\n" + with_columns("SOS\n") + "the end\n* fine\n", kBase);
  expect_programs_refused({
      {"OBJSENCE\n MAX\n" + with_columns(""), "input:2: 'MAX' should follow OBJSENSE"},
      {with_columns("") + "BOUNDS\n UP b x 1\n", "input:7: 'BOUNDS' comes after ENDATA"},
      {with_columns("") + " y r 1\n", "input:7: 'y r 1' comes after ENDATA"},
      {with_columns("") + "NAME a\nQMATRIX\n x x 2\nENDATA\n", "comes after ENDATA"},
  });
}

TEST_F(Mps, WhatIsNotLinearIsRefusedByNameAndLine) {
  expect_programs_refused({
      {"ROWS\n N  cost 2 1 1e-06 0\n N  time 1 1 1e-06 0\nENDATA\n",
       "input:2: 'N  cost 2 1 1e-06 0' declares several objectives"},
      {with_columns("QUADOBJ\n x x 2\n"), "input:6: 'QUADOBJ' declares quadratic terms"},
      {with_columns("QCMATRIX r\n x x 2\n"), "input:6: 'QCMATRIX' declares quadratic terms"},
      {with_columns("SCENARIOS 1\n NAME a\n"), "input:6: 'SCENARIOS' declares several"},
      {with_columns("CSECTION k 0 QUAD\n x\n"), "input:6: 'CSECTION' declares a cone"},
      {with_columns("SOS\n S1 SOS\n x 1\n"), "input:6: 'SOS' declares special ordered sets"},
      {with_columns(" S1 m 'MARKER' 'SOSORG'\n"), "input:6: 'SOSORG' declares a special"},
      {with_columns("INDICATORS\n IF r x 1\n"), "input:6: 'INDICATORS' declares indicator"},
      {with_columns("BOUNDS\n SC b x 4\n"), "input:7: 'SC' declares a semi-continuous"},
  });
}

TEST_F(Mps, DamagedFilesAreRefused) {
  expect_programs_refused({
      {"ROWS\n N z\nCOLUMNS\n x z 1\n", "input:4: truncated: the file ends before ENDATA"},
      {"ROWS\n N z\n L z\nENDATA\n", "input:3: 'z' is the name of two rows"},
      {"ROWS\n X z\nENDATA\n", "'X' is not a type of row"},
      {"ROWS\n N cost 2 1\nENDATA\n", "should be a row"},
      {with_columns(std::string(1 << 17, 'y') + " r 1\n"), "input:6: the line is too long"},
      {"ROWS\n N my cost\nENDATA\n", "should be a row"},
      {"OBJSENSE UP\n" + with_columns(""), "'UP' is not a sense"},
      {"NAME a\nOBJSENCE MAX\n" + with_columns(""),
       "input:2: 'OBJSENCE MAX' should open a section"},
      {"NAME\nOBJSENCE MAX\n" + with_columns(""), "input:2: 'OBJSENCE MAX' should open a section"},
      {"OBJSENSE MAX\n" + with_columns("OBJSENSE MIN\n"), "contradicts"},
      {"OBJNAME r\n" + with_columns(""), "input:1: the objective 'r' is not a row of type N"},
      {with_columns("OBJNAME r\n"), "OBJNAME belongs before ROWS"},
      {with_columns(" y s 1\n"), "input:6: 's' is not a row in ROWS"},
      {with_columns(" x r 1\n"), "'x' has two entries in the row 'r'"},
      {with_columns(" x z 1\n"), "'x' has two entries in the row 'z'"},
      {with_columns(" y r 1\n x r 1\n"), "input:7: 'x' returns after other columns"},
      {with_columns(" y r nan\n"), "'nan' is not finite"},
      {with_columns(" y r inf\n"), "'inf' is not finite"},
      {with_columns(" y r 1,5\n"), "'1,5' is not a number"},
      {with_columns(" y r 1 z\n"), "should be 'COLUMN ROW VALUE'"},
      {with_columns("RANGE\n s r 1\n"), "input:6: 'RANGE' is not a section"},
      {with_columns("RHS\n s r 1 r 2\n"), "'r' has two right-hand sides"},
      {with_columns("RHS\n s r 1e30\n"), "input:7: 'r' would have to be infinite"},
      {with_columns("RANGES\n s r 1 r 2\n"), "'r' has two ranges"},
      {with_columns("BOUNDS\n UP b y 1\n"), "'y' is not a column"},
      {with_columns("BOUNDS\n UP x\n"), "should be a bound"},
      {with_columns("BOUNDS\n XX b x 1\n"), "'XX' is not a type of bound"},
      {with_columns("BOUNDS\n UP b x nan\n"), "'nan' is not finite"},
      {with_columns("BOUNDS\n LO b x inf\n"), "input:7: 'x' would have to be infinite"},
  });
}

}  // namespace
}  // namespace pivotry::test
