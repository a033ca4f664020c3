// DIMACS, TSPLIB, Matrix Market and .npy as graphs.
#include <fmt/format.h>

#include <limits>

#include "graphs.hpp"
#include "npy_bytes.hpp"

namespace pivotry::test {
namespace {

using GraphFormats = GraphTest;

constexpr double kInf = std::numeric_limits<double>::infinity();

std::string tsplib(std::string_view format, std::string_view weights) {
  return fmt::format(
      "NAME: t\nTYPE : TSP\nDIMENSION : 4\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
      "EDGE_WEIGHT_FORMAT: {} \nEDGE_WEIGHT_SECTION\n{}\n",
      format, weights);
}

std::string matrix_market(std::string_view kind, std::string_view body) {
  return fmt::format("%%MatrixMarket matrix {}\n{}", kind, body);
}

TEST_F(GraphFormats, Dimacs) {
  expect_edges("1>2:0 3>1:-2.5", {"c roads\np sp 4 3\nc\na 1 2 7\na 3 1 -2.5\na 1 2 0\n",
                                  "P SP 4 2\r\nA\t1\t2\t0\r\nA\t3\t1\t-2.5"});
  EXPECT_EQ(read_graph("p sp 3 0\n").labels, (Labels{"1", "2", "3"}));
  expect_edges("1>2:1 2>1:1", {"p edge 2 1\ne 1 2\n"});
  expect_edges("c>p:1 p>sp:4", {"c p 1\np sp 4\n"});
}

TEST_F(GraphFormats, DamagedDimacs) {
  expect_refused({{"p sp 2 2\na 1 2 3\n",
                   ":2: truncated: the header promises 2 edges, but the "
                   "file has 1"},
                  {"p sp 2 0\na 1 2 3\n", "promises 0 edges, but the file has 1"},
                  {"p sp 2 1\na 0 1 3\n", ":2: vertex 0 is outside 1 to 2; DIMACS counts from 1"},
                  {"p sp 2 1\na 1 3 3\n", ":2: vertex 3 is outside 1 to 2"},
                  {"p sp 2 1\na 1 2\n", ":2: 'a 1 2' should be an arc"},
                  {"p max 2 1\n", ":1: 'max' is another kind of DIMACS problem"},
                  {"p sp 0 0\n", "the graph has no vertices"}});
}

TEST_F(GraphFormats, AnExtensionSpeaksForALostHeader) {
  const auto refuses = [&](std::string_view name, std::string_view message) {
    return throws<InputError>([&] { return io::read_graph(save(name, "1 2 3\n")); }, message);
  };
  EXPECT_TRUE(refuses("g.gr", "should be the DIMACS line"));
  EXPECT_TRUE(refuses("g.mtx", "a Matrix Market file starts with"));
  EXPECT_TRUE(refuses("g.atsp", "ends without weights"));
  EXPECT_EQ(edges_in(io::read_graph(save("g.mtx", "p sp 2 1\na 1 2 3\n"))), "1>2:3");
}

TEST_F(GraphFormats, EveryTsplibFormat) {
  expect_edges("1>2:1 1>3:2 1>4:3 2>1:1 2>3:4 2>4:5 3>1:2 3>2:4 3>4:6 4>1:3 4>2:5 4>3:6",
               {tsplib("UPPER_ROW", "1 2 3\n4 5\n6\nEOF"), tsplib("LOWER_COL", "1 2 3 4 5 6"),
                tsplib("LOWER_ROW", "1\n2 4\n3 5 6\nDISPLAY_DATA_SECTION\n1 0.5 0.5\nEOF"),
                tsplib("UPPER_COL", "1 2\n4 3 5 6")});
  expect_edges(
      "1>1:0 1>2:1 1>3:2 1>4:3 2>1:1 2>2:0 2>3:4 2>4:5 3>1:2 3>2:4 3>3:0 3>4:6 4>1:3 4>2:5 4>3:6 "
      "4>4:0",
      {tsplib("UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"),
       tsplib("LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"),
       tsplib("LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"),
       tsplib("UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"),
       tsplib("FULL_MATRIX", "0 1 2 3 1 0 4 5\n2 4 0 6 3 5 6 0")});
  expect_edges("1>1:9 1>2:1 2>1:2 2>2:9",
               {"dimension:2\nedge_weight_format:full_matrix\nedge_weight_section: 9 1\n2 9"});
}

TEST_F(GraphFormats, DamagedTsplib) {
  std::string bad_checksum =
      gzip(tsplib("UPPER_ROW", "1 2 3 4 5 6\nEOF") + std::string(1 << 20, '\n'));
  bad_checksum[bad_checksum.size() - 5] ^= 1;
  expect_refused(
      {{tsplib("UPPER_ROW", "1 2 3 4 5\nEOF"), ":8: truncated: the header promises 6 weights"},
       {tsplib("UPPER_ROW", "0 1 2 3 0 4 5 0 6 0"), "promises 6 weights, but the file has 10"},
       {tsplib("UPPER_ROW", "1 2 x 4 5 6"), ":7: 'x' is not a number"},
       {tsplib("DIAGONAL", "1"), ":5: 'DIAGONAL' is not an EDGE_WEIGHT_FORMAT"},
       {"DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n",
        ":2: 'EUC_2D' is not EXPLICIT: only files that list their weights"},
       {"DIMENSION: 2\nEDGE_WEIGHT_SECTION\n1\n", "before any EDGE_WEIGHT_FORMAT"},
       {bad_checksum, "the gzip data is damaged"}});
}

TEST_F(GraphFormats, MatrixMarket) {
  expect_edges("1>2:0 2>1:3",
               {matrix_market("coordinate real general", "2 2 3\n1 2 0\n2 1 3\n2 1 4\n"),
                matrix_market("array real general", "2 2\ninf\n3\n0\nInfinity\n")},
               {.zeros_are_edges = true});
  expect_edges("1>2:1 2>1:1",
               {matrix_market("coordinate pattern symmetric", "3 3 1\n2 1\n"),
                matrix_market("coordinate integer symmetric", "2 2 2\n2 1 5\n1 2 1\n"),
                matrix_market("array real symmetric", "2 2\ninf\n1\ninf\n")});
  expect_refused(
      {{matrix_market("coordinate real general", "2 3 0\n"), ":2: the matrix is 2 by 3"},
       {matrix_market("coordinate real general", "2 2 2\n1 2 3.25000000\n"), "truncated"},
       {matrix_market("coordinate real general", "2 2 1\n1 2 NaN\n"), ":3: 'NaN' is NaN"},
       {matrix_market("coordinate complex general", "2 2 0\n"), "the matrix is complex"},
       {matrix_market("coordinate real skew-symmetric", "2 2 0\n"), "skew-symmetric"}});
}

TEST_F(GraphFormats, NumPyKeepsFloatsAndNarrowsIntegers) {
  const auto expect_type = [&](const std::string& type, const std::string& data,
                               WeightType expected) {
    const Graph graph = read_graph(npy("<" + type, "(2, 2)", data));
    EXPECT_EQ(edges_in(graph), "0>0:0 0>1:2 1>1:0") << type;
    EXPECT_EQ(graph.weights.type(), expected) << type;
  };
  expect_type("f2", words(2, {0, 0x4000, 0x7C00, 0}), WeightType::f32);
  expect_type("f4", bytes_of<float>({0, 2, kNoPath<float>, 0}), WeightType::f32);
  expect_type("f8", bytes_of<double>({0, 2, kInf, 0}), WeightType::f64);
  expect_type("i4", words(4, {0, 2, 0x7FFFFFFF, 0}), WeightType::i32);
  expect_type("i8", words(8, {0, 2, 0x7FFFFFFFFFFFFFFF, 0}), WeightType::i32);
  expect_edges("0>0:1 0>1:9007199254740993 1>0:2 1>1:3",
               {npy("<u8", "(2, 2)", words(8, {1, 9007199254740993, 2, 3})),
                npy(">i8", "(2, 2)", words(8, {1, 2, 9007199254740993, 3}, '>'), "True")});
  expect_edges("0>1:1", {npy("|b1", "(2, 2)", words(1, {0, 1, 0, 0}))});
}

TEST_F(GraphFormats, NumPyThatIsNoGraph) {
  const auto floats = [](double last) {
    return npy("<f8", "(2, 2)", bytes_of<double>({0, 1, last, 0}));
  };
  expect_refused({{floats(-kInf), "the entry at index [1, 0] is NaN or minus infinity"},
                  {floats(std::nan("")), "the entry at index [1, 0] is NaN"},
                  {npy("<f8", "(1, 2)", bytes_of<double>({0, 1})), "must hold a square matrix"},
                  {npy("<f8", "(2, 2)", bytes_of<double>({0, 1})), "truncated"},
                  {npy("<c8", "(1, 1)", bytes_of<float>({0, 1})), "is complex"}});
  expect_refused({{floats(0.5), "[1, 0] is not a whole number"}}, {WeightType::i32});
  expect_refused({{floats(1e300), "range of single precision"}}, {WeightType::f32});
}

TEST_F(GraphFormats, ZerosInAnArrayWithoutOtherMarksNeedAnOption) {
  const std::vector<std::string> files = {
      npy("|u1", "(2, 2)", words(1, {0, 1, 0, 0})),
      npy("<f8", "(2, 2)", bytes_of<double>({0, 0, 1, 0}), "True"), ",0,1\n0,0,1\n1,0,0\n"};
  for (const std::string& file : files)
    expect_refused({{file, "1 zero off the diagonal, and no inf; give --zeros"}});
  expect_edges("0>0:0 0>1:1 1>1:0", files, {.zeros_are_edges = false});
  expect_edges("0>0:0 0>1:1 1>0:0 1>1:0", files, {.zeros_are_edges = true});
  expect_refused({{matrix_market("array real symmetric", "2 2\ninf\n0\ninf\n"), "--zeros"}});
  expect_edges("1>2:0 2>1:0",
               {"DIMENSION: 2\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n0\n"});
  expect_edges("b>c:2", {"a b 0\nb c 2\n"}, {.zeros_are_edges = false});
}

TEST_F(GraphFormats, TheLargestFloatIsNoEdge) {
  expect_edges(
      "0>0:0 0>1:5 1>1:0",
      {npy("<f4", "(2, 2)", bytes_of<float>({0, 5, std::numeric_limits<float>::max(), 0}))});
}

TEST_F(GraphFormats, ASquareTableIsAMatrix) {
  expect_edges(
      "a>a:0 a>b:1.5 b>a:2 b>b:0",
      {",a,b\na,0,1.5\nb,2,0\n", "km;a;b\na;0;1,5\nb;2;0\n", "from\\to,b,a\na,1.5,0\nb,0,2\n",
       "\"a\" \"b\"\n\"a\" 0 1.5\n\"b\" 2 0\n", "Distances,,\n,,\n,a,b\na,0,1.5\nb,2,0\n"});
  expect_edges("a b>a b:0 a b>10:1 10>a b:2 10>10:0", {",a.b,X10\na b,0,1\n10,2,0\n"});
  expect_edges("7>7:0 7>9:1 9>7:2 9>9:0", {",7,9\n7,0,1\n9,2,0\n", "zone,7,9\n7,0,1\n9,2,0\n"});
  expect_edges("1>1:0 1>2:4 2>1:5 2>2:0",
               {",1,2\n1,0,4\n2,5,0\n", "\"\",\"V1\",\"V2\"\n\"1\",0,4\n\"2\",5,0\n"});
  const std::string rows = "0,1,inf,inf\ninf,0,2,inf\ninf,inf,0,3\ninf,inf,inf,0\n";
  expect_edges("0>0:0 0>1:1 1>1:0 1>2:2 2>2:0 2>3:3 3>3:0", {rows, "0,1,2,3\n" + rows});
  EXPECT_EQ(read_graph("w,x,y,z\n" + rows).labels, (Labels{"w", "x", "y", "z"}));
  expect_refused({{",a,b\nx,0,2\ny,3,0\n", "'x' labels a row of the matrix, but no column"},
                  {",a,b,c\na,0,1,2\nb,1,0,2\n", "truncated: the matrix has 2 rows and 3 columns"},
                  {",1,2\n1,0,-\n2,5,0\n", ":2: '-' is not a number"},
                  {",a,b\na,0,\nb,1,0\n", ":2: the cell in column 3 is empty"}});
}

TEST_F(GraphFormats, ASmallSquareTableNeedsAFormat) {
  constexpr std::string_view kMessage = "give --format matrix, --format edges";
  const std::string file = "0,1,4\n1,0,2\n4,2,0\n";
  expect_refused({{file, kMessage},
                  {"0 1\n1 0\n", kMessage},
                  {"3\n" + file, kMessage},
                  {"a,b,c\n" + file, kMessage},
                  {"0,1,2\n" + file, kMessage},
                  {"10,20,30\n" + file, kMessage},
                  {",1,2\n1,5,6\n2,6,7\n", kMessage},
                  {"9 inf 1\n2 9 1\n1 1 9\n", kMessage},
                  {"1 2 3 4\n1 2 3 4\n1 2 3 4\n1 2 3 4\n", kMessage}});
  expect_edges("0>1:1 1>0:1", {"source target\n0 1\n1 0\n"});
  expect_edges("0>1:5 0>2:9 1>2:3", {"0 1 5\n1 2 3\n0 2 9\n"});
  expect_edges("0>1:4 1>0:2 4>2:0", {file}, {.weight_column = "3"});
  source.format = "edges";
  expect_edges("0>1:4 1>0:2 4>2:0", {file});
  source.format = "matrix";
  expect_edges("0>0:0 0>1:1 0>2:4 1>0:1 1>1:0 1>2:2 2>0:4 2>1:2 2>2:0", {file, "0,1,2\n" + file});
}

TEST_F(GraphFormats, OtherFormatsAreRefusedByName) {
  const std::vector<Refusal> refusals = {
      {"% roads\n*Vertices 2\n*Arcs\n1 2 5\n", "Pajek"},
      {"graph [\n  node [\n id 1\n ]\n]\n", "GML"},
      {"Creator \"x\"\ngraph\n[\n directed 1\n]\n", "GML"},
      {"<?xml version='1.0'?>\n<graphml>\n", "GraphML"},
      {"digraph G {\na b\n}\n", "Graphviz"},
      {"<NUMBER OF NODES> 2\n<END OF METADATA>\n1 2 5 ;\n", "TNTP"},
      {"# Created by Octave\n# name: S\n# type: sparse matrix\n1 2 3\n", "Octave sparse"},
      {"# Created by Octave\n# name: D\n# type: diagonal matrix\n1\n2\n", "Octave"},
      {"# name: A\n# type: matrix\n1 2\n\n# name: B\n# type: matrix\n3 4\n", "several variables"},
      {"A title KEY\n 3 1 1 1 0\nRUA 2 2 2 0\n(16I5) (16I5) (4E20.12)\n1 2 3\n", "Harwell-Boeing"}};
  expect_refused(refusals);
  expect_refusals(refusals);
  expect_refused({{"3 2\n2\n1 3\n2\n", "METIS"},
                  {"4 4\n2 4\n1 3\n2 4\n1 3\n", "METIS"},
                  {"4 6 0\n2 3 4\n1 3 4\n1 2 4\n1 2 3\n", "METIS"}});
}

TEST_F(GraphFormats, AWholeMatrixIsLentWithoutACopy) {
  Graph graph = read_graph(npy("<f4", "(2, 2)", bytes_of<float>({0, 5, 2, 0}), "True"),
                           {.is_undirected = true});
  EXPECT_TRUE(graph.arcs.empty());
  const MatrixView<float> view = matrix_in_place<float>(graph);
  ASSERT_EQ(view.data(), std::get<std::vector<float>>(graph.weights.values).data());
  EXPECT_EQ(view(0, 1), 2);
  EXPECT_EQ(view(1, 0), 2);
}

TEST_F(GraphFormats, TooManyVerticesAreRefusedAtTheHeader) {
  for (const std::string& bytes :
       {std::string("p sp 900000000000 1\nnot read\n"),
        matrix_market("coordinate real general", "900000000000 900000000000 0\n"),
        std::string(
            "DIMENSION: 900000000000\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION")}) {
    EXPECT_TRUE(throws<MemoryError>([&] { read_graph(bytes); }, "the 900000000000 vertices"));
  }
}

TEST_F(GraphFormats, ReadingCostsWhatTheFileHolds) {
  std::string file;
  for (int vertex = 1; vertex < 70'000; ++vertex) file += fmt::format("0 {}\n", vertex);
  source.memory_limit = 16 << 20;
  EXPECT_EQ(read_graph(file).vertices(), 70'000);
  EXPECT_EQ(read_graph("p sp 70000 1\na 1 2 3\n").vertices(), 70'000);
  source.memory_limit = 2 << 20;
  EXPECT_TRUE(throws<MemoryError>([&] { read_graph(file); }, "2.00 MiB is available"));
}

TEST_F(GraphFormats, OnlyEdgeListsHaveAWeightColumn) {
  EXPECT_TRUE(throws<UsageError>([&] { read_graph("p sp 1 0\n", {.weight_column = "3"}); },
                                 "--weight-column are for edge lists"));
}

}  // namespace
}  // namespace pivotry::test
