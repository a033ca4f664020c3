#include "files.hpp"

namespace pivotry::test {
namespace {

using namespace std::complex_literals;

class Table : public FileTest {
 protected:
  void expect_all_read_as_sample(const std::vector<std::string>& files) const {
    expect_all_read_as({{1.5, -2}, {3, 4}}, files);
  }
};

TEST_F(Table, FindsTheSeparator) {
  expect_all_read_as_sample({"1.5,-2\n3,4\n", "1.5 , -2\n3, 4\n", "1.5,\t-2\n3,\t4\n",
                             "1.5;-2\n3;4\n", "1.5\t-2\n3\t4\n", "  1.5   -2 \n3\t 4\n",
                             "\t1.5\t-2\n\t3\t4\n", "sep=|\n1.5|-2\n3|4\n",
                             "\"1.5\",\"-2\"\n\"3\",\"4\"\n"});
}

TEST_F(Table, ReadsOneRowOrOneColumn) {
  expect_all_read_as({{1}, {2}}, {"1\n2\n", "b\n1\n2", "x,1\ny,2\n"});
  expect_all_read_as({{1, 2}}, {"1,2", "1 2\n"});
}

TEST_F(Table, ReadsDecimalCommas) {
  expect_all_read_as_sample({"1,5;-2\n3;4,0\n", "1,5\t-2\n3\t4\n", "\"1,5\",-2\n3,4\n"});
  expect_all_read_as({{1.234, 2.5}}, {"1,234;2,5\n", "1.234,2.500\n", "1.234;2.5\n"});
}

TEST_F(Table, NeverTakesAThousandsMarkForADecimalMark) {
  expect_refusals({{"1;2\n3;-4.000\n", ":2: '-4.000' is ambiguous"},
                   {"1\t2,000\n", ":1: '2,000' is ambiguous"},
                   {"950;1,200\n", "'1,200' is ambiguous: give --decimal ',' if"},
                   {"1,\"2,000\"\n", "'2,000' is ambiguous"},
                   {"1,5;2\n3;4.000\n", ":2: '4.000' mixes points and commas"},
                   {"1;2.000,5\n", "mixes points and commas"},
                   {"1;2 000\n", "'2 000' in column 2 is not a number"},
                   {"1,5 2,5\n", "is not a number"}});
}

TEST_F(Table, TheDecimalOptionMakesTheOtherMarkOneOfThousands) {
  source.decimal = ',';
  expect_all_read_as({{1.2, 1234567.5}}, {"1,200;1.234.567,5\n", "1,2 1234567,5\n"});
  expect_all_read_as({{12.5}, {7}}, {"12,5\n7\n", "Force\n12,5\n7,0\n"});
  expect_all_read_as({{1, 2, 3}}, {"1,2,3\n"});
  expect_refusals({{"1.5;2\n", "'1.5' is not a number with --decimal ,"}});
  source.decimal = '.';
  expect_all_read_as({{1200, 1.25}}, {"1,200;1.250\n", "\"1,200.0\",1.25\n"});
}

TEST_F(Table, NeverMistakesASeparatingCommaAndADecimalOne) {
  constexpr std::string_view kMessage = "is one number or two";
  expect_refusals({{"1,2;\n3,4;\n", kMessage},
                   {"1,2\t\n3,4\t\n", "give --delimiter"},
                   {"Force\n12,5\n7,25\n", kMessage},
                   {"12,5\n7,05\n", kMessage},
                   {"7\n12,5\n3,5\n", "--decimal"}});
  expect_all_read_as({{1.5}, {2}}, {"1.5;\n2;\n", "sep=;\n1,5;\n2;\n", "\"1,5\";\n2;\n"});
  const Rows square = {{1, 2}, {3, 4}};
  expect_all_read_as(square, {"Title,\n1,2\n3,4\n", "a,b\n1,2\n3,4\n"});
  EXPECT_EQ(rows_of(read("Title\n1,2\n3,4\n", {.is_square = true})), square);
  source.delimiter = ',';
  expect_all_read_as(square, {"Title\n1,2\n3,4\n"});
}

TEST_F(Table, AJobThatTakesAnyNumberOfColumnsCannotTellACommaByTheShape) {
  const std::string file = "12,5\n7,25\n";
  expect_refusals({{file, ":1: '12,5' is one number or two"}}, {.rows = 2});
  EXPECT_EQ(rows_of(read(file, {.is_square = true})), (Rows{{12, 5}, {7, 25}}));
  EXPECT_EQ(rows_of(read("12,5\n7,-2\n", {.rows = 2})), (Rows{{12, 5}, {7, -2}}));
  source.decimal = ',';
  EXPECT_EQ(rows_of(read(file, {.rows = 2})), (Rows{{12.5}, {7.25}}));
}

TEST_F(Table, TheShapeThatAJobNeedsShowsAHeaderOfNumbers) {
  const std::string file = "2023,2024\n1.5,-2\n3,4\n";
  expect_refusals({{file, "give --header if its first row is one"}}, {.is_square = true});
  expect_refusals({{file, "give --header if its first row is one"}}, {.rows = 2});
  EXPECT_EQ(rows_of(read(",1,2\n1,5,6\n2,7,8\n", {.is_square = true})), (Rows{{5, 6}, {7, 8}}));
}

TEST_F(Table, QuotedCellsHoldAnything) {
  const auto matrix = std::get<io::Matrix<double>>(
      read("\"a\n\n# b\",\"c\n\"\"\"\n\"x,\r\n5\",1\n\"\"\"y\"\"\",2\n"));
  EXPECT_EQ(matrix.entries, (std::vector<double>{1, 2}));
  EXPECT_EQ(matrix.table.row_labels, (std::vector<std::string>{"x,\n5", "\"y\""}));
}

TEST_F(Table, SkipsCommentsAndSpreadsheetPadding) {
  expect_all_read_as_sample({"# 9 9\n1.5 -2 # 9\n  % 9\n\n3 4\t#\n", "1.5,-2,\n3,4,\n",
                             ",,\n1.5,-2,,\n,,\n3,4,,\n,,\n", "Title,,\n,a,b\n,1.5,-2\n,3,4\n"});
}

TEST_F(Table, SkipsTitlesAndHeaders) {
  expect_all_read_as_sample({"a,b\n1.5,-2\n3,4\n", "x1 x2\n1.5 -2\n3 4\n",
                             "Table 1; draft,\n\n\"a, b\",c\n(m),(s)\n1.5,-2\n3,4\n",
                             "Matrix of order 2\n1.5 -2\n3 4\n", "列1,列2\n1.5,-2\n3,4\n"});
}

TEST_F(Table, DropsRowLabels) {
  expect_all_read_as_sample({"a,1.5,-2\nb,3,4\n", "name,i,j\ni,1.5,-2\nj,3,4\n",
                             "Row 1\t1.5\t-2\nRow 2\t3\t4\n", "Item # 1,1.5,-2\nБ,3,4\n",
                             "Gate 2 # 1,1.5,-2 # old\nb,3,4\n", "    a  b\nx 1.5 -2\ny   3  4\n",
                             ",2019,2020\nx,1.5,-2\ny,3,4\n",
                             ",a,b\n2020-01-01,1.5,-2\n2020-01-02,3,4\n"});
}

TEST_F(Table, DropsTheNumberedLabelsOfPandasAndR) {
  expect_all_read_as_sample({",0,1\n0,1.5,-2\n1,3,4\n", ",0,1\n7,1.5,-2\n4,3,4\n",
                             "id,a,b\n7,1.5,-2\n4,3,4\n", ",2023,2024\n0,1.5,-2\n1,3,4\n",
                             "\t0\t1\n0\t1.5\t-2\n1\t3\t4\n",
                             "\"\",\"V1\",\"V2\"\n\"1\",1.5,-2\n\"2\",3,4\n",
                             "\"V1\" \"V2\"\n\"1\" 1.5 -2\n\"2\" 3 4\n"});
}

TEST_F(Table, DropsANumberedHeaderOnlyIfItIsARowTooManyAboveFractions) {
  const std::string file = "0,1\n1.5,-2.0\n3.0,4.0\n";
  EXPECT_EQ(rows_of(read(file, {.is_square = true})), (Rows{{1.5, -2}, {3, 4}}));
  EXPECT_EQ(rows_of(read(file, {.rows = 3})).size(), 3);
  expect_refusals({{file, "give --header or --no-header"}, {"0,1\n0.5,2\n3,4\n", "give --header"}});
  expect_refusals({{"0,1\n2,3\n4,5\n", "give --header or --no-header"}}, {.is_square = true});
  source.has_header = true;
  expect_all_read_as_sample({file, "Title\n2019,2020\n1.5,-2\n3,4\n"});
  source.has_header = false;
  EXPECT_EQ(rows_of(read(file)).size(), 3);
}

TEST_F(Table, PutsLabelledRowsInTheOrderAskedFor) {
  const io::ReadOptions options{.beside = {{"steel", "wood"}}};
  for (const char* file :
       {",b\nwood,8\nsteel,2\n", "steel,2\nwood,8\n", ",0\n0,2\n1,8\n", "2\n8\n"}) {
    EXPECT_EQ(rows_of(read(file, options)), (Rows{{2}, {8}})) << file;
  }
  EXPECT_EQ(rows_of(read(",b\n1,8\n0,2\n", {.beside = {{"0", "1"}}})), (Rows{{2}, {8}}));
  expect_refusals({{"Wood,8\nsteel,2\n", "such as 'wood'; give --ignore-labels"},
                   {"steel,8\nsteel,2\n", "such as 'wood'"}},
                  options);
}

TEST_F(Table, RightHandSidesAreReadInTheLightOfTheirMatrix) {
  const auto beside = [&](std::string_view matrix) {
    return io::right_hand_sides_for(read(matrix, {.is_square = true}), false);
  };
  EXPECT_EQ(rows_of(read("b,8\na,2\n", beside("a,b\n1,0\n0,1\n"))), (Rows{{2}, {8}}));
  EXPECT_EQ(rows_of(read("y,8\nx,2\n", beside("a,b\n1,0\n0,1\n"))), (Rows{{8}, {2}}));
  expect_refusals({{"1,5\n2,25\n", "is one number or two"}}, beside("1;0\n0;1\n"));
  const io::ReadOptions numbered = beside("node,7,9\n7,1,0\n9,0,1\n");
  const std::string file = "node,load\n9,8\n7,2\n";
  expect_refusals({{file, "give --row-labels or --no-row-labels"},
                   {"site,2023\na,1\nb,2\n", "give --header if"}},
                  numbered);
  source.has_row_labels = true;
  EXPECT_EQ(rows_of(read(file, numbered)), (Rows{{2}, {8}}));
  source.has_row_labels = false;
  EXPECT_EQ(rows_of(read(file, numbered)), (Rows{{9, 8}, {7, 2}}));
}

TEST_F(Table, NeverTakesUnquotedRowNumbersForEntries) {
  expect_refusals({{"V1 V2\n1 1.5 -2\n2 3 4\n", ":1: the header is one cell short"},
                   {"   b\n0  5\n1  6\n", "give --header if the first only counts the rows"}});
  expect_all_read_as({{1, 5}, {2, 6}}, {"# b\n1 5\n2 6\n", "a b\n1 5\n2 6\n"});
}

TEST_F(Table, NeverTakesADamagedRowForAHeaderOrAComment) {
  expect_refusals({{"1,x\n3,4\n", ":1: 'x' in column 2 is not a number"},
                   {"1 about 2\n3 4\n", ":1: 'about' in column 2"},
                   {"x,2\n3,4\n", ":2: '3' is a number, but the rows have labels such as 'x'"},
                   {"about 1 2\n3 4\n5 6\n", ":2: the row has 2 cells, but line 1 has 3"},
                   {"NA,NA\n3,4\n", ":1: 'NA' in column 1"},
                   {"<NA>\n3\n", ":1: '<NA>' in column 1"},
                   {"nan,inf\n3,4\n", ":1: 'nan' in column 1 is not finite"},
                   {"$1,$2\n3,4\n", ":1: '$1'"},
                   {"a,N/A,N/A\nb,3,4\n", ":1: 'N/A' in column 2"},
                   {"1,2\n#DIV/0!,4\n", ":2: '#DIV/0!'"},
                   {"a,1\nb,3,4\n", ":2: the row has 3 cells, but line 1 has 2"},
                   {",1,2\n3,4,5\n6,7,8\n", ":1: the cell in column 1 is empty"}});
}

TEST_F(Table, RefusesRaggedRowsAndEmptyCells) {
  expect_refusals({{"1 2\n\n3\n4 5\n", "input:3: the row has 1 cell, but line 1 has 2"},
                   {"2\n1 2\n3 4\n", ":2: the row has 2 cells, but line 1 has 1; see --header"},
                   {"1,2\n3,\n", ":2: the row has 1 cell"},
                   {"1,,2\n", ":1: the cell in column 2 is empty"},
                   {"1\t\t2\n\t3\t4\n", ":1: the cell in column 2 is empty"},
                   {"b\n1\n\"\"\n2\n", ":3: the cell in column 1 is empty"},
                   {"a,b,c\n1,2,\n3,4,\n", ":2: the cell in column 3 is empty"},
                   {"1,2\n3,4\nsource: x\n", ":3: the row has 1 cell"}});
}

TEST_F(Table, RefusesAFileWithNoNumbers) {
  expect_refusals({{"", "input: holds no table"},
                   {"# nothing\n", "holds no table"},
                   {"a,b\n", "'b' in column 2 is not a number"}});
}

TEST_F(Table, BecomesComplexAtTheFirstComplexEntry) {
  expect_all_read_as({{1, 2}, {3.5 + 4i, -5i}},
                     {"1,2\n3.5+4j,-5j\n", "1 2\n(3.5+4j) (-0-5j)\n", "1;2\n3,5 + 4i;-5i\n"});
  EXPECT_TRUE(std::holds_alternative<io::Matrix<std::complex<double>>>(read("1+0j\n")));
  EXPECT_TRUE(std::holds_alternative<io::Matrix<double>>(read("j,1\n")));
}

TEST_F(Table, ReadsIntoTheTypeAskedFor) {
  EXPECT_EQ(std::get<io::Matrix<float>>(read("0.1+0j\n", {io::Dtype::f32})).entries[0], 0.1F);
  expect_refusals({{"1,2j\n", "'2j' in column 2 has an imaginary part"},
                   {"1e-50\n", "outside the range of single precision"}},
                  {io::Dtype::f32});
}

TEST_F(Table, StopsAtTheMemoryLimit) {
  const std::string file = "1 2\n3 4\n5 6\n";
  source.memory_limit = 48;
  EXPECT_EQ(rows_of(read(file)).size(), 3);
  source.memory_limit = 47;
  EXPECT_TRUE(throws<MemoryError>([&] { read(file); }, "needs 48 B"));
}

}  // namespace
}  // namespace pivotry::test
