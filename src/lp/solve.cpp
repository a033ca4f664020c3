#include "lp/solve.hpp"

#include <fmt/core.h>

#include "lp/simplex.hpp"
#include "pivotry/error.hpp"

namespace pivotry::lp {
namespace {

void require_valid(const Given& given, const Options& options) {
  if (given.rows() + given.columns() > std::numeric_limits<int>::max() / 2) {
    throw UsageError("a linear program may have up to 2^30 rows and columns together");
  }
  if (!(options.time_limit_seconds >= 0) || options.iteration_limit < 0) {
    throw UsageError("the limits on time and iterations must be 0 or more");
  }
  const auto& [columns, rows] = options.start;
  if (columns.empty() && rows.empty()) return;
  if (std::ssize(columns) != given.columns() || std::ssize(rows) != given.rows()) {
    throw UsageError(
        fmt::format("the starting basis has {} rows and {} columns, but the model has {} and {}",
                    rows.size(), columns.size(), given.rows(), given.columns()));
  }
}

}  // namespace

Result solve(Context& context, const Model& model, const Options& options, const Tuning& tuning) {
  const auto start = Clock::now();
  core::Backend& backend = core::Backend::of(context);
  Result result;
  backend.run([&] {
    const Given given(backend, model);
    require_valid(given, options);
    result = run_simplex(context, given, options, tuning, start);
  });
  return result;
}

Result solve(Context& context, const Model& model, const Options& options) {
  return solve(context, model, options, {});
}

}  // namespace pivotry::lp
