// One operation on a stack, and the two ways to run it: on a slice by a batched call, and on one
// matrix by a dense call.
#pragma once

#include <cmath>
#include <limits>
#include <optional>

#include "batched/joint.hpp"
#include "core/cost_model.hpp"
#include "core/scalar.hpp"
#include "dense/determinant.hpp"
#include "dense/short_path.hpp"
#include "pivotry/error.hpp"
#include "pivotry/stack.hpp"
#include "stack/arrays.hpp"
#include "stack/factored_form.hpp"

namespace pivotry::stack {

inline constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

enum class Operation : std::uint8_t {
  inv,
  solve,
  det,
  slogdet,
  cholesky,
  lu,
  solve_cholesky,
  solve_lu,
  solve_triangular
};

template <class T>
struct Job {
  Operation operation;
  BatchView<const T> a;
  const Options& options;
  /// What the answers start from, which is the right-hand sides if there are any, and otherwise
  /// `a`.
  BatchView<const T> start = {nullptr, 0, 0, 0};
  BatchView<T> x = {nullptr, 0, 0, 0};
  /// Each is null unless it is wanted.
  T* values = nullptr;
  T* phases = nullptr;
  double* log_abs = nullptr;
  int* found_pivots = nullptr;
  const int* given_pivots = nullptr;

  [[nodiscard]] bool has_matrices() const {
    return operation != Operation::det && operation != Operation::slogdet;
  }
  /// An inverse with its determinant, which only a queued job can be.
  [[nodiscard]] bool is_joint() const { return operation == Operation::inv && phases != nullptr; }
  [[nodiscard]] bool takes_factors() const {
    return operation == Operation::solve_cholesky || operation == Operation::solve_lu ||
           operation == Operation::solve_triangular;
  }
  [[nodiscard]] bool solves() const { return operation == Operation::solve || takes_factors(); }
  [[nodiscard]] bool is_by_triangle() const {
    return options.structure == MatrixStructure::positive_definite;
  }
  [[nodiscard]] bool widens() const {
    return options.in_double && !std::same_as<T, core::Wide<T>> && !takes_factors() &&
           operation != Operation::lu;
  }
  /// The batched calls read the whole matrix, and their Cholesky factors are not checked.
  [[nodiscard]] bool has_batches() const {
    const bool is_factoring = operation == Operation::cholesky || operation == Operation::lu;
    return !is_by_triangle() && !takes_factors() && !is_factoring;
  }
  [[nodiscard]] DenseOptions dense_options() const {
    return {.check = options.check,
            .seed = options.seed,
            .side = options.side,
            .structure = options.structure,
            .triangle = options.triangle};
  }
  /// Without the exchanges, which differ from matrix to matrix.
  [[nodiscard]] dense::FactoredForm factored_form() const {
    return operation == Operation::solve_lu         ? lu_form(options)
           : operation == Operation::solve_cholesky ? cholesky_form(options)
                                                    : triangular_form(options);
  }
  /// A lone matrix has its condition judged in any case, as a large one has by the dense calls.
  [[nodiscard]] bool checks_batches() const { return options.check || a.count() == 1; }
  [[nodiscard]] Index answer_entries() const { return x.rows() * x.columns(); }

  [[nodiscard]] cost::Stack work() const {
    using Counted = cost::Stack::Operation;
    return {.operation = takes_factors()               ? Counted::substitute
                         : solves()                    ? Counted::solve
                         : operation == Operation::inv ? Counted::invert
                                                       : Counted::factor,
            .count = a.count(),
            .order = a.rows(),
            .right_hand_sides = solves() ? x.columns() : 0,
            .is_double = std::same_as<core::Real<T>, double> || widens(),
            .is_complex = core::kIsComplex<T>,
            .check = options.check,
            .has_batches = has_batches()};
  }

  [[nodiscard]] Job with(const Options& other) const {
    return {operation, a, other, start, x, values, phases, log_abs, found_pivots, given_pivots};
  }

  /// The job for `count` of the matrices, from `first` on.
  [[nodiscard]] Job slice(Index first, Index count) const {
    const auto skip = [first](auto* array, Index each = 1) {
      return array == nullptr ? nullptr : array + first * each;
    };
    return {operation,
            items_of(a, first, count),
            options,
            items_of(start, first, count),
            items_of(x, first, count),
            skip(values),
            skip(phases),
            skip(log_abs),
            skip(found_pivots, a.rows()),
            skip(given_pivots, a.rows())};
  }

  [[nodiscard]] double fraction(Index whole_items, double part) const {
    return (static_cast<double>(whole_items) + part) / static_cast<double>(a.count());
  }

  void report(Index whole_items, double part) const {
    if (options.progress && !options.progress(fraction(whole_items, part))) throw Cancelled();
  }

  /// For a job whose whole progress counts as `items` more of this one.
  [[nodiscard]] Options options_within(Index whole_items, Index items) const {
    Options within = options;
    if (!options.progress || items == a.count()) return within;
    within.progress = [this, whole_items, items](double part) {
      return options.progress(fraction(whole_items, static_cast<double>(items) * part));
    };
    return within;
  }

  /// For the work on one item. A report waits for the GPU, which costs a short job a few percent.
  [[nodiscard]] Progress progress_within(Index item, const cost::Processor& processor) const {
    constexpr double kShortSeconds = 0.2;
    if (!options.progress || (processor.is_gpu && work().dense_seconds(processor) < kShortSeconds))
      return {};
    return [this, item](double part) { return options.progress(fraction(item, part)); };
  }

  void run_batched(Context& context, const Arrays& arrays, Index first,
                   const batched::Findings& findings) const {
    const std::size_t size = findings.status.size();
    const auto count = static_cast<Index>(size);
    const BatchView<const T> items = items_of(a, first, count);
    if (operation == Operation::cholesky) {
      // A matrix in doubt is left as check_failed, for run_dense.
      dense::try_short_cholesky(items, items_of(x, first, count), findings.status, dense_options(),
                                core::Backend::of(context).threads());
      return;
    }
    const batched::Options asked{.check = checks_batches(),
                                 .keep_singular = options.keep_singular,
                                 .side = options.side,
                                 .rcond_if_ok = options.figures};
    if (is_joint()) {
      batched::inv_slogdet<T>(context, items, items_of(x, first, count), {phases + first, size},
                              {log_abs + first, size}, findings, asked);
    } else if (operation == Operation::inv) {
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
    const bool is_kept = !has_matrices() || operation == Operation::lu ||
                         (options.keep_singular && result.rcond > 0);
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
    if (found_pivots != nullptr) arrays.fill(found_pivots + item * a.rows(), a.rows(), 0);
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

  DenseResult transform(Context& context, const Arrays& arrays, Index item,
                        const DenseOptions& asked) const {
    const Index n = a.rows();
    // A matrix of order 1 has both layouts.
    const MatrixView<T> answer(x[item].data(), n, n, a.layout(), a.memory());
    if (operation == Operation::inv || n == 0) {
      const auto quick = dense::try_short_inverse(context, a[item], answer, asked, options.figures);
      return quick ? *quick : invert(context, a[item], answer, asked);
    }
    if (operation == Operation::cholesky) return dense::cholesky(context, a[item], answer, asked);
    std::vector<int> pivots(n);
    const DenseResult result = dense::lu(context, a[item], answer, pivots, asked);
    arrays.copy(pivots.data(), found_pivots + item * n, n);
    return result;
  }

  DenseResult substitute(Context& context, const Arrays& arrays, Index item,
                         const DenseOptions& asked) const {
    const Index n = a.rows();
    dense::FactoredForm form = factored_form();
    if (operation == Operation::solve_lu)
      form.exchanges = arrays.to_host(given_pivots + item * n, n);
    return dense::solve_factored(context, form, a[item], x[item], asked);
  }

  DenseResult eliminate(Context& context, const Arrays& arrays, Index item,
                        const DenseOptions& asked) const {
    if (!solves()) return transform(context, arrays, item, asked);
    arrays.copy(start[item].data(), x[item].data(), answer_entries());
    if (takes_factors()) return substitute(context, arrays, item, asked);
    std::optional<DenseResult> quick = dense::try_short_solve(context, a[item], x[item], asked);
    if (quick && options.figures) quick->rcond = pivotry::slogdet(context, a[item], asked).rcond;
    return quick ? *quick : pivotry::solve(context, a[item], x[item], asked);
  }

  DenseResult find_determinant(Context& context, const Arrays& arrays, Index item,
                               const DenseOptions& asked) const {
    const auto quick = dense::try_short_determinant(context, a[item], asked);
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
