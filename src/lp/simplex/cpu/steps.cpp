// The explicit inverse on the CPU. An iteration is two passes that the threads share: one prices
// the columns, and one updates the rows. In a long run on a dense model a tableau replaces the
// first.
#include <algorithm>
#include <cstring>
#include <numeric>
#include <optional>

#include "core/blas.hpp"
#include "lp/crossover/pushes.hpp"
#include "lp/simplex/cpu/executor.hpp"
#include "lp/simplex/cpu/kernels.hpp"
#include "lp/simplex/cpu/sharing.hpp"
#include "lp/simplex/cpu/tableau.hpp"
#include "lp/simplex/explicit_inverse.hpp"
#include "lp/simplex/iterations.hpp"

namespace pivotry::lp {
namespace cpu {
namespace {

// Gives the rows another stride where they lie. What a row gains is zero.
void restride(core::Block<double>& block, Index stride) {
  const Index kept = std::min(stride, block.stride);
  for (Index step = 0; step < block.rows; ++step) {
    const Index i = stride < block.stride ? step : block.rows - 1 - step;
    double* const row = block.data + i * stride;
    std::memmove(row, &block(i, 0), kept * sizeof(double));
    std::fill(row + kept, row + stride, 0.0);
  }
  block.columns = block.stride = stride;
}

class Inverse final : public ExplicitInverse {
 public:
  Inverse(Context& context, const Program& program)
      : ExplicitInverse(context, program, Tableau::bytes(program.matrix.view())),
        a_(program.matrix.view()),
        vectors_(program.rows(), program.variables()),
        scratch_(backend_, 3 * padded_rows()),
        pivot_row_(scratch_.data()),
        entering_(pivot_row_ + padded_rows()),
        flips_(entering_ + padded_rows()) {}

  Run iterate(Iteration kind, const State& state, const Rules& rules) override {
    Executor executor(*this, vectors_, state, rules.ratio_tolerance(kind));
    return is_push(kind) ? Pushes(executor, state, rules).run(is_dual(kind))
                         : iterate_on(executor, kind, state, rules);
  }

  [[nodiscard]] int iterations_per_run() const override {
    const Index entries = inverse_.rows * stride_for(program_) + a_.entries();
    return static_cast<int>(std::clamp<Index>((Index{1} << 28) / (entries + 1), 4, 128));
  }

  [[nodiscard]] double weight(int position) const { return weights_.data()[position]; }

  void price(const State& state, int position) {
    fit_stride();
    const int n = a_.columns;
    const int leaving = state.basic[position];
    std::fill_n(std::copy_n(&inverse_(position, 0), slots_.active, pivot_row_),
                padded_rows() - slots_.active, 0.0);

    // A logical's entry is minus the row's, so those are the pivot row in the order of A's rows.
    double* const row = vectors_.row.data();
    for (int i = 0; i < a_.rows; ++i) row[n + i] = -pivot_row_[slots_.slot_of[i]];
    if (leaving >= n) row[leaving] = 1;

    backward_ = !backward_;
    if (!tableau_ && Tableau::repays(a_, slots_.active, updates_)) {
      static_assert(Tableau::kMostPadding <= kSpareCopies);
      tableau_.emplace(backend_, active_columns_.data, a_, state, slots_, stored());
    }
    if (tableau_) {
      tableau_->price(position, row);
      return;
    }

    const Index entries = a_.dense() ? Index{n} * slots_.active : 4 * a_.entries();
    sweep(n, entries, backward_, [&](Range share) {
      if (a_.dense()) {
        price_dense(state, position, share);
        return;
      }
      for (Index j = share.first; j < share.last; ++j) {
        double sum = 0;
        a_.for_each(j, [&](int i, double value) { sum -= value * row[n + i]; });
        row[j] = sum;
      }
    });
    pending_ = {};
  }

  void ftran_column(const State& state, int j) {
    load(j);
    for_each_group(
        [&](Range group) { multiply(state, group, entering_, entering_slots_, vectors_.column); });
  }

  void exchange(const State& state, const Swap& swap) {
    load(swap.entering);
    const bool has_flips = !vectors_.flips.empty();
    if (has_flips) {
      load_flips();
    } else {
      std::ranges::fill(vectors_.flipped, 0.0);
    }
    const SlotChange change(slots_, swap, a_.columns);
    for_each_group([&](Range group) {
      multiply(state, group, entering_, entering_slots_, vectors_.column);
      if (has_flips) multiply(state, group, flips_, flip_slots_, vectors_.flipped);
      for (Index i = group.first; i < group.last; ++i) update_row(state, swap, change, i);
    });
    ++updates_;
    if (tableau_) tableau_->exchange(swap, vectors_.column);
    if (!change.any()) return;
    pending_ = change;
    change.permute(slots_);
    slots_.active += change.growth();
  }

 private:
  [[nodiscard]] Index padded_rows() const { return core::round_up(a_.rows, kPadding); }
  [[nodiscard]] Index length() const { return core::round_up(slots_.active, kPadding); }

  [[nodiscard]] Index snug_stride() const {
    const Index stride = core::round_up(slots_.active + slots_.active / 32 + kPadding, kPadding);
    return std::min(stride % 128 == 0 ? stride + kPadding : stride, stride_for(program_));
  }

  // The CPU prefetches past the end of a row, so gaps between rows would cost as much to read as
  // entries do. The rows are moved closer together or further apart as the slots come and go.
  void fit_stride() {
    const Index stride = snug_stride();
    const bool too_loose = inverse_.stride > stride + stride / 16 + kPadding;
    if (slots_.active < inverse_.stride && !too_loose) return;
    restride(inverse_, stride);
    if (!tableau_) restride(active_columns_, stride);
  }

  // It also makes the last exchange's change to the columns, while each is in the cache anyway.
  void price_dense(const State& state, int position, Range share) {
    constexpr Index kAhead = 16;
    const int leaving = state.basic[position];
    const int own_row = leaving - a_.columns;
    std::array<Index, kGroup> waiting{};
    int count = 0;
    const auto flush = [&] {
      RowGroup rows{};
      for (int i = 0; i < kGroup; ++i) rows[i] = &active_columns_(waiting[i < count ? i : 0], 0);
      const auto sums = kernels_.dots(rows, pivot_row_, length());
      for (int i = 0; i < count; ++i) vectors_.row[waiting[i]] = sums[i] - own_entries_[waiting[i]];
      count = 0;
    };
    for (Index j = share.first; j < share.last; ++j) {
      if (own_row >= 0 && j + kAhead < share.last) {
        __builtin_prefetch(a_.values + a_.start(j + kAhead) + own_row);
      }
      if (pending_.any()) pending_.update_copy(&active_columns_(j, 0), &own_entries_[j]);
      own_entries_[j] = own_row < 0 ? 0 : a_.values[a_.start(j) + own_row];
      vectors_.row[j] = j == leaving ? 1 : 0;
      waiting[count] = j;
      count += int{state.place[j] != Place::basic} | int{is_sampled(static_cast<int>(j), position)};
      if (count == kGroup) flush();
    }
    if (count > 0) flush();
  }

  // by_slot += factor · column j of [A −I].
  void add_column(int j, double factor, double* by_slot) const {
    if (j >= a_.columns) {
      by_slot[slots_.slot_of[j - a_.columns]] -= factor;
    } else {
      a_.for_each(j, [&](int i, double value) { by_slot[slots_.slot_of[i]] += factor * value; });
    }
  }

  void list_nonzeros(const double* by_slot, std::vector<int>& slots) const {
    slots.clear();
    for (int slot = 0; slot < slots_.active; ++slot) {
      if (by_slot[slot] != 0) slots.push_back(slot);
    }
  }

  void load(int j) {
    std::fill_n(entering_, padded_rows(), 0.0);
    add_column(j, 1, entering_);
    list_nonzeros(entering_, entering_slots_);
  }

  void load_flips() {
    std::fill_n(flips_, padded_rows(), 0.0);
    for (const Flip& flip : vectors_.flips) add_column(flip.variable, flip.change, flips_);
    list_nonzeros(flips_, flip_slots_);
  }

  template <class Body>
  void for_each_group(Body body) const {
    sweep(a_.rows, inverse_.rows * slots_.active, backward_, [&](Range share) {
      for (Index first = share.first; first < share.last; first += kGroup) {
        body(Range{first, share.last}.head(kGroup));
      }
    });
  }

  // These positions of B⁻¹·v, for a v in the order of the slots whose active nonzeros are listed.
  void multiply(const State& state, Range group, const double* v, const std::vector<int>& nonzeros,
                std::vector<double>& result) const {
    RowGroup rows{};
    for (int i = 0; i < kGroup; ++i)
      rows[i] = &inverse_(std::min(group.first + i, group.last - 1), 0);
    std::array<double, kGroup> sums{};
    if (std::ssize(nonzeros) * kPadding > slots_.active) {
      sums = kernels_.dots(rows, v, length());
    } else {
      for (const int slot : nonzeros) {
        for (int i = 0; i < kGroup; ++i) sums[i] += rows[i][slot] * v[slot];
      }
    }
    for (Index i = group.first; i < group.last; ++i) {
      const int own_row = state.basic[i] - a_.columns;
      result[i] = sums[i - group.first] - (own_row < 0 ? 0 : v[slots_.slot_of[own_row]]);
    }
  }

  void update_row(const State& state, const Swap& swap, const SlotChange& change, Index i) {
    double* const row = &inverse_(i, 0);
    const bool is_pivot_row = i == swap.position;
    if (!is_pivot_row && std::abs(vectors_.column[i]) < kNoise) {
      if (change.growth() <= 0) change.finish_row(row, 0);
      return;
    }
    if (is_pivot_row) std::fill_n(row, length(), 0.0);
    const double multiple = (is_pivot_row ? -1 : vectors_.column[i]) / swap.pivot;
    const Index next_group = i + kGroup < inverse_.rows ? kGroup * inverse_.stride : 0;
    double norm = kernels_.subtract(row, multiple, pivot_row_, length(), next_group);
    norm += change.finish_row(row, multiple);
    // A logical's −1 is not stored, but that of one just entering still was.
    weights_.data()[i] = norm + (state.basic[i] >= a_.columns && !is_pivot_row ? 1 : 0);
  }

  void gather(const State& state, core::Block<double> inactive) override {
    const int k = slots_.active;
    pending_ = {};
    tableau_.reset();
    updates_ = 0;
    inverse_.columns = inverse_.stride = snug_stride();
    active_columns_.columns = active_columns_.stride = inverse_.stride;
    share_out(a_.rows, inverse_.rows * inverse_.stride, [&](Range share) {
      std::fill_n(inverse_.data + share.first * inverse_.stride, share.size() * inverse_.stride,
                  0.0);
    });
    std::fill_n(inactive.data, inactive.rows * k, 0.0);
    share_out(k, inverse_.rows * k, [&](Range share) {
      for (Index p = share.first; p < share.last; ++p) {
        a_.for_each(state.basic[p], [&](int i, double value) {
          const int slot = slots_.slot_of[i];
          (slot < k ? inverse_(slot, p) : inactive(slot - k, p)) = value;
        });
      }
    });
    share_out(active_columns_.rows, active_columns_.rows * inverse_.stride, [&](Range share) {
      for (Index j = share.first; j < share.last; ++j) {
        for (int slot = 0; slot < inverse_.stride; ++slot) {
          active_columns_(j, slot) = slot < k ? a_.values[a_.start(j) + slots_.row_at[slot]] : 0;
        }
      }
    });
  }

  void multiply_add(core::Block<const double> a, core::Block<const double> b,
                    core::Block<double> c) override {
    // The BLAS would first copy the whole matrix, which for one vector takes longer than the
    // product.
    constexpr Index kMostEntriesOfOneThread = 1 << 16;
    if (c.empty() || a.empty()) return;
    if (c.rows == 1 && b.rows * b.columns <= kMostEntriesOfOneThread) {
      for (Index k = 0; k < b.rows; ++k) {
        const double factor = a(0, k);
        for (Index j = 0; j < b.columns && factor != 0; ++j) c(0, j) += factor * b(k, j);
      }
    } else if (b.stride == 1 && a.rows * a.columns <= kMostEntriesOfOneThread) {
      for (Index i = 0; i < a.rows; ++i)
        c(i, 0) += std::transform_reduce(&a(i, 0), &a(i, 0) + a.columns, b.data, 0.0);
    } else {
      core::blas::multiply_add<double>(+1, a, b, c);
    }
  }

  void weigh_rows() override {
    for_each_group([&](Range group) {
      for (Index i = group.first; i < group.last; ++i) {
        double* const row = &inverse_(i, 0);
        weights_.data()[i] =
            kernels_.subtract(row, 0, row, length(), 0) + (i < slots_.active ? 0 : 1);
      }
    });
  }

  const Kernels& kernels_ = best_kernels();
  ColumnsView a_;
  Vectors vectors_;
  // Three vectors in the order of the slots, and the active slots where the last two are not zero.
  core::Buffer<double> scratch_;
  double* pivot_row_;
  double* entering_;
  double* flips_;
  std::vector<int> entering_slots_;
  std::vector<int> flip_slots_;
  // For a dense model: the row of A whose logical was last priced, and the change that the active
  // columns have yet to get.
  std::vector<double> own_entries_ = std::vector<double>(active_columns_.rows);
  SlotChange pending_{};
  bool backward_ = false;
  // It takes the place of the active columns in memory, until the next inversion.
  std::optional<Tableau> tableau_;
  Index updates_ = 0;
};

}  // namespace
}  // namespace cpu

std::unique_ptr<Steps> make_cpu_steps(Context& context, const Program& program) {
  return std::make_unique<cpu::Inverse>(context, program);
}

}  // namespace pivotry::lp
