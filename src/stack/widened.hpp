// A job in single precision as one in double, and the rounding of its answers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/criteria.hpp"
#include "stack/walk.hpp"

namespace pivotry::stack {

/// One slice of the job, in room that the caller keeps.
template <class T>
class Widened {
  using W = core::Wide<T>;

 public:
  /// For each matrix: itself, and its inverse or solutions, or its value and phase.
  [[nodiscard]] static Index entries_each(const Job<T>& job) {
    return job.a.rows() * job.a.rows() + (job.has_matrices() ? job.answer_entries() : 2);
  }

  Widened(const Job<T>& job, W* room, int threads)
      : given_(job), threads_(threads), a_(room), x_(room + entries_of(job.a)) {
    widen(job.a.data(), a_, entries_of(job.a));
    if (job.solves()) widen(job.start.data(), x_, entries_of(job.start));
  }

  [[nodiscard]] Job<W> job() const {
    const auto like = [](W* data, BatchView<const T> shape) {
      return BatchView<W>(data, shape.count(), shape.rows(), shape.columns(), shape.layout());
    };
    const BatchView<W> a = like(a_, given_.a);
    const BatchView<W> x = like(x_, given_.x);
    return {.operation = given_.operation,
            .a = a,
            .options = given_.options,
            .start = given_.solves() ? x : a,
            .x = x,
            .values = given_.values != nullptr ? x_ : nullptr,
            .phases = given_.phases != nullptr ? x_ + a.count() : nullptr,
            .log_abs = given_.log_abs};
  }

  /// Writes the answers, and returns the items whose answers single precision cannot hold.
  [[nodiscard]] std::vector<Index> round() const {
    const Index count = given_.a.count();
    const Index each = std::max<Index>(given_.answer_entries(), 1);
    std::vector<std::uint8_t> is_lost(count);
    for_each_part(count, each, [&](core::Range items) {
      for (Index item = items.first; item < items.last; ++item) {
        is_lost[item] = !(given_.has_matrices() ? round_matrix(item) : round_determinant(item));
      }
    });
    std::vector<Index> lost;
    for (auto at = is_lost.begin(); (at = std::find(at, is_lost.end(), 1)) != is_lost.end(); ++at)
      lost.push_back(at - is_lost.begin());
    return lost;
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
    const W* const from = x_ + item * entries;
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
  W* a_;
  W* x_;
};

/// On the CPU a slice stays in the caches, unless that would leave threads without matrices.
template <class T>
Index items_to_widen(const Job<T>& job, const core::Backend& backend) {
  const Index n = job.a.rows();
  const Index bytes = backend.memory() == Memory::host ? backend.threads() << 19 : 1 << 28;
  const Index each = std::max<Index>(Widened<T>::entries_each(job) * sizeof(core::Wide<T>), 1);
  return std::max<Index>({bytes / each, n > 1024 ? 1 : backend.threads() * (1 + n / 256), 2});
}

/// Calls walk(job, record, done) for the slices in double, from `done` on.
template <class T, class WalkWide>
void walk_in_double(const core::Backend& backend, HostBudget& budget, const Job<T>& job,
                    const Record& record, Index& done, WalkWide walk) {
  using W = core::Wide<T>;
  const Index count = job.a.count();
  Index slices = std::max<Index>((count - done) / items_to_widen(job, backend), 1);
  const Index entries = core::divide_up(count - done, slices) * Widened<T>::entries_each(job);
  budget.take("a copy in double precision", static_cast<double>(entries) * sizeof(W));
  const auto room = std::make_unique_for_overwrite<W[]>(entries);

  for (bool is_first = true; slices > 0; --slices, is_first = false) {
    if (!is_first) job.report(done, 0);
    const Index size = core::divide_up(count - done, slices);
    const Options options = job.options_within(done, size);
    const Job<T> slice = job.slice(done, size).with(options);
    const Widened<T> wide(slice, room.get(), backend.threads());
    const std::span<double> rconds = record.rconds_of(done, size);
    Outcomes outcomes;
    Index walked = 0;
    walk(wide.job(), Record::into(outcomes, rconds), walked);

    auto next = outcomes.begin();
    const auto pass_on_before = [&](Index end) {
      for (; next != outcomes.end() && next->first < end; ++next)
        record.add(done + next->first, next->second);
    };
    for (const Index item : wide.round()) {
      pass_on_before(item);
      if (next == outcomes.end() || next->first != item) {
        record.add(done + item, {Status::out_of_range, rconds.empty() ? kUnknown : rconds[item]});
      } else if (next->second.status == Status::ok) {
        next->second.status = Status::out_of_range;
      }
    }
    pass_on_before(size);
    done += size;
  }
}

}  // namespace pivotry::stack
