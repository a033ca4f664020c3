// The driver of rank, kernel, solve and row_reduce: whether to shrink, where to eliminate, and the
// checks.
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/blas_runtime.hpp"
#include "core/for_each_task.hpp"
#include "core/placement.hpp"
#include "gf2/check/check_elimination.hpp"
#include "gf2/dense/eliminate.hpp"
#include "gf2/dense/shrink.hpp"
#include "pivotry/error.hpp"

namespace pivotry::gf2 {
namespace {

// The most entries that repay shrinking, or −1. An entry costs it about as much as 2¹⁸ products of
// bits cost dense elimination. Small matrices keep the basis that the textbook gives them.
double most_entries_to_shrink(Index rows, Index columns) {
  constexpr Index kLargestUnshrunk = 512;
  const Index most_rank = std::min(rows, columns);
  if (most_rank <= kLargestUnshrunk) return -1;
  return static_cast<double>(rows) * static_cast<double>(columns) *
         std::min(static_cast<double>(most_rank) * 0x1p-18, 1.0 / 64);
}

// One call of a driver.
struct Call {
  Call(Context& context, const EliminationOptions& asked)
      : options(asked), threads(context.threads()), placement(context), scope(threads) {}

  [[nodiscard]] Progress part(double first, double last) const {
    return core::part_of(options.progress, first, last);
  }

  BitMatrix take_bits(std::string_view what, Index rows, Index columns) {
    placement.budget().take(fmt::format("{} of {} x {} bits", what, rows, columns),
                            bytes_of_bits(rows, columns));
    return {rows, columns};
  }

  const EliminationOptions& options;
  int threads;
  core::Placement placement;
  core::ThreadScope scope;
};

// A·X = B, eliminated. The check's image goes along as a first word of right-hand sides.
class System {
 public:
  enum class Shrinking : std::uint8_t { never, where_it_pays };

  System(Call& call, const Operand& a, BitView b, Shrinking shrinking = Shrinking::where_it_pays)
      : call_(call), columns_(columns_of(a)) {
    const Index rows = rows_of(a);
    call.placement.budget().take(
        fmt::format("the vectors of a {} x {} matrix", rows, columns_),
        16 * static_cast<double>(rows) + 56 * static_cast<double>(columns_));
    BitMatrix sides = call.take_bits("right-hand sides", rows, kWordBits * (1 + b.width()));
    for (Index row = 0; row < b.rows; ++row) {
      add_bits(sides.row(row), kWordBits, b.row(row), 0, b.columns);
    }
    if (call.options.check) {
      const std::vector<Word> image = check_.emplace(a, call.options.seed).image();
      for (Index row = 0; row < rows; ++row) *sides.row(row) = image[row];
    }
    reduce(a, sides, shrinking == Shrinking::never ? -1 : most_entries_to_shrink(rows, columns_));

    for (const Index column : reduced_.free) free_.push_back(column_of(column));
    if (shrunk_) {
      free_.insert(free_.end(), shrunk_->loose_columns().begin(), shrunk_->loose_columns().end());
    }
    solutions_ = call.take_bits("solutions", columns_, sides.columns());
    fill_pivots(solutions_, reduced_.sides, sides);
  }

  [[nodiscard]] const dense::Reduced& reduced() const { return reduced_; }
  [[nodiscard]] const std::vector<Index>& free() const { return free_; }
  /// Those for B, which has `count` columns.
  [[nodiscard]] BitView solutions(Index count) const {
    return {columns_ > 0 ? solutions_.row(0) + 1 : nullptr, columns_, count,
            columns_ > 0 ? solutions_.width() : (count + 63) / 64};
  }

  [[nodiscard]] BitMatrix kernel() const {
    BitMatrix basis = call_.take_bits("a kernel", columns_, std::ssize(free_));
    for (Index k = 0; k < basis.columns(); ++k) basis.flip(free_[k], k);
    fill_pivots(basis, reduced_.free_part, {});
    return basis;
  }

  [[nodiscard]] bool is_rank_right() const {
    if (!check_) return true;
    const std::vector<Word> values = check_->values_at(free_);
    BitMatrix extension(columns_, kWordBits);
    for (std::size_t k = 0; k < free_.size(); ++k) *extension.row(free_[k]) = values[k];
    const std::vector<Word> at_pivots =
        check::times(reduced_.free_part, std::span(values).first(reduced_.free.size()));
    fill_pivots(extension, {at_pivots.data(), std::ssize(at_pivots), kWordBits}, {});
    return check_->accepts(free_, solution_of_image(), first_words(extension));
  }
  [[nodiscard]] bool is_kernel_right(const BitMatrix& basis) const {
    return !check_ || check_->accepts_kernel(free_, solution_of_image(), basis);
  }
  [[nodiscard]] bool is_form_right(const BitMatrix& form) const {
    return !check_ || check_->accepts_form(reduced_.pivots, solution_of_image(), form);
  }

  /// Ends the call.
  [[nodiscard]] RankResult finish(bool is_right) const {
    if (call_.options.progress && !call_.options.progress(1)) throw Cancelled();
    return {is_right ? Status::ok : Status::check_failed, columns_ - std::ssize(free_), dense_rows_,
            std::ssize(reduced_.pivots) + std::ssize(reduced_.free), call_.placement.finish()};
  }

 private:
  // Where the progress stands when the core is made, and when it is eliminated.
  static constexpr double kShrunk = 0.2;
  static constexpr double kEliminated = 0.95;

  static std::vector<Word> first_words(const BitMatrix& x) {
    std::vector<Word> words(x.rows());
    for (Index row = 0; row < x.rows(); ++row) words[row] = *x.row(row);
    return words;
  }

  [[nodiscard]] std::vector<Word> solution_of_image() const { return first_words(solutions_); }

  [[nodiscard]] Index column_of(Index dense_column) const {
    return shrunk_ ? shrunk_->core_columns()[dense_column] : dense_column;
  }

  void reduce(const Operand& a, BitView sides, double most_entries) {
    HostBudget& budget = call_.placement.budget();
    if (auto lists =
            most_entries < 0 ? std::nullopt : dense::RowLists::of(a, most_entries, budget)) {
      const dense::Shrunk& shrunk = shrunk_.emplace(std::move(*lists));
      const Index columns = std::ssize(shrunk.core_columns());
      budget.take(fmt::format("a dense core of {} x {} bits", shrunk.core_rows(), columns),
                  bytes_of_bits(shrunk.core_rows(), columns + sides.columns));
      const Index threads = std::min<Index>(call_.threads, core::divide_up(columns, 512));
      budget.require("making a dense core",
                     bytes_of_bits(columns_, std::max(512 * threads, sides.columns)));
      eliminate(shrunk.core(call_.threads, call_.part(0, kShrunk)), shrunk.core_sides(sides),
                call_.part(kShrunk, kEliminated));
    } else if (const auto* const bits = std::get_if<BitView>(&a)) {
      eliminate(*bits, sides, call_.part(0, kEliminated));
    } else {
      // As bits it may prove sparse after all, if its entries cancel.
      budget.take(fmt::format("packing a {} x {} matrix", rows_of(a), columns_),
                  bytes_of_bits(rows_of(a), columns_));
      reduce(to_bits(a), sides, most_entries);
    }
  }

  void eliminate(BitView a, BitView sides, const Progress& progress) {
    dense_rows_ = a.rows;
    call_.placement.run(
        [&](const cost::Processor& processor) {
          return dense::elimination_seconds(a.rows, a.columns, sides.columns, processor);
        },
        [&](Context& context) {
          core::Backend& backend = core::Backend::of(context);
          backend.run([&] {
            reduced_ = dense::eliminate(backend, a, sides, call_.placement.budget(), progress);
          });
        });
  }

  // x is set at the free columns. Gives it these values at the dense pivots, and solves for the
  // rest.
  void fill_pivots(BitMatrix& x, BitView values, BitView b) const {
    for (Index i = 0; i < values.rows; ++i) {
      std::copy_n(values.row(i), values.width(), x.row(column_of(reduced_.pivots[i])));
    }
    if (shrunk_) shrunk_->substitute(x, b, call_.threads, call_.part(kEliminated, kEliminated));
  }

  Call& call_;
  Index columns_;
  Index dense_rows_ = 0;
  std::optional<check::RankCheck> check_;
  std::optional<dense::Shrunk> shrunk_;
  dense::Reduced reduced_;
  std::vector<Index> free_;
  BitMatrix solutions_;
};

// The rows of a y with yᵀ·[A | b] = [0 | 1], which is a system of its own.
std::vector<Index> find_proof(Call& call, const Operand& a, BitView b, Index column) {
  const Index columns = columns_of(a);
  BitMatrix unit(columns + 1, 1);
  unit.flip(columns, 0);
  const auto rows_solving = [&](const Operand& turned) {
    const System system(call, turned, unit);
    std::vector<Index> rows;
    for (Index row = 0; row < b.rows; ++row) {
      if (system.solutions(1)(row, 0)) rows.push_back(row);
    }
    return rows;
  };
  HostBudget& budget = call.placement.budget();
  if (const auto* const bits = std::get_if<BitView>(&a)) {
    budget.take("the transposed system", 2 * bytes_of_bits(columns + 1, b.rows));
    BitMatrix both(b.rows, columns + 1);
    for (Index row = 0; row < b.rows; ++row) {
      add_bits(both.row(row), 0, bits->row(row), 0, columns);
      if (b(row, column)) both.flip(row, columns);
    }
    both = transposed(both);
    return rows_solving(both);
  }
  const auto& pattern = std::get<SparsePattern>(a);
  const core::Lines lines = core::Lines::of(pattern);
  budget.take("the transposed system", 8 * static_cast<double>(lines.entries() + b.rows + columns));
  dense::RowLists turned = pattern.layout == Layout::column_major
                               ? dense::RowLists::copy_of(lines)
                               : dense::RowLists::copy_of(core::Transposition(lines).lines());
  for (std::uint32_t row = 0; row < b.rows; ++row) {
    if (b(row, column)) turned.indices.push_back(row);
  }
  turned.offsets.push_back(std::ssize(turned.indices));
  return rows_solving(turned.pattern());
}

}  // namespace

RankResult rank(Context& context, const Operand& a, const EliminationOptions& options) {
  Call call(context, options);
  require_valid(a);
  const System system(call, a, {});
  return system.finish(system.is_rank_right());
}

KernelResult kernel(Context& context, const Operand& a, const EliminationOptions& options) {
  Call call(context, options);
  require_valid(a);
  const Index fewest = std::max<Index>(columns_of(a) - rows_of(a), 0);
  call.placement.budget().require(
      fmt::format("a kernel of at least {} x {} bits", columns_of(a), fewest),
      bytes_of_bits(columns_of(a), fewest));
  const System system(call, a, {});
  BitMatrix basis = system.kernel();
  return {system.finish(system.is_kernel_right(basis)), std::move(basis), system.free()};
}

SolveResult solve(Context& context, const Operand& a, BitView b,
                  const EliminationOptions& options) {
  Call call(context, options);
  require_valid(a);
  require_valid(b);
  if (b.rows != rows_of(a)) {
    throw UsageError(fmt::format("B is {} by {}, but A is {} by {}, and they need the same rows",
                                 b.rows, b.columns, rows_of(a), columns_of(a)));
  }
  const System system(call, a, b);
  if (!system.is_rank_right()) return {system.finish(false)};
  const Index unsolved = check::first_unsolved(a, system.solutions(b.columns), b, options.seed);
  if (unsolved < 0) {
    call.placement.budget().take("the solution", bytes_of_bits(columns_of(a), b.columns));
    return {system.finish(true), to_bits(system.solutions(b.columns))};
  }
  std::vector<Index> proof = find_proof(call, a, b, unsolved);
  if (!check::proves_unsolvable(a, b, unsolved, proof)) return {system.finish(false)};
  SolveResult result{system.finish(true), {}, unsolved, std::move(proof)};
  result.status = Status::infeasible;
  return result;
}

RowReduceResult row_reduce(Context& context, const Operand& a, const EliminationOptions& options) {
  Call call(context, options);
  require_valid(a);
  call.placement.budget().take("the reduced form", bytes_of_bits(rows_of(a), columns_of(a)));
  // The form fixes the pivots, which shrinking would choose for itself.
  const System system(call, a, {}, System::Shrinking::never);
  BitMatrix form = system.reduced().expanded(rows_of(a));
  return {system.finish(system.is_form_right(form)), std::move(form), system.reduced().pivots};
}

}  // namespace pivotry::gf2
