#include "graphs.hpp"

namespace pivotry::test {
namespace {

using EdgeList = GraphTest;

constexpr std::string_view kSample = "a>b:1.5 b>c:2";

TEST_F(EdgeList, FindsTheSeparator) {
  expect_edges(kSample,
               {"a b 1.5\nb c 2\n", "a,b,1.5\nb,c,2", "a, b, 1.5\r\nb, c, 2\r\n",
                "a\tb\t1.5\nb\tc\t2\n", "a;b;1,5\nb;c;2\n", "a b\t1.5\nb c 2\n",
                "a\t\tb\t1.5\nb\t\tc\t2\n", "\ta\tb\t1.5\n\tb\tc\t2\n", "sep=|\na|b|1.5\nb|c|2\n",
                "\"a\",\"b\",\"1,5\",,\nb,c,2,,\n,,,,\n", gzip("a b 1.5\nb c 2\n")});
  expect_edges("New York>Gate 2:1",
               {"New York,Gate 2\n", "New York\tGate 2\t1\n", "\"New York\" \"Gate 2\" 1\n"});
  expect_edges("1>2:5", {"1 2\t5\n"});
  expect_refused({{"Ann Lee\t7\n", ":1: the line has two cells if tabs separate them"}});
}

TEST_F(EdgeList, SkipsCommentsTitlesAndHeaders) {
  expect_edges(kSample, {"# roads\n\na b 1.5 # old\n% more\nb c 2\n", "u v w\na b 1.5\nb c 2\n",
                         "Roads\nsource,target,weight\na,b,1.5\nb,c,2\n",
                         "Roads of the north\nFrom To Cost\na b 1.5\nb c 2\n",
                         "Roads, 2024\n\nsrc;dst;km\na;b;1,5\nb;c;2\n"});
  expect_edges("1>2:1 2>3:1", {"first second\n1 2\n2 3\n", "A small graph\n1 2\n2 3\n"});
  expect_edges("a>b:1 b>c:1", {"source,target\na,b\nb,c\n", "a b\nb c\n"});
}

TEST_F(EdgeList, FindsColumnsByName) {
  expect_edges(
      kSample,
      {"weight,target,source\n1.5,b,a\n2,c,b\n", ",source,target,weight\n0,a,b,1.5\n1,b,c,2\n",
       "# ToNodeId FromNodeId Length\nb a 1.5\nc b 2\n",
       "Source,Target,Type,Id,Weight,Note\na,b,Directed,0,1.5,\nb,c,Directed,1,2,x",
       "from,to,distance,weight\na,b,7,1.5\nb,c,8,2\n", "cost,x,y\n1.5,a,b\n2,b,c\n"});
  expect_edges("a>b:1", {"source,target,airline\na,b,KLM\n"});
  expect_edges("source>sink:3", {"source,target,weight\nsource,sink,3\n"});
}

TEST_F(EdgeList, TakesTheWeightColumnByNameOrNumber) {
  const std::string file = "from,to,km,Minutes\na,b,7,1.5\nb,c,8,2\n";
  expect_edges(kSample, {file}, {.weight_column = "minutes"});
  expect_edges(kSample, {file, "a b 7 1.5\nb c 8 2\n"}, {.weight_column = "4"});
  expect_edges(kSample, {"1.5 a b\n2 b c\n"}, {.weight_column = "1"});
  expect_edges("a>b:1 b>c:1", {file}, {.weight_column = "none"});
  expect_refused({{file, ":1: --weight-column 'time' is not one of the columns, which are 'from'"}},
                 {.weight_column = "time"});
  expect_refused({{file, "--weight-column 'to' holds vertices"}}, {.weight_column = "2"});
}

TEST_F(EdgeList, RefusesToGuessAmongWeightColumns) {
  expect_refused({{"a b 1 2\n",
                   ":1: the weight could be in any of the columns 3, 4; choose one "
                   "with --weight-column"},
                  {"from,to,cost,length\na,b,1,2\n", "'cost', 'length'"},
                  {"from,to,year,seats\na,b,1,2\n", "'year', 'seats'"}});
}

TEST_F(EdgeList, SaysWhatItAssumed) {
  expect_warning("from,to,year\na,b,1999\n", "a>b:1999", ":1: took 'year' as the weight");
  expect_warning("x,y,z,weight\na,b,c,2\n", "a>b:2", ":1: took 'x', 'y' as the ends");
  expect_warning("person,friend\nAnn,Bo\n", "person>friend:1 Ann>Bo:1", "if it is a header");
  expect_warning("Ferries north\na b 1.5\nb c 2\n", kSample,
                 ":1: passed over this line as a title;");
  expect_warning("hub 2\n2 3 5\n3 4 5\n", "2>3:5 3>4:5", ":1: passed over this line as a title");
}

TEST_F(EdgeList, FollowsAHeaderInAComment) {
  expect_edges(kSample, {"# target source weight\nb,a,1.5\nc,b,2\n",
                         "# target source weight\nb\ta\t1.5\nc\tb\t2\n",
                         "# target, source, weight\nb a 1.5\nc b 2\n",
                         "# target source weight\n# -----\n#\nb a 1.5\nc b 2\n"});
  // SNAP's header, after a spreadsheet has moved its columns.
  expect_edges("1>2:1 2>3:1", {"# Nodes: 3\nToNodeId\t# FromNodeId\n2\t1\n3\t2\n"});
}

TEST_F(EdgeList, FindsEndsByLessUsualNames) {
  expect_edges(kSample, {"To City,From City,km\nb,a,1.5\nc,b,2\n",
                         "dest_airport,originAirport,km\nb,a,1.5\nc,b,2\n",
                         "town,sourcebook,km\na,b,1.5\nb,c,2\n", "id,u,v,w\n1,a,b,1.5\n2,b,c,2\n",
                         "# weight,u,v\n1.5,a,b\n2,b,c\n"});
  expect_edges("u>v:1 u>x:1", {"u v\nu x\n"});
  expect_warning("u,v,start,end,weight\na,b,1,2,3\n", "a>b:3", ":1: took 'u', 'v' as the ends");
  expect_warning("from,to,u,v,weight\na,b,1,2,3\n", "a>b:3", ":1: took 'from', 'to' as the ends");
}

TEST_F(EdgeList, PassesOverTheIndexOfPandas) {
  expect_edges("a>b:1 b>c:2 c>d:3 d>e:4 e>a:5",
               {",x,y,cost\n0,a,b,1\n1,b,c,2\n2,c,d,3\n3,d,e,4\n4,e,a,5\n"});
  expect_refused({{",0,1,2\n0,0,1,4\n1,1,0,2\n2,4,2,0\n", "looks like a square matrix"},
                  {",a,b\nx,1,2\ny,3,4\nz,5,6\n", "looks like a square matrix"}});
}

TEST_F(EdgeList, ReadsTheDictionariesOfNetworkX) {
  expect_edges(kSample,
               {"a b {'weight': 1.5}\nb c {'weight': 2}\n",
                "a,b,{'weight': np.float64(1.5), 'lanes': 3}\nb,c,{'weight': np.int64(2)}\n",
                "a\tb\t{'old': {'x': 1, 'weight': 9}, 'weight': 1.5}\n"
                "b\tc\t{'note': \"it's, 'weight': 9\", 'weight': 2}\n"});
  expect_edges("0>1:1 1>0:1", {"0 1 {}\n1 0 {}\n"});
  const std::string lengths = "a b {'length': 1.5}\nb c {'length': 2}\n";
  expect_edges(kSample, {lengths}, {.weight_column = "length"});
  expect_edges("a>b:1 b>c:1", {lengths}, {.weight_column = "none"});
  expect_refused({{lengths, ":1: the edge has no 'weight'; name another key with --weight-column"},
                  {"a b {'weight': None}\n", ":1: 'None' is not a number"},
                  {"New York Rome {}\n", ":1: 'New York Rome' should be two vertices"}});
  expect_refused({{"a b {}\n", ":1: the edge has no 'length'"}}, {.weight_column = "length"});
}

TEST_F(EdgeList, NeverTakesPunctuationForPartOfAnId) {
  expect_refused({{"1 -> 2\n2 -> 3\n", ":1: '->' has punctuation"},
                  {"(0, 1)\n(1, 2)\n", ":1: '(0' has punctuation"},
                  {"1: 2\n2: 3\n", ":1: '1:' has punctuation"},
                  {"1 2;\n2 3;\n", ":1: '2;' has punctuation"}});
  EXPECT_EQ(read_graph("(1) 10.0.0.1 5\n\"2:\" 3:4 6\n").labels,
            (Labels{"(1)", "10.0.0.1", "2:", "3:4"}));
}

TEST_F(EdgeList, WarnsOfAnUndirectedGraphReadOneWay) {
  constexpr std::string_view kMessage = "the file calls the graph undirected";
  expect_warning("Source,Target,Type,Weight\na,b,Undirected,2\n", "a>b:2", kMessage);
  expect_warning("# Undirected graph: g.txt\n1\t2\n", "1>2:1", kMessage);
  expect_warning("% sym unweighted\n1 2\n", "1>2:1", kMessage);
  expect_edges("1>2:1", {"% asym unweighted\n1 2\n"});
  expect_edges("1>2:1 2>1:1", {"% sym unweighted\n1 2\n"}, {.is_undirected = true});
}

TEST_F(EdgeList, WarnsOfCountsReadAsAnEdge) {
  constexpr std::string_view kMessage = ":1: read this line as an edge, though it may count";
  expect_warning("3 2\n1 2\n1 3\n", "1>2:1 1>3:1 3>2:1", kMessage);
  expect_warning("4 4 2\n1 2 5\n1 3 6\n", "1>2:5 1>3:6 4>4:2", kMessage);
  expect_edges("1>2:1 2>3:1 3>1:1", {"1 2\n2 3\n3 1\n"});
}

TEST_F(EdgeList, PassesOverLoneCounts) {
  expect_edges(kSample, {"3\na b 1.5\nb c 2\n", "Roads\n3\n2\nfrom,to,km\na,b,1.5\nb,c,2\n"});
  expect_edges("1>2:1 2>3:1", {"3\n1 2\n2 3\n", "3\n2\n1 2\n2 3\n"});
  expect_warning("7\n1 2\n2 3\n", "1>2:1 2>3:1", ":1: passed over 7, which counts neither the 3");
  expect_refused({{"3\n0 1 4\n1 0 2\n4 2 0\n", "looks like a square matrix"}});
}

TEST_F(EdgeList, PassesOverTheRowNumbersOfR) {
  expect_edges(kSample, {"\"from\" \"to\" \"km\"\n\"1\" \"a\" \"b\" 1.5\n\"4\" \"b\" \"c\" 2\n",
                         "from to km\n1 a b 1.5\n2 b c 2\n"});
  expect_edges("5>6:1 6>7:1 7>5:1", {"\"V1\" \"V2\"\n\"1\" 5 6\n\"2\" 6 7\n\"3\" 7 5\n"});
  expect_edges("1>2:5 2>3:4", {"My path\n1 2 5\n2 3 4\n"});
  // Here the first column holds the sources, and it is the weight that has no name.
  constexpr std::string_view kMessage = "the line has 3 fields, but the header";
  expect_refused({{"source,target\n1,2,5\n2,3,7\n3,1,4\n", kMessage},
                  {"source,target\n1,a,5\n2,b,7\n", kMessage},
                  {"\"source\",\"target\"\n\"10\",\"20\",\"5\"\n\"20\",\"30\",\"7\"\n", kMessage}});
}

TEST_F(EdgeList, NoticesTheNumberedHeaderOfPandas) {
  expect_edges(kSample, {"0,1,2\na,b,1.5\nb,c,2.0\n"});
  expect_warning("0,1,2\n5,6,1.5\n6,7,2.0\n7,5,1.0\n", "0>1:2 5>6:1.5 6>7:2 7>5:1",
                 "may be the header that pandas writes");
  expect_warning("0 1\na b\nb c\n", "a>b:1 b>c:1", ":1: passed over this line as a title");
}

TEST_F(EdgeList, TellsAHashInALabelFromAComment) {
  for (const char* bytes : {"Gate 2 # 1,Hall 3 # 4,5\n", "Gate 2 # 1\tHall 3 # 4\t5\t# old\n",
                            "Gate 2 # 1;Hall 3 # 4;5 # a, b\n"}) {
    expect_warning(bytes, "Gate 2 # 1>Hall 3 # 4:5", "holds ' # '");
  }
  expect_edges("n1>n2 # main:1", {"n1,\"n2 # main\"\n"});
  expect_edges("1>2:1", {"1 2 # x, y\n"});
  expect_edges("a>b:1 b>c:1", {"a b # first\nb c\n"});
  expect_warning("a,#b,1\n#b,c,2\n", "a>#b:1", ":1: a label here starts with # or %");
}

TEST_F(EdgeList, RefusesTooManyVerticesBeforeTheEnd) {
  std::string file;
  for (int vertex = 0; vertex < 70'000; ++vertex) file += "0 " + std::to_string(vertex) + "\n";
  EXPECT_TRUE(throws<MemoryError>([&] { read_graph(file + "x\n", {{.memory_limit = 1 << 30}}); },
                                  "the 65536 vertices"));
}

TEST_F(EdgeList, NeverTakesAMatrixForEdges) {
  constexpr std::string_view kMessage = "looks like a square matrix";
  expect_refused({{"0,1,4\n1,0,2\n4,2,0\n", kMessage},
                  {"0 1\n1 0\n", kMessage},
                  {"9 inf 1\n2 9 1\n1 1 9\n", kMessage},
                  {"a,b,c\n0,1,4\n1,0,2\n4,2,0\n", kMessage},
                  {",a,b\na,0,1\nb,1,0\n", kMessage},
                  {"1 2 3 4\n1 2 3 4\n1 2 3 4\n1 2 3 4\n", kMessage}});
  expect_edges("0>1:4 1>0:2 4>2:0", {"0,1,4\n1,0,2\n4,2,0\n"}, {.weight_column = "3"});
  expect_edges("0>1:1 1>0:1", {"source target\n0 1\n1 0\n"});
  expect_edges("0>1:5 0>2:9 1>2:3", {"0 1 5\n1 2 3\n0 2 9\n"});
}

TEST_F(EdgeList, OrdersIdsByValueAndOtherLabelsByAppearance) {
  EXPECT_EQ(read_graph("10 9\n-3 100\n9 -3\n").labels, (Labels{"-3", "9", "10", "100"}));
  EXPECT_EQ(read_graph("10 9\n2 x\n").labels, (Labels{"10", "9", "2", "x"}));
  expect_edges("1>20:5 20>1:6", {"20 1 6\n1.0 2.000000000000000000e+01 5\n"});
  expect_edges("007>010:1", {"007 010\n"});
  expect_refused({{"1 2 5\n2 01 6\n", ":2: '01' may or may not be the vertex '1'"}});
}

TEST_F(EdgeList, KeepsLabelsAsWritten) {
  EXPECT_EQ(read_graph("\"a, \"\"b\"\"\",東京,1\n\"#1 # 2\",NA,2\n").labels,
            (Labels{"a, \"b\"", "東京", "#1 # 2", "NA"}));
}

TEST_F(EdgeList, KeepsZerosAndTheLeastOfParallelEdges) {
  expect_edges("a>b:0 b>a:3", {"a b 0\nb a 8\nb a 3\nb a 6\na c inf\n"});
  expect_edges("a>b:2 b>a:2", {"a b 5\nb a 2\n"}, {.is_undirected = true});
}

TEST_F(EdgeList, NamesTheLineAndTheCause) {
  expect_refused({{"", "holds no graph"},
                  {"a\nb\n", ":2: found no edge"},
                  {"source,target\n", ":1: no edge follows the header"},
                  {"a b 1\nb c\n", ":2: the line has 2 fields, but line 1 has 3"},
                  {"a b\nb c 1\nc d 2\n", ":2: the line has 3 fields, but line 1 has 2"},
                  {"from,to\na,b,1\n", ":2: the line has 3 fields, but the header on line 1 has 2"},
                  {"from,to,cost\na,b,\n", ":2: the weight in column 3 is missing"},
                  {"a,b,1\nb,c,1\n,c,1\n", ":3: the first vertex in column 1 is missing"},
                  {"a b 1\nb c 2x\n", ":2: '2x' is not a number"},
                  {"a b N/A\nb c 2\n", ":1: 'N/A' is not a number"},
                  {"a b x\nb c 2\n", ":1: the line looks like a header, but 'b' is also a vertex"},
                  {"a b nan\n", ":1: 'nan' is NaN or minus infinity"},
                  {"a b 1\nb c -inf\n", ":2: '-inf' is NaN or minus infinity"},
                  {"a b 1,5\nb c 2,5\n", ":1: '1,5' is not a number"},
                  {"a;b;1.234\n", ":1: '1.234' is ambiguous"},
                  {"a,b,1\nb,\"c,1\n", ":2: '\"c' opens a quote"}});
}

}  // namespace
}  // namespace pivotry::test
