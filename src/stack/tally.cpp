#include "stack/tally.hpp"

#include <algorithm>
#include <array>

namespace pivotry::stack {
namespace {

auto gravity_of(Status status) {
  static constexpr std::array kMildestFirst = {Status::ok,
                                               Status::singular,
                                               Status::not_positive_definite,
                                               Status::not_hermitian,
                                               Status::not_finite,
                                               Status::out_of_range,
                                               Status::check_failed};
  return std::ranges::find(kMildestFirst, status) - kMildestFirst.begin();
}

}  // namespace

void flag(Result& result, const Flagged& flagged) {
  result.flagged.push_back(flagged);
  if (gravity_of(flagged.status) > gravity_of(result.status)) result.status = flagged.status;
}

Tally::Tally(Index count, bool figures) : figures_(figures) {
  if (figures) result_.rcond.resize(count);
}

void Tally::add(Index item, const DenseResult& found) {
  const bool is_good = found.status == Status::ok;
  if (!is_good) flag(result_, {item, found.status, found.rcond});
  if (!figures_) return;
  result_.rcond[item] = found.rcond;
  const bool is_worst_good =
      is_good && (!has_good_item_ || found.check.residual > result_.check.residual);
  if (item == 0 || is_worst_good) result_.check = found.check;
  has_good_item_ = has_good_item_ || is_good;
}

}  // namespace pivotry::stack
