// The readers of graphs, and of the distances and predecessors among their vertices.
#include "fuzz/parser.hpp"
#include "io/npy_bytes.hpp"
#include "pivotry/io/graph.hpp"

namespace pivotry::fuzz {
namespace {

void require_sound(const Graph& graph) {
  const Index n = graph.vertices();
  const std::size_t places = graph.layout ? n * n : graph.arcs.size();
  require(graph.weights.size() == places, "each edge has a weight");
  for (const auto& [from, to, weight] : edges_of<double>(graph)) {
    require(from >= 0 && from < n && to >= 0 && to < n, "an edge joins two vertices");
    require(weight > -kNoPath<double>, "a weight is neither NaN nor minus infinity");
  }
}

void read_graph(const std::string& path, std::size_t size) {
  require_sound(io::read_graph({path, kMemoryLimit}, {.zeros_are_edges = size % 2 == 0}));
}

const std::vector<std::string> kLabels = {"a", "b, c"};

void read_distances(const std::string& path, std::size_t /*size*/) {
  require_sound(io::read_pairs({path, kMemoryLimit}, kLabels));
}

void read_predecessors(const std::string& path, std::size_t /*size*/) {
  require_sound(io::read_predecessors({path, kMemoryLimit}, kLabels));
}

void read_vertices(const std::string& path, std::size_t /*size*/) {
  for (const Vertex vertex : io::read_vertices({path, kMemoryLimit}, kLabels))
    require(vertex == 0 || vertex == 1, "a listed vertex is the graph's");
}

}  // namespace

void add_graph_parsers(Parsers& parsers) {
  const std::string banner = "%%MatrixMarket matrix ";
  const std::string integers = test::npy("<i4", "(2, 2)", test::bytes_of<int>({-1, 0, 1, -1}));
  const auto tsplib = [](const std::string& format, const std::string& weights) {
    return "NAME: a\nTYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: " +
           format + "\nEDGE_WEIGHT_SECTION\n" + weights + "\nEOF\n";
  };

  parsers.push_back(
      {"edge_list",
       from_file(".txt", read_graph),
       {"# Undirected\n1 2\n2 7.0\n", "Ferries\na;b;1,5\nb;c;2\n",
        ",to,from,cost\n0,b,\"a, z\",1.5\n1,c,b,inf\n", "a b {'weight': 1.5}\nb c {}\n",
        "% bip unweighted\n1 1\n2 1\n", "Source,Target,Type\n\"a\nb\",c,Undirected\n",
        ",a,b\nb,1,0\na,0,2\n", "0 1 2 3\n0 1 1 1\n1 0 1 1\n1 1 0 1\n1 1 1 0\n"}});
  parsers.push_back({"dimacs",
                     from_file(".gr", read_graph),
                     {"c A comment\np sp 3 2\na 1 2 5\na 2 3 -1.25\n", "p edge 2 1\ne 1 2\n"}});
  parsers.push_back({"tsplib",
                     from_file(".tsp", read_graph),
                     {tsplib("FULL_MATRIX", "0 1 2\n1 0 3\n2 3 0"), tsplib("UPPER_ROW", "1 2\n3"),
                      tsplib("LOWER_DIAG_COL", "0 1 2 0 3 0")}});
  parsers.push_back({"graph_matrix",
                     from_file(".mtx", read_graph),
                     {banner + "coordinate real symmetric\n3 3 2\n2 1 0.5\n3 1 1e3\n",
                      banner + "array integer general\n2 2\n0\n1\n2\n0\n", integers}});
  parsers.push_back({"vertices",
                     from_file(".txt", read_vertices),
                     {"# Depots\nb, c\na\n", ",name\n0,a\n1,\"b, c\"\n", "a;a\n"}});
  parsers.push_back({"distances",
                     from_file(".csv", read_distances),
                     {",a,\"b, c\"\na,0,1.5\n\"b, c\",inf,0\n", "0 1\n2 0\n", integers}});
  parsers.push_back(
      {"predecessors", from_file(".csv", read_predecessors), {"-9999,0\n1,-1\n", integers}});
}

}  // namespace pivotry::fuzz
