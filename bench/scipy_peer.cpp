#include "scipy_peer.hpp"

#include <sstream>
#include <stdexcept>

#include "python_peer.hpp"

namespace pivotry::bench {

SciPyRun run_scipy(const std::string& method, Index vertices, std::span<const Edge<double>> edges,
                   bool predecessors) {
  std::istringstream output(
      run_python("scipy_peer.py",
                 {method, std::to_string(vertices), predecessors ? "predecessors" : "nothing"},
                 std::as_bytes(edges)));
  double seconds = 0;
  double distance_sum = 0;
  if (!(output >> seconds >> distance_sum))
    throw std::runtime_error("scipy_peer.py gave no answer");
  return {1000 * seconds, distance_sum};
}

}  // namespace pivotry::bench
