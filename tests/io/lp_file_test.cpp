// The dense layout of linear programs, how formats are told apart, and the public collections.
#include <fmt/format.h>

#include <fstream>

#include "io/text/text_scanner.hpp"
#include "programs.hpp"
#include "support/environment.hpp"
#include "utf16_bytes.hpp"

namespace pivotry::test {
namespace {

using LpFile = ProgramFileTest;

const std::string kAlgebra = "max 3 x1 + 0 x2; c1: 2 x1 + 1 x2 in [8, 8]";
const std::vector<std::string> kEachFormat = {
    "1 2\n3 0\n8\n2 1\n", "max\n 3 x1 + 0 x2\nst\n 2 x1 + x2 = 8\nend\n",
    "OBJSENSE MAX\nROWS\n N z\n E c1\nCOLUMNS\n x1 z 3 c1 2\n x2 c1 1\nRHS\n b c1 8\nENDATA\n"};

TEST_F(LpFile, ContentTellsTheFormatWhateverTheName) {
  for (const std::string& text : kEachFormat) {
    for (const std::string name : {"a.mps", "a.lp", "a.txt"}) {
      EXPECT_EQ(algebra_of(io::read_linear_program(save(name, text))), kAlgebra) << name;
    }
  }
}

TEST_F(LpFile, EachFormatIsReadGzippedAndAsWindowsSavesIt) {
  for (const std::string& text : kEachFormat) {
    expect_program(gzip(text), kAlgebra);
    expect_program(ascii_as_utf16(text), kAlgebra);
  }
}

TEST_F(LpFile, ADamagedChecksumAfterTheModelIsNoticed) {
  for (const std::string& text : kEachFormat) {
    std::string damaged = gzip(text + std::string(1 << 21, '\n'));
    damaged[damaged.size() - 6] ^= 1;
    EXPECT_TRUE(throws<InputError>([&] { read_program(damaged); }, "gzip data is damaged"));
  }
}

TEST_F(LpFile, AFileCutAnywhereIsRefused) {
  for (const std::string& text : kEachFormat) {
    for (std::size_t length = 0; length + 1 < text.size(); ++length) {
      EXPECT_THROW(read_program(text.substr(0, length)), InputError) << text.substr(0, length);
    }
  }
}

TEST_F(LpFile, TheExtensionExplainsAFileWithNoMarks) {
  const auto read_as = [&](const std::string& name) {
    return [file = save(name, "hello\n")] { std::ignore = io::read_linear_program(file); };
  };
  EXPECT_TRUE(throws<InputError>(read_as("a.mps"), "no ROWS section"));
  EXPECT_TRUE(throws<InputError>(read_as("a.lp"), "no Minimize or Maximize"));
  EXPECT_TRUE(throws<InputError>(read_as("a.txt"), "is not a linear program"));
}

TEST_F(LpFile, TheDenseLayoutMayBreakItsLinesAnywhere) {
  expect_program("# sizes\n1\n2\n3.0\n0\n+8\n2\t1D0", kAlgebra);
  expect_program("Plan\n1 2\n3 0\n8\n2 1\n", kAlgebra);
}

TEST_F(LpFile, ADenseListThatEndsInsideALineNeedsTheFormatNamed) {
  source = save("input", "1 2\n3\n0 8\n2 1\n");
  const auto read_it = [&] { return algebra_of(io::read_linear_program(source)); };
  EXPECT_TRUE(throws<InputError>(read_it, "input:3: c ends in the middle of a line"));
  source.format = "dense";
  EXPECT_EQ(read_it(), kAlgebra);
}

TEST_F(LpFile, ANamedFormatIsObeyedAndUnknownChoicesAreRefused) {
  source = save("a.lp", kEachFormat[1]);
  const auto read_it = [&] { std::ignore = io::read_linear_program(source); };
  source.format = "mps";
  EXPECT_TRUE(throws<InputError>(read_it, "a.lp:1: 'max' should follow OBJSENSE"));
  source.format = "csv";
  EXPECT_TRUE(throws<UsageError>(read_it, "mps, lp, dense"));
  EXPECT_TRUE(throws<UsageError>([&] { read_program(kEachFormat[1], {.sets = "last"}); },
                                 "--sets: expected first or all, not 'last'"));
}

TEST_F(LpFile, TheReadingIsRecorded) {
  const auto reading_of = [&](const std::string& text, const io::LpOptions& options = {}) {
    io::Reading reading;
    source = save("input", text);
    source.reading = &reading;
    std::ignore = io::read_linear_program(source, options);
    return reading;
  };
  EXPECT_EQ(reading_of(kEachFormat[0]), (io::Reading{{"format", "dense"}, {"sense", "maximize"}}));
  EXPECT_EQ(
      reading_of(kEachFormat[2], {.relax = true, .sense = lp::Sense::minimize, .sets = "all"}),
      (io::Reading{{"format", "mps"}, {"sets", "all"}, {"sense", "minimize"}}));
  EXPECT_EQ(
      reading_of("min\n x + y\n\\* constant term = 7 *\\\ngeneral\n x y\nend\n", {.relax = true}),
      (io::Reading{{"format", "lp"},
                   {"constant", "from GLPK's comment"},
                   {"sense", "minimize"},
                   {"relaxed", "2 integer variables"}}));
}

TEST_F(LpFile, TheMemoryLimitCoversNamesEntriesAndWords) {
  const auto repeated = [](int count, std::string_view pattern) {
    std::string text;
    for (int at = 0; at < count; ++at) text += fmt::format(fmt::runtime(pattern), at);
    return text;
  };
  const std::string long_row = repeated(1000, "+ x{} ") + ">= 1\n";
  for (const std::string& text : {
           "min\n" + repeated(100'000, "+ x{}\n") + "end\n",
           "min\nst\n" + repeated(100'000, ">= 1\n") + "end\n",
           "min\nst\n" + repeated(1000, long_row) + "end\n",
           "ROWS\n" + repeated(100'000, " N r{}\n") + "ENDATA\n",
           "ROWS\n N z\nCOLUMNS\n" + repeated(100'000, " x{} z 1\n") + "ENDATA\n",
           "1000 1000\n" + repeated(1002, repeated(1000, "1 ") + "\n"),
           "1000 1000\n" + repeated(1002, repeated(1000, "0 ")),
       }) {
    source = {save("input", gzip(text)), std::size_t{8} << 20};
    if (text.starts_with('1')) source.format = "dense";
    EXPECT_THROW(std::ignore = io::read_linear_program(source), MemoryError) << text.substr(0, 40);
    source.memory_limit *= 8;
    EXPECT_NO_THROW(std::ignore = io::read_linear_program(source)) << text.substr(0, 40);
  }
}

TEST_F(LpFile, TheDenseLayoutMustHoldWhatItAnnounces) {
  expect_programs_refused({
      {"2 2\n3 0\n8 9\n2 1\n", "input:4: truncated: the file ends inside row 2 of A"},
      {"1 2\n3 0\n8\n2 1\n5 5\n", "input:5: the file goes on after the 1 by 2 model"},
      {"1000000000 1000000000\n1\n", "truncated: the file ends inside c"},
      {"1 9000000000\n1\n", "beyond the limit"},
      {"1.5 2\n", "'1.5' is not a whole number"},
      {"1 2\n3 nan\n8\n2 1\n", "input:2: 'nan' is not finite"},
      {"%%MatrixMarket matrix array real general\n1 1\n1\n", "is a matrix"},
  });
}

TEST_F(LpFile, AMatrixIsNoModelEvenIfItsNumbersFit) {
  source = save("input", "Plan\n%%MatrixMarket matrix coordinate real general\n1 2 2\n1 1\n5 1\n");
  source.format = "dense";
  EXPECT_TRUE(throws<InputError>([&] { return io::read_linear_program(source); }, "is a matrix"));
}

TEST_F(LpFile, ManyNamesThatDifferOnlyAtTheEndStayApart) {
  constexpr Index kCount = 100'000;
  std::string text = "min\n";
  for (Index j = 0; j < kCount; ++j) text += fmt::format(" + {0} shipment{0}", j);
  text += "\nst\n";
  for (Index j = kCount; j-- > 0;) text += fmt::format("shipment{} >= 1\n", j);
  const io::LinearProgram program = read_program(text + "end\n");
  ASSERT_EQ(program.columns(), kCount);
  for (Index j = 0; j < kCount; ++j) ASSERT_EQ(program.indices.at(j), kCount - 1 - j);
}

TEST(RealFiles, NetlibModelsHaveTheirPublishedSizes) {
  for (const std::string folder : {"lp/netlib/", "lp/infeasible/"}) {
    PIVOTRY_SKIP_WITHOUT_DATA(folder);
    std::ifstream table(data_path(folder + "expected.csv"));
    std::string line;
    ASSERT_TRUE(std::getline(table, line));
    for (io::Fields fields; std::getline(table, line);) {
      io::split_fields(line, ',', fields);
      const io::LinearProgram program = io::read_linear_program(
          data_path(fmt::format("{}{}.mps.gz", folder, fields.at(0))).string(), {.sets = "first"});
      EXPECT_TRUE(line.starts_with(fmt::format("{},{},{},{},", fields[0], program.rows(),
                                               program.columns(), program.values.size())))
          << line;
    }
  }
}

}  // namespace
}  // namespace pivotry::test
