#include "stack/items.hpp"

#include <cmath>

namespace pivotry::stack {

std::vector<Finding> list_findings(const batched::Findings& findings, std::span<double> rconds) {
  const auto& [status, rcond, residual] = findings;
  Index worst = -1;
  for (Index at = 0; at < std::ssize(rconds); ++at) {
    rconds[at] = rcond.empty() ? NAN : rcond[at];
    if (status[at] == Status::ok &&
        (worst < 0 || (!residual.empty() && residual[at] > residual[worst])))
      worst = at;
  }
  std::vector<Finding> list;
  for (Index at = 0; at < std::ssize(status); ++at) {
    if (status[at] == Status::ok && at != worst) continue;
    list.push_back(
        {at, status[at], rcond.empty() ? NAN : rcond[at], residual.empty() ? NAN : residual[at]});
  }
  return list;
}

}  // namespace pivotry::stack
