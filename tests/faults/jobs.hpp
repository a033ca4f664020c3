// A small call of each kind that the library has, all in one shape.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lp/owned_program.hpp"
#include "pivotry/context.hpp"
#include "pivotry/status.hpp"

namespace pivotry::test {

struct Job {
  std::string name;
  Numbers input;
  /// Replaces a copy of the input, in host memory, by the answer.
  std::function<Status(Context&, Numbers&, const Progress&)> run;
  Status status = Status::ok;
  bool reports_progress = true;
  bool uses_gpu = true;  ///< If the context has one.
};

const std::vector<Job>& all_jobs();

}  // namespace pivotry::test
