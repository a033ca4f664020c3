#include "paths/floyd/rounds.hpp"

#include <algorithm>

namespace pivotry::paths {
namespace {

template <class T>
bool sum_is_too_low(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return b < 0 && a < kTooLow<T> - b;
  } else {
    return a + b < kTooLow<T>;
  }
}

Index predecessor_lines(Index width, Record record) {
  return record == Record::predecessors ? width : 0;
}

}  // namespace

template <class T>
Rounds<T>::Rounds(core::Backend& backend, Steps<T>& steps, const Tables<T>& tables,
                  const Extent<T>& weights, Index width, bool narrow)
    : backend_(backend),
      steps_(steps),
      tables_(tables),
      width_(width),
      narrow_(narrow),
      signed_entries_(weights.signed_entries),
      longest_(std::max(0.0, static_cast<double>(weights.greatest))),
      lines_(backend, 2 * width, tables.distances.rows()) {
  for (auto& buffer : predecessors_) {
    buffer = {backend, predecessor_lines(width, tables.record), tables.distances.rows()};
  }
}

template <class T>
double Rounds<T>::bytes(Index n, Index width, Record record) {
  return core::MatrixBuffer<T>::bytes(2 * width, n) +
         2 * core::MatrixBuffer<Vertex>::bytes(predecessor_lines(width, record), n);
}

template <class T>
bool Rounds<T>::run(const Progress& progress) {
  const Index n = tables_.distances.rows();
  std::optional<Round> next = prepare(Range{0, n}.head(width_), 0);
  while (next) {
    const Round round = *next;
    const Range later = Range{round.snapshots.pivots.last, n}.head(width_);
    const auto update = [&](Part part) {
      steps_.update(tables_, round.snapshots, round.plan, later, part);
    };
    backend_.overlap([&] { update(Part::cross); }, [&] { update(Part::rest); },
                     [&] {
                       if (!later.empty()) next = prepare(later, 1 - round.snapshots.slot);
                     });
    backend_.report(progress, static_cast<double>(later.first) / static_cast<double>(n));
    if (later.empty()) return true;
  }
  return false;
}

template <class T>
auto Rounds<T>::prepare(Range pivots, int slot) -> std::optional<Round> {
  const Index count = pivots.size();
  const Range vertices{0, tables_.distances.rows()};
  const Block<T> lines = lines_.block()({0, 2 * count}, vertices);
  const Snapshots<T> snapshots{
      pivots, slot, lines({0, count}, vertices), lines({count, 2 * count}, vertices),
      predecessors_[slot].block()({0, predecessor_lines(count, tables_.record)}, vertices)};

  // A snapshot is a path of at most count + 1 of the distances so far, and a sum joins two.
  const bool positive =
      !signed_entries_ && safely_in_range<T>(2 * static_cast<double>(count + 1) * longest_);
  steps_.take_snapshots(tables_, snapshots, positive ? Arithmetic::positive : Arithmetic::careful);

  const std::vector<Extent<T>> extents = steps_.survey(lines);
  Extent<T> columns;
  Extent<T> rows;
  for (Index k = 0; k < count; ++k) {
    if (sum_is_too_low(extents[k].least, extents[count + k].least)) return std::nullopt;
    columns.merge(extents[k]);
    rows.merge(extents[count + k]);
  }
  longest_ = std::max(longest_,
                      static_cast<double>(columns.greatest) + static_cast<double>(rows.greatest));

  const Index places = tables_.record == Record::nothing ? 1 : count;
  const Round round{snapshots, choose_plan(columns, rows, places, narrow_)};
  steps_.pack(tables_, round.snapshots, round.plan);
  return round;
}

#define PIVOTRY_INSTANTIATE(T) template class Rounds<T>;
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths
