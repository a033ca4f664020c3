// One operation on a stack, and the two ways to run it: on a slice by a batched call, and on one
// matrix by a dense call.
#pragma once

#include <cmath>
#include <limits>
#include <optional>

#include "core/scalar.hpp"
#include "dense/determinant.hpp"
#include "dense/short_path.hpp"
#include "pivotry/error.hpp"
#include "pivotry/stack.hpp"
#include "stack/arrays.hpp"

namespace pivotry::stack {

inline constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

enum class Operation : std::uint8_t { inv, solve, det, slogdet };

template <class T>
struct Job {
  Operation operation;
  BatchView<const T> a;
  const Options& options;
  /// What the answers start from, which is `a` for inv and the right-hand sides for solve.
  BatchView<const T> start = {nullptr, 0, 0, 0};
  BatchView<T> x = {nullptr, 0, 0, 0};
  /// Each is null unless it is wanted.
  T* values = nullptr;
  T* phases = nullptr;
  double* log_abs = nullptr;

  [[nodiscard]] bool has_matrices() const {
    return operation == Operation::inv || operation == Operation::solve;
  }
  /// A lone matrix has its condition judged in any case, as a large one has by the dense calls.
  [[nodiscard]] bool checks_batches() const { return options.check || a.count() == 1; }
  [[nodiscard]] Index answer_entries() const { return x.rows() * x.columns(); }

  void run_batched(Context& context, const Arrays& arrays, Index first,
                   const batched::Findings& findings) const {
    const std::size_t size = findings.status.size();
    const auto count = static_cast<Index>(size);
    const BatchView<const T> items = items_of(a, first, count);
    const batched::Options asked{.check = checks_batches(),
                                 .keep_singular = options.keep_singular,
                                 .side = options.side,
                                 .rcond_if_ok = options.figures};
    if (operation == Operation::inv) {
      batched::inv(context, items, items_of(x, first, count), findings, asked);
    } else if (operation == Operation::solve) {
      arrays.copy(start[first].data(), x[first].data(), count * answer_entries());
      batched::solve(context, items, items_of(x, first, count), findings, asked);
    } else if (values == nullptr) {
      batched::slogdet(context, items, {phases + first, size}, {log_abs + first, size}, findings,
                       asked);
    } else {
      batched::det(context, items, {values + first, size}, findings, asked);
      if (phases != nullptr) add_logarithms(context, first, findings, asked);
    }
  }

  DenseResult run_dense(Context& context, const Arrays& arrays, Index item,
                        const DenseOptions& asked) const {
    DenseResult result{.status = Status::not_finite, .rcond = kUnknown};
    try {
      result = has_matrices() ? eliminate(context, arrays, item, asked)
                              : find_determinant(context, arrays, item, asked);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): its one cause is in `result`.
    }
    const bool is_kept = !has_matrices() || (options.keep_singular && result.rcond > 0);
    const bool is_rounded = operation == Operation::det && result.status == Status::out_of_range;
    const bool stands =
        result.status == Status::ok || is_rounded || (result.status == Status::singular && is_kept);
    if (!stands) erase(arrays, item);
    return result;
  }

  void erase(const Arrays& arrays, Index item) const {
    const T nan = core::multiply(T(NAN), T(NAN));
    if (has_matrices()) arrays.fill(x[item].data(), answer_entries(), nan);
    if (values != nullptr) arrays.fill(values + item, 1, nan);
    if (phases != nullptr) arrays.fill(phases + item, 1, nan);
    if (log_abs != nullptr) arrays.fill(log_abs + item, 1, kUnknown);
  }

 private:
  // Only slogdet tells a zero pivot from an underflow, or what an overflow was. One more call
  // covers all the items that need it.
  void add_logarithms(Context& context, Index first, const batched::Findings& findings,
                      const batched::Options& asked) const {
    const auto is_normal = [&](Index at) { return std::isnormal(std::abs(values[first + at])); };
    const Index count = std::ssize(findings.status);
    core::Range needy{0, count};
    while (!needy.empty() && is_normal(needy.first)) ++needy.first;
    while (!needy.empty() && is_normal(needy.last - 1)) --needy.last;
    if (!needy.empty()) {
      const auto size = static_cast<std::size_t>(needy.size());
      const Index from = first + needy.first;
      const auto part = [&](auto all) {
        return all.empty() ? all : all.subspan(needy.first, size);
      };
      batched::slogdet(
          context, items_of(a, from, needy.size()), {phases + from, size}, {log_abs + from, size},
          {part(findings.status), part(findings.rcond), part(findings.residual)}, asked);
    }
    for (Index at = 0; at < count; ++at) {
      if (!is_normal(at)) continue;
      const core::Wide<T> value = values[first + at];
      phases[first + at] = static_cast<T>(value / std::abs(value));
      log_abs[first + at] = std::log(std::abs(value));
    }
  }

  DenseResult eliminate(Context& context, const Arrays& arrays, Index item,
                        const DenseOptions& asked) const {
    if (operation == Operation::inv) {
      // A matrix of order 1 has both layouts.
      const MatrixView<T> answer(x[item].data(), a.rows(), a.rows(), a.layout(), a.memory());
      return invert(context, a[item], answer, asked);
    }
    arrays.copy(start[item].data(), x[item].data(), answer_entries());
    if (!context.device().is_cuda()) {
      if (std::optional<DenseResult> found = dense::try_short_solve(a[item], x[item])) {
        if (options.figures) found->rcond = pivotry::slogdet(context, a[item], asked).rcond;
        if (!asked.check) found->check = {};
        return *found;
      }
    }
    return pivotry::solve(context, a[item], x[item], asked);
  }

  DenseResult find_determinant(Context& context, const Arrays& arrays, Index item,
                               const DenseOptions& asked) const {
    std::optional<Determinant<T>> quick;
    if (!context.device().is_cuda()) quick = dense::try_short_determinant(a[item]);
    Determinant<T> found = quick ? *quick : pivotry::slogdet(context, a[item], asked);
    if (quick && options.figures) found.rcond = pivotry::slogdet(context, a[item], asked).rcond;
    if (!asked.check) found.check = {};
    if (operation == Operation::det) found = dense::with_range_judged(found);
    if (values != nullptr) arrays.copy(&found.value, values + item, 1);
    if (phases != nullptr) arrays.copy(&found.phase, phases + item, 1);
    if (log_abs != nullptr) arrays.copy(&found.log_abs, log_abs + item, 1);
    return {found.status, found.rcond, found.check};
  }
};

}  // namespace pivotry::stack
