#include "gf2/dense/panel.hpp"

#include <algorithm>

#include "gf2/dense/bits.hpp"
#include "gf2/dense/cpu/kernels.hpp"

namespace pivotry::gf2::dense {

void Panel::reset(Index columns) {
  rows = {};
  pivots = {};
  rank = 0;
  for (Index word = 0; word < kStripWords; ++word)
    open[word] = low_bits(columns - word * kWordBits);
}

void Panel::offer(std::span<const StripRow> candidates, std::span<const Index> listed,
                  Index first_row) {
  const Kernels& kernels = best_kernels();
  while (!listed.empty() && open != StripRow{}) {
    const auto batch = std::span(batch_).first(std::min<std::size_t>(kBatch, listed.size()));
    for (std::size_t i = 0; i < batch.size(); ++i) {
      for (int word = 0; word < kStripWords; ++word) {
        batch[i][word] = candidates[listed[i]][word] & (pivots[word] | open[word]);
      }
    }
    substitute(batch, pivots);

    settled = rank;
    recent = {};
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (kernels.insert(*this, batch[i].data())) chosen[rank - 1] = first_row + listed[i];
    }
    listed = listed.subspan(batch.size());

    for (int i = 0; i < settled; ++i) batch_[i] = rows[found[i]];
    substitute(std::span(batch_).first(settled), recent);
    for (int i = 0; i < settled; ++i) rows[found[i]] = batch_[i];
  }
}

// Replaces each 1 that the targets have in these pivots' columns by that pivot's row.
void Panel::substitute(std::span<StripRow> targets, const StripRow& columns) {
  if (targets.empty() || columns == StripRow{}) return;
  const StripRow mask = columns;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    for (int word = 0; word < kStripWords; ++word) {
      multipliers_[i][word] = targets[i][word] & mask[word];
      targets[i][word] &= ~mask[word];
    }
  }
  const Index count = std::ssize(targets);
  best_kernels().multiply({targets[0].data(), count, 1}, {multipliers_[0].data(), count, 1},
                          {rows[0].data(), kStripBits, 1}, /*adds=*/true);
}

}  // namespace pivotry::gf2::dense
