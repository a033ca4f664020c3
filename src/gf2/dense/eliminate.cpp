#include "gf2/dense/eliminate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "core/buffer.hpp"
#include "core/parallel.hpp"
#include "gf2/dense/panel.hpp"

namespace pivotry::gf2::dense {
namespace {

using core::Range;

// Random rows span a panel after so many, but for a chance of 2⁻⁶⁴.
constexpr Index kFirstCandidates = kStripBits + 64;
constexpr Index kMostCandidates = 1 << 15;
// How much of the result comes to the host at a time.
constexpr Index kStoredWords = 1 << 21;

// What the host tells the device about a panel, in one copy.
struct Plan {
  StripSquare square;
  std::array<Move, kStripBits> gathered;
  std::array<Move, kStripBits> displaced;
  std::array<Move, kStripBits> placed;
};

// Consecutive free columns, and the place of the first among all that are free.
struct Run {
  Index column;
  Index place;
  Index count;
};

std::vector<Run> runs_of(const std::vector<Index>& free) {
  std::vector<Run> runs;
  for (Index place = 0; place < std::ssize(free); ++place) {
    if (place == 0 || free[place] != free[place - 1] + 1) runs.push_back({free[place], place, 0});
    ++runs.back().count;
  }
  return runs;
}

// A row is zero before its pivot.
std::span<const Run> runs_after(Index pivot, std::span<const Run> runs) {
  return {std::ranges::upper_bound(runs, pivot, {}, &Run::column), runs.end()};
}

bool is_zero(const StripRow& row) {
  return std::accumulate(row.begin(), row.end(), Word{0}, std::bit_or()) == 0;
}

// The products of bits that `rank` pivots cost on the way down.
double work_of(Index rank, Index rows, Index columns) {
  const auto r = static_cast<double>(rank);
  const auto m = static_cast<double>(rows);
  const auto n = static_cast<double>(columns);
  return r * (m * n - r * (m + n) / 2 + r * r / 3);
}

class Elimination {
 public:
  Elimination(core::Backend& backend, BitView a, BitView b)
      : backend_(backend),
        steps_(core::dispatch(backend, make_cpu_steps,
                              [](auto& gpu) { return make_cuda_steps(gpu); })),
        rows_(a.rows),
        columns_(a.columns),
        side_words_{a.width(), a.width() + b.width()},
        strips_(core::divide_up(side_words_.last, kStripWords)) {
    const Index spare_rows = std::min(rows_, std::max(kMostCandidates, columns_));
    const Index lines = (rows_ + Index{2} * kStripBits) * strips_ + spare_rows;
    backend.require_memory(fmt::format("eliminating a {} x {} matrix of bits", rows_, columns_),
                           static_cast<double>(lines) * sizeof(StripRow) + sizeof(Plan));
    memory_ = core::Buffer<Word>(backend, lines * kStripWords);
    device_plan_ = core::Buffer<Plan>(backend, 1);
    Word* next = memory_.data();
    const auto take = [&](Index rows, Index count) {
      return steps_->arrange(std::exchange(next, next + rows * count * kStripWords), rows, count);
    };
    a_ = take(rows_, strips_);
    g_ = take(kStripBits, strips_);
    u_ = take(kStripBits, strips_);
    spare_ = take(spare_rows, 1);
    steps_->load(a_, {a.words, rows_, a.width(), a.stride}, {b.words, rows_, b.width(), b.stride});
  }

  void clear_below(const Progress& progress) {
    const Index most = std::min(rows_, columns_);
    const auto has_panel = [&](Index strip) {
      return strip * kStripBits < columns_ && rank() < rows_;
    };
    choose_pivots(0);
    for (Index strip = 0; has_panel(strip); ++strip) {
      backend_.report(progress, kShareBelow * work_of(rank(), rows_, columns_) /
                                    work_of(most, rows_, columns_));
      const bool has_pivots = panel_->rank > 0;
      if (has_pivots) place_pivots(strip);
      if (!has_panel(strip + 1)) break;
      // The panel itself would become zero below its pivots, and is never read there again.
      const Range below{rank(), has_pivots ? rows_ : rank()};
      const auto update = [&](Range strips) {
        steps_->multiply(a_(below, strips), a_(below, {strip, strip + 1}),
                         u_({0, kStripBits}, strips), /*adds=*/true);
      };
      // Look-ahead: the host finds the next pivots while the device updates the other strips.
      backend_.overlap([&] { update({strip + 1, strip + 2}); },
                       [&] { update({strip + 2, strips_}); }, [&] { choose_pivots(strip + 1); });
    }
  }

  void clear_above(const Progress& progress) {
    const Index first_wanted = first_wanted_strip();
    for (Index last = rank(); last > 0;) {
      const Index strip = pivots_[last - 1] / kStripBits;
      const Index first = std::ranges::lower_bound(pivots_, strip * kStripBits) - pivots_.begin();
      const bool is_full = last - first == kStripBits;
      const Range wanted{std::max(first_wanted, is_full ? strip + 1 : strip), strips_};
      if (first == 0) break;
      backend_.report(progress, 1 - (1 - kShareBelow) * static_cast<double>(last) /
                                        static_cast<double>(rank()));
      for (Index bit = 0; bit < kStripBits; ++bit) plan_->gathered[bit] = {bit, -1};
      for (Index i = first; i < last; ++i) plan_->gathered[pivots_[i] % kStripBits].from = i;
      const Strips u = u_({0, kStripBits}, wanted);
      steps_->move_rows(u, a_({0, rows_}, wanted), send_plan()->gathered.data(), kStripBits);
      const Strips multipliers = spare_({0, first}, {0, 1});
      steps_->move_rows(multipliers, a_({0, first}, {strip, strip + 1}), nullptr, first);
      steps_->multiply(a_({0, first}, wanted), multipliers, u, /*adds=*/true);
      last = first;
    }
  }

  Reduced result(HostBudget& budget) {
    const Index side_bits = side_words_.size() * kWordBits;
    budget.take("the reduced matrix", bytes_of_bits(rank(), columns_ - rank() + side_bits));
    Reduced reduced{pivots_, {}, {rank(), columns_ - rank()}, {rank(), side_bits}};
    for (Index column = 0, next = 0; column < columns_; ++column) {
      if (next < rank() && pivots_[next] == column) {
        ++next;
      } else {
        reduced.free.push_back(column);
      }
    }
    const std::vector<Run> runs = runs_of(reduced.free);
    const Range wanted{first_wanted_strip(), strips_};
    if (wanted.empty()) return reduced;
    const Index width = wanted.size() * kStripWords;
    const Index height = std::min(rank(), core::divide_up(kStoredWords, width));
    const auto stored = std::make_unique_for_overwrite<Word[]>(height * width);
    for (Index top = 0; top < rank(); top += height) {
      const Range rows = Range{top, rank()}.head(height);
      steps_->store(packed(stored.get(), rows.size(), width), a_(rows, wanted));
      core::for_each_part(rows.size(), 64, rows.size() * width / 4, [&](Range part) {
        for (Index row = top + part.first; row < top + part.last; ++row) {
          const Word* const from = &stored[(row - top) * width];
          for (const Run& run : runs_after(pivots_[row], runs)) {
            add_bits(reduced.free_part.row(row), run.place, from,
                     run.column - wanted.first * kStripBits, run.count);
          }
          std::copy_n(from + (side_words_.first - wanted.first * kStripWords), side_words_.size(),
                      reduced.sides.row(row));
        }
      });
    }
    return reduced;
  }

 private:
  // Of the progress. How much the way up costs is not known beforehand.
  static constexpr double kShareBelow = 0.8;

  [[nodiscard]] Index rank() const { return std::ssize(pivots_); }

  // The strips before it hold only pivots' columns.
  [[nodiscard]] Index first_wanted_strip() const {
    Index column = 0;
    while (column < rank() && pivots_[column] == column) ++column;
    return column / kStripBits;
  }

  // Takes the first rows that are independent in the panel. Where the first few do not span it,
  // the device reduces the others by the pivots so far, so that the host can pass over most.
  void choose_pivots(Index strip) {
    Panel& panel = *panel_;
    panel.reset(columns_ - strip * kStripBits);
    Range rows = Range{rank(), rows_}.head(kFirstCandidates);
    for (; !rows.empty() && !is_zero(panel.open);
         rows = Range{rows.last, rows_}.head(std::min(4 * rows.size(), kMostCandidates))) {
      const Strips candidates = a_(rows, {strip, strip + 1});
      const Strips spare = spare_({0, rows.size()}, {0, 1});
      const bool is_screened = panel.rank > 0;
      if (is_screened) {
        plan_remainders();
        send_plan();
        steps_->multiply(spare, candidates, planned_square(), /*adds=*/false);
        fetch(remainders_, spare);
        if (std::ranges::all_of(remainders_, is_zero)) continue;
      }
      steps_->move_rows(spare, candidates, nullptr, rows.size());
      fetch(candidates_, spare);
      listed_.clear();
      for (Index i = 0; i < rows.size(); ++i) {
        if (!is_zero(is_screened ? remainders_[i] : candidates_[i])) listed_.push_back(i);
      }
      panel.offer(candidates_, listed_, rows.first);
    }
  }

  // Makes U, and puts its rows below those of the earlier pivots.
  void place_pivots(Index strip) {
    const Range rest{strip, strips_};
    const Strips a = a_({0, rows_}, rest);
    const Strips g = g_({0, kStripBits}, rest);
    const Strips u = u_({0, kStripBits}, rest);
    const Index displaced = plan_pivots(strip);
    const Plan* const plan = send_plan();
    steps_->move_rows(g, a, plan->gathered.data(), kStripBits);
    steps_->move_rows(a, a, plan->displaced.data(), displaced);
    steps_->multiply(u, planned_square(), g, /*adds=*/false);
    steps_->move_rows(a, u, plan->placed.data(), panel_->rank);
  }

  // A row times this square is what the pivots leave of it.
  void plan_remainders() {
    for (int bit = 0; bit < kStripBits; ++bit) {
      StripRow row{};
      row[bit / kWordBits] = Word{1} << (bit % kWordBits);
      plan_row(bit, bit_of(panel_->pivots.data(), bit) ? panel_->rows[bit] : row, panel_->open);
    }
  }

  void plan_row(int bit, const StripRow& row, const StripRow& mask) {
    std::ranges::transform(row, mask, plan_->square[bit].begin(), std::bit_and());
  }

  // Plans T and the moves, and records the pivots. Returns how many rows must leave the pivots'
  // places, for those that chosen rows leave.
  Index plan_pivots(Index strip) {
    const Panel& panel = *panel_;
    const Range places{rank(), rank() + panel.rank};
    plan_->square = {};
    for (Index bit = 0; bit < kStripBits; ++bit) plan_->gathered[bit] = {bit, -1};
    for (int i = 0; i < panel.rank; ++i) {
      plan_row(panel.found[i], panel.rows[panel.found[i]], panel.pivots);
      plan_->gathered[panel.found[i]].from = panel.chosen[i];
    }
    for_each_one(panel.pivots.data(), kStripBits, [&](Index bit) {
      plan_->placed[rank() - places.first] = {rank(), bit};
      pivots_.push_back(strip * kStripBits + bit);
    });
    const auto chosen = std::span(panel.chosen).first(panel.rank);  // They ascend.
    Index displaced = 0;
    for (Index row = places.first; row < places.last; ++row) {
      if (std::ranges::binary_search(chosen, row)) continue;
      plan_->displaced[displaced] = {chosen[panel.rank - 1 - displaced], row};
      ++displaced;
    }
    return displaced;
  }

  const Plan* send_plan() {
    backend_.copy({device_plan_.data(), sizeof(Plan), plan_.get(), sizeof(Plan), sizeof(Plan), 1});
    return device_plan_.data();
  }

  [[nodiscard]] Strips planned_square() const {
    return {device_plan_.data()->square[0].data(), kStripBits, 1};
  }

  // From a strip without gaps.
  void fetch(std::vector<StripRow>& to, Strips from) {
    to.resize(from.rows);
    const std::size_t bytes = to.size() * sizeof(StripRow);
    backend_.copy({to.data(), bytes, from.data, bytes, bytes, 1});
  }

  core::Backend& backend_;
  std::unique_ptr<Steps> steps_;
  Index rows_;
  Index columns_;
  Range side_words_;
  Index strips_;

  core::Buffer<Word> memory_;
  core::Buffer<Plan> device_plan_;
  Strips a_;
  Strips g_;
  Strips u_;
  Strips spare_;

  std::vector<Index> pivots_;
  std::unique_ptr<Panel> panel_ = std::make_unique_for_overwrite<Panel>();
  std::unique_ptr<Plan> plan_ = std::make_unique<Plan>();
  std::vector<Index> listed_;
  std::vector<StripRow> candidates_;
  std::vector<StripRow> remainders_;
};

}  // namespace

BitMatrix Reduced::expanded(Index rows) const {
  BitMatrix form(rows, std::ssize(pivots) + std::ssize(free));
  const std::vector<Run> runs = runs_of(free);
  for (Index row = 0; row < std::ssize(pivots); ++row) {
    form.flip(row, pivots[row]);
    for (const Run& run : runs_after(pivots[row], runs)) {
      add_bits(form.row(row), run.column, free_part.row(row), run.place, run.count);
    }
  }
  return form;
}

Reduced eliminate(core::Backend& backend, BitView a, BitView b, HostBudget& budget,
                  const Progress& progress) {
  Elimination elimination(backend, a, b);
  elimination.clear_below(progress);
  elimination.clear_above(progress);
  return elimination.result(budget);
}

double elimination_seconds(Index rows, Index columns, Index sides,
                           const cost::Processor& processor) {
  constexpr double kProductsPerThread = 6e12;
  constexpr double kProductsPerLane = 30;
  constexpr double kSecondsPerPanel = 3e-4;
  const Index most = std::min(rows, columns);
  const auto rank = static_cast<double>(most);
  const double work = work_of(most, rows, columns + sides) +
                      rank * rank / 2 * static_cast<double>(columns + sides - most);
  if (!processor.is_gpu) return work / (kProductsPerThread * processor.threads);
  return work / (kProductsPerLane * processor.single_lanes) + kSecondsPerPanel * rank / kStripBits +
         processor.copy_seconds(bytes_of_bits(rows, columns + sides));
}

}  // namespace pivotry::gf2::dense
