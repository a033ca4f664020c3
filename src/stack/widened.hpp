// A job in single precision as one in double, and the rounding of its answers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/criteria.hpp"
#include "stack/job.hpp"
#include "stack/tally.hpp"

namespace pivotry::stack {

template <class T>
class Widened {
  using W = core::Wide<T>;

 public:
  Widened(const Job<T>& job, HostBudget& budget, int threads) : given_(job), threads_(threads) {
    if (job.a.memory() != Memory::host) throw UsageError("in_double takes only host memory");
    const Index count = job.a.count();
    const Index a_entries = entries_of(job.a);
    const Index x_entries = job.has_matrices() ? entries_of(job.start) : 2 * count;
    budget.take(
        "a copy in double precision",
        static_cast<double>(a_entries + x_entries) * sizeof(W) + static_cast<double>(count));
    a_ = std::make_unique_for_overwrite<W[]>(a_entries);
    x_ = std::make_unique_for_overwrite<W[]>(x_entries);
    widen(job.a.data(), a_.get(), a_entries);
    if (job.solves()) widen(job.start.data(), x_.get(), x_entries);
  }

  [[nodiscard]] Job<W> job() const {
    const auto like = [](W* data, BatchView<const T> shape) {
      return BatchView<W>(data, shape.count(), shape.rows(), shape.columns(), shape.layout());
    };
    const BatchView<W> a = like(a_.get(), given_.a);
    const BatchView<W> x = like(x_.get(), given_.x);
    return {.operation = given_.operation,
            .a = a,
            .options = given_.options,
            .start = given_.solves() ? x : a,
            .x = x,
            .values = given_.values != nullptr ? x_.get() : nullptr,
            .phases = given_.phases != nullptr ? x_.get() + a.count() : nullptr,
            .log_abs = given_.log_abs};
  }

  /// Writes the answers, and adds those that single precision cannot hold to the result.
  [[nodiscard]] Result round(Result result) const {
    const Index count = given_.a.count();
    const Index each = std::max<Index>(given_.answer_entries(), 1);
    std::vector<std::uint8_t> is_lost(count);
    for_each_part(count, each, [&](core::Range items) {
      for (Index item = items.first; item < items.last; ++item) {
        is_lost[item] = !(given_.has_matrices() ? round_matrix(item) : round_determinant(item));
      }
    });
    if (std::ranges::find(is_lost, 1) == is_lost.end()) return result;

    const std::vector<Flagged> earlier = std::exchange(result.flagged, {});
    auto next = earlier.begin();
    for (Index item = 0; item < count; ++item) {
      if (next != earlier.end() && next->item == item) {
        flag(result, *next++);
      } else if (is_lost[item] != 0) {
        flag(result,
             {item, Status::out_of_range, result.rcond.empty() ? kUnknown : result.rcond[item]});
      }
    }
    return result;
  }

 private:
  template <class Body>
  void for_each_part(Index count, Index each, Body body) const {
    constexpr Index kPart = Index{1} << 14;
    const bool is_small_and_alone = given_.a.count() == 1 && count * each <= 16 * kPart;
    if (is_small_and_alone || count * each <= 2 * kPart) return body(core::Range{0, count});
    const core::ThreadScope scope(threads_);
    core::for_each_part(count, core::divide_up(kPart, each), count * each, body);
  }

  void widen(const T* from, W* to, Index count) const {
    for_each_part(count, 1, [&](core::Range part) {
      std::copy(from + part.first, from + part.last, to + part.first);
    });
  }

  // Each returns whether the answer is in range.
  [[nodiscard]] bool round_determinant(Index item) const {
    if (given_.phases != nullptr) given_.phases[item] = static_cast<T>(x_[given_.a.count() + item]);
    if (given_.values == nullptr) return true;
    const T value = given_.values[item] = static_cast<T>(x_[item]);
    return given_.operation == Operation::slogdet ||
           (core::is_finite(value) && !core::is_negligible(value));
  }

  [[nodiscard]] bool round_matrix(Index item) const {
    const Index entries = given_.answer_entries();
    const W* const from = x_.get() + item * entries;
    T* const to = given_.x[item].data();
    bool fits = !given_.solves() || !has_lost_column(from, given_.start[item]);
    for (Index e = 0; e < entries; ++e) fits &= core::is_finite(to[e] = static_cast<T>(from[e]));
    if (!fits) std::fill_n(to, entries, core::multiply(T(NAN), T(NAN)));
    return fits;
  }

  // Whether a solution all rounds to zero, although its right-hand side is not faint.
  [[nodiscard]] static bool has_lost_column(const W* entries, MatrixView<const T> b) {
    const MatrixView<const W> x(entries, b.rows(), b.columns(), b.layout());
    for (Index j = 0; j < b.columns(); ++j) {
      Index zeros = 0;
      while (zeros < b.rows() && static_cast<T>(x(zeros, j)) == T(0)) ++zeros;
      for (Index i = 0; zeros == b.rows() && i < b.rows(); ++i) {
        if (!core::is_faint_side<T>(core::exponent_of(b(i, j)))) return true;
      }
    }
    return false;
  }

  const Job<T>& given_;
  int threads_;
  std::unique_ptr<W[]> a_;
  std::unique_ptr<W[]> x_;  // The inverses or the solutions, or the values and then the phases.
};

}  // namespace pivotry::stack
