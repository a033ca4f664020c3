// What the tests of graph files share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "files.hpp"
#include "pivotry/io/graph.hpp"

namespace pivotry::test {

using Labels = std::vector<std::string>;

/// The least weight of each pair that has an edge, row by row: "a>b:1.5 b>c:2".
std::string edges_in(const Graph& graph);

class GraphTest : public FileTest {
 protected:
  /// Reads `bytes` from a file called "input".
  Graph read_graph(std::string_view bytes, const io::GraphOptions& options = {}) const;

  void expect_edges(std::string_view expected, const std::vector<std::string>& files,
                    const io::GraphOptions& options = {}) const;
  void expect_refused(const std::vector<Refusal>& refusals,
                      const io::GraphOptions& options = {}) const;
};

}  // namespace pivotry::test
