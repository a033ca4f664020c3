// The elimination looks left, so that each column and each row of the core has one writer.
//
// Sao, Kannan, Gera and Vuduc, "A supernodal all-pairs shortest path algorithm", 2020.
#include "paths/elimination/factors.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/for_each_task.hpp"
#include "paths/elimination/sweep.hpp"

namespace pivotry::paths::elimination {
namespace {

using core::Range;

// The paths from one of a supernode's heads to others, by way of one of its steps. With the
// directions exchanged they are the paths back.
template <class T>
struct Bypasses {
  // Lowers entry_of(head) for the heads from `first` on.
  template <class EntryOf>
  void lower(Structure::Place from, Index first, EntryOf entry_of) const {
    const std::span<const Vertex> heads = structure.heads_of(from.leader).subspan(first);
    const Index count = std::ssize(heads);
    const Vertex members = std::min(structure.members[from.leader], from.place + 1);
    // Each member lacks one more of the leader's heads.
    const auto start = [&](Vertex member) {
      return structure.first_entries[from.leader + member] - member;
    };
    if (members * count < kFewSums) {
      for (Vertex member = 0; member < members; ++member) {
        const T length = inward[start(member) + from.place];
        const T* const onward = outward + start(member) + first;
        for (Index i = 0; i < count; ++i)
          entry_of(heads[i]) = relax(entry_of(heads[i]), length, onward[i]);
      }
      return;
    }
    least.assign(count, kNoPath<T>);
    for (Vertex member = 0; member < members; ++member) {
      lower_row(least.data(), inward[start(member) + from.place], outward + start(member) + first,
                count);
    }
    for (Index i = 0; i < count; ++i) entry_of(heads[i]) = std::min(entry_of(heads[i]), least[i]);
  }

  static constexpr Index kFewSums = 48;

  const Structure& structure;
  const T* inward;
  const T* outward;
  void (*lower_row)(T*, T, const T*, Index);
  std::vector<T>& least;
};

// Runs of whole trees, which do not depend on each other, with the most work first.
std::vector<Range> forests_of(const Order& order) {
  constexpr double kLeastWork = 1e5;
  std::vector<std::pair<double, Range>> runs;
  bool is_full = true;
  for (Vertex step = 0; step < order.first_core(); ++step) {
    if (is_full) runs.emplace_back(0, Range{step, step});
    auto& [work, steps] = runs.back();
    work += (order.degrees[step] + 10.0) * order.degrees[step];
    ++steps.last;
    const Vertex parent = order.parents[step];
    is_full = work >= kLeastWork && (parent == kNoVertex || parent >= order.first_core());
  }
  std::ranges::stable_sort(runs, std::greater(), &std::pair<double, Range>::first);
  std::vector<Range> forests(runs.size());
  std::ranges::transform(runs, forests.begin(), &std::pair<double, Range>::second);
  return forests;
}

}  // namespace

template <class T>
Factors<T>::Factors(const Order& order, const Structure& structure, const SparseGraph<T>& graph,
                    const Reweighting<T>& reweighting, int threads, const Progress& progress)
    : order_(order),
      structure_(structure),
      graph_(graph),
      reweighting_(reweighting),
      lower_(cpu::best_kernels<T>().lower),
      upward_(structure.first_entries.back(), kNoPath<T>),
      downward_(upward_) {
  constexpr Index kPart = 4096;
  core::for_each_task(threads, core::divide_up(order.size(), kPart), {},
                      [&](int /*thread*/, Index part) {
                        const Range steps = Range{part * kPart, order.size()}.head(kPart);
                        for (Index step = steps.first; step < steps.last; ++step)
                          enter_arcs(order.vertices[step]);
                        return true;
                      });

  const std::vector<Range> forests = forests_of(order);
  std::vector<std::vector<Vertex>> places(threads);
  core::for_each_task(threads, std::ssize(forests), progress, [&](int thread, Index forest) {
    places[thread].resize(order.size());
    std::vector<T> scratch;
    for (Index step = forests[forest].first; step < forests[forest].last; ++step)
      update_column(static_cast<Vertex>(step), places[thread], scratch);
    return true;
  });
}

template <class T>
void Factors<T>::enter_arcs(Vertex from) {
  const Vertex tail = order_.steps[from];
  for (const Arc<T>& arc : graph_.arcs(from)) {
    const auto [step, head] = std::minmax(tail, order_.steps[arc.to]);
    if (step >= order_.first_core()) continue;
    const std::span<const Vertex> heads = structure_.heads_of(step);
    const Index entry =
        structure_.first_entries[step] + (std::ranges::lower_bound(heads, head) - heads.begin());
    (step == tail ? upward_ : downward_)[entry] = reweighting_.length(from, arc);
  }
}

template <class T>
void Factors<T>::update_column(Vertex step, std::vector<Vertex>& places, std::vector<T>& scratch) {
  for (Vertex place = 0; const Vertex head : structure_.heads_of(step)) places[head] = place++;
  const Bypasses<T> out{structure_, downward_.data(), upward_.data(), lower_, scratch};
  const Bypasses<T> back{structure_, upward_.data(), downward_.data(), lower_, scratch};
  const auto entries_in = [&](std::vector<T>& factor) {
    return [column = factor.data() + structure_.first_entries[step],
            place = places.data()](Vertex head) -> T& { return column[place[head]]; };
  };
  for (const Structure::Place from : structure_.places_of(step)) {
    out.lower(from, from.place + 1, entries_in(upward_));
    back.lower(from, from.place + 1, entries_in(downward_));
  }
}

template <class T>
void Factors<T>::write_core(core::Block<T> core, int threads, const Progress& progress) const {
  const Vertex first_core = order_.first_core();
  core::for_each_task(threads, core.rows, progress, [&](int /*thread*/, Index i) {
    T* const row = &core(i, 0);
    std::fill_n(row, core.columns, kNoPath<T>);
    const auto step = static_cast<Vertex>(first_core + i);
    for (const Vertex from = order_.vertices[step]; const Arc<T>& arc : graph_.arcs(from)) {
      if (const Vertex head = order_.steps[arc.to]; head >= first_core)
        row[head - first_core] = reweighting_.length(from, arc);
    }
    std::vector<T> scratch;
    const Bypasses<T> out{structure_, downward_.data(), upward_.data(), lower_, scratch};
    for (const Structure::Place from : structure_.places_of(step)) {
      const std::span<const Vertex> heads = structure_.heads_of(from.leader);
      out.lower(from, std::ranges::lower_bound(heads, first_core) - heads.begin(),
                [&](Vertex head) -> T& { return row[head - first_core]; });
    }
    return true;
  });
}

#define PIVOTRY_INSTANTIATE(T) template class Factors<T>;
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths::elimination
