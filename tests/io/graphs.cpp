#include "graphs.hpp"

#include "io/text/number.hpp"

namespace pivotry::test {

std::string edges_in(const Graph& graph) {
  std::string text;
  std::visit(
      [&]<class T>(const std::vector<T>&) {
        const std::vector<T> matrix = matrix_of<T>(graph);
        const Index n = graph.vertices();
        const MatrixView<const T> view(matrix.data(), n, n, graph.matrix_layout());
        for (Index at = 0; at < n * n; ++at) {
          const T weight = view(at / n, at % n);
          if (weight == kNoPath<T>) continue;
          if (!text.empty()) text += ' ';
          text += graph.labels[at / n] + ">" + graph.labels[at % n] + ":";
          if constexpr (std::is_integral_v<T>) {
            io::append_decimal(text, weight, graph.weights.places);
          } else {
            io::append_number(text, weight);
          }
        }
      },
      graph.weights.values);
  return text;
}

Graph GraphTest::read_graph(std::string_view bytes, const io::GraphOptions& options) const {
  return io::read_graph(saved(bytes), options);
}

void GraphTest::expect_edges(std::string_view expected, const std::vector<std::string>& files,
                             const io::GraphOptions& options) const {
  for (const std::string& bytes : files) {
    SCOPED_TRACE(testing::PrintToString(bytes.substr(0, 200)));
    Graph graph;
    EXPECT_NO_THROW(graph = read_graph(bytes, options));
    EXPECT_EQ(edges_in(graph), expected);
  }
}

void GraphTest::expect_refused(const std::vector<Refusal>& refusals,
                               const io::GraphOptions& options) const {
  for (const Refusal& refusal : refusals) {
    EXPECT_TRUE(throws<InputError>([&] { read_graph(refusal.bytes, options); }, refusal.message))
        << testing::PrintToString(refusal.bytes.substr(0, 200));
  }
}

}  // namespace pivotry::test
