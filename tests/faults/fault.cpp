#include "faults/fault.hpp"

#include <atomic>

namespace pivotry::test {
namespace {

std::atomic<bool> is_planned = false;
std::atomic<Fault> planned_fault = Fault::host_memory;
std::atomic<Index> chances_left = 0;
std::atomic<void (*)()> listener = nullptr;

}  // namespace

void plan(Fault fault, Index spared, void (*on_strike)()) {
  planned_fault = fault;
  chances_left = spared;
  listener = on_strike;
  is_planned = true;
}

bool end_plan() {
  is_planned = false;
  return chances_left < 0;
}

bool strikes(Fault fault) {
  if (!is_planned || fault != planned_fault || chances_left-- != 0) return false;
  if (const auto on_strike = listener.load(); on_strike != nullptr) on_strike();
  return true;
}

}  // namespace pivotry::test
