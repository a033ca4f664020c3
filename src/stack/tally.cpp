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

Tally::Tally(Index count, bool figures) : figures_(figures) {
  if (figures) result_.rcond.resize(count);
}

void Tally::add(Index item, const DenseResult& found) {
  const bool is_good = found.status == Status::ok;
  if (!is_good) result_.flagged.push_back({item, found.status, found.rcond});
  if (gravity_of(found.status) > gravity_of(result_.status)) result_.status = found.status;
  if (!figures_) return;
  result_.rcond[item] = found.rcond;
  const bool is_worst_good =
      is_good && (!has_good_item_ || found.check.residual > result_.check.residual);
  if (item == 0 || is_worst_good) result_.check = found.check;
  has_good_item_ = has_good_item_ || is_good;
}

}  // namespace pivotry::stack
