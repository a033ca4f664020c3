#include "paths/repair/repair.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "core/buffer.hpp"
#include "core/for_each_task.hpp"
#include "paths/check/samples.hpp"
#include "paths/check/tolerance.hpp"
#include "paths/graph/matrix_edges.hpp"
#include "paths/graph/on_host.hpp"
#include "paths/repair/exact_via.hpp"
#include "paths/repair/tree_proof.hpp"
#include "paths/repair/via_loops.hpp"
#include "paths/search/choose_search.hpp"
#include "paths/search/search_rows.hpp"

namespace pivotry::paths {
namespace {

// Throws MemoryError unless the host has room for it and `more` bytes.
template <class T>
SparseGraph<T> graph_of(const core::Backend& backend, MatrixView<const T> weights, double more) {
  const auto n = static_cast<Vertex>(weights.rows());
  core::require_host_memory(backend, fmt::format("keeping the edges among {} vertices", n),
                            SparseGraph<T>::bytes(n, count_edges(weights)) + more);
  return {n, [&](auto take) { for_each_edge<T>(weights, take); }};
}

template <class T>
void store_row(std::span<const T> entries, MatrixView<T> matrix, Vertex row) {
  for (Index column = 0; const T entry : entries) matrix(row, column++) = entry;
}

// Few vertices do not repay waking the threads.
int threads_for(const core::Backend& backend, Index n) {
  constexpr Index kRowsPerThread = 64;
  return static_cast<int>(std::min<Index>(backend.threads(), core::divide_up(n, kRowsPerThread)));
}

template <class T>
class RepairedSolve {
 public:
  RepairedSolve(core::Backend& backend, MatrixView<T> distances, const Recording& recording,
                const PathOptions& options)
      : backend_(backend),
        options_(options),
        n_(static_cast<Vertex>(distances.rows())),
        threads_(threads_for(backend, n_)),
        record_(recording.record),
        own_table_(backend, record_ == Record::nothing ? Index{n_} * n_ : 0),
        table_(record_ == Record::nothing
                   ? MatrixView(own_table_.data(), n_, n_, Layout::row_major, backend.memory())
                   : recording.vertices),
        distances_(backend, distances),
        vertices_(backend, table_),
        graph_(graph_of<T>(backend, distances_.read(), scratch_bytes())) {}

  // Whatever is to be recorded, a row is judged by its predecessors.
  PathResult run(const PlainLoop& plain_loop) {
    const bool records_via = record_ == Record::via;
    const double first_share = records_via ? kDoneWhenEliminated / 2 : kDoneWhenEliminated;
    const bool finished = plain_loop({Record::predecessors, table_},
                                     core::part_of(options_.progress, 0, first_share));
    const std::vector<Vertex> rows = finished ? spoiled_rows() : all_rows();
    // A via refers to other rows, so all are the plain loop's or all are exact.
    const bool finds_via = records_via && !(rows.empty() && record_via(plain_loop, first_share));
    if ((finds_via || !rows.empty()) && !repair(rows, finds_via)) return {Status::out_of_range};

    PathResult result;
    if (options_.check) {
      result.check = check_samples();
      if (!result.check.passed) result.status = Status::check_failed;
    }
    backend_.report(options_.progress, 1);
    return result;
  }

 private:
  static constexpr double kDoneWhenEliminated = 0.6;
  static constexpr double kDoneWhenTried = 0.7;

  [[nodiscard]] double scratch_bytes() const {
    const double for_via = record_ == Record::via ? core::matrix_bytes<std::uint8_t>(n_, n_) : 0;
    return for_via + static_cast<double>(n_) * threads_ * TreeProof<T>::kBytesPerVertex;
  }

  [[nodiscard]] std::vector<Vertex> all_rows() const {
    std::vector<Vertex> rows(n_);
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
  }

  std::vector<Vertex> spoiled_rows() {
    const MatrixView<T> distances = distances_.read();
    // Once rounding has made a cycle negative, its error can double with each pivot.
    for (Vertex vertex = 0; vertex < n_; ++vertex) {
      if (distances(vertex, vertex) < 0) return all_rows();
    }
    std::vector<TreeProof<T>> proofs(threads_, TreeProof<T>(graph_, distances, vertices_.read()));
    std::vector<Vertex> rows = all_rows();
    core::for_each_task(threads_, n_, {}, [&](int thread, Index row) {
      if (!proofs[thread].is_spoiled(rows[row])) rows[row] = kNoVertex;
      return true;
    });
    std::erase(rows, kNoVertex);
    return rows;
  }

  // Runs the plain loop again from the weights. Returns whether its vias stand.
  bool record_via(const PlainLoop& plain_loop, double done) {
    const MatrixView<T> weights = distances_.view();
    for (Vertex from = 0; from < n_; ++from) {
      for (Vertex to = 0; to < n_; ++to) weights(from, to) = kNoPath<T>;
      for (const auto [to, weight] : graph_.arcs(from)) weights(from, to) = weight;
    }
    distances_.write_back();
    const bool finished = plain_loop({Record::via, table_},
                                     core::part_of(options_.progress, done, kDoneWhenEliminated));
    distances_.read();
    return finished && !via_loops(vertices_.read());
  }

  // Replaces these rows, which are in order, and with `finds_via` every row of the vias. Returns
  // whether all is in range.
  bool repair(const std::vector<Vertex>& rows, bool finds_via) {
    const std::optional<SparseGraph<T>> part = likely_arcs(finds_via ? n_ : std::ssize(rows));
    const Progress& progress = options_.progress;
    const bool is_done =
        (part && search(*part, rows, finds_via,
                        core::part_of(progress, kDoneWhenEliminated, kDoneWhenTried))) ||
        search(graph_, rows, finds_via, core::part_of(progress, kDoneWhenTried, 1));
    distances_.write_back();
    if (record_ != Record::nothing) vertices_.write_back();
    return is_done;
  }

  // Most arcs of a dense graph are far longer than the plain loop's distance between their ends.
  // These are the others, if searching them from every vertex is the less work.
  [[nodiscard]] std::optional<SparseGraph<T>> likely_arcs(Index sources) const {
    constexpr Index kLeastSaving = 4;
    const MatrixView<const T> distances = distances_.view();
    const Tolerance<T> tolerance = tolerance_of_answer();
    const auto for_each_likely = [&](auto take) {
      for (Vertex from = 0; from < n_; ++from) {
        for (const auto [to, weight] : graph_.arcs(from)) {
          if (!tolerance.refutes(distances(from, to), weight)) take(from, to, weight);
        }
      }
    };
    Index count = 0;
    for_each_likely([&](Vertex, Vertex, T) { ++count; });
    if (kLeastSaving * (count + n_) * n_ > std::ssize(graph_.arcs()) * sources ||
        !core::host_has_room(SparseGraph<T>::bytes(n_, count))) {
      return std::nullopt;
    }
    return SparseGraph<T>(n_, for_each_likely);
  }

  // As repair(), by the arcs of `part`. If those are not all, it searches from every vertex, and
  // fails unless a path undercuts each arc that was left out.
  bool search(const SparseGraph<T>& part, const std::vector<Vertex>& rows, bool finds_via,
              const Progress& progress) {
    const bool is_whole = &part == &graph_;
    const std::vector<Vertex> sources = finds_via || !is_whole ? all_rows() : rows;
    const auto fill = [&](auto search) {
      auto workers = make_workers<T>(threads_, std::move(search));
      return core::for_each_task(threads_, std::ssize(sources), progress, [&](int thread, Index k) {
        const Vertex source = sources[k];
        const Row<T> row = workers[thread].run(source, n_);
        const auto is_covered = [&](const Arc<T>& arc) {
          return part.weight(source, arc.to) != kNoPath<T> || workers[thread].search.undercuts(arc);
        };
        if (!is_whole && !std::ranges::all_of(graph_.arcs(source), is_covered)) return false;
        if (finds_via) find_exact_via(part, workers[thread].search, source, vertices_.view());
        return !std::ranges::binary_search(rows, source) || store(source, row);
      });
    };
    return with_reweighted_search(backend_, part, threads_, progress, fill).result.status ==
           Status::ok;
  }

  // Returns whether the row is in range.
  bool store(Vertex source, Row<T> row) {
    store_row<T>(row.distances, distances_.view(), source);
    if (record_ == Record::predecessors)
      store_row<Vertex>(row.predecessors, vertices_.view(), source);
    return in_range(row);
  }

  [[nodiscard]] Tolerance<T> tolerance_of_answer() const {
    T least = 0;
    for_each_edge<T>(distances_.view(),
                     [&](Vertex, Vertex, T length) { least = std::min(least, length); });
    return {n_, -static_cast<double>(least)};
  }

  // Every distance is by now that of a real path. So a row is right if no edge can be relaxed.
  [[nodiscard]] PathCheck check_samples() const {
    const MatrixView<const T> distances = distances_.view();
    const Tolerance<T> tolerance = tolerance_of_answer();
    const std::vector<Vertex> sources = sample_sources(n_, options_.seed);
    for (const Vertex source : sources) {
      for (Vertex from = 0; from < n_; ++from) {
        const T start = distances(source, from);
        for (const auto [to, weight] : graph_.arcs(from)) {
          if (tolerance.refutes(join(start, weight), distances(source, to)))
            return {false, std::ssize(sources), source, to};
        }
      }
    }
    return {true, std::ssize(sources)};
  }

  core::Backend& backend_;
  const PathOptions& options_;
  Vertex n_;
  int threads_;
  Record record_;
  core::Buffer<Vertex> own_table_;
  MatrixView<Vertex> table_;
  OnHost<T> distances_;
  OnHost<Vertex> vertices_;
  SparseGraph<T> graph_;
};

}  // namespace

template <class T>
PathResult solve_and_repair(core::Backend& backend, MatrixView<T> distances,
                            const Recording& recording, const PlainLoop& plain_loop,
                            const PathOptions& options) {
  return RepairedSolve<T>(backend, distances, recording, options).run(plain_loop);
}

#define PIVOTRY_INSTANTIATE(T)                                                          \
  template PathResult solve_and_repair(core::Backend&, MatrixView<T>, const Recording&, \
                                       const PlainLoop&, const PathOptions&);
PIVOTRY_INSTANTIATE(float)
PIVOTRY_INSTANTIATE(double)

}  // namespace pivotry::paths
