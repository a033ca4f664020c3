#include "graphs.hpp"

namespace pivotry::test {
namespace {

using EdgeList = GraphTest;

constexpr std::string_view kSample = "a>b:1.5 b>c:2";

TEST_F(EdgeList, FindsTheSeparator) {
  expect_edges(kSample, {"a b 1.5\nb c 2\n", "a,b,1.5\nb,c,2", "a, b, 1.5\r\nb, c, 2\r\n",
                         "a\tb\t1.5\nb\tc\t2\n", "a;b;1,5\nb;c;2\n", "a b\t1.5\nb c 2\n",
                         "a\t\tb\t1.5\nb\tc\t2\n", "a,\tb,\t1.5\nb,\tc,\t2\n", "a|b|1.5\nb|c|2\n",
                         "\ta\tb\t1.5\n\tb\tc\t2\n", "sep=|\na|b|1.5\nb|c|2\n",
                         "\"a\",\"b\",\"1,5\",,\nb,c,2,,\n,,,,\n", gzip("a b 1.5\nb c 2\n")});
  expect_edges("New York>Gate 2:1",
               {"New York,Gate 2\n", "New York\tGate 2\t1\n", "\"New York\" \"Gate 2\" 1\n"});
  expect_edges("1>2:5", {"1 2\t5\n"});
  expect_refused(
      {{"Ann Lee\t7\n", ":1: the row has two cells, or more if spaces separate them too"},
       {"a b 1,5\nb c 2,5\n", "give --delimiter"},
       {"a,b,1,x;y\n", "between ';' or between ','; give --delimiter"}});
  expect_edges("a,b>c;d|e:1", {"from,to,weight\n\"a,b\",\"c;d|e\",1\n"});
  source.delimiter = ':';
  expect_edges(kSample, {"a:b:1.5\nb:c:2\n"});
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
  expect_refused({{file, ":1: 'time' names none of the columns: 1 'from', 2 'to'"}},
                 {.weight_column = "time"});
  expect_refused({{file, "need a column each"}}, {.weight_column = "2"});
}

TEST_F(EdgeList, TakesTheColumnsThatAreGiven) {
  const std::string file = "nr,nach,von,strecke\n1,b,a,1.5\n2,c,b,2\n";
  expect_edges(kSample, {file}, {.columns = {"von", "NACH", "strecke"}});
  expect_edges(kSample, {file, "1 b a 1.5\n2 c b 2\n"}, {.columns = {"3", "2", "4"}});
  expect_edges(kSample, {file}, {.columns = {"3", "2"}, .weight_column = "strecke"});
  expect_edges("a>b:1 b>c:1", {file, "nach,von\nb,a\nc,b\n"}, {.columns = {"von", "nach"}});
}

TEST_F(EdgeList, RefusesToGuessTheWeight) {
  std::string late = "from,to,maut\n";
  for (int row = 0; row < 100; ++row) late += row < 99 ? "a,b,\n" : "a,c,5\n";
  expect_refused({{"a b 1 2\n",
                   ":1: nothing settles which column holds the weight, if any: 3 '1', 4 '2'; give "
                   "--weight-column"},
                  {"from,to,minutes,value\na,b,1,2\n", "3 'minutes', 4 'value'"},
                  {"from,to,year,seats\na,b,1,2\n", "3 'year', 4 'seats'"},
                  {"from,to,year\na,b,1999\n", "3 'year'"},
                  {"from,to,time,km\na,b,1,2\n", "3 'time', 4 'km'"},
                  {"from,to,zeit,value\na,b,1,2\n", "3 'zeit', 4 'value'"},
                  {"from,to,speed_km_h\na,b,1\n", "3 'speed_km_h'"},
                  {late, "3 'maut'"},
                  {"from,to,strecke\na,b,5 km\n", "3 'strecke'"}});
}

TEST_F(EdgeList, RefusesToGuessTheEnds) {
  constexpr std::string_view kMessage = "nothing settles which columns hold the ends";
  expect_refused({{"x,y,z,weight\na,b,c,2\n", kMessage},
                  {"nr,von,nach\n1,5,6\n", kMessage},
                  {"0 10 11 2.5\n", kMessage},
                  {"1,a,b\n2,b,c\n", kMessage},
                  {"target,who\n1,2\n", kMessage},
                  {"from_stop,to_stop,start,end,km\na,b,1,2,3\n", kMessage},
                  {"u,v,from,to,km\n1,2,a,b,3\n", kMessage},
                  {"valid_from,valid_to,here,there\n1,2,a,b\n", kMessage},
                  {"head,tail\n1,2\n", kMessage},
                  {",Shop1,Shop2\nDepot,5,42\nYard,41,8\n", kMessage},
                  {"here,there,valid_from,valid_to,km\na,b,1,2,3\n", kMessage}});
  expect_refused({{"0 10 11 2.5\n", kMessage}}, {.weight_column = "4"});
}

TEST_F(EdgeList, AFirstRowThatMayBeAHeaderNeedsAnOption) {
  const std::string words = "person,friend\nAnn,Bo\n";
  const std::string counts = "3 2\n1 2\n1 3\n";
  const std::string pandas = "0,1,2\n1,6,1.5\n6,7,2.0\n7,1,1.0\n";
  constexpr std::string_view kMessage = "give --header or --no-header";
  expect_refused({{words, kMessage},
                  {counts, kMessage},
                  {pandas, kMessage},
                  {"0,1,2\n1,2,5\n2,3,7\n3,1,4\n", kMessage},
                  {"4 4 2\n1 2 5\n1 3 6\n", kMessage},
                  {"a b x\nb c 2\n", "give --columns"},
                  {"a b\nb c 1\nc d 2\n", kMessage},
                  {"3 2\n1 2 5\n1 3 6\n", "give --header if it holds counts"}});
  expect_edges("1>2:1 2>3:1 3>1:1", {"1 2\n2 3\n3 1\n"});
  expect_edges(kSample, {"0,1,2\na,b,1.5\nb,c,2.0\n"});
  source.has_header = true;
  expect_edges("Ann>Bo:1", {words});
  expect_edges("1>2:1 1>3:1", {counts, "3 2\n1 2 1\n1 3 1\n"});
  expect_edges("1>6:1.5 6>7:2 7>1:1", {pandas});
  source.has_header = false;
  expect_edges("person>friend:1 Ann>Bo:1", {words});
  expect_edges("1>2:1 1>3:1 3>2:1", {counts});
}

TEST_F(EdgeList, ACommentIsNoHeader) {
  expect_edges(kSample, {"# source - target\na b 1.5\nb c 2\n", "# edges from to\na b 1.5\nb c 2\n",
                         "#source,target,weight\na,b,1.5\nb,c,2\n"});
  const std::string file = "# target source weight\nb,a,1.5\nc,b,2\n";
  expect_refused({{file, "is no header, but puts the ends in other columns; give --columns"},
                  {"# cost u v\n5 1 2\n", "is no header"}});
  expect_edges(kSample, {file}, {.columns = {"2", "1", "3"}});
}

TEST_F(EdgeList, FindsEndsByLessUsualNames) {
  expect_edges(
      kSample,
      {"To City,From City,km\nb,a,1.5\nc,b,2\n",
       "city_to,city_from,Distance (km)\nb,a,1.5\nc,b,2\n",
       "dest_airport,originAirport,km\nb,a,1.5\nc,b,2\n", "TOSTOP,FROMSTOP,KM\nb,a,1.5\nc,b,2\n",
       "EndNodes_1,EndNodes_2,Weight\na,b,1.5\nb,c,2\n", "town,sourcebook,km\na,b,1.5\nb,c,2\n",
       "id,u,v,w\n1,a,b,1.5\n2,b,c,2\n", "source,target,start,end,weight\na,b,1,2,1.5\nb,c,3,4,2\n",
       ",x,y,cost\n0,a,b,1.5\n1,b,c,2\n", ",0,1,2\n0,a,b,1.5\n1,b,c,2\n"});
  expect_edges("5>6:1 6>7:1",
               {"edge_id,from_stop,to_stop\n1,5,6\n2,6,7\n", "#,from,to\n1,5,6\n2,6,7\n"});
}

TEST_F(EdgeList, AQuotedCellMayHoldLineBreaks) {
  expect_edges(
      kSample,
      {"source,target,km,note\na,b,1.5,\"shut\n\na, c, 1, if \"\"dry\"\"\"\nb,c,2,5\" pipe\n"});
  expect_refused(
      {{"from,to,km,note\na,b,1,\"x\nb,c,2,\"y\"\nc,d,3,z\n", ":2: a quote opens a cell"}});
}

TEST_F(EdgeList, AMissingVertexIsNoLabel) {
  const std::string file = "from,to\na,NA\nNA,b\n";
  expect_refused({{file, ":2: 'NA' marks a missing vertex; if it is a label, give --keep-na"},
                  {"from,to\n\"NA\",a\na,NA\n", ":3: 'NA'"},
                  {"1 2 5\n2 nan 6\n", ":2: 'nan'"}});
  expect_edges("a>NA:1 NA>b:1", {file}, {.keeps_na = true});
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
                  {"New York Rome {}\n", "--columns"}});
  expect_refused({{"a b {}\n", ":1: the edge has no 'length'"}}, {.weight_column = "length"});
}

TEST_F(EdgeList, NeverTakesPunctuationForPartOfAnId) {
  expect_refused({{"1 -> 2\n2 -> 3\n", ":1: '->' has punctuation"},
                  {"(0, 1)\n(1, 2)\n", ":1: '(0' has punctuation"},
                  {"1: 2\n2: 3\n", ":1: '1:' has punctuation"},
                  {"|from|to|\n|---|---|\n|a|b|\n", "'---' has punctuation"},
                  {"{\"source\":0,\"target\":1}\n", "has punctuation"},
                  {"0 1\n1 {'weight': 3}\n1 0\n", "has punctuation"},
                  {"1 2;\n2 3;\n", "see --delimiter"}});
  EXPECT_EQ(read_graph("(1) 10.0.0.1 5\n\"2:\" 3:4 6\n").labels,
            (Labels{"(1)", "10.0.0.1", "2:", "3:4"}));
}

TEST_F(EdgeList, ObeysADeclaredDirection) {
  const std::vector<std::string> undirected = {
      "Source,Target,Type,Weight\n1,2,Undirected,1\n", "# Undirected graph: g.txt\n1\t2\n",
      "% sym unweighted\n1 2\n", "% sym positive\n% 1 2 2\n1 2 1 1700000000\n"};
  expect_edges("1>2:1 2>1:1", undirected);
  expect_edges("1>2:1", undirected, {.is_undirected = false});
  expect_edges("1>2:1", {"% asym unweighted\n1 2\n", "# Directed graph\n1 2\n"});
  expect_edges("a>b:1 b>c:1 c>b:1", {"Source,Target,Type\na,b,Directed\nb,c,Undirected\n"});
  expect_edges("L1>R1:1 R1>L1:1 R1>L2:1 L2>R1:1", {"% bip unweighted\n1 1\n2 1\n"});
}

TEST_F(EdgeList, ProseAboutTheDirectionNeedsAnOption) {
  const std::vector<std::string> files = {"# An undirected graph\n1 2\n", "% not UNDIRECTED\n1 2\n",
                                          "A small undirected graph\n1 2\n"};
  for (const std::string& file : files) expect_refused({{file, "give --undirected or --directed"}});
  expect_edges("1>2:1 2>1:1", files, {.is_undirected = true});
  expect_edges("1>2:1", files, {.is_undirected = false});
  expect_edges("1>2:1 2>1:1", {"# Undirected graph\n# Each undirected edge is saved once\n1 2\n"});
  expect_edges("1>2:1", {"% asym unweighted\n% once undirected\n1 2\n"});
}

TEST_F(EdgeList, PassesOverTitlesAndLoneCounts) {
  expect_edges(kSample,
               {"3\na b 1.5\nb c 2\n", "Roads\n3\n2\nfrom,to,km\na,b,1.5\nb,c,2\n",
                "Ferries north\na b 1.5\nb c 2\n", "Four words of title\n\na b 1.5\nb c 2\n"});
  expect_edges("1>2:1 2>3:1", {"3\n1 2\n2 3\n", "3\n2\n1 2\n2 3\n"});
}

TEST_F(EdgeList, PassesOverTheRowNumbersOfR) {
  expect_edges(kSample, {"\"from\" \"to\" \"km\"\n\"1\" \"a\" \"b\" 1.5\n\"4\" \"b\" \"c\" 2\n"});
  expect_edges("5>6:1 6>7:1 7>5:1", {"\"V1\" \"V2\"\n\"1\" 5 6\n\"2\" 6 7\n\"3\" 7 5\n"});
  expect_edges("1>2:5 2>3:4", {"My path\n1 2 5\n2 3 4\n"});
  // The first column may hold the sources, and the weight have no name.
  constexpr std::string_view kMessage = "the header is one cell short";
  const std::string unquoted = "from to km\n1 a b 1.5\n2 b c 2\n";
  expect_refused({{"source,target\n1,2,5\n2,3,7\n3,1,4\n", kMessage},
                  {unquoted, kMessage},
                  {"\"source\",\"target\"\n\"10\",\"20\",\"5\"\n\"20\",\"30\",\"7\"\n", kMessage}});
  source.has_header = true;
  expect_edges(kSample, {unquoted});
}

TEST_F(EdgeList, TellsAHashInALabelFromAComment) {
  expect_edges("Gate 2 # 1>Hall 3 # 4:5",
               {"Gate 2 # 1,Hall 3 # 4,5\n", "Gate 2 # 1\tHall 3 # 4\t5\t# old\n",
                "Gate 2 # 1;Hall 3 # 4;5 # a, b\n"});
  expect_edges("n1>n2 # main:1", {"n1,\"n2 # main\"\n"});
  expect_edges("1>2:1", {"1 2 # x, y\n1 2\n1 2\n", "1 2\n#2 3\n"});
  expect_edges("a>b:1 b>c:1", {"a b # first\nb c\n"});
  const std::string file = "a,#b,1\n#b,c,2\n";
  expect_refused({{file, ":2: '#b' could start a comment or be a label"},
                  {"n1,n2 # main\n", "may end in a comment"},
                  {"a b 1 # x, y\n", "may end in a comment"}});
  source.comments = "#";
  expect_edges("a>#b:1", {file});
  source.comments = "";
  expect_edges("a>#b:1 #b>c:2", {file});
}

TEST_F(EdgeList, OrdersIdsByValueAndOtherLabelsByAppearance) {
  EXPECT_EQ(read_graph("10 9\n-3 100\n9 -3\n").labels, (Labels{"-3", "9", "10", "100"}));
  EXPECT_EQ(read_graph("10 9\n2 x\n").labels, (Labels{"10", "9", "2", "x"}));
  expect_edges("1>20:5 20>1:6", {"20 1 6\n1.0 2.000000000000000000e+01 5\n"});
  expect_edges("007>010:1", {"007 010\n"});
  expect_refused({{"1 2 5\n2 01 6\n", "'01' may or may not be the vertex '1'"},
                  {"a caf\u00E9 1\ncafe\u0301 b 2\n", "two forms of Unicode"}});
}

TEST_F(EdgeList, KeepsLabelsAsWritten) {
  EXPECT_EQ(read_graph("\"a, \"\"b\"\"\",東京,1\n\"#1 # 2\",\"NA\",2\n").labels,
            (Labels{"a, \"b\"", "東京", "#1 # 2", "NA"}));
}

TEST_F(EdgeList, KeepsZerosAndTheLeastOfParallelEdges) {
  expect_edges("a>b:0 b>a:3", {"a b 0\nb a 8\nb a 3\nb a 6\na c inf\n"});
  expect_edges("a>b:2 b>a:2", {"a b 5\nb a 2\n"}, {.is_undirected = true});
}

TEST_F(EdgeList, NamesTheLineAndTheCause) {
  expect_refused({{"", "holds no table"},
                  {"a\nb\n", ":1: an edge is two vertices"},
                  {"source,target\n", ":1: no row of data follows the header"},
                  {"a b 1\nb c\nc d 2\n", ":2: the row has 2 cells, but line 1 has 3"},
                  {"a b\nb c 1\nc d 2\n", ":1: the line may be an edge, since 'b' is a vertex"},
                  {"a,b,\nc,d,1\nd,e,2\n", ":2: the row has 3 cells, but line 1 has 2"},
                  {"from,to\na,b,1\n", ":1: the header is one cell short"},
                  {"from,to,cost\na,b,\n", ":2: the cell in column 3 is empty"},
                  {"a,b,1\nb,c,1\n,c,1\n", ":3: the vertex in column 1 is missing"},
                  {"a b 1\nb c 2x\n", ":2: '2x' is not a number"},
                  {"a b N/A\nb c 2\n", ":1: 'N/A' is not a number"},
                  {"a b nan\n", ":1: 'nan' is NaN or minus infinity"},
                  {"a b 1\nb c -inf\n", ":2: '-inf' is NaN or minus infinity"},
                  {"x,y\n0.5,1.5\n2.5,1.5\n1,2\n", "the vertices would be fractions"},
                  {"from,to\na,b\nfrom,to\n", ":3: the row repeats the header"},
                  {"a;b;1.234\n", ":1: '1.234' is ambiguous"},
                  {"a,b,1\nb,\"c,1\n", ":2: a quote opens a cell"}});
}

}  // namespace
}  // namespace pivotry::test
