#pragma once
#include <cstdlib>
namespace pivotry::lp {
inline double knob(const char* name, double value) {
  const char* text = std::getenv(name);
  return text ? std::atof(text) : value;
}
}  // namespace pivotry::lp
