// Matrices of distances and predecessors, with their labels.
#include "pivotry/io/graph.hpp"

#include "graphs.hpp"
#include "npy_bytes.hpp"

namespace pivotry::test {
namespace {

class PairFile : public GraphTest {
 protected:
  std::string write(std::string_view name, const io::PairMatrix& matrix) const {
    io::write_pairs({{path(name), matrix}});
    return contents_of(path(name));
  }

  std::string read_back(std::string_view bytes) const {
    return edges_in(io::read_pairs(save("input", bytes), labels, {}));
  }

  const Labels labels = {"a", "b"};
  const Weights distances{std::vector<std::int32_t>{0, 3, kNoPath<std::int32_t>, 0}, 1};
};

TEST_F(PairFile, TextHoldsExactDecimalsAndLabels) {
  const io::PairMatrix matrix{distances, Layout::row_major, labels};
  EXPECT_EQ(write("d.csv", matrix), ",a,b\na,0,0.3\nb,inf,0\n");
  EXPECT_EQ(write("d.txt", matrix), "\"\" a b\na 0 0.3\nb inf 0\n");
  EXPECT_EQ(write("d.tsv", {distances, Layout::column_major, labels}),
            "\ta\tb\na\t0\tinf\nb\t0.3\t0\n");
  EXPECT_EQ(
      write("d.mtx", matrix),
      "%%MatrixMarket matrix array real general\n% row 1: a\n% row 2: b\n2 2\n0\ninf\n0.3\n0\n");
}

TEST_F(PairFile, NumPyHoldsFloatDistancesAndIntegerVertices) {
  const std::string floats = write("d.npy", {distances, Layout::row_major, labels});
  EXPECT_TRUE(contains(floats, "'<f8', 'fortran_order': False, 'shape': (2, 2)"));
  EXPECT_TRUE(floats.ends_with(bytes_of<double>({0, 0.3, kNoPath<double>, 0})));

  const Weights vertices{std::vector<Vertex>{-1, 0, -1, -1}};
  const std::string integers = write("p.npy", {vertices, Layout::row_major, labels, true});
  EXPECT_TRUE(contains(integers, "'<i4'"));
  EXPECT_TRUE(integers.ends_with(bytes_of<Vertex>({-1, 0, -1, -1})));
}

TEST_F(PairFile, LabelsStayText) {
  const auto heading = [&](const std::string& label) {
    const Labels awkward = {label, "b"};
    for (const char* name : {"d.txt", "d.tsv.gz", "d.csv"}) {
      write(name, {distances, Layout::row_major, awkward});
      EXPECT_EQ(edges_in(io::read_pairs(path(name), awkward, {})),
                edges_in({awkward, distances, Layout::row_major}));
    }
    const std::string csv = contents_of(path("d.csv"));
    return csv.substr(1, csv.find(",b\n") - 1);
  };
  EXPECT_EQ(heading("=1+1"), "'=1+1");
  EXPECT_EQ(heading("@x"), "'@x");
  EXPECT_EQ(heading("+1D3"), "'+1D3");
  EXPECT_EQ(heading("＝A1"), "'＝A1");
  EXPECT_EQ(heading("a\u202Eb\u202C\u009B"), R"(a\xe2\x80\xaeb\xe2\x80\xac\xc2\x9b)");
  EXPECT_EQ(heading("-3"), "-3");
  EXPECT_EQ(heading("\x1b[2J\tx"), "\\x1b[2J\\x09x");
  EXPECT_EQ(heading("say \"a;b\", c"), "\"say \"\"a;b\"\", c\"");
  EXPECT_EQ(heading("#1 # 2"), "\"#1 # 2\"");
  EXPECT_EQ(heading("東京"), "東京");
}

TEST_F(PairFile, HeadingsKeepToOneWayOfNaming) {
  const auto is_refused = [&](std::string_view bytes, const Labels& own) {
    return throws<InputError>([&] { return io::read_pairs(save("input", bytes), own, {}); },
                              "the graph's order of vertices");
  };
  EXPECT_TRUE(is_refused(",V1,V2\nV1,0,5\nV2,7,0\n", {"V2", "V1"}));
  EXPECT_TRUE(is_refused(",1,0\n1,0,5\n0,7,0\n", {"0", "1"}));
}

TEST_F(PairFile, OneVertexReadsBack) {
  const Labels one = {"a"};
  const Weights zero{std::vector<std::int32_t>{0}};
  for (const char* name : {"d.txt", "d.tsv", "d.csv"}) {
    write(name, {zero, Layout::row_major, one});
    EXPECT_EQ(io::read_pairs(path(name), one, {}).weights.values, zero.values) << name;
  }
}

TEST_F(PairFile, ReadsTablesFromElsewhere) {
  for (const char* bytes :
       {"0 0.3\ninf 0\n", "0,0.3\nInf,0\n", ",0,1\n0,0,0.3\n1,inf,0\n", "a;0;0,3\nb;inf;0\n",
        "sep=;\n0;0,3\ninf;0\n", "0,1\n0.0,0.3\ninf,0.0\n", "a,b\n0,0.3\ninf,0\n",
        "\"V1\" \"V2\"\n\"1\" 0 0.3\n\"2\" Inf 0\n", "vertex,0,1\n0,0,0.3\n1,inf,0\n"}) {
    EXPECT_EQ(read_back(bytes), "a>a:0 a>b:0.3 b>b:0") << bytes;
  }
}

TEST_F(PairFile, RefusesAMatrixForAnotherGraph) {
  const std::vector<Refusal> refusals = {
      {",b,a\nb,0,1\na,1,0\n", "'b' stands where the graph's order of vertices has 'a'"},
      {"0 1\n", "truncated: the matrix has 1 row"},
      {"b,a\n0,1\n1,0\n", "'b' stands where"},
      {"0 2\n1 0\n1 1\n", ":3: the matrix has more rows"},
      {"0 1\n1\n", ":2: the row has 1 cell"},
      {"0 1 2 3\n", "1 row and 4 columns"},
      {npy("<f4", "(1, 1)", bytes_of<float>({0})), "is 1 by 1, but the graph has 2 vertices"}};
  for (const Refusal& refusal : refusals) {
    EXPECT_TRUE(throws<InputError>([&] { read_back(refusal.bytes); }, refusal.message));
  }
}

}  // namespace
}  // namespace pivotry::test
