#include "lp/exact/big_factors.hpp"

#include <algorithm>
#include <queue>
#include <ranges>
#include <utility>

#include "core/host_memory.hpp"
#include "lp/numbers/residue.hpp"
#include "lp/numbers/sum.hpp"

namespace pivotry::lp {
namespace {

// There are bits to spare, so sparsity has much freedom.
constexpr double kPivotThreshold = 0x1p-6;
constexpr int kMostUpdates = 64;
constexpr int kSolvesInIteration = 4;
// Looking at an entry's index, as a share of an operation on its value.
constexpr Index kLooksInOperation = 16;

template <class Number>
void subtract(std::vector<Number>& v, const auto& line, const Number& factor) {
  if (is_zero(factor)) return;
  for (const auto& [index, value] : line) v[index] -= value * factor;
}

template <class Number>
Number less_product(Number sum, const auto& line, const std::vector<Number>& v) {
  for (const auto& [index, value] : line) {
    if (!is_zero(v[index])) sum -= value * v[index];
  }
  return sum;
}

}  // namespace

// Takes the shortest column, and in it the shortest row whose entry is large enough.
template <class Number>
class ExactFactors<Number>::Elimination {
 public:
  Elimination(const ColumnsView& a, std::span<const int> basic, const Spend& spend)
      : spend_(spend),
        rows_(a.rows),
        columns_(basic.size()),
        counts_(basic.size()),
        at_(basic.size(), -1) {
    for (int k = 0; k < std::ssize(basic); ++k) {
      if (basic[k] >= a.columns) {
        add(basic[k] - a.columns, k, -1.0);
      } else {
        a.for_each(basic[k], [&](int row, double value) {
          if (value != 0) add(row, k, value);
        });
      }
      wait(k);
    }
  }

  std::vector<Step> run() {
    std::vector<Step> steps;
    steps.reserve(rows_.size());
    while (!singletons_.empty() || !waiting_.empty()) {
      const auto [count, k] = singletons_.empty() ? waiting_.top() : singletons_.back();
      singletons_.empty() ? waiting_.pop() : singletons_.pop_back();
      if (count != counts_[k]) continue;
      counts_[k] = -1;
      if (Line column = take_column(k); !column.empty())
        steps.push_back(pivot(k, std::move(column)));
    }
    return steps;
  }

 private:
  void wait(int k) {
    if (counts_[k] <= 1) {
      singletons_.emplace_back(counts_[k], k);
    } else {
      waiting_.emplace(counts_[k], k);
    }
  }

  void add(int row, int k, const Number& value) {
    constexpr Index kEntriesInCheck = Index{1} << 18;
    if (++added_ % kEntriesInCheck == 0) {
      core::require_host_memory("factoring the basis in high precision",
                                static_cast<double>(added_) * sizeof(Entry));
    }
    // Most lines are short, and would otherwise grow several times.
    if (rows_[row].empty()) rows_[row].reserve(4);
    if (columns_[k].empty()) columns_[k].reserve(4);
    rows_[row].push_back({k, value});
    columns_[k].push_back(row);
    ++counts_[k];
  }

  // The list of its rows has some whose entry has cancelled, or that have had their pivot.
  Line take_column(int k) {
    Line column;
    for (const int row : std::exchange(columns_[k], {})) {
      Line& line = rows_[row];
      spend_(1 + std::ssize(line) / kLooksInOperation);
      const auto entry = std::ranges::find(line, k, &Entry::index);
      if (entry == line.end()) continue;
      column.push_back({row, entry->value});
      *entry = line.back();
      line.pop_back();
    }
    return column;
  }

  Step pivot(int k, Line column) {
    Size<Number> least = 0.0;
    for (const Entry& entry : column) least = std::max(least, size_of(entry.value));
    least = least * kPivotThreshold;
    const auto chosen = std::ranges::min_element(column, {}, [&](const Entry& entry) {
      return std::pair(size_of(entry.value) < least, rows_[entry.index].size());
    });
    Step step{chosen->index, k, chosen->value};
    column.erase(chosen);
    step.lower = std::move(column);
    step.upper = std::exchange(rows_[step.row], {});
    for (auto& [row, multiplier] : step.lower) {
      multiplier = multiplier / step.pivot;
      eliminate(row, step.upper, multiplier);
    }
    for (const Entry& entry : step.upper) {
      --counts_[entry.index];
      wait(entry.index);
    }
    return step;
  }

  void eliminate(int row, const Line& upper, const Number& multiplier) {
    Line& line = rows_[row];
    spend_(std::ssize(upper) + std::ssize(line) / kLooksInOperation);
    for (int at = 0; const Entry& entry : line) at_[entry.index] = at++;
    for (const auto& [k, value] : upper) {
      if (at_[k] < 0) {
        add(row, k, -(value * multiplier));
        continue;
      }
      Number& entry = line[at_[k]].value;
      entry -= value * multiplier;
      if (is_zero(entry)) --counts_[k];
    }
    for (const Entry& entry : line) at_[entry.index] = -1;
    std::erase_if(line, [](const Entry& entry) { return is_zero(entry.value); });
  }

  const Spend& spend_;
  std::vector<Line> rows_;
  std::vector<std::vector<int>> columns_;
  /// The entries that each column has left, or −1 once it is taken.
  std::vector<int> counts_;
  /// Where the row in hand has each column's entry, or −1.
  std::vector<int> at_;
  /// Counts and columns. A pair is stale if the count has changed.
  std::priority_queue<std::pair<int, int>, std::vector<std::pair<int, int>>, std::greater<>>
      waiting_;
  std::vector<std::pair<int, int>> singletons_;
  Index added_ = 0;
};

template <class Number>
void ExactFactors<Number>::factor(std::vector<int>& basic) {
  const Spend spend = [&](Index work) {
    credit_ += work;
    spend_(work);
  };
  updates_.clear();
  while (true) {
    credit_ = updated_entries_ = 0;
    steps_ = Elimination(a_, basic, spend).run();
    if (std::ssize(steps_) == a_.rows && std::ssize(basic) == a_.rows) break;
    std::vector<int> kept(a_.rows);
    for (int row = 0; row < a_.rows; ++row) kept[row] = a_.columns + row;
    for (const Step& step : steps_) kept[step.row] = basic[step.position];
    basic = std::move(kept);
  }
  entries_ = a_.rows;
  for (const Step& step : steps_) entries_ += std::ssize(step.lower) + std::ssize(step.upper);
}

template <class Number>
bool ExactFactors<Number>::spans(std::span<const int> columns, std::vector<Number> v) const {
  for (const Step& step : Elimination(a_, columns, spend_).run())
    subtract(v, step.lower, std::exchange(v[step.row], 0.0));
  return std::ranges::all_of(v, [](const Number& entry) { return is_zero(entry); });
}

template <class Number>
std::vector<Number> ExactFactors<Number>::ftran(std::vector<Number> v) const {
  spend_(entries_ + updated_entries_);
  for (const Step& step : steps_) subtract(v, step.lower, v[step.row]);
  std::vector<Number> x(v.size());
  for (const Step& step : std::views::reverse(steps_)) {
    x[step.position] = less_product(v[step.row], step.upper, x) / step.pivot;
  }
  for (const Step& step : updates_) {
    subtract(x, step.lower, x[step.position] = x[step.position] / step.pivot);
  }
  return x;
}

template <class Number>
std::vector<Number> ExactFactors<Number>::btran(std::vector<Number> v) const {
  spend_(entries_ + updated_entries_);
  for (const Step& step : std::views::reverse(updates_)) {
    v[step.position] = less_product(v[step.position], step.lower, v) / step.pivot;
  }
  std::vector<Number> y(v.size());
  for (const Step& step : steps_)
    subtract(v, step.upper, y[step.row] = v[step.position] / step.pivot);
  for (const Step& step : std::views::reverse(steps_)) {
    y[step.row] = less_product(y[step.row], step.lower, y);
  }
  return y;
}

template <class Number>
bool ExactFactors<Number>::update(int position, const std::vector<Number>& solved) {
  Step& step = updates_.emplace_back(Step{-1, position, solved[position]});
  for (int k = 0; k < std::ssize(solved); ++k) {
    if (k != position && !is_zero(solved[k])) step.lower.push_back({k, solved[k]});
  }
  updated_entries_ += std::ssize(step.lower) + 1;
  credit_ -= kSolvesInIteration * updated_entries_;
  return credit_ > 0 && std::ssize(updates_) < kMostUpdates;
}

template class ExactFactors<BigFloat>;
template class ExactFactors<Residue>;

}  // namespace pivotry::lp
