// Which method suits a job, by the cost model.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>

#include "core/cost_model.hpp"
#include "pivotry/shortest_paths.hpp"

namespace pivotry::paths {

struct Choice {
  /// Infinite if the method may not be used there.
  [[nodiscard]] double seconds(PathMethod method, const cost::Processor& processor) const {
    constexpr double kNever = std::numeric_limits<double>::infinity();
    if (method == PathMethod::dijkstra)
      return allows_search ? work.dijkstra_seconds(processor) : kNever;
    if (method == PathMethod::elimination) {
      if (!elimination) return kNever;
      return factor_seconds(processor) + work.sweep_seconds(*elimination, processor);
    }
    const bool is_one_search = allows_search && work.sources == 1 && !processor.is_gpu;
    return allows_floyd && !is_one_search ? work.floyd_seconds(processor) : kNever;
  }

  [[nodiscard]] double factor_seconds(const cost::Processor& processor) const {
    const bool is_done = processor.is_gpu ? is_factored_on_gpu : is_factored_on_cpu;
    return is_done || !elimination ? 0 : work.factor_seconds(*elimination, processor);
  }

  [[nodiscard]] PathMethod best_on(const cost::Processor& processor) const {
    return std::ranges::min({PathMethod::floyd, PathMethod::dijkstra, PathMethod::elimination}, {},
                            [&](PathMethod method) { return seconds(method, processor); });
  }

  [[nodiscard]] double best_seconds(const cost::Processor& processor) const {
    return seconds(best_on(processor), processor);
  }

  cost::Paths work;
  bool allows_floyd = false;
  bool allows_search = false;
  /// Set if the graph is ordered, and elimination allowed.
  std::optional<cost::Elimination> elimination = {};
  bool is_factored_on_cpu = false;
  bool is_factored_on_gpu = false;
};

}  // namespace pivotry::paths
