#include "lp/barrier/analysis.hpp"

#include <algorithm>
#include <climits>
#include <future>
#include <numeric>
#include <ranges>
#include <utility>

#include "core/host_memory.hpp"
#include "ordering/orders.hpp"
#include "pivotry/error.hpp"

namespace pivotry::lp::barrier {
namespace {

auto side_of(const cost::Shape& shape, bool rows) {
  const auto columns = static_cast<int>(shape.columns);
  return rows ? std::views::iota(columns, columns + static_cast<int>(shape.rows))
              : std::views::iota(0, columns);
}

// An eliminated line joins all of its neighbours to one another.
ordering::Graph graph_of(const Couplings& couplings, const std::vector<int>& variables) {
  std::vector<int> vertices(couplings.variables(), -1);
  for (int vertex = 0; const int variable : variables) vertices[variable] = vertex++;
  ordering::Graph graph;
  std::vector<int> marks(variables.size(), -1);
  for (int vertex = 0; const int variable : variables) {
    marks[vertex] = vertex;
    const auto join = [&](int other) {
      if (std::exchange(marks[vertices[other]], vertex) != vertex)
        graph.neighbours.push_back(vertices[other]);
    };
    for (const int line : couplings[variable]) {
      if (vertices[line] >= 0) {
        join(line);
      } else {
        std::ranges::for_each(couplings[line], join);
      }
    }
    std::sort(graph.neighbours.begin() + graph.offsets.back(), graph.neighbours.end());
    graph.offsets.push_back(static_cast<int>(graph.neighbours.size()));
    ++vertex;
  }
  return graph;
}

void take_order(Analysis& analysis, const std::vector<int>& order) {
  analysis.tree = {*analysis.graph, order};
  analysis.work.entries = analysis.tree.entries();
  analysis.work.flops = analysis.tree.flops();
  analysis.work.height = analysis.tree.height();
}

Analysis analyse(const std::shared_ptr<const Couplings>& couplings, const Candidate& candidate,
                 const std::atomic<bool>& is_unwanted) {
  const cost::Shape& shape = couplings->shape;
  Analysis analysis{.couplings = couplings,
                    .eliminates_rows = candidate.eliminates_rows,
                    .work = {shape, candidate.terms}};
  std::ranges::copy(side_of(shape, !candidate.eliminates_rows),
                    std::back_inserter(analysis.variables));
  analysis.positive = static_cast<int>(analysis.variables.size());
  std::ranges::copy_if(
      side_of(shape, candidate.eliminates_rows), std::back_inserter(analysis.variables),
      [&](int line) { return std::ssize((*couplings)[line]) > candidate.longest; });
  core::require_host_memory("the barrier method's equations", 8 * candidate.most_edges);
  analysis.graph = std::make_shared<ordering::Graph>(graph_of(*couplings, analysis.variables));
  if (is_unwanted) throw Cancelled();
  take_order(analysis, ordering::minimum_degree(*analysis.graph));
  return analysis;
}

// Pivots of both signs cancel, and then need more refinement.
void keep_better(Analysis& best, Analysis other, const cost::Processor& processor) {
  const auto price_of = [&](const Analysis& analysis) {
    const bool is_definite = analysis.positive == std::ssize(analysis.variables);
    return analysis.work.seconds(processor) * (is_definite ? 1 : 1.15);
  };
  if (price_of(other) < price_of(best)) best = std::move(other);
}

// Nested dissection commonly leaves a third of the operations, and over half of the rest.
double seconds_if_dissected(const Analysis& analysis, const cost::Processor& processor) {
  cost::Barrier work = analysis.work;
  work.flops /= 3;
  work.entries /= 1.5;
  work.height /= 1.5;
  return work.seconds(processor) + ordering::nested_dissection_seconds(
                                       analysis.graph->vertices(), analysis.graph->offsets.back());
}

// The distinct ones, the quickest first.
std::vector<Candidate> candidates_of(const Couplings& couplings) {
  std::vector<Candidate> candidates;
  for (const bool of_rows : {false, true}) {
    double vertices = -1;
    for (const Index longest : {10, 40, 200, INT_MAX}) {
      const Candidate candidate(couplings, of_rows, longest);
      if (std::exchange(vertices, candidate.vertices) != candidate.vertices &&
          candidate.most_edges < INT_MAX / 2.0)
        candidates.push_back(candidate);
    }
  }
  if (candidates.empty())
    throw MemoryError("the barrier method's equations are too large to order");
  std::ranges::stable_sort(candidates, {}, &Candidate::seconds);
  return candidates;
}

}  // namespace

Candidate::Candidate(const Couplings& couplings, bool of_rows, Index most_entries)
    : eliminates_rows(of_rows),
      longest(most_entries),
      vertices(static_cast<double>(side_of(couplings.shape, !of_rows).size())) {
  const double most_pairs = vertices * vertices;
  for (const int line : side_of(couplings.shape, of_rows)) {
    const auto size = static_cast<double>(couplings[line].size());
    if (std::ssize(couplings[line]) <= longest) {
      terms += size * (size + 1) / 2;
    } else {
      ++vertices;
      most_edges += 2 * size;
    }
  }
  // Lines share their pairs, and commonly a third are distinct.
  usual_edges = most_edges + std::min(0.7 * terms, most_pairs);
  most_edges += std::min(2 * terms, most_pairs);
}

double Candidate::seconds() const {
  return 1e-8 * terms + ordering::minimum_degree_seconds(vertices, usual_edges);
}

cost::Barrier Candidate::full_work(const cost::Shape& shape) const {
  return cost::Barrier::full(shape, vertices, terms);
}

Couplings::Couplings(const ColumnsView& a) : shape{a.rows, a.columns, a.entries()} {
  core::require_host_memory("the barrier method's equations",
                            24 * static_cast<double>(a.entries()));
  offsets.resize(a.columns + a.rows + 2);
  indices.resize(2 * a.entries());
  values.resize(2 * a.entries());
  for (int j = 0; j < a.columns; ++j) {
    a.for_each(j, [&](int i, double) {
      ++offsets[j + 2];
      ++offsets[a.columns + i + 2];
    });
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  const auto add = [&](int line, int other, double value) {
    indices[offsets[line + 1]] = other;
    values[offsets[line + 1]++] = value;
  };
  for (int j = 0; j < a.columns; ++j) {
    a.for_each(j, [&](int i, double value) {
      add(j, a.columns + i, value);
      add(a.columns + i, j, value);
    });
  }
  offsets.pop_back();
}

Analysis Analysis::of_dense(const cost::Shape& shape) {
  Analysis analysis{.eliminates_rows = shape.rows > shape.columns};
  std::ranges::copy(side_of(shape, !analysis.eliminates_rows),
                    std::back_inserter(analysis.variables));
  analysis.positive = static_cast<int>(analysis.variables.size());
  analysis.work = cost::Barrier::of_dense(shape);
  return analysis;
}

// Short lines alone commonly give the smallest graph, and about as little fill as any. Those that
// are nearly as quick as the quickest, and nearly as small as any such, are tried side by side.
Analysis Analysis::of_sparse(const std::shared_ptr<const Couplings>& couplings,
                             const cost::Processor& processor, int threads,
                             const std::atomic<bool>& is_unwanted) {
  constexpr int kMostAtOnce = 4;
  constexpr double kNearly = 1.6;
  std::vector<Candidate> candidates = candidates_of(*couplings);
  const auto quick = std::ranges::partition_point(candidates, [&](const Candidate& other) {
    return other.seconds() <= kNearly * candidates.front().seconds();
  });
  const double fewest =
      std::ranges::min_element(candidates.begin(), quick, {}, &Candidate::vertices)->vertices;
  const auto large = std::stable_partition(candidates.begin(), quick, [&](const Candidate& other) {
    return other.vertices <= kNearly * fewest;
  });
  const auto untried =
      candidates.begin() + std::min<Index>({large - candidates.begin(), threads, kMostAtOnce});

  std::vector<std::future<Analysis>> others;
  for (const Candidate& other : std::span(candidates.begin() + 1, untried)) {
    others.push_back(std::async(std::launch::async | std::launch::deferred, analyse, couplings,
                                other, std::cref(is_unwanted)));
  }
  Analysis best = analyse(couplings, candidates.front(), is_unwanted);
  for (std::future<Analysis>& other : others) keep_better(best, other.get(), processor);
  best.untried.assign(untried, candidates.end());
  return best;
}

double Analysis::first_seconds(const cost::Shape& shape) {
  const double linear = ordering::minimum_degree_seconds(static_cast<double>(shape.rows),
                                                         2 * static_cast<double>(shape.nonzeros));
  return linear * (1 + std::min(linear, 2.0));  // Large graphs outgrow the caches.
}

// A candidate is tried if that takes next to nothing, or if even a full factor would be much
// faster.
Analysis Analysis::improved(const cost::Processor& processor,
                            const std::atomic<bool>& is_unwanted) const {
  Analysis best = *this;
  for (const Candidate& other : untried) {
    const double seconds = best.work.seconds(processor);
    const bool is_sure =
        other.seconds() + other.full_work(work.shape).seconds(processor) < seconds / 2;
    if (is_sure || (other.seconds() < seconds / 40 && other.vertices < 2 * graph->vertices()))
      keep_better(best, analyse(couplings, other, is_unwanted), processor);
  }
  if (graph && !is_unwanted &&
      seconds_if_dissected(best, processor) < best.work.seconds(processor)) {
    Analysis other = best;
    take_order(other, ordering::nested_dissection(*other.graph));
    keep_better(best, std::move(other), processor);
  }
  return best;
}

double Analysis::hoped_seconds(const cost::Processor& processor) const {
  double seconds = work.seconds(processor);
  if (graph) seconds = std::min(seconds, seconds_if_dissected(*this, processor));
  for (const Candidate& other : untried)
    seconds = std::min(seconds, other.seconds() + other.full_work(work.shape).seconds(processor));
  return seconds;
}

}  // namespace pivotry::lp::barrier
