#include "stack/items.hpp"

#include <cmath>

namespace pivotry::stack {

std::vector<Finding> list_findings(const batched::Findings& findings, bool lists_all) {
  std::vector<Finding> list;
  for (Index at = 0; at < std::ssize(findings.status); ++at) {
    if (findings.status[at] == Status::ok && !lists_all) continue;
    list.push_back({at, findings.status[at], findings.rcond.empty() ? NAN : findings.rcond[at],
                    findings.residual.empty() ? NAN : findings.residual[at]});
  }
  return list;
}

}  // namespace pivotry::stack
